//! Writes new statements into a function.

use std::mem;

use naga::{
    BinaryOperator, Block, Expression, Function, Handle, Literal, Scalar, ScalarKind, Span, Statement, Type, TypeInner,
    VectorSize,
};

use super::{Rewriter, Value, children_mut};

/// A function that is being changed, and the block that new statements go to.
pub struct Code<'a> {
    pub rewriter: &'a mut Rewriter,
    pub function: &'a mut Function,
    block: Block,
}

impl<'a> Code<'a> {
    /// Puts what `write` writes at the start of the function.
    pub fn prepend(rewriter: &'a mut Rewriter, function: &'a mut Function, write: impl FnOnce(&mut Code)) {
        let mut code = Self { rewriter, function, block: Block::new() };
        write(&mut code);
        code.block.append(&mut code.function.body);
        code.function.body = code.block;
    }

    /// Hands each statement, with its position, to `replace`, which writes what takes its place.
    /// The statements inside it have been replaced already.
    pub fn rewrite(&mut self, mut replace: impl FnMut(&mut Code, usize, Statement, Span)) {
        let body = mem::take(&mut self.function.body);
        self.function.body = self.rewritten(body, &mut 0, &mut replace);
    }

    fn rewritten(
        &mut self,
        block: Block,
        next: &mut usize,
        replace: &mut impl FnMut(&mut Code, usize, Statement, Span),
    ) -> Block {
        self.block(|code| {
            for (mut statement, span) in block.span_into_iter() {
                let position = *next;
                *next += 1;
                for child in children_mut(&mut statement) {
                    *child = code.rewritten(mem::take(child), next, replace);
                }
                replace(code, position, statement, span);
            }
        })
    }

    /// What `write` writes, as a block of its own.
    pub fn block(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = mem::take(&mut self.block);
        write(self);
        mem::replace(&mut self.block, outer)
    }

    pub fn keep(&mut self, statement: Statement, span: Span) {
        self.block.push(statement, span);
    }

    pub fn push(&mut self, statement: Statement) {
        self.keep(statement, Span::UNDEFINED);
    }

    pub fn value(&mut self, expression: Expression) -> Value {
        let value = self.function.expressions.append(expression, Span::UNDEFINED);
        self.emit(value);
        value
    }

    /// Evaluates an expression here, unless it is of a kind that needs no evaluating.
    pub fn emit(&mut self, value: Value) {
        let expression = &self.function.expressions[value];
        if !expression.needs_pre_emit() && !matches!(expression, Expression::CallResult(_)) {
            self.push(Statement::Emit(naga::Range::new_from_bounds(value, value)));
        }
    }

    /// Keeps a statement, some of whose expressions may have become constants, which must not be evaluated.
    pub fn keep_without_constants(&mut self, statement: Statement, span: Span) {
        match statement {
            Statement::Emit(range) if range.clone().any(|value| self.function.expressions[value].needs_pre_emit()) => {
                range.for_each(|value| self.emit(value));
            }
            other => self.keep(other, span),
        }
    }

    pub fn uint(&mut self, number: u32) -> Value {
        self.value(Expression::Literal(Literal::U32(number)))
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.value(Expression::Load { pointer })
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push(Statement::Store { pointer, value });
    }

    pub fn part(&mut self, base: Value, index: u32) -> Value {
        self.value(Expression::AccessIndex { base, index })
    }

    pub fn binary(&mut self, left: Value, op: BinaryOperator, right: Value) -> Value {
        self.value(Expression::Binary { op, left, right })
    }

    pub fn convert(&mut self, expr: Value, kind: ScalarKind) -> Value {
        self.value(Expression::As { expr, kind, convert: Some(4) })
    }

    pub fn when(&mut self, condition: Value, write: impl FnOnce(&mut Self)) {
        let accept = self.block(write);
        self.push(Statement::If { condition, accept, reject: Block::new() });
    }

    pub fn ty(&mut self, inner: TypeInner) -> Handle<Type> {
        self.rewriter.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    pub fn vec4(&mut self, scalar: Scalar) -> Handle<Type> {
        self.ty(TypeInner::Vector { size: VectorSize::Quad, scalar })
    }

    /// A scalar as it is, or each number of a vector.
    pub fn numbers(&mut self, value: Value, rows: u32) -> Vec<Value> {
        if rows == 1 { vec![value] } else { (0..rows).map(|row| self.part(value, row)).collect() }
    }

    /// Makes four floats of `rows`: a scalar is repeated, and a vector is filled up with zeros.
    pub fn widen(&mut self, value: Value, rows: u32) -> Value {
        match rows {
            1 => self.value(Expression::Splat { size: VectorSize::Quad, value }),
            4 => value,
            _ => {
                let (ty, element) = (self.vec4(Scalar::F32), self.ty(TypeInner::Scalar(Scalar::F32)));
                let zero = self.value(Expression::ZeroValue(element));
                let components = std::iter::once(value).chain((rows..4).map(|_| zero)).collect();
                self.value(Expression::Compose { ty, components })
            }
        }
    }

    pub fn call(&mut self, function: Handle<Function>, arguments: &[Value]) -> Option<Value> {
        let returns = self.rewriter.module.functions[function].result.is_some();
        let result = returns.then(|| self.value(Expression::CallResult(function)));
        self.push(Statement::Call { function, arguments: arguments.to_vec(), result });
        result
    }

    /// Calls one of the functions that the tools keep in WGSL.
    pub fn run(&mut self, helper: &str, arguments: &[Value]) -> Option<Value> {
        let function = self.rewriter.helper(helper);
        self.call(function, arguments)
    }

    /// Like [`Code::run`], for a helper with a result.
    pub fn ask(&mut self, helper: &str, arguments: &[Value]) -> Value {
        self.run(helper, arguments).expect("the helper returns a value")
    }
}
