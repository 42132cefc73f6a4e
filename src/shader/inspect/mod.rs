//! Tools that look inside a shader. Each is a transformation of the naga module, so it serves GLSL and WGSL alike.

mod catalog;
mod guard;
mod ir;
mod mute;
mod probe;
mod show;

use bytemuck::{Pod, Zeroable};

pub use self::catalog::find;
pub use self::guard::{ALL_WELL, LOOP_LIMIT, SOFTWARE_LOOP_LIMIT};
pub use self::probe::{Detail, Probe, Reading, number_text};
pub use self::show::colours;
use self::{catalog::Catalog, guard::Loops, ir::Rewriter};
use super::{Program, Shape, limits};
use crate::diagnostic::{Diagnostic, Location};

/// The log's words before a probe's, as `buffers.wgsl` lays them out.
const HEADER_WORDS: u32 = 2;
/// Which of them tells the nearest surface. It starts at 0 in each round.
pub const NEAREST_WORD: u64 = 1;

/// A scalar, vector or matrix of the fragment shader. Structs and arrays count by their parts: `hit.d`, `w[2]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    /// `None` for varyings, globals and outputs.
    pub function: Option<String>,
    /// Whether that function is `main`, `mainImage` or a WGSL entry point.
    pub in_main: bool,
    pub declared: Option<Location>,
    pub shape: Shape,
    /// The shortest text that [`find`] leads back to it: the name, with function and line only to tell twins apart.
    pub label: String,
}

/// In source order. A [`Tool`] names a variable by its index here.
pub fn variables(program: &Program) -> Vec<Variable> {
    limits::with_deep_stack(|| Catalog::of(program).variables).unwrap_or_default()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tool {
    /// The shader's own outputs.
    #[default]
    Plain,
    /// The shader's own outputs, with these variables held at zero.
    Mute(Vec<usize>),
    /// One output: the variable's last value, mapped by [`Settings`].
    Show(usize, Mapping),
    /// One output: the first one, with NaN, infinite, negative and too large values marked.
    BadNumbers,
    /// No output: the nearest surface at [`Settings::pixel`] writes its variables to the log.
    Probe(Detail),
}

impl Tool {
    /// The [`Settings::page`] of each time that the pass must be drawn, with the same log. A probe's first round finds
    /// the nearest surface, so that only that one writes in the others.
    pub fn rounds(&self) -> Vec<u32> {
        match self {
            Self::Probe(detail) => std::iter::once(0).chain(0..detail.pages()).collect(),
            _ => vec![0],
        }
    }
}

/// How a shown value becomes a colour. It is part of the pipeline, so that a driver compiles only the way in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mapping {
    /// The four values as they are, for a float target. Pixels that never reached the variable are discarded.
    Raw,
    /// All channels, from 0 to 1. It reads no [`Settings`].
    Clamped,
    Linear,
    /// Negative and positive values in two colours.
    Signed,
    /// Linear, then raised to [`Settings::exponent`].
    Curved,
}

/// The uniform buffer at group 1, binding 0. Changing it needs no new pipeline.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Settings {
    /// The one to probe, in the target's own rows, as the fragment stage sees them.
    pub pixel: [u32; 2],
    /// The values drawn as black and as white.
    pub range: [f32; 2],
    /// 0 for all channels, else the one to draw as grey, from 1.
    pub channel: u32,
    pub exponent: f32,
    /// Which page of the log a probe fills.
    pub page: u32,
    /// The log's [`NEAREST_WORD`] after the round before, copied on the GPU.
    pub nearest: u32,
}

/// Both stages, changed by a tool and with every loop bounded.
pub struct Instrumented {
    pub vertex: naga::Module,
    pub fragment: naga::Module,
    /// Words in the log: a storage buffer at group 1, binding 1, which starts as [`ALL_WELL`] and zeros.
    /// 0 if neither stage has one.
    pub log_words: u32,
    pub vertex_writes_log: bool,
    pub log: LogReader,
    /// Says so if the device cannot report a loop that is stopped in the vertex stage.
    pub warning: Option<Diagnostic>,
}

/// What the device can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    pub vertex_stage_can_write: bool,
    pub is_software: bool,
}

pub fn instrument(program: &Program, tool: &Tool, device: Device) -> Result<Instrumented, Diagnostic> {
    let mut log = LogReader::default();
    let (vertex, vertex_is_guarded) = instrument_vertex(program, device, &mut log);
    let (fragment, fragment_is_guarded) = instrument_fragment(program, tool, device, &mut log)?;
    let vertex_writes_log = vertex_is_guarded && device.vertex_stage_can_write;
    let log_words = match &log.probe {
        Some(probe) => HEADER_WORDS + probe.log_words(),
        None if vertex_writes_log || fragment_is_guarded => HEADER_WORDS + 1,
        None => 0,
    };
    let warning = (vertex_is_guarded && !vertex_writes_log).then(|| {
        Diagnostic::warning(format!("the vertex shader's loops are stopped after {LOOP_LIMIT} iterations"))
            .help("this device cannot report whether that happened")
    });
    Ok(Instrumented { vertex, fragment, log_words, vertex_writes_log, log, warning })
}

