//! Every variable's value at one pixel.

use glam::{UVec2, Vec4};

use super::Lab;
use crate::diagnostic::Diagnostic;
use crate::project::{Frame, Step};
use crate::render::{Shot, Surface};
use crate::shader::inspect::{Probe, Tool};

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub probe: Probe,
    /// The shader's first output, before it is clamped and rounded.
    pub output: Vec4,
}

impl Lab {
    /// The size in pixels of what [`Self::probe`] looks at, once the frame has been played or exhibited.
    pub fn probed_size(&self, frame: &Frame) -> UVec2 {
        self.sides[0].passes.size_of(frame.inspected())
    }

    /// The values at `pixel`, from the top left of the picture or the enlarged pass; `None` on the background.
    /// Each `slot`, below [`Self::PROBES`], keeps its result until something that it depends on changes.
    /// Each variable's first values take several more drawings.
    pub fn probe(
        &mut self,
        slot: usize,
        frame: &Frame,
        pixel: UVec2,
        with_history: bool,
    ) -> Result<Option<Sample>, Diagnostic> {
        self.sample(slot, frame, frame.inspected(), pixel, with_history)
    }

    pub(super) fn sample(
        &mut self,
        slot: usize,
        frame: &Frame,
        step: Step,
        pixel: UVec2,
        with_history: bool,
    ) -> Result<Option<Sample>, Diagnostic> {
        let (canvas, passes) = (&mut self.probes[slot], &self.sides[0].passes);
        let size = passes.size_of(step);
        if pixel.cmpge(size).any() {
            let message =
                format!("the pixel {},{} is outside the picture, which is {}x{}", pixel.x, pixel.y, size.x, size.y);
            return Err(Diagnostic::error(message).help("pixels count from 0,0 at the top left"));
        }
        let mut shot = Shot { tool: Tool::Probe, with_history, ..Shot::new(size, Surface::Numbers) };
        shot.settings.pixel = pixel.into();
        let picture = self.renderer.draw(canvas, frame, step, passes, &shot)?;
        let gpu = self.renderer.gpu();
        let sample = |probe| Ok(Sample { probe, output: picture.read_pixel(gpu, pixel)?.into() });
        canvas.outcome(gpu)?.probe.map(sample).transpose()
    }
}
