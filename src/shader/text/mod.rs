//! What both languages share before they are parsed: files, tokens, includes and annotations.

pub mod hints;
pub mod include;
pub mod lexer;
mod source_map;

pub use source_map::{SourceFile, SourceMap, mention};
