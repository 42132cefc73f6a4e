//! A compiled program: from here on, GLSL and WGSL are one.

use std::sync::Arc;

use super::{Interface, SourceFile, SourceMap};
use crate::diagnostic::Diagnostic;

/// Which row of its target a program draws first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// GLSL. The vertex stage ends with `y = -y; z = (z + w) / 2`, so row 0 is the bottom one, and
    /// `gl_FragCoord` and `dFdy` need no change. Front faces then wind clockwise. Projections have z in -1..1.
    OpenGl,
    /// WGSL, as written. Row 0 is the top one, and projections have z in 0..1.
    WebGpu,
}

#[derive(Debug)]
pub struct Program {
    pub convention: Convention,
    pub vertex: Arc<Stage>,
    pub fragment: Arc<Stage>,
    /// Covers the target once and draws no models: the renderer gives it a quad, -1..1 in x and y, facing +z.
    pub fills: bool,
    pub interface: Interface,
    /// The user's files: stages first, then includes.
    pub sources: Vec<SourceFile>,
    pub warnings: Vec<Diagnostic>,
}

impl Program {
    /// Whether each pixel is run only once. A vertex shader of the user's could fold the quad.
    pub fn has_one_surface(&self) -> bool {
        self.fills && self.vertex.map.files().next().is_none()
    }
}

/// A validated module with exactly one entry point, and every resource in group 0.
#[derive(Debug)]
pub struct Stage {
    pub module: naga::Module,
    pub map: SourceMap,
}
