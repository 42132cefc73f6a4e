//! A compiled program: from here on, GLSL and WGSL are one.

use std::path::PathBuf;
use std::sync::Arc;

use super::Interface;
use crate::diagnostic::{Diagnostic, Location};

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

/// A validated module with exactly one entry point, and every resource in group 0.
#[derive(Debug)]
pub struct Stage {
    pub module: naga::Module,
    pub map: SourceMap,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: Arc<str>,
}

/// Leads from a module's spans and names back to what the user wrote.
#[derive(Debug, Default)]
pub struct SourceMap {}

impl SourceMap {
    /// Where a statement, expression or variable of the module was written; `None` for code that we added.
    /// For GLSL only the line is exact.
    pub fn locate(&self, _span: naga::Span) -> Option<Location> {
        todo!()
    }

    /// The user's spelling of a variable's or function's name; `None` for one that we or the compiler made.
    pub fn user_name(&self, _name: &str) -> Option<String> {
        todo!()
    }
}
