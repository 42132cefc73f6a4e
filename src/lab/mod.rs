//! The views of a frame: shaded, one variable, the terms, a comparison, vectors and lobes.
//!
//! Each is made of drawings of the user's own shader. Nothing here knows a lighting model.

mod choices;
mod compare;
mod lobe;
mod probe;
mod site;
mod terms;
mod variable;

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;

pub use choices::{against_choice, choice_links, keep_sides_apart, usual_comparison};
pub use compare::{Comparison, Difference};
pub use lobe::Lobe;
pub use site::Site;
pub use terms::{Sum, Terms, term_name, term_variable};

use crate::diagnostic::Diagnostic;
use crate::preset::Mode;
use crate::project::{Frame, Moment, Step};
use crate::render::{Canvas, Outcome, Passes, Picture, Pipelines, Plate, Renderer, Resident, Shot, Surface, notices};
use crate::shader::Program;
use crate::shader::inspect::{self, Detail, Probe, Tool, Variable};

/// An hour of frames.
const MOST_PLAYED: u32 = 216_000;

/// What a view has drawn, for the window or an export to arrange and label.
#[derive(Clone, Debug)]
pub enum Exhibit {
    Shaded(Picture),
    Variable { picture: Picture, variable: Variable, range: [f32; 2] },
    Terms(Terms),
    Compare(Comparison),
    Vectors { picture: Picture, site: Option<Site>, sample: Option<Probe> },
    Lobe { picture: Picture, site: Option<Site>, lobes: Vec<Lobe> },
}

impl Exhibit {
    /// The one that shows the result.
    pub fn picture(&self) -> &Picture {
        match self {
            Self::Shaded(picture)
            | Self::Variable { picture, .. }
            | Self::Vectors { picture, .. }
            | Self::Lobe { picture, .. } => picture,
            Self::Terms(terms) => &terms.result,
            Self::Compare(comparison) => &comparison.sides[0],
        }
    }

    pub fn site(&self) -> Option<Site> {
        match self {
            Self::Vectors { site, .. } | Self::Lobe { site, .. } => *site,
            _ => None,
        }
    }
}

/// One output of one pass, small.
#[derive(Clone, Debug)]
pub struct Tile {
    pub pass: String,
    pub output: u32,
    pub size: UVec2,
    pub picture: Picture,
    pub gpu_time: Option<Duration>,
}

/// The targets for one side of a comparison. Every other view uses the first side's.
#[derive(Default)]
struct Side {
    passes: Passes,
    canvas: Canvas,
    plate: Plate,
    lobe: lobe::Meter,
}

pub struct Lab {
    pub renderer: Renderer,
    samples: u32,
    sides: [Side; 2],
    terms: terms::Desk,
    difference: compare::Desk,
    fitting: Canvas,
    probes: [probe::Prober; Self::PROBES + 1],
    tiles: Vec<Plate>,
    variables: Resident<Program, (), Arc<[Variable]>>,
    /// Of the last picture drawn.
    outcome: Outcome,
}

impl Lab {
    /// Probes that can be kept at once. One more is the views' own.
    pub const PROBES: usize = 2;
    pub const DEFAULT_SAMPLES: u32 = 4;

    pub fn new(pipelines: Pipelines, samples: u32) -> Self {
        let (sides, terms, difference, fitting, probes, tiles, variables) = Default::default();
        let (samples, renderer) = (pipelines.gpu.samples(samples), Renderer::new(pipelines));
        Self {
            renderer,
            samples,
            sides,
            terms,
            difference,
            fitting,
            probes,
            tiles,
            variables,
            outcome: Outcome::default(),
        }
    }

    /// Or as many as the device has.
    pub fn set_samples(&mut self, samples: u32) {
        self.samples = self.renderer.gpu().samples(samples);
    }

    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// Draws the frame's view, with each of its pictures at `size`, and waits for it.
    pub fn exhibit(&mut self, frame: &Frame, size: UVec2) -> Result<Exhibit, Diagnostic> {
        self.renderer.forget_dropped();
        self.variables.forget_dropped();
        Ok(match frame.preset.view.mode {
            Mode::Shaded => Exhibit::Shaded(self.shaded(0, frame, size)?),
            Mode::Variable => self.variable(frame, size)?,
            Mode::Terms => Exhibit::Terms(self.terms(frame, size)?),
            Mode::Compare => Exhibit::Compare(self.compare(frame, size)?),
            Mode::Vectors => {
                let (picture, site) = (self.shaded(0, frame, size)?, Site::of(frame));
                let pixel = site.as_ref().and_then(|site| site.pixel(frame, size));
                let sample =
                    pixel.map(|pixel| self.sample(Self::PROBES, frame, frame.picture(), pixel, Detail::Values));
                Exhibit::Vectors { picture, site, sample: sample.transpose()?.flatten() }
            }
            Mode::Lobe => {
                let (picture, site) = (self.shaded(0, frame, size)?, Site::of(frame));
                let lobes = site.as_ref().map(|site| self.lobes(frame, site, size)).transpose()?;
                Exhibit::Lobe { picture, site, lobes: lobes.unwrap_or_default() }
            }
        })
    }

