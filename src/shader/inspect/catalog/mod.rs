//! Finds a fragment shader's variables, and every place where one of them gets a value.

mod names;
mod parts;
mod stretches;
mod writes;

use std::collections::{BTreeMap, HashMap};

use naga::{BinaryOperator, Expression, GlobalVariable, Handle, LocalVariable, ScalarKind, Span, TypeInner};

pub use self::names::find;
pub use self::parts::shape_of;
use super::Variable;
use super::ir::{Code, FunctionId, Rewriter, Value};
use crate::shader::Program;

/// What holds a declared name's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Global(Handle<GlobalVariable>),
    Local(FunctionId, Handle<LocalVariable>),
    /// A parameter that is a pointer, by its index.
    Pointer(FunctionId, u32),
    /// A `let`, or a parameter passed by value.
    Value(FunctionId, Value),
    /// What a WGSL entry point returns.
    Returned,
}

/// Where in its holder a [`Variable`] is: structs and arrays are taken apart.
#[derive(Debug)]
pub struct Part {
    pub holder: Holder,
    pub path: Vec<u32>,
    pub ty: TypeInner,
}

/// When in a function something happens, by a statement's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Moment {
    Start,
    Before(usize),
    After(usize),
}

#[derive(Debug)]
pub struct Write {
    pub variable: usize,
    pub span: Span,
    /// The holder's value, unless it is in memory.
    value: Option<Value>,
    /// Computed indices, and what each must be for this variable to be the one written.
    conditions: Vec<(Value, u32)>,
}

pub struct Catalog {
    /// In source order.
    pub variables: Vec<Variable>,
    /// One for each variable.
    pub parts: Vec<Part>,
    /// The reachable functions, each before its callers.
    pub functions: Vec<FunctionId>,
    writes: HashMap<FunctionId, BTreeMap<Moment, Vec<Write>>>,
}

impl Catalog {
    pub fn of(program: &Program) -> Self {
        let functions = super::ir::reachable(&program.fragment.module);
        let (mut variables, parts): (Vec<_>, Vec<_>) = parts::declared(program, &functions).into_iter().unzip();
        names::label(&mut variables);
        let writes = writes::find(program, &functions, &parts);
        Self { variables, parts, functions, writes }
    }

    /// Lets `add` write code wherever one of the `chosen` variables has just got a value. Positions change with
    /// that, so it must be the first change made to the functions' statements.
    pub fn after_writes(
        &self,
        rewriter: &mut Rewriter,
        chosen: impl Fn(usize) -> bool,
        mut add: impl FnMut(&mut Code, &Write),
    ) {
        for id in &self.functions {
            let mut at = |code: &mut Code, moment| {
                let writes = self.writes[id].get(&moment).into_iter().flatten();
                for write in writes.filter(|write| chosen(write.variable)) {
                    match write.condition(code) {
                        Some(condition) => code.when(condition, |code| add(code, write)),
                        None => add(code, write),
                    }
                }
            };
            rewriter.edit(*id, |code| {
                at(code, Moment::Start);
                code.rewrite(|code, position, statement, span| {
                    at(code, Moment::Before(position));
                    code.keep(statement, span);
                    at(code, Moment::After(position));
                });
            });
        }
    }

    /// A pointer to the variable, or its value if it is not in memory.
    pub fn reach(&self, code: &mut Code, write: &Write) -> Value {
        let part = &self.parts[write.variable];
        let whole = match part.holder {
            Holder::Global(global) => code.value(Expression::GlobalVariable(global)),
            Holder::Local(_, local) => code.value(Expression::LocalVariable(local)),
            Holder::Pointer(_, index) => code.value(Expression::FunctionArgument(index)),
            Holder::Value(..) | Holder::Returned => write.value.expect("a write to a value carries it"),
        };
        part.path.iter().fold(whole, |base, index| code.part(base, *index))
    }

    /// The variable's value: one scalar or vector, or a matrix's columns.
    pub fn columns(&self, code: &mut Code, write: &Write) -> Vec<Value> {
        let reached = self.reach(code, write);
        let value = if write.value.is_some() { reached } else { code.load(reached) };
        match self.variables[write.variable].shape.columns {
            1 => vec![value],
            columns => (0..columns).map(|column| code.part(value, column)).collect(),
        }
    }
}

impl Write {
    fn condition(&self, code: &mut Code) -> Option<Value> {
        self.conditions.iter().fold(None, |so_far, &(index, wanted)| {
            let (index, wanted) = (code.convert(index, ScalarKind::Uint), code.uint(wanted));
            let equal = code.binary(index, BinaryOperator::Equal, wanted);
            Some(so_far.map_or(equal, |so_far| code.binary(so_far, BinaryOperator::LogicalAnd, equal)))
        })
    }
}
