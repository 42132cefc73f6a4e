//! A preset with everything that it names loaded, and that scene at one moment. No GPU.

mod advice;
mod assets;
mod cache;
mod frame;
mod loader;
mod moment;
mod tweaks;
mod uniforms;

pub use advice::advice;
pub use assets::{Assets, Needs, Texels};
pub use frame::{Frame, Object, Step};
pub use loader::{Activity, Loader, Project};
pub use moment::{Keyboard, Moment, Mouse};
pub use tweaks::Tweaks;
pub use uniforms::{Filler, HALVE_DEPTH, Placed, Viewer};