    /// Runs the passes, playing any feedback from after `played` up to the frame's time. Returns the frame to exhibit.
    pub fn play(&mut self, frame: &Frame, size: UVec2, played: Option<u32>) -> Result<Frame, Diagnostic> {
        if !frame.has_feedback() {
            return self.run_passes(0, frame, size).map(|()| frame.clone());
        }
        let at = |number: u32| frame.at(Moment { frame: number, ..Moment::at(number as f32 / Moment::FRAME_RATE) });
        let last = (frame.moment.seconds * Moment::FRAME_RATE).round() as u32;
        if last > MOST_PLAYED {
            let limit = MOST_PLAYED as f32 / Moment::FRAME_RATE;
            return Err(Diagnostic::error(format!("feedback is played from its start, for at most {limit} seconds")));
        }
        for number in played.map_or(0, |played| played + 1).min(last)..=last {
            let frame = at(number);
            self.run_passes(0, &frame, size)?;
            if frame.preset.view.mode == Mode::Compare {
                self.run_other_side(&frame, size)?;
            }
        }
        Ok(at(last))
    }

    /// Clears every target, and with it all feedback.
    pub fn restart(&mut self) {
        self.sides.iter_mut().for_each(|side| side.passes = Passes::default());
    }

    pub fn variables(&mut self, program: &Arc<Program>) -> Arc<[Variable]> {
        self.variables.get_or_make(program, (), || inspect::variables(program).into())
    }

    /// Every target of the frame last exhibited, `height` pixels high.
    pub fn tiles(&mut self, frame: &Frame, height: u32) -> Result<Vec<Tile>, Diagnostic> {
        let passes = &mut self.sides[0].passes;
        let mut tiles = Vec::new();
        for (pass, outcome) in frame.preset.passes.iter().zip(passes.outcomes(self.renderer.gpu(), frame)?) {
            for (output, full) in (0..).zip(passes.pictures(&pass.name)) {
                self.tiles.resize_with(self.tiles.len().max(tiles.len() + 1), Plate::default);
                let size = full.size();
                let small = UVec2::new((height * size.x / size.y).clamp(height / 2, height * 2), height);
                let picture = self.renderer.preview(&mut self.tiles[tiles.len()], &full, small);
                tiles.push(Tile { pass: pass.name.clone(), output, size, picture, gpu_time: outcome.gpu_time });
            }
        }
        Ok(tiles)
    }

    /// The flat texture that the sampler `name` gets.
    pub fn sampled(&mut self, frame: &Frame, step: Step, name: &str) -> Option<Picture> {
        self.renderer.sampled(frame, step, &self.sides[0].passes, name)
    }

    /// About the picture last exhibited: why it is empty, if it is, and what this device could not do for it.
    pub fn warnings(&self, frame: &Frame) -> Vec<Diagnostic> {
        let is_in_view =
            frame.camera.project(frame.bounds.center(), 1.0).is_some_and(|at| at.abs().max_element() < 2.0);
        let help = match (frame.picture().program.fills, is_in_view) {
            (true, _) => "the fragment shader discards every pixel",
            (false, false) => "the model is out of view: reset the camera, or leave it out of the preset",
            (false, true) => "check `gl_Position`, any `discard`, and the camera's near and far planes",
        };
        let empty = self.outcome.covers_nothing.then(|| Diagnostic::warning("no pixel is covered").help(help));
        empty.into_iter().chain(self.outcome.warning.clone()).chain(notices(self.renderer.gpu(), frame)).collect()
    }

    fn run_passes(&mut self, side: usize, frame: &Frame, size: UVec2) -> Result<(), Diagnostic> {
        let passes = &mut self.sides[side].passes;
        passes.run(&mut self.renderer, frame, size)?;
        passes.outcomes(self.renderer.gpu(), frame).map(drop)
    }

    /// The picture or the enlarged pass, with muted terms held at zero and bad numbers marked if the view says so.
    fn shaded(&mut self, side: usize, frame: &Frame, size: UVec2) -> Result<Picture, Diagnostic> {
        self.run_passes(side, frame, size)?;
        let (view, step) = (&frame.preset.view, frame.inspected());
        let Side { passes, plate, .. } = &mut self.sides[side];
        if let Some(pass) = step.pass.filter(|_| !view.bad_numbers) {
            let outputs = passes.pictures(&pass.name);
            let output = &outputs[(view.output as usize).min(outputs.len() - 1)];
            return Ok(self.renderer.preview(plate, output, output.size()));
        }
        let tool = if view.bad_numbers { Tool::BadNumbers } else { self.muting(frame, step) };
        self.draw(side, frame, step, &Shot { tool, ..self.shot(side, step) })
    }

    fn shot(&self, side: usize, step: Step) -> Shot {
        Shot::new(self.sides[side].passes.size_of(step), Surface::Picture { samples: self.samples })
    }

    fn draw(&mut self, side: usize, frame: &Frame, step: Step, shot: &Shot) -> Result<Picture, Diagnostic> {
        let Side { passes, canvas, .. } = &mut self.sides[side];
        let picture = self.renderer.draw(canvas, frame, step, passes, shot)?;
        self.outcome = canvas.outcome(self.renderer.gpu())?;
        Ok(picture)
    }
}
