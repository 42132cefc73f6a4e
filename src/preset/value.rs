//! The values of uniforms.

use std::path::PathBuf;

use indexmap::IndexMap;

use crate::scene::{Filter, Wrap};

/// By the name that OpenGL would report.
pub type Uniforms = IndexMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    /// One number, or a list with any nesting flattened: matrices column by column.
    Numbers(Vec<f64>),
    /// A string is an image's path; a table is any [`TextureSource`], with `wrap` and `filter`.
    Texture(Texture),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Left out, the name's built-in meaning, with this wrap and filter.
    pub source: Option<TextureSource>,
    pub wrap: Option<Wrap>,
    pub filter: Option<Filter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextureSource {
    /// `{ image = "paint.png" }`
    Image(PathBuf),
    /// `{ pass = "surface", output = 2 }`
    Pass { name: String, output: u32 },
    /// `{ cube = [six faces] }`
    Cube(Box<[PathBuf; 6]>),
    /// `{ panorama = "sky.hdr" }`, as a cube map.
    Panorama(PathBuf),
    /// `{ noise = 256 }`, texels a side.
    Noise(u32),
    /// `{ keyboard = true }`: Shadertoy's 256x3 texture of keys held, just pressed and toggled.
    Keyboard,
}

/// Reads the `NAME=VALUE` of `--set`: a TOML value, numbers with commas between them, or an image's path.
pub fn parse_assignment(_text: &str) -> Result<(String, Value), String> {
    todo!()
}
