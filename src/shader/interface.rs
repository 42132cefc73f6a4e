//! What a program needs from outside, found by reflection. All bindings are in group 0.

use super::meaning::Attribute;
use crate::diagnostic::Location;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    /// In source order, one for each name even if both stages declare it.
    pub uniforms: Vec<Uniform>,
    pub blocks: Vec<Block>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<Sampler>,
    /// Only those that the vertex stage takes.
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    /// Stored as a 32-bit 0 or 1.
    Bool,
}

/// A scalar, a vector (`rows` above 1) or a matrix (`columns` above 1), or an array of one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub scalar: Scalar,
    pub rows: u32,
    pub columns: u32,
    pub length: Option<u32>,
}

impl Shape {
    /// Numbers in one element.
    pub fn components(self) -> usize {
        (self.rows * self.columns) as usize
    }

    /// Numbers in all.
    pub fn count(self) -> usize {
        self.components() * self.length.unwrap_or(1) as usize
    }
}

/// Structs, and arrays of them, are flattened to their members.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    /// As OpenGL would report it, less an array's last `[0]`: `uGain`, `uSpots[0].tint`, `Block.member`.
    pub name: String,
    /// Without the block's or the WGSL variable's name, where there is one. Either name finds the uniform.
    pub member_name: Option<String>,
    pub shape: Shape,
    pub placements: Vec<Placement>,
    /// `@default`, else the initialiser, column by column.
    pub default: Option<Vec<f64>>,
    pub hints: Hints,
    /// Whether either entry point can read it.
    pub used: bool,
    pub declared: Option<Location>,
}

impl Uniform {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.name.as_str()).chain(self.member_name.as_deref())
    }
}

/// Number `row` of column `column` of element `i` is at `offset + i * array_stride + column * column_stride + 4 * row`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// An index into [`Interface::blocks`].
    pub block: usize,
    pub offset: u32,
    pub array_stride: u32,
    pub column_stride: u32,
}

/// What the comments around a uniform say about its control.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// The comment lines above.
    pub tooltip: Option<String>,
    /// `@range(1, 512, log)`
    pub range: Option<SliderRange>,
    /// `@color`
    pub color: bool,
    /// `@choice(Phong, Blinn-Phong)`
    pub choices: Vec<String>,
    /// `@group(More)`: folded away under this heading.
    pub group: Option<String>,
    /// `@link(4)`: when two choices are compared, the later one may take this multiple of the value.
    pub link: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SliderRange {
    pub min: f64,
    pub max: f64,
    pub logarithmic: bool,
}

/// A binding number, and which stages use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub binding: u32,
    pub in_vertex: bool,
    pub in_fragment: bool,
}

/// A uniform buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub slot: Slot,
    pub size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texel {
    Float,
    Int,
    Uint,
    Depth,
}

/// A texture that an entry point reads. Two stages may each have one of the same name.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// As OpenGL would report it: `uImage`, `material.diffuse`, `uMaps[1]`.
    pub name: String,
    pub slot: Slot,
    pub dimension: Dimension,
    pub texel: Texel,
    pub tooltip: Option<String>,
    pub declared: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    pub slot: Slot,
    /// The texture whose wrap and filter it takes: an index into [`Interface::textures`].
    pub texture: Option<usize>,
    pub comparison: bool,
}

/// A vertex input: a scalar or a vector. A matrix or an array is one of these for each location.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    pub location: u32,
    pub scalar: Scalar,
    /// By name, else by the location that the user gave. `None` gets (0, 0, 0, 1).
    pub attribute: Option<Attribute>,
    pub declared: Option<Location>,
}

/// A fragment output. Always four floats: narrower and integer ones are widened when compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub name: String,
    pub location: u32,
}
