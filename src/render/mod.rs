//! wgpu: pipelines, bindings, passes and readback. It draws to textures, and knows of no window.
//!
//! Every texture, drawn or loaded, has its bottom row first.

mod batch;
mod bindings;
mod blit;
mod canvas;
mod gpu;
mod instruments;
mod meshes;
mod notices;
mod overlay;
mod passes;
mod paste;
mod pipeline;
mod recording;
mod renderer;
mod resident;
mod shot;
mod target;
mod textures;

pub use canvas::Canvas;
pub use gpu::Gpu;
pub use instruments::Outcome;
pub use notices::notices;
pub use passes::Passes;
pub use paste::Paster;
pub use pipeline::Pipelines;
pub use renderer::Renderer;
pub use resident::Resident;
pub use shot::{Item, Shot, Surface};
pub use target::{Picture, Plate, color_attachment};
