//! The commands that draw without a window.

use std::path::Path;
use std::sync::Arc;
use std::thread;

use glam::UVec2;

use super::arguments::{ExportOptions, Scene};
use super::{Outcome, probe_report, progress};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::lab::{Lab, usual_comparison};
use crate::preset::{Mode, Preset};
use crate::project::{Frame, Loader, Moment, advice};
use crate::render::{Gpu, Pipelines};
use crate::scene::Progress;
use crate::shader::Compiler;
use crate::shader::inspect::Detail;

pub fn render(scene: &Scene, output: &Path, compiler: Arc<Compiler>) -> Outcome {
    let (mut lab, frame) = open(scene, compiler, |preset| *preset = preset.picture_only())?;
    let frame = lab.play(&frame, scene.picture_size(), None)?;
    let exhibit = lab.exhibit(&frame, scene.picture_size())?;
    lab.warnings(&frame).iter().for_each(Diagnostic::report);
    Ok(files::write_image(output, exhibit.picture().read(lab.renderer.gpu())?)?)
}

pub fn probe(scene: &Scene, pixel: UVec2, as_json: bool, compiler: Arc<Compiler>) -> Outcome {
    let (mut lab, frame) = open(scene, compiler, |preset| *preset = preset.picture_only())?;
    let frame = lab.play(&frame, scene.picture_size(), None)?;
    let Some(probe) = lab.probe(0, &frame, pixel, Detail::History)? else {
        let message = format!("the pixel {},{} is on the background, where the shader does not run", pixel.x, pixel.y);
        return Err(Diagnostic::error(message).into());
    };
    probe.warnings.iter().for_each(Diagnostic::report);
    super::print(&if as_json { probe_report::json(&probe, pixel.into()) } else { probe_report::table(&probe) })
}

pub fn export(scene: &Scene, options: &ExportOptions, compiler: Arc<Compiler>) -> Outcome {
    let (mut lab, mut frame) =
        open(scene, compiler, |preset| preset.view.mode = options.view.unwrap_or(preset.view.mode))?;
    if frame.preset.view.mode == Mode::Compare && frame.preset.view.compare.is_none() {
        let mut preset = frame.preset.clone();
        preset.view.compare = Some(usual_comparison(&frame));
        frame =
            Frame::new(&frame.project, preset, frame.moment.clone()).expect("only a number differs between the sides");
    }
    let (export, done) = (options.export(scene.picture_size()), Progress::default());
    let status = || Some((export.path.display().to_string(), done.fraction()));
    Ok(progress::showing(status, || export.run(&mut lab, &frame, |fraction| done.set(fraction)))?)
}

/// Loads the scene while the GPU starts, and reports its warnings. `adjust` comes before the options.
fn open(
    scene: &Scene,
    compiler: Arc<Compiler>,
    adjust: impl FnOnce(&mut Preset),
) -> Result<(Lab, Frame), Vec<Diagnostic>> {
    let gpu = thread::spawn(Gpu::new);
    let mut loader = Loader::new(compiler);
    let activity = loader.activity();
    let loaded = progress::showing(
        || activity.current().map(|(path, fraction)| (path.display().to_string(), fraction)),
        || loader.open(&scene.selection(), &Files::default(), |opened| scene.tweaks().applied(opened, adjust)),
    );
    // Joined even after an error: exiting while a driver starts can crash it.
    let gpu = gpu.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    let (project, preset) = loaded?;
    let (gpu, frame) =
        (gpu?, Frame::new(&project, preset, Moment::at(scene.time)).expect("it was loaded for this preset"));
    advice(&frame).iter().for_each(Diagnostic::report);
    Ok((Lab::new(Pipelines::new(gpu), scene.msaa.unwrap_or(Lab::DEFAULT_SAMPLES)), frame))
}
