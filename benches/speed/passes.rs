//! A frame of passes against the sum of its parts, each drawn alone.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use shadelab::files::Files;
use shadelab::lab::Lab;
use shadelab::preset::Selection;
use shadelab::project::{Frame, Loader, Moment};
use shadelab::render::{Canvas, Gpu, Passes, Pipelines, Shot, Surface};
use shadelab::shader::Compiler;

use crate::measure;

const SIZE: UVec2 = UVec2::new(1280, 720);
const RUNS: usize = 15;

pub fn run() {
    let mut loader = Loader::new(Arc::new(Compiler::new(env!("CARGO_BIN_EXE_shadelab").into())));
    for name in ["hard-shadows", "deferred", "bloom"] {
        let selection = Selection { paths: Vec::new(), preset: Some(name.to_owned()) };
        let (project, preset) = loader.open(&selection, &Files::default(), |preset| Ok(preset.clone())).unwrap();
        let mut frame = Frame::new(&project, preset, Moment::at(0.0)).unwrap();
        let mut lab = Lab::new(Pipelines::new(Gpu::new().unwrap()), 1);
        // Moving the models and the light changes what every pass reads, so that none is skipped.
        let nudge = |frame: &mut Frame| {
            frame.objects.iter_mut().for_each(|object| object.matrix.w_axis.x += 1e-4);
            frame.lights[0].position.x += 1e-4;
        };
        let whole = measure(&format!("{name}: the whole frame"), RUNS, || {
            nudge(&mut frame);
            lab.exhibit(&frame, SIZE).unwrap()
        });

        let mut passes = Passes::default();
        passes.run(&mut lab.renderer, &frame, SIZE).unwrap();
        let mut sum = Duration::ZERO;
        for step in frame.steps() {
            let surface = if step.pass.is_some() { Surface::Pass } else { Surface::Picture { samples: 1 } };
            let (mut canvas, mut shot) = (Canvas::default(), Shot::new(passes.size_of(step), surface));
            sum += measure(&format!("  {} alone", step.pass.map_or("the picture", |pass| &pass.name)), RUNS, || {
                shot.settings.channel += 1;
                lab.renderer.draw(&mut canvas, &frame, step, &passes, &shot).unwrap();
                canvas.outcome(lab.renderer.gpu()).unwrap()
            });
        }
        println!("    the whole over the sum of its parts: {:.2}", whole.div_duration_f64(sum));
    }
}
