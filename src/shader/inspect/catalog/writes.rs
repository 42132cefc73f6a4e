//! The moments at which variables get their values.

use std::collections::{BTreeMap, HashMap, HashSet};

use naga::{Expression, Function, Module, Span, Statement};

use super::{Holder, Moment, Part, Write};
use crate::shader::inspect::ir::{self, FunctionId, Step, Value};
use crate::shader::{Convention, Program};

type Writes = BTreeMap<Moment, Vec<Write>>;

pub fn find(program: &Program, functions: &[FunctionId], parts: &[Part]) -> HashMap<FunctionId, Writes> {
    let (module, is_glsl) = (&program.fragment.module, program.convention == Convention::OpenGl);
    let mut held = HashMap::<_, Vec<_>>::new();
    parts.iter().enumerate().for_each(|(index, part)| held.entry(part.holder).or_default().push((index, part)));
    let mut stored = HashSet::new();
    let mut all = HashMap::new();
    for &id in functions {
        let function = id.of(module);
        let statements = ir::statements(&function.body);
        let mut finder =
            Finder { id, is_glsl, function, statements, held: &held, stored: &mut stored, writes: Writes::new() };
        finder.parameters();
        if !is_glsl {
            finder.initial_values();
        }
        finder.assignments();
        // The entry point comes last, when all stores are known.
        if id == FunctionId::Entry {
            finder.globals(module);
        }
        all.insert(id, finder.writes);
    }
    all
}

struct Finder<'a> {
    id: FunctionId,
    is_glsl: bool,
    function: &'a Function,
    statements: Vec<(&'a Statement, Span)>,
    held: &'a HashMap<Holder, Vec<(usize, &'a Part)>>,
    stored: &'a mut HashSet<Holder>,
    writes: Writes,
}

