//! Every variable's value at one pixel.

use std::sync::{Arc, Weak};

use glam::UVec2;

use super::Lab;
use crate::diagnostic::Diagnostic;
use crate::project::{Frame, Step};
use crate::render::{Canvas, Shot, Surface};
use crate::shader::Program;
use crate::shader::inspect::{Detail, Probe, Tool};

#[derive(Default)]
pub(super) struct Prober {
    canvas: Canvas,
    /// The program that was last suspected of a NaN. It is spared the quick probe, whose drawing would be wasted.
    suspect: Weak<Program>,
    /// A NaN usually outlasts an edit, so it makes the next program a suspect too.
    found_nan: bool,
}

impl Lab {
    /// The size in pixels of what [`Self::probe`] looks at, once the frame has been played or exhibited.
    pub fn probed_size(&self, frame: &Frame) -> UVec2 {
        self.sides[0].passes.size_of(frame.inspected())
    }

    /// The values at `pixel`, from the top left of the picture or the enlarged pass; `None` on the background.
    /// Each `slot`, below [`Self::PROBES`], keeps its result until something that it depends on changes.
    /// Where there may be a NaN, the `detail` is raised to name it.
    pub fn probe(
        &mut self,
        slot: usize,
        frame: &Frame,
        pixel: UVec2,
        detail: Detail,
    ) -> Result<Option<Probe>, Diagnostic> {
        let (step, Prober { suspect, found_nan, .. }) = (frame.inspected(), &self.probes[slot]);
        let program = Arc::downgrade(step.program);
        let mut is_suspect = *found_nan || suspect.ptr_eq(&program);
        let least = if is_suspect || frame.preset.view.bad_numbers { Detail::FirstNan } else { Detail::Values };
        let may_have_nan = |probe: &Option<Probe>| probe.as_ref().is_some_and(|probe| probe.may_have_nan);
        let detail = detail.max(least);
        let mut probe = self.sample(slot, frame, step, pixel, detail)?;
        if detail == Detail::Values && may_have_nan(&probe) {
            (probe, is_suspect) = (self.sample(slot, frame, step, pixel, Detail::FirstNan)?, true);
        }
        let prober = &mut self.probes[slot];
        (prober.suspect, prober.found_nan) = (if is_suspect { program } else { Weak::new() }, may_have_nan(&probe));
        Ok(probe)
    }

    pub(super) fn sample(
        &mut self,
        slot: usize,
        frame: &Frame,
        step: Step,
        pixel: UVec2,
        detail: Detail,
    ) -> Result<Option<Probe>, Diagnostic> {
        let (canvas, passes) = (&mut self.probes[slot].canvas, &self.sides[0].passes);
        let size = passes.size_of(step);
        if pixel.cmpge(size).any() {
            let message =
                format!("the pixel {},{} is outside the picture, which is {}x{}", pixel.x, pixel.y, size.x, size.y);
            return Err(Diagnostic::error(message).help("pixels count from 0,0 at the top left"));
        }
        let shot = Shot { tool: Tool::Probe(detail), ..Shot::new(size, Surface::Pixel(pixel)) };
        self.renderer.run(canvas, frame, step, passes, &shot, None)?;
        Ok(canvas.outcome(self.renderer.gpu())?.probe)
    }
}