/// The module, and whether its loops needed the guard.
fn instrument_vertex(program: &Program, device: Device, log: &mut LogReader) -> (naga::Module, bool) {
    let mut rewriter = Rewriter::new(program.vertex.module.clone());
    let functions = ir::reachable(&rewriter.module);
    let is_guarded = log.loops.guard(&mut rewriter, &functions, &program.vertex.map, device);
    if is_guarded && device.vertex_stage_can_write {
        ir::wrap_entry(&mut rewriter, |code, shader| {
            guard::watch(code, device, |code, _| shader(code)).return_unchanged(code)
        });
    }
    (rewriter.finish(), is_guarded)
}

fn instrument_fragment(
    program: &Program,
    tool: &Tool,
    device: Device,
    log: &mut LogReader,
) -> Result<(naga::Module, bool), Diagnostic> {
    let stage = &program.fragment;
    let mut rewriter = Rewriter::new(stage.module.clone());
    let functions = ir::reachable(&stage.module);
    let catalog = |named: &[usize]| {
        let catalog = Catalog::of(program);
        let all_exist = named.iter().all(|index| *index < catalog.variables.len());
        all_exist.then_some(catalog).ok_or_else(|| Diagnostic::error("the shader no longer has that variable"))
    };
    let mut shown_rows = 0;
    match tool {
        Tool::Plain | Tool::BadNumbers => {}
        Tool::Mute(variables) => mute::mute(&mut rewriter, &catalog(variables)?, variables),
        Tool::Show(variable, _) => shown_rows = show::follow(&mut rewriter, &catalog(&[*variable])?, *variable),
        Tool::Probe(detail) => log.probe = Some(probe::Layout::record(&mut rewriter, stage, &catalog(&[])?, *detail)),
    }
    // The guard comes after the tool, since a muted counter can make a loop endless.
    let is_guarded = log.loops.guard(&mut rewriter, &functions, &stage.map, device);
    if is_guarded || !matches!(tool, Tool::Plain | Tool::Mute(_)) {
        ir::wrap_entry(&mut rewriter, |code, shader| {
            let outputs = if is_guarded { guard::watch_fragment(code, device, shader) } else { shader(code) };
            log.probe.iter().for_each(|probe| probe.report(code, &outputs, program.has_one_surface()));
            match tool {
                Tool::Show(_, mapping) => show::draw_variable(code, outputs, shown_rows, *mapping),
                Tool::BadNumbers => show::draw_bad_numbers(code, outputs),
                Tool::Probe(_) => outputs.return_nothing(code),
                Tool::Plain | Tool::Mute(_) => outputs.return_unchanged(code),
            }
        });
    }
    Ok((rewriter.finish(), is_guarded))
}

/// The functions that the tools add to a shader.
fn library_source() -> String {
    let numbers = [("ALL_WELL", ALL_WELL), ("LOOP_LIMIT", LOOP_LIMIT), ("LOOP_BITS", guard::LOOP_BITS)];
    let numbers = numbers.map(|(name, number)| format!("const {name} = {number};\n")).concat();
    let files = [
        include_str!("buffers.wgsl"),
        include_str!("guard/guard.wgsl"),
        include_str!("probe/probe.wgsl"),
        include_str!("show.wgsl"),
    ];
    numbers + &show::constants() + &files.concat()
}

/// Knows what the words of one instrumented program's log mean.
#[derive(Debug, Default)]
pub struct LogReader {
    loops: Loops,
    probe: Option<probe::Layout>,
}

impl LogReader {
    /// The error for a loop that had to be stopped, at its line.
    pub fn runaway_loop(&self, log: &[u32]) -> Option<Diagnostic> {
        self.loops.runaway(*log.first()?)
    }

    /// The nearest surface's values; `None` on the background.
    pub fn probe(&self, log: &[u32]) -> Result<Option<Probe>, Diagnostic> {
        self.probe.as_ref().map_or(Ok(None), |layout| layout.read(&log[HEADER_WORDS as usize..]))
    }
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn the_library_is_valid_and_needs_nothing_that_is_not_imported() {
        let source = super::library_source();
        let library = naga::front::wgsl::parse_str(&source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(&source)));
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&library).unwrap();
        assert!(library.constants.is_empty());
        assert!(library.global_variables.iter().all(|(_, global)| global.init.is_none()));
    }
}
