//! The probe: the fragment at one pixel writes its variables to the log.
//!
//! The pass is drawn twice. The first time, the surfaces that survive find out which of them is nearest. The second
//! time, that one knows it from the start and writes each value as it gets it, while the others write nothing.

mod read;

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{
    AddressSpace, BinaryOperator, Expression, GlobalVariable, Handle, MathFunction, ScalarKind, Span, Statement,
    TypeInner,
};
use std::collections::HashMap;
use std::sync::Arc;

pub use self::read::{Probe, Reading, number_text};
use super::Variable;
use super::catalog::{Catalog, Write, shape_of};
use super::ir::{Code, FunctionId, Outputs, Rewriter, Value};
use crate::shader::{Scalar, Stage};

/// How many of a variable's first values are kept.
pub const HISTORY: u32 = 8;

/// Built-in functions whose result differs between GPUs for some arguments.
#[derive(Clone, Copy, Debug)]
enum Hazard {
    NegativeBase,
    ZeroVector,
}

/// What the log's cells mean. Each variable has `HISTORY + 1` for each column. After those come the tallies, four to
/// a cell: how often each variable was written, how often each hazard was met, and the first write of a NaN.
#[derive(Debug)]
pub struct Layout {
    stage: Arc<Stage>,
    variables: Vec<Variable>,
    /// For each variable, and then for the tallies.
    first_cells: Vec<u32>,
    /// Which variable each write is to.
    writes: Vec<(usize, Span)>,
    hazards: Vec<(Hazard, Span)>,
    tallies: Vec<Handle<GlobalVariable>>,
}

impl Layout {
    /// Makes the shader record its variables.
    pub fn record(rewriter: &mut Rewriter, stage: &Arc<Stage>, catalog: &Catalog) -> Self {
        let variables = catalog.variables.clone();
        let mut first_cells = vec![0];
        for variable in &variables {
            first_cells.push(first_cells[first_cells.len() - 1] + variable.shape.columns * (HISTORY + 1));
        }
        let tallies = variables.iter().map(|_| new_tally(rewriter)).collect();
        let (writes, hazards) = (Vec::new(), Vec::new());
        let mut layout = Self { stage: stage.clone(), variables, first_cells, writes, hazards, tallies };
        catalog.after_writes(rewriter, |_| true, |code, write| layout.record_write(code, catalog, write));
        catalog.functions.iter().for_each(|id| layout.watch_hazards(rewriter, *id));
        layout
    }

    pub fn cells(&self) -> u32 {
        self.tally_cell() + (self.tallies.len() as u32 + 1).div_ceil(4)
    }

    fn tally_cell(&self) -> u32 {
        self.first_cells[self.variables.len()]
    }

    fn record_write(&mut self, code: &mut Code, catalog: &Catalog, write: &Write) {
        self.writes.push((write.variable, write.span));
        let shape = self.variables[write.variable].shape;
        let one = code.uint(1);
        let times = add_to_tally(code, self.tallies[write.variable], one);
        let first_cells = (self.first_cells[write.variable]..).step_by(HISTORY as usize + 1);
        for (column, first_cell) in catalog.columns(code, write).into_iter().zip(first_cells) {
            let convert = (shape.scalar == Scalar::Bool).then_some(4);
            let bits = code.value(Expression::As { expr: column, kind: ScalarKind::Uint, convert });
            let arguments = [code.uint(first_cell), times, code.widen(bits, shape.rows, naga::Scalar::U32)];
            code.run("probe_record", &arguments);
            if shape.scalar == Scalar::Float {
                let arguments =
                    [code.uint(self.writes.len() as u32), code.widen(column, shape.rows, naga::Scalar::F32)];
                code.run("probe_watch_nan", &arguments);
            }
        }
    }

