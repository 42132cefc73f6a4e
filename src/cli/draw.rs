//! The commands that draw without a window.

use std::path::Path;
use std::sync::Arc;
use std::thread;

use super::arguments::Scene;
use super::{Outcome, progress};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::lab::{Exhibit, Lab};
use crate::preset::{Preset, View};
use crate::project::{Frame, Loader, Moment, advice};
use crate::render::{Gpu, Pipelines};
use crate::shader::Compiler;

const DEFAULT_SAMPLES: u32 = 4;

pub fn render(scene: &Scene, output: &Path, compiler: Arc<Compiler>) -> Outcome {
    let (mut lab, frame) = open(scene, compiler, only_the_picture)?;
    let frame = lab.play(&frame, scene.picture_size(), None)?;
    let (Exhibit::Shaded(picture) | Exhibit::Variable { picture, .. }) = lab.exhibit(&frame, scene.picture_size())?
    else {
        unreachable!("the view was reduced to one of these")
    };
    lab.warnings(&frame).iter().for_each(Diagnostic::report);
    Ok(files::write_image(output, picture.read(lab.renderer.gpu())?)?)
}

fn only_the_picture(preset: &mut Preset) {
    preset.view = View { background: preset.view.background, sky: preset.view.sky.take(), ..View::default() };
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
    Ok((Lab::new(Pipelines::new(gpu), scene.msaa.unwrap_or(DEFAULT_SAMPLES)), frame))
}
