//! Tools that look inside a shader. Each is a transformation of the naga module, so it serves GLSL and WGSL alike.

use bytemuck::{Pod, Zeroable};

use super::{Program, Shape};
use crate::diagnostic::{Diagnostic, Location};

/// A variable of the fragment shader.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    /// `None` for varyings, globals and outputs.
    pub function: Option<String>,
    pub declared: Option<Location>,
    pub shape: Shape,
    /// The shortest text that [`find`] leads back to it: the name, with function and line only to tell twins apart.
    pub label: String,
}

/// In source order. A [`Tool`] names a variable by its index here.
pub fn variables(_program: &Program) -> Vec<Variable> {
    todo!()
}

/// Takes `name`, `function.name` or either with `:line`. An unknown one gets the nearest names.
pub fn find(_variables: &[Variable], _label: &str) -> Result<usize, Diagnostic> {
    todo!()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tool {
    /// The shader's own outputs.
    #[default]
    Plain,
    /// The shader's own outputs, with these variables held at zero.
    Mute(Vec<usize>),
    /// One output: the variable's last value, mapped by [`Settings`].
    Show(usize),
    /// One output: the first one, with NaN, infinite, negative and too large values marked.
    BadNumbers,
    /// The shader's own outputs, while the log gets every variable's value at [`Settings::pixel`].
    Probe,
}

/// The uniform buffer at group 1, binding 0. Changing it needs no new pipeline.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Settings {
    /// In the target's own rows, as the fragment stage sees them.
    pub pixel: [u32; 2],
    /// The values drawn as black and as white.
    pub range: [f32; 2],
    /// 0 for all channels, else the one to draw as grey, from 1.
    pub channel: u32,
    /// 1 draws negative and positive values in two colours.
    pub signed: u32,
    /// 1 writes the four values as they are, for a float target. Pixels that never reached the variable are discarded.
    pub raw: u32,
    /// The mapped value is raised to this power.
    pub exponent: f32,
}

/// Both stages, changed by a tool and with every loop bounded.
pub struct Instrumented {
    pub vertex: naga::Module,
    pub fragment: naga::Module,
    /// Words in the log: a storage buffer at group 1, binding 1, zeroed before drawing. 0 if neither stage has one.
    pub log_words: u32,
    pub vertex_writes_log: bool,
    pub log: LogReader,
}

/// What the device can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    pub vertex_stage_can_write: bool,
    pub is_software: bool,
}

pub fn instrument(program: &Program, tool: &Tool, _device: Device) -> Result<Instrumented, Diagnostic> {
    if *tool != Tool::Plain {
        return Err(Diagnostic::error("variables cannot be inspected yet"));
    }
    let (vertex, fragment) = (program.vertex.module.clone(), program.fragment.module.clone());
    Ok(Instrumented { vertex, fragment, log_words: 0, vertex_writes_log: false, log: LogReader {} })
}

/// Knows what the words of one instrumented program's log mean.
#[derive(Debug)]
pub struct LogReader {}

impl LogReader {
    /// The error for a loop that had to be stopped, at its line.
    pub fn runaway_loop(&self, _log: &[u32]) -> Option<Diagnostic> {
        None
    }

    /// The nearest surface's values; `None` on the background.
    pub fn probe(&self, _log: &[u32]) -> Option<Probe> {
        None
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The variables that this pixel reached, in source order.
    pub readings: Vec<Reading>,
    /// The first variable that went NaN, a `pow` of a negative base, a `normalize` of zero.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub variable: Variable,
    /// The last value, column by column.
    pub value: Vec<f64>,
    /// The first values it took, if it took more than one.
    pub history: Vec<Vec<f64>>,
}
