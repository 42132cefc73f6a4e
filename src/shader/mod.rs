//! Text to checked naga modules and their interface. No GPU.

mod builder;
mod compiler;
mod glsl;
pub mod inspect;
mod interface;
mod invalid;
pub mod limits;
mod link;
pub mod meaning;
mod pairing;
mod program;
mod recent;
mod stand_in;
mod text;
mod wgsl;

pub use compiler::{Compiler, Request};
pub use glsl::serve_glslang;
pub use interface::*;
pub use pairing::{FileStage, pair_stages, sources_of, stage_of};
pub(crate) use pairing::{are_namesakes, varyings, with_tokens};
pub use program::*;
pub use text::{SourceFile, SourceMap};