impl Finder<'_> {
    /// Notes a write to each of the holder's variables that `steps` may lead to or into.
    fn note(&mut self, moment: Moment, holder: Holder, steps: &[Step], value: Option<Value>, span: Span) {
        for &(variable, part) in self.held.get(&holder).into_iter().flatten() {
            let pairs = steps.iter().zip(&part.path);
            if pairs.clone().all(|(step, index)| !matches!(step, Step::Fixed(other) if other != index)) {
                let conditions = pairs.filter_map(|(step, index)| match step {
                    Step::Computed(computed) => Some((*computed, *index)),
                    Step::Fixed(_) => None,
                });
                let write = Write { variable, span, value, conditions: conditions.collect() };
                self.writes.entry(moment).or_default().push(write);
            }
        }
    }

    fn holder(&self, pointer: Value) -> Option<(Holder, Vec<Step>)> {
        let (root, steps) = ir::access_path(self.function, pointer);
        let holder = match self.function.expressions[root] {
            Expression::GlobalVariable(global) => Holder::Global(global),
            Expression::LocalVariable(local) => Holder::Local(self.id, local),
            Expression::FunctionArgument(index) => Holder::Pointer(self.id, index),
            _ => return None,
        };
        Some((holder, steps))
    }

    fn globals(&mut self, module: &Module) {
        for (handle, global) in module.global_variables.iter() {
            let has_value =
                global.init.is_some_and(|init| !matches!(module.global_expressions[init], Expression::ZeroValue(_)));
            if has_value || !self.stored.contains(&Holder::Global(handle)) {
                self.note(Moment::Start, Holder::Global(handle), &[], None, module.global_variables.get_span(handle));
            }
        }
    }

    fn parameters(&mut self) {
        let outputs: Vec<_> = self.function.body.iter().filter_map(|statement| self.clears_output(statement)).collect();
        let mut seen = HashSet::new();
        for (value, expression) in self.function.expressions.iter() {
            if let Expression::FunctionArgument(index) = *expression
                && seen.insert(index)
            {
                let (pointer, span) = (Holder::Pointer(self.id, index), self.function.expressions.get_span(value));
                self.note(Moment::Start, Holder::Value(self.id, value), &[], Some(value), span);
                if !outputs.contains(&pointer) {
                    self.note(Moment::Start, pointer, &[], None, span);
                }
            }
        }
    }

    /// GLSL's `out` parameters are zeroed on entry. Neither that nor what they held before is a value to report.
    fn clears_output(&self, statement: &Statement) -> Option<Holder> {
        let Statement::Store { pointer, value } = *statement else { return None };
        let is_zero = matches!(self.function.expressions[value], Expression::ZeroValue(_));
        self.holder(pointer)
            .map(|(holder, _)| holder)
            .filter(|holder| is_zero && self.is_glsl && matches!(holder, Holder::Pointer(..)))
    }

    /// WGSL's constant `let`s and `var`s leave no statement. They get their value before the next one in the text.
    fn initial_values(&mut self) {
        let (id, function) = (self.id, self.function);
        let declaring_stores: HashSet<_> = (self.statements.iter())
            .filter_map(|(statement, span)| match statement {
                Statement::Store { pointer, .. } => Some((self.holder(*pointer)?.0, span.to_range()?.start)),
                _ => None,
            })
            .collect();
        let locals = function
            .local_variables
            .iter()
            .map(|(local, _)| (Holder::Local(id, local), None, function.local_variables.get_span(local)));
        let constants = (function.named_expressions.keys().copied())
            .filter(|value| {
                matches!(
                    function.expressions[*value],
                    Expression::Literal(_)
                        | Expression::Constant(_)
                        | Expression::Override(_)
                        | Expression::ZeroValue(_)
                )
            })
            .map(|value| (Holder::Value(id, value), Some(value), function.expressions.get_span(value)));
        let mut pending: Vec<_> = (locals.chain(constants))
            .filter_map(|(holder, value, span)| Some((span.to_range()?.start, holder, value, span)))
            .filter(|(start, holder, ..)| !declaring_stores.contains(&(*holder, *start)))
            .collect();
        pending.sort_by_key(|(start, ..)| std::cmp::Reverse(*start));
        for position in 0..self.statements.len() {
            // Reading a `var` has no span of its own, and belongs to the statement that it is read for.
            let placed =
                self.statements[position..].iter().find_map(|(statement, span)| Some((statement, span.to_range()?)));
            let Some((statement, here)) = placed else { break };
            // A `var` in a loop's body has a store, so one within a loop's text is declared by its `for`.
            let is_loop = matches!(statement, Statement::Loop { .. });
            let reach =
                |holder: &Holder| if is_loop && matches!(holder, Holder::Local(..)) { here.end } else { here.start };
            while let Some((_, holder, value, span)) = pending.pop_if(|(start, holder, ..)| *start < reach(holder)) {
                self.note(Moment::Before(position), holder, &[], value, span);
            }
        }
    }

    fn assignments(&mut self) {
        for position in 0..self.statements.len() {
            let (statement, span) = self.statements[position];
            let after = Moment::After(position);
            let computed = match statement {
                Statement::Emit(range) => range.clone().collect(),
                Statement::Call { result, .. } => Vec::from_iter(*result),
                Statement::Return { value: Some(value) } if self.id == FunctionId::Entry => {
                    self.note(Moment::Before(position), Holder::Returned, &[], Some(*value), span);
                    continue;
                }
                _ => Vec::new(),
            };
            for (holder, steps) in
                ir::written(statement).iter().filter_map(|pointer| self.holder(*pointer)).collect::<Vec<_>>()
            {
                self.stored.insert(holder);
                if !self.continues_swizzle(position) && self.clears_output(statement).is_none() {
                    self.note(after, holder, &steps, None, span);
                }
            }
            for value in computed.into_iter().filter(|value| self.function.named_expressions.contains_key(value)) {
                self.note(
                    after,
                    Holder::Value(self.id, value),
                    &[],
                    Some(value),
                    self.function.expressions.get_span(value),
                );
            }
        }
    }

    /// `v.xy = ...` is a store for each component, with only selections between them. The last stands for all.
    fn continues_swizzle(&self, position: usize) -> bool {
        let vector = |statement: &Statement| {
            let Statement::Store { pointer, .. } = statement else { return None };
            let (holder, mut steps) = self.holder(*pointer)?;
            steps.pop()?;
            let is_within_one = self.held.get(&holder)?.iter().all(|(_, part)| part.path.len() <= steps.len());
            is_within_one.then_some((holder, steps))
        };
        let selects = |value| matches!(self.function.expressions[value], Expression::AccessIndex { .. });
        let (statement, span) = self.statements[position];
        let mut later = self.statements[position + 1..].iter();
        let next =
            later.find(|(statement, _)| !matches!(statement, Statement::Emit(range) if range.clone().all(selects)));
        next.is_some_and(|&(next, next_span)| {
            next_span == span && vector(next).is_some() && vector(next) == vector(statement)
        })
    }
}
