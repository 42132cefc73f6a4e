//! The probe: the fragment at one pixel writes its variables to the log.
//!
//! Each variable gets a twin that keeps one of its values, and the twins are written out at the end. A first probe
//! waits for the driver's compiler. While only last values are looked at, that drops all earlier writes to a twin,
//! which in a shader with many calls is most of them.

mod hazards;
mod read;
mod report;

use std::sync::Arc;

use naga::{AddressSpace, BinaryOperator, Expression, GlobalVariable, Handle, ScalarKind, Span};

use self::hazards::Hazard;
pub use self::read::{Probe, Reading, number_text};
use super::Variable;
use super::catalog::{Catalog, Write};
use super::ir::{Code, Rewriter, Value};
use crate::shader::{Scalar, Shape, Stage};

/// How many of a variable's first values are kept.
const HISTORY: u32 = 8;

/// How much a probe records. Each adds to the one before, and takes a driver longer to compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    /// Each variable's last value, and whether there may have been a NaN.
    Values,
    /// Which variable went NaN first.
    FirstNan,
    /// Each variable's first values, at a drawing each.
    History,
}

impl Detail {
    /// Page 0 of the log has the last values, and page `n` has each variable's `n`th.
    pub fn pages(self) -> u32 {
        if self == Self::History { 1 + HISTORY } else { 1 }
    }
}

/// What the log's words mean.
#[derive(Debug)]
pub struct Layout {
    stage: Arc<Stage>,
    detail: Detail,
    twins: Vec<Twin>,
    /// How often a variable was written, and which. It stands for those that are written in step with it.
    tallies: Vec<(Handle<GlobalVariable>, usize)>,
    /// Which variable each write is to.
    writes: Vec<(usize, Span)>,
    /// With the tally of how often each was met.
    hazards: Vec<(Hazard, Span, Handle<GlobalVariable>)>,
}

#[derive(Debug)]
struct Twin {
    variable: Variable,
    /// The bits of its value.
    columns: Vec<Handle<GlobalVariable>>,
    /// Into [`Layout::tallies`].
    tally: usize,
}

impl Layout {
    /// Makes the shader record its variables.
    pub fn record(rewriter: &mut Rewriter, stage: &Arc<Stage>, catalog: &Catalog, detail: Detail) -> Self {
        // A history needs each variable's own count at each of its writes.
        let leaders = match detail {
            Detail::History => (0..catalog.variables.len()).collect(),
            _ => catalog.first_in_step(&stage.module),
        };
        let (mut twins, mut tallies) = (Vec::<Twin>::new(), Vec::new());
        for (variable, leader) in catalog.variables.iter().cloned().zip(leaders) {
            let tally = twins.get(leader).map(|twin| twin.tally).unwrap_or_else(|| {
                tallies.push((new_words(rewriter, 1), leader));
                tallies.len() - 1
            });
            let columns = (0..variable.shape.columns).map(|_| new_words(rewriter, variable.shape.rows)).collect();
            twins.push(Twin { variable, columns, tally });
        }
        let mut layout = Self { stage: stage.clone(), detail, twins, tallies, writes: Vec::new(), hazards: Vec::new() };
        catalog.after_writes(rewriter, |_| true, |code, write| layout.record_write(code, catalog, write));
        catalog.functions.iter().for_each(|id| layout.watch_operations(rewriter, *id));
        layout
    }

    fn record_write(&mut self, code: &mut Code, catalog: &Catalog, write: &Write) {
        self.writes.push((write.variable, write.span));
        let twin = &self.twins[write.variable];
        let (shape, (tally, leader), one) = (twin.variable.shape, self.tallies[twin.tally], code.uint(1));
        let times = (leader == write.variable).then(|| add_to_tally(code, tally, one));
        let keeps = times.filter(|_| self.detail == Detail::History).map(|times| code.ask("probe_keeps", &[times]));
        for (column, &global) in catalog.columns(code, write).into_iter().zip(&twin.columns) {
            let convert = (shape.scalar == Scalar::Bool).then_some(4);
            let accept = code.value(Expression::As { expr: column, kind: ScalarKind::Uint, convert });
            let pointer = code.value(Expression::GlobalVariable(global));
            let kept = keeps.map_or(accept, |condition| {
                let reject = code.load(pointer);
                code.value(Expression::Select { condition, accept, reject })
            });
            code.store(pointer, kept);
            if shape.scalar == Scalar::Float && self.detail >= Detail::FirstNan {
                let arguments = [code.uint(self.writes.len() as u32), code.widen(column, shape.rows)];
                code.run("probe_watch_nan", &arguments);
            }
        }
    }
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
    let pointer = code.value(Expression::GlobalVariable(tally));
    let before = code.load(pointer);
    let after = code.binary(before, BinaryOperator::Add, amount);
    code.store(pointer, after);
    before
}
