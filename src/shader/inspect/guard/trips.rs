//! Proves that counting loops end, and how soon.

use naga::{BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Statement};

use crate::shader::inspect::ir::{Value, access_path, statements, written};

/// How many statements may stand between a counter's first value and its loop.
const LOOK_BACK: usize = 32;

type Counter = Handle<LocalVariable>;

enum Step {
    Add(f64),
    Multiply(f64),
}

pub struct Prover<'a> {
    module: &'a Module,
    function: &'a Function,
    /// For each local, how many statements may write to it.
    writes: Vec<usize>,
}

impl<'a> Prover<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        let mut prover = Self { module, function, writes: vec![0; function.local_variables.len()] };
        for (statement, _) in statements(&function.body) {
            for local in prover.locals_written(statement) {
                prover.writes[local.index()] += 1;
            }
        }
        prover
    }

    /// The most times that a loop's body is entered, if it is `for (i = a; i < b; i += c)` with constants, or the
    /// like. `before` are the statements before it in its block.
    pub fn trips(&self, before: &[Statement], body: &Block, continuing: &Block) -> Option<u64> {
        let (counter, comparison, end) = self.test(body)?;
        let inside = statements(body).into_iter().chain(statements(continuing));
        if inside.filter(|(statement, _)| self.locals_written(statement).contains(&counter)).count() != 1 {
            return None;
        }
        let start = self.start(before, counter)?;
        match self.step(continuing, counter)? {
            Step::Add(amount) => count(start, comparison, end, amount),
            Step::Multiply(factor) => count_octaves(start, comparison, end, factor),
        }
    }

    /// The counter, and how it must compare with which number for the loop to go on.
    fn test(&self, body: &Block) -> Option<(Counter, BinaryOperator, Literal)> {
        let at = body.iter().position(|statement| !matches!(statement, Statement::Emit(_)))?;
        let Statement::If { condition, reject, .. } = &body[at] else { return None };
        let Expression::Binary { op, left, right } = self.function.expressions[*condition] else { return None };
        matches!(reject[..], [Statement::Break]).then_some(())?;
        Some((self.loaded_in(&body[..at], left)?, op, self.constant(right)?))
    }

    fn step(&self, continuing: &Block, counter: Counter) -> Option<Step> {
        let value = continuing.iter().find_map(|statement| self.stored(statement, counter))?;
        let Expression::Binary { op, left, right } = self.function.expressions[value] else { return None };
        let is_counter = |value| self.loaded_in(continuing, value) == Some(counter);
        match (op, self.constant(right).and_then(number)) {
            _ if !is_counter(left) => None,
            (BinaryOperator::Add, Some(amount)) => Some(Step::Add(amount)),
            (BinaryOperator::Subtract, Some(amount)) => Some(Step::Add(-amount)),
            (BinaryOperator::Multiply, Some(factor)) => Some(Step::Multiply(factor)),
            (BinaryOperator::Add, None) if is_counter(right) => Some(Step::Multiply(2.0)),
            _ => None,
        }
    }

    fn start(&self, before: &[Statement], counter: Counter) -> Option<f64> {
        if self.writes[counter.index()] == 1 {
            let init = self.function.local_variables[counter].init;
            return init.map_or(Some(0.0), |init| number(self.constant(init)?));
        }
        let is_simple = |statement: &&Statement| {
            matches!(statement, Statement::Emit(_) | Statement::Store { .. } | Statement::Call { .. })
        };
        let mut recent = before.iter().rev().take(LOOK_BACK).take_while(is_simple);
        let last_write = recent.find(|statement| self.locals_written(statement).contains(&counter))?;
        number(self.constant(self.stored(last_write, counter)?)?)
    }

    fn stored(&self, statement: &Statement, counter: Counter) -> Option<Value> {
        match *statement {
            Statement::Store { pointer, value } if self.local(pointer) == Some(counter) => Some(value),
            _ => None,
        }
    }

    /// The local that `value` is read from, if the reading is one of `block`'s own, and so is done every time round.
    fn loaded_in(&self, block: &[Statement], value: Value) -> Option<Counter> {
        let Expression::Load { pointer } = self.function.expressions[value] else { return None };
        let emits = |statement: &Statement| matches!(statement, Statement::Emit(range) if range.index_range().contains(&(value.index() as u32)));
        self.local(pointer).filter(|_| block.iter().any(emits))
    }

    fn locals_written(&self, statement: &Statement) -> Vec<Counter> {
        written(statement).iter().filter_map(|pointer| self.local(access_path(self.function, *pointer).0)).collect()
    }

    fn local(&self, pointer: Value) -> Option<Counter> {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(local) => Some(local),
            _ => None,
        }
    }

    fn constant(&self, value: Value) -> Option<Literal> {
        let expression = match &self.function.expressions[value] {
            Expression::Constant(constant) => &self.module.global_expressions[self.module.constants[*constant].init],
            other => other,
        };
        match *expression {
            Expression::Literal(literal) => Some(literal),
            _ => None,
        }
    }
}

fn number(literal: Literal) -> Option<f64> {
    match literal {
        Literal::F32(number) => Some(number.into()),
        Literal::I32(number) => Some(number.into()),
        Literal::U32(number) => Some(number.into()),
        _ => None,
    }
}

fn count(start: f64, comparison: BinaryOperator, end: Literal, step: f64) -> Option<u64> {
    let approaches = match comparison {
        BinaryOperator::Less | BinaryOperator::LessEqual => step > 0.0,
        BinaryOperator::Greater | BinaryOperator::GreaterEqual => step < 0.0,
        _ => false,
    };
    let bound = number(end)?;
    let is_strict = matches!(comparison, BinaryOperator::Less | BinaryOperator::Greater);
    let beyond = bound + step - if is_strict { step.signum() } else { 0.0 };
    // An integer must not wrap on its last step. A float's step must be large enough to survive rounding.
    let (arrives, slack) = match end {
        Literal::I32(_) => ((i32::MIN.into()..=i32::MAX.into()).contains(&beyond), 1.0),
        Literal::U32(_) => ((0.0..=u32::MAX.into()).contains(&beyond), 1.0),
        _ => (step.abs() * 65536.0 >= start.abs().max(bound.abs()), 1.01),
    };
    let steps = (bound - start) / step * slack;
    // The body is entered once more, for the test that fails.
    (approaches && arrives && steps.is_finite()).then(|| steps.max(0.0) as u64 + 2)
}

/// For a float that grows by a factor, as the frequencies of noise do.
fn count_octaves(start: f64, comparison: BinaryOperator, end: Literal, factor: f64) -> Option<u64> {
    let (Literal::F32(bound), BinaryOperator::Less | BinaryOperator::LessEqual) = (end, comparison) else {
        return None;
    };
    let steps = (f64::from(bound) / start).log(factor);
    // A GPU may flush a smaller start to zero, which never grows.
    (start >= f32::MIN_POSITIVE.into() && factor >= 1.01 && steps.is_finite()).then(|| steps.max(0.0) as u64 + 3)
}
