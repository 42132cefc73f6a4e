//! The targets of a preset's passes, and the order in which they are drawn and read.

use std::collections::HashMap;

use glam::UVec2;

use super::{Canvas, Gpu, Outcome, Picture, Renderer, Shot, Surface};
use crate::diagnostic::Diagnostic;
use crate::files::MIB;
use crate::project::{Frame, Step};
use crate::shader::Convention;

/// For all the targets of one preset together.
const MEMORY_LIMIT: u64 = 2048 * MIB;

/// What a sampler can read of one pass.
#[derive(Clone, Default)]
pub(super) struct Output {
    pub colors: Vec<Picture>,
    pub depth: Option<Picture>,
}

#[derive(Default)]
struct Slot {
    current: Canvas,
    /// The last frame's, if the pass is fed back. Keeping it lets the current frame be drawn again while paused.
    previous: Option<Canvas>,
}

/// Kept by pass name, so that feedback survives edits to the other passes.
#[derive(Default)]
pub struct Passes {
    slots: HashMap<String, Slot>,
    picture_size: UVec2,
    frame_number: u32,
}

impl Passes {
    /// Brings every target up to date with `frame`. Feedback moves on only when the frame's number changes.
    pub fn run(&mut self, renderer: &mut Renderer, frame: &Frame, picture_size: UVec2) -> Result<(), Diagnostic> {
        self.picture_size = picture_size;
        self.fit(renderer.gpu(), frame)?;
        if std::mem::replace(&mut self.frame_number, frame.moment.frame) != frame.moment.frame {
            for Slot { current, previous } in self.slots.values_mut() {
                previous.iter_mut().for_each(|previous| std::mem::swap(current, previous));
            }
        }
        for (step, pass) in frame.steps().zip(&frame.preset.passes) {
            let mut canvas = std::mem::take(&mut self.slot(&pass.name).current);
            let drawn = renderer.draw(&mut canvas, frame, step, self, &Shot::new(self.size_of(step), Surface::Pass));
            self.slot(&pass.name).current = canvas;
            drawn?;
        }
        Ok(())
    }

    /// Waits for the passes, in order.
    pub fn outcomes(&mut self, gpu: &Gpu, frame: &Frame) -> Result<Vec<Outcome>, Diagnostic> {
        frame.preset.passes.iter().map(|pass| self.slot(&pass.name).current.outcome(gpu)).collect()
    }

    pub fn pictures(&self, name: &str) -> Vec<Picture> {
        self.slots.get(name).map(|slot| slot.current.pictures()).unwrap_or_default()
    }

    pub fn size_of(&self, step: Step) -> UVec2 {
        step.pass.and_then(|pass| pass.size).map_or(self.picture_size, UVec2::from)
    }

    /// The camera sees in every pass what it sees in the picture.
    pub(super) fn aspect(&self) -> f32 {
        self.picture_size.x as f32 / self.picture_size.y as f32
    }

    /// Each pass as step `reader` sees it: this frame's if it came earlier, else the last frame's.
    pub(super) fn outputs_for(&self, frame: &Frame, reader: usize) -> Vec<Output> {
        let canvases = frame.preset.passes.iter().enumerate().map(|(index, pass)| {
            let slot = self.slots.get(&pass.name)?;
            if index < reader { Some(&slot.current) } else { slot.previous.as_ref() }
        });
        let output = |canvas: &Canvas| {
            let upright = canvas.target.as_ref().filter(|target| !target.is_top_down);
            let depth = upright.map(|target| Picture { view: target.depth.clone(), content: canvas.content });
            Output { colors: canvas.pictures(), depth }
        };
        canvases.map(|canvas| canvas.map(output).unwrap_or_default()).collect()
    }

    fn slot(&mut self, name: &str) -> &mut Slot {
        self.slots.entry(name.to_owned()).or_default()
    }

    /// Makes every target before any pass is drawn, since a pass may read a later one.
    fn fit(&mut self, gpu: &Gpu, frame: &Frame) -> Result<(), Diagnostic> {
        self.check_limits(gpu, frame)?;
        self.slots.retain(|name, _| frame.pass_index(name).is_some());
        for (step, pass) in frame.steps().zip(&frame.preset.passes) {
            let (size, attachments) = (self.size_of(step), Surface::Pass.attachments(gpu, step));
            let slot = self.slot(&pass.name);
            slot.previous = frame.is_fed_back(step.index).then(|| slot.previous.take().unwrap_or_default());
            for canvas in std::iter::once(&mut slot.current).chain(&mut slot.previous) {
                let fitted = canvas.fit(gpu, size, attachments, step.program.convention == Convention::WebGpu);
                fitted.map_err(|error| error.at(frame.locate(&["pass", &step.index.to_string(), "size"])))?;
            }
        }
        Ok(())
    }

    fn check_limits(&self, gpu: &Gpu, frame: &Frame) -> Result<(), Diagnostic> {
        let mut total = 0_u64;
        for (step, pass) in frame.steps().zip(&frame.preset.passes) {
            let refuse = |key: &str, problem: String| {
                let error = Diagnostic::error(format!("the pass `{}` {problem}", pass.name));
                Err(error.at(frame.locate(&["pass", &step.index.to_string(), key])))
            };
            let (size, attachments) = (self.size_of(step), Surface::Pass.attachments(gpu, step));
            let (side, most_outputs) = (gpu.limits.max_texture_dimension_2d, gpu.limits.max_color_attachments);
            let bytes_a_pixel = attachments.format.target_pixel_byte_cost().unwrap_or(0) * attachments.count;
            let most_bytes = gpu.limits.max_color_attachment_bytes_per_sample;
            let copies = (1 + u64::from(frame.is_fed_back(step.index)))
                * (1 + u64::from(step.program.convention == Convention::WebGpu));
            total = total.saturating_add(attachments.bytes(size).saturating_mul(copies));
            if size.max_element() > side {
                return refuse("size", format!("is {}x{}, but this GPU allows {side} pixels a side", size.x, size.y));
            } else if attachments.count > most_outputs {
                return refuse(
                    "fragment",
                    format!("has {} outputs, but this GPU allows {most_outputs}", attachments.count),
                );
            } else if bytes_a_pixel > most_bytes {
                return refuse(
                    "format",
                    format!("writes {bytes_a_pixel} bytes a pixel, but this GPU allows {most_bytes}"),
                );
            } else if total > MEMORY_LIMIT {
                return refuse(
                    "size",
                    format!("brings the targets to {} MiB; the limit is {} MiB", total / MIB, MEMORY_LIMIT / MIB),
                );
            }
        }
        Ok(())
    }
}
