//! The probe: the fragment at one pixel writes its variables to the log.
//!
//! Each variable gets a twin that keeps one of its values, and the twins are written out at the end, by one store in a
//! loop. A store for each assignment would take a software driver several times as long to compile as the shader.
//! So a variable's earlier values take a drawing each.

mod read;

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{
    AddressSpace, BinaryOperator, Block, Expression, GlobalVariable, Handle, MathFunction, ScalarKind, Span, Statement,
};
use std::collections::HashMap;
use std::sync::Arc;

pub use self::read::{Probe, Reading, number_text};
use super::Variable;
use super::catalog::{Catalog, Write, shape_of};
use super::ir::{Code, FunctionId, Outputs, Rewriter, Value};
use crate::shader::{Scalar, Shape, Stage};

/// How many of a variable's first values are kept.
pub const HISTORY: u32 = 8;

/// Built-in functions whose result differs between GPUs for some arguments.
#[derive(Clone, Copy, Debug)]
enum Hazard {
    NegativeBase,
    ZeroVector,
}

/// What the cells of one slot of the log mean. Each variable has one for each column. After those come the tallies, four
/// to a cell: how often each variable was written, how often each hazard was met, and the first write of a NaN.
#[derive(Debug)]
pub struct Layout {
    stage: Arc<Stage>,
    variables: Vec<Variable>,
    /// For each variable.
    first_cells: Vec<usize>,
    /// For each column, with its rows.
    twins: Vec<(Handle<GlobalVariable>, u32)>,
    /// Which variable each write is to.
    writes: Vec<(usize, Span)>,
    hazards: Vec<(Hazard, Span)>,
    tallies: Vec<Handle<GlobalVariable>>,
}

impl Layout {
    /// Makes the shader record its variables.
    pub fn record(rewriter: &mut Rewriter, stage: &Arc<Stage>, catalog: &Catalog) -> Self {
        let variables = catalog.variables.clone();
        let (mut first_cells, mut twins) = (Vec::new(), Vec::new());
        for Shape { rows, columns, .. } in variables.iter().map(|variable| variable.shape) {
            first_cells.push(twins.len());
            twins.extend((0..columns).map(|_| (new_words(rewriter, rows), rows)));
        }
        let tallies = variables.iter().map(|_| new_words(rewriter, 1)).collect();
        let (writes, hazards) = (Vec::new(), Vec::new());
        let mut layout = Self { stage: stage.clone(), variables, first_cells, twins, writes, hazards, tallies };
        catalog.after_writes(rewriter, |_| true, |code, write| layout.record_write(code, catalog, write));
        catalog.functions.iter().for_each(|id| layout.watch_hazards(rewriter, *id));
        layout
    }

    pub fn cells(&self) -> u32 {
        (self.twins.len() + (self.tallies.len() + 1).div_ceil(4)) as u32
    }

    fn record_write(&mut self, code: &mut Code, catalog: &Catalog, write: &Write) {
        self.writes.push((write.variable, write.span));
        let shape = self.variables[write.variable].shape;
        let one = code.uint(1);
        let times = add_to_tally(code, self.tallies[write.variable], one);
        let keeps = code.ask("probe_keeps", &[times]);
        let twins = &self.twins[self.first_cells[write.variable]..];
        for (column, &(twin, _)) in catalog.columns(code, write).into_iter().zip(twins) {
            let convert = (shape.scalar == Scalar::Bool).then_some(4);
            let bits = code.value(Expression::As { expr: column, kind: ScalarKind::Uint, convert });
            let (pointer, reject) = read_global(code, twin);
            let kept = code.value(Expression::Select { condition: keeps, accept: bits, reject });
            code.store(pointer, kept);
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
                    let (met, tally) = (code.ask(test, &[argument]), new_words(code.rewriter, 1));
                    add_to_tally(code, tally, met);
                    self.tallies.push(tally);
                    self.hazards.push((hazard, code.function.expressions.get_span(value)));
                }
            });
        });
    }

    /// Writes the log, if this is the nearest surface at the pixel.
    pub fn report(&self, code: &mut Code, outputs: &Outputs) {
        let mut cells = Vec::new();
        for &(twin, rows) in &self.twins {
            let (_, bits) = read_global(code, twin);
            cells.push(code.widen(bits, rows, naga::Scalar::U32));
        }
        let mut tallies: Vec<_> = self.tallies.iter().map(|&tally| read_global(code, tally).1).collect();
        tallies.push(code.ask("probe_nan", &[]));
        tallies.resize(tallies.len().next_multiple_of(4), code.uint(0));
        let ty = code.vec4(naga::Scalar::U32);
        cells.extend(tallies.chunks(4).map(|four| code.value(Expression::Compose { ty, components: four.to_vec() })));

        let position = code.position();
        let depth = outputs.depth().unwrap_or_else(|| code.part(position, 2));
        let is_nearest = code.ask("probe_is_nearest", &[position, depth]);
        let body = code.block(|code| {
            for (cell, bits) in (0..).zip(cells) {
                let cell = code.uint(cell);
                code.run("probe_offer", &[cell, bits]);
            }
            let is_done = code.ask("probe_put", &[]);
            code.when(is_done, |code| code.push(Statement::Break));
        });
        code.when(is_nearest, |code| code.push(Statement::Loop { body, continuing: Block::new(), break_if: None }));
    }
}

/// A pointer to it, and its value.
fn read_global(code: &mut Code, global: Handle<GlobalVariable>) -> (Value, Value) {
    let pointer = code.value(Expression::GlobalVariable(global));
    (pointer, code.load(pointer))
}

fn new_words(rewriter: &mut Rewriter, rows: u32) -> Handle<GlobalVariable> {
    let module = &mut rewriter.module;
    let uint = naga::Type { name: None, inner: Shape::vector(Scalar::Uint, rows).naga() };
    let words = GlobalVariable {
        name: None,
        space: AddressSpace::Private,
        binding: None,
        ty: module.types.insert(uint, Span::UNDEFINED),
        init: None,
        memory_decorations: naga::MemoryDecorations::empty(),
    };
    module.global_variables.append(words, Span::UNDEFINED)
}

/// Returns what the tally was before.
fn add_to_tally(code: &mut Code, tally: Handle<GlobalVariable>, amount: Value) -> Value {
    let (pointer, before) = read_global(code, tally);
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
