//! The loop guard: no shader runs for ever, and one that had to be stopped says where.

mod trips;

use std::collections::HashMap;

use naga::{Block, Expression, Module, Span, Statement};

use self::trips::Prover;
use super::Device;
use super::ir::{self, Code, FunctionId, Rewriter, Value};
use crate::diagnostic::Diagnostic;
use crate::shader::SourceMap;

/// Iterations of all loops together, for one vertex or pixel.
pub const LOOP_LIMIT: u32 = 1 << 18;
/// Mesa's software drivers silently end every loop after this many in all.
pub const SOFTWARE_LOOP_LIMIT: u32 = 65535;
/// The log names a loop in this many bits, under the iterations that it ran.
pub const LOOP_BITS: u32 = 12;
/// The log's first word until a loop is stopped. It is not 0, so that a pixel can tell whether it could read it.
pub const ALL_WELL: u32 = 1;
/// A loop proved to be this short is counted but never tested, so that the driver can still unroll it.
const SHORT: u64 = 1024;

/// The most iterations that a stage can run, with [`u64::MAX`] for no bound, and the loops that need a test.
struct Census {
    totals: HashMap<FunctionId, u64>,
    /// By function and position.
    long: HashMap<(FunctionId, usize), Span>,
}

/// The tested loops of both stages, in the order of their numbers in the log.
#[derive(Debug, Default)]
pub struct Loops(Vec<Diagnostic>);

impl Loops {
    /// Bounds the stage's loops, unless they are proved to end in time. Returns whether it did.
    pub fn guard(
        &mut self,
        rewriter: &mut Rewriter,
        functions: &[FunctionId],
        map: &SourceMap,
        device: Device,
    ) -> bool {
        let limit = if device.is_software { SOFTWARE_LOOP_LIMIT } else { LOOP_LIMIT };
        let census = Census::take(&rewriter.module, functions);
        if census.totals[&FunctionId::Entry] < limit.into() {
            return false;
        }
        let runaway = Diagnostic::error("this loop does not end, so it was stopped")
            .help(format!("all loops together may run {limit} iterations for one vertex or pixel"));
        if self.0.is_empty() {
            // Number 0 stands for many short loops, with no one of them to blame.
            self.0.push(Diagnostic {
                message: "the shader's loops ran too long and were stopped".into(),
                ..runaway.clone()
            });
        }
        for &id in functions {
            rewriter.edit(id, |code| {
                code.rewrite(|code, position, statement, span| {
                    let number = census.long.get(&(id, position)).map(|span| {
                        self.0.push(runaway.clone().at(map.locate(*span)));
                        u32::try_from(self.0.len() - 1).ok().filter(|number| number >> LOOP_BITS == 0).unwrap_or(0)
                    });
                    guard_statement(code, statement, span, number);
                });
                end_with_return(code);
            });
        }
        true
    }

    /// The error that the log's first word stands for.
    pub fn runaway(&self, word: u32) -> Option<Diagnostic> {
        self.0.get((word % (1 << LOOP_BITS)) as usize).filter(|_| word > ALL_WELL).cloned()
    }
}

/// Runs a guarded stage so that it reports to the log. `run` is given the log's first word.
pub fn watch<T>(code: &mut Code, device: Device, run: impl FnOnce(&mut Code, Value) -> T) -> T {
    let reported = code.ask("guard_begin", &[]);
    let outputs = run(code, reported);
    if device.is_software {
        code.run("guard_check_driver", &[reported]);
    }
    code.run("guard_report", &[reported]);
    outputs
}

pub fn watch_fragment<T>(code: &mut Code, device: Device, run: impl FnOnce(&mut Code) -> T) -> T {
    let outputs = watch(code, device, |code, reported| {
        if device.is_software {
            code.run("guard_follow_quad", &[reported]);
        }
        run(code)
    });
    code.run("guard_discard", &[]);
    outputs
}

fn guard_statement(code: &mut Code, statement: Statement, span: Span, number: Option<u32>) {
    match statement {
        Statement::Loop { body: mut rest, continuing, break_if } => {
            let blame = number.map(|number| [code.ask("guard_enter", &[]), code.uint(number)]);
            let mut body = code.block(|code| {
                let over = code.ask("guard_count", &[]);
                if blame.is_some() {
                    code.when(over, |code| code.push(Statement::Break));
                }
            });
            body.append(&mut rest);
            code.keep(Statement::Loop { body, continuing, break_if }, span);
            blame.and_then(|blame| code.run("guard_leave", &blame));
        }
        // A discarded fragment can write nothing, so discarding waits until the report is made.
        Statement::Kill => _ = code.run("guard_discard_later", &[]),
        other => code.keep(other, span),
    }
}

/// A stopped loop or a delayed discard can reach the end of a function that never got there before.
fn end_with_return(code: &mut Code) {
    if let Some(result) = &code.function.result
        && !matches!(code.function.body.last(), Some(Statement::Return { .. }))
    {
        let value = Some(code.value(Expression::ZeroValue(result.ty)));
        code.function.body.push(Statement::Return { value }, Span::UNDEFINED);
    }
}

impl Census {
    fn take(module: &Module, functions: &[FunctionId]) -> Self {
        let mut census = Self { totals: HashMap::new(), long: HashMap::new() };
        for &id in functions {
            let function = id.of(module);
            let total = census.count(id, &Prover::new(module, function), &function.body, &mut 0);
            census.totals.insert(id, total);
        }
        census
    }

    /// Both sides of a branch count, since a software driver runs both.
    fn count(&mut self, id: FunctionId, prover: &Prover, block: &Block, next: &mut usize) -> u64 {
        let mut total = 0u64;
        for (index, (statement, span)) in block.span_iter().enumerate() {
            let position = *next;
            *next += 1;
            let children = ir::children(statement).into_iter();
            let inside = children.map(|child| self.count(id, prover, child, next)).fold(0, u64::saturating_add);
            total = total.saturating_add(match statement {
                Statement::Call { function, .. } => self.totals.get(&FunctionId::Called(*function)).map_or(0, |n| *n),
                Statement::Loop { body, continuing, .. } => {
                    let trips = prover.trips(&block[..index], body, continuing).unwrap_or(u64::MAX);
                    let iterations = trips.saturating_mul(inside.saturating_add(1));
                    if iterations > SHORT {
                        self.long.insert((id, position), *span);
                    }
                    iterations
                }
                _ => inside,
            });
        }
        total
    }
}