    fn watch_hazards(&mut self, rewriter: &mut Rewriter, id: FunctionId) {
        let hazards = hazards_in(&self.stage.module, id);
        rewriter.edit(id, |code| {
            code.rewrite(|code, _, statement, span| {
                let computed = if let Statement::Emit(range) = &statement { Some(range.clone()) } else { None };
                code.keep(statement, span);
                for value in computed.into_iter().flatten() {
                    let Some(&(hazard, argument, rows)) = hazards.get(&value) else { continue };
                    let argument = code.widen(argument, rows, naga::Scalar::F32);
                    let test = match hazard {
                        Hazard::NegativeBase => "probe_is_negative",
                        Hazard::ZeroVector => "probe_is_zero",
                    };
                    let (met, tally) = (code.ask(test, &[argument]), new_tally(code.rewriter));
                    add_to_tally(code, tally, met);
                    self.tallies.push(tally);
                    self.hazards.push((hazard, code.function.expressions.get_span(value)));
                }
            });
        });
    }

    /// Runs the shader so that it records if it is the nearest surface at the pixel.
    pub fn watch(&self, code: &mut Code, run: impl FnOnce(&mut Code) -> Outputs) -> Outputs {
        let (position, mask) = (code.position(), code.uint(u32::MAX));
        code.run("probe_begin", &[position, mask]);
        let outputs = run(code);
        if outputs.depth().is_some() {
            code.function.expressions[mask] = Expression::Literal(naga::Literal::U32(0x3f));
        }
        let mut tallies = Vec::new();
        for tally in &self.tallies {
            let pointer = code.value(Expression::GlobalVariable(*tally));
            tallies.push(code.load(pointer));
        }
        tallies.push(code.ask("probe_nan", &[]));
        tallies.resize(tallies.len().next_multiple_of(4), code.uint(0));
        for (four, cell) in tallies.chunks(4).zip(self.tally_cell()..) {
            let ty = code.vec4(naga::Scalar::U32);
            let arguments = [code.uint(cell), code.value(Expression::Compose { ty, components: four.to_vec() })];
            code.run("probe_put", &arguments);
        }
        let depth = outputs.depth().unwrap_or_else(|| code.part(position, 2));
        code.run("probe_end", &[position, mask, depth]);
        outputs
    }
}

fn new_tally(rewriter: &mut Rewriter) -> Handle<GlobalVariable> {
    let module = &mut rewriter.module;
    let uint = naga::Type { name: None, inner: TypeInner::Scalar(naga::Scalar::U32) };
    let tally = GlobalVariable {
        name: None,
        space: AddressSpace::Private,
        binding: None,
        ty: module.types.insert(uint, Span::UNDEFINED),
        init: None,
        memory_decorations: naga::MemoryDecorations::empty(),
    };
    module.global_variables.append(tally, Span::UNDEFINED)
}

/// Returns what the tally was before.
fn add_to_tally(code: &mut Code, tally: Handle<GlobalVariable>, amount: Value) -> Value {
    let pointer = code.value(Expression::GlobalVariable(tally));
    let before = code.load(pointer);
    let after = code.binary(before, BinaryOperator::Add, amount);
    code.store(pointer, after);
    before
}

/// For each hazardous call, its argument and how many numbers that has.
fn hazards_in(module: &naga::Module, id: FunctionId) -> HashMap<Value, (Hazard, Value, u32)> {
    let function = id.of(module);
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    let mut types = Typifier::new();
    let hazard = |(value, expression): (Value, &Expression)| {
        let (hazard, argument) = match *expression {
            Expression::Math { fun: MathFunction::Pow, arg, .. } => (Hazard::NegativeBase, arg),
            Expression::Math { fun: MathFunction::Normalize, arg, .. } => (Hazard::ZeroVector, arg),
            _ => return None,
        };
        types.grow(argument, &function.expressions, &context).ok()?;
        Some((value, (hazard, argument, shape_of(types.get(argument, &module.types))?.rows)))
    };
    function.expressions.iter().filter_map(hazard).collect()
}
