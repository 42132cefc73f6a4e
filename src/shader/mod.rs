//! Text to checked naga modules and their interface. No GPU.

mod compiler;
pub mod inspect;
mod interface;
pub mod meaning;
mod program;

pub use compiler::{Compiler, FileStage, Request, pair_stages, serve_glslang, stage_of};
pub use interface::*;
pub use program::*;
