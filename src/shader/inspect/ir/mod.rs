//! Reading and changing naga modules. Expressions are only appended, so a module's handles hold until it is finished.

mod code;
mod constants;
mod entry;
mod library;

use naga::{Block, Expression, Function, Handle, Module, Span, Statement};

pub use crate::shader::limits::children;
pub use code::Code;
pub use entry::{Outputs, wrap_entry};
pub use library::Rewriter;

pub type Value = Handle<Expression>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionId {
    Entry,
    Called(Handle<Function>),
}

impl FunctionId {
    pub fn of(self, module: &Module) -> &Function {
        match self {
            Self::Entry => &module.entry_points[0].function,
            Self::Called(handle) => &module.functions[handle],
        }
    }

    pub fn of_mut(self, module: &mut Module) -> &mut Function {
        match self {
            Self::Entry => &mut module.entry_points[0].function,
            Self::Called(handle) => &mut module.functions[handle],
        }
    }
}

/// The functions that the entry point can reach, each before its callers.
pub fn reachable(module: &Module) -> Vec<FunctionId> {
    let mut called = vec![false; module.functions.len()];
    let mut found = Vec::new();
    let callers_first = module.functions.iter().rev().map(|(handle, _)| FunctionId::Called(handle));
    for id in std::iter::once(FunctionId::Entry).chain(callers_first) {
        if matches!(id, FunctionId::Called(handle) if !called[handle.index()]) {
            continue;
        }
        found.push(id);
        for (statement, _) in statements(&id.of(module).body) {
            if let Statement::Call { function, .. } = statement {
                called[function.index()] = true;
            }
        }
    }
    found.reverse();
    found
}

/// Every statement in the order written, each before those inside it. Its index here is its *position*.
pub fn statements(block: &Block) -> Vec<(&Statement, Span)> {
    fn collect<'a>(block: &'a Block, all: &mut Vec<(&'a Statement, Span)>) {
        for (statement, span) in block.span_iter() {
            all.push((statement, *span));
            children(statement).into_iter().for_each(|child| collect(child, all));
        }
    }
    let mut all = Vec::new();
    collect(block, &mut all);
    all
}

fn children_mut(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => Vec::new(),
    }
}

/// One step from an aggregate to a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Fixed(u32),
    Computed(Value),
}

/// What an access chain starts from, and its steps.
pub fn access_path(function: &Function, mut value: Value) -> (Value, Vec<Step>) {
    let mut steps = Vec::new();
    loop {
        let (base, step) = match function.expressions[value] {
            Expression::AccessIndex { base, index } => (base, Step::Fixed(index)),
            Expression::Access { base, index } => (base, Step::Computed(index)),
            _ => break,
        };
        steps.insert(0, step);
        value = base;
    }
    (value, steps)
}

/// The pointers that a statement itself may write through. A call's other arguments come along.
pub fn written(statement: &Statement) -> &[Value] {
    match statement {
        Statement::Store { pointer, .. } => std::slice::from_ref(pointer),
        Statement::Call { arguments, .. } => arguments,
        _ => &[],
    }
}
