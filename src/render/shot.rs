//! What to draw, and onto what.

use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::Gpu;
use super::target::{Attachments, PICTURE, pass_format};
use crate::project::{Placed, Step};
use crate::scene::Model;
use crate::shader::inspect::{Settings, Tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Opaque and 8 bits deep, over the background, with this many samples a pixel.
    Picture { samples: u32 },
    /// The pass's own format and outputs.
    Pass,
    /// One output as 32-bit floats, with [`Surface::UNTOUCHED`] where nothing is drawn.
    Numbers,
    /// No output is kept, and only this pixel is run. It counts from the top left.
    Pixel(UVec2),
}

impl Surface {
    pub const UNTOUCHED: f32 = -3.0e38;

    pub(super) fn attachments(self, gpu: &Gpu, step: Step) -> Attachments {
        let one = |format, samples| Attachments { format, count: 1, samples, opaque: false };
        match (self, step.pass) {
            (Self::Numbers, _) => one(wgpu::TextureFormat::Rgba32Float, 1),
            (Self::Pixel(_), _) => Attachments { count: 0, ..one(PICTURE, 1) },
            (Self::Pass, Some(pass)) => {
                let last = step.program.interface.outputs.iter().map(|output| output.location).max();
                let count = last.unwrap_or(0) + 1;
                Attachments { count, ..one(pass_format(gpu, pass.format, count), 1) }
            }
            (Self::Picture { samples }, None) if !step.program.fills => {
                Attachments { opaque: true, ..one(PICTURE, samples) }
            }
            _ => Attachments { opaque: true, ..one(PICTURE, 1) },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Shot {
    pub size: UVec2,
    pub surface: Surface,
    pub tool: Tool,
    pub settings: Settings,
}

impl Shot {
    pub fn new(size: UVec2, surface: Surface) -> Self {
        let settings = Settings { range: [0.0, 1.0], exponent: 1.0, ..Settings::default() };
        Self { size, surface, tool: Tool::Plain, settings }
    }

    pub(super) fn resolution(&self) -> Vec2 {
        self.size.as_vec2()
    }
}

/// One draw call.
#[derive(Clone)]
pub struct Item<'a> {
    pub model: &'a Arc<Model>,
    pub indices: Range<u32>,
    pub placed: Placed<'a>,
    /// Confines the whole view to this one pixel of a target one row high.
    pub column: Option<u32>,
}
