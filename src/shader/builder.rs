//! Writes a naga function one operation at a time, and keeps its `Emit` statements right.

use naga::proc::{Alignment, Layouter};
use naga::{
    BinaryOperator, Binding, Block, Expression, Function, Handle, Literal, LocalVariable, MathFunction, Module,
    ScalarKind, Span, Statement, StructMember, SwizzleComponent, Type, TypeInner, VectorSize,
};

use super::{Dimension, Scalar, Shape};

pub type Value = Handle<Expression>;

pub struct Builder<'m> {
    pub module: &'m mut Module,
    pub function: Function,
    /// Given to all that is added.
    pub span: Span,
    emitted: usize,
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m mut Module) -> Self {
        Self { module, function: Function::default(), span: Span::UNDEFINED, emitted: 0 }
    }

    pub fn finish(mut self) -> Function {
        self.emit();
        self.function
    }

    fn emit(&mut self) {
        let range = self.function.expressions.range_from(self.emitted);
        if let Some((_, last)) = range.first_and_last() {
            self.function.body.push(Statement::Emit(range), self.function.expressions.get_span(last));
        }
        self.emitted = self.function.expressions.len();
    }

    pub fn add(&mut self, expression: Expression) -> Value {
        if expression.needs_pre_emit() || matches!(expression, Expression::CallResult(_)) {
            self.emit();
            self.emitted += 1;
        }
        self.function.expressions.append(expression, self.span)
    }

    pub fn push(&mut self, statement: Statement) {
        self.emit();
        self.function.body.push(statement, self.span);
    }

    /// Starts an inner block, and returns the outer one to give back to [`Self::close`].
    pub fn open(&mut self) -> (Block, Span) {
        self.emit();
        (std::mem::take(&mut self.function.body), self.span)
    }

    pub fn close(&mut self, (outer, span): (Block, Span)) -> Block {
        self.emit();
        self.span = span;
        std::mem::replace(&mut self.function.body, outer)
    }

    pub fn call(&mut self, function: Handle<Function>, arguments: Vec<Value>) -> Option<Value> {
        let result =
            self.module.functions[function].result.is_some().then(|| self.add(Expression::CallResult(function)));
        self.push(Statement::Call { function, arguments, result });
        result
    }

    pub fn argument(&mut self, name: Option<String>, ty: Handle<Type>, binding: Option<Binding>) -> Value {
        self.function.arguments.push(naga::FunctionArgument { name, ty, binding });
        self.add(Expression::FunctionArgument(self.function.arguments.len() as u32 - 1))
    }

    /// A pointer to a new local variable.
    pub fn local(&mut self, name: Option<String>, ty: Handle<Type>) -> Value {
        let local = self.function.local_variables.append(LocalVariable { name, ty, init: None }, self.span);
        self.add(Expression::LocalVariable(local))
    }

    /// Ends an entry point: returns each value, of its type, at its binding.
    pub fn return_bound(&mut self, outputs: Vec<(Value, Handle<Type>, Binding)>) {
        if outputs.is_empty() {
            return self.push(Statement::Return { value: None });
        }
        let components = outputs.iter().map(|output| output.0).collect();
        let members = outputs.into_iter().map(|(_, ty, binding)| StructMember {
            name: None,
            ty,
            binding: Some(binding),
            offset: 0,
        });
        let mut layouter = Layouter::default();
        // A type that is too large has already been refused.
        _ = layouter.update(self.module.to_ctx());
        let ty = self
            .module
            .types
            .insert(Type { name: None, inner: structure(members.collect(), &layouter) }, Span::UNDEFINED);
        self.function.result = Some(naga::FunctionResult { ty, binding: None });
        let value = Some(self.add(Expression::Compose { ty, components }));
        self.push(Statement::Return { value });
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.add(Expression::Load { pointer })
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push(Statement::Store { pointer, value });
    }

    pub fn float(&mut self, value: f32) -> Value {
        self.add(Expression::Literal(Literal::F32(value)))
    }

    pub fn uint(&mut self, value: u32) -> Value {
        self.add(Expression::Literal(Literal::U32(value)))
    }

    pub fn zero(&mut self, shape: Shape) -> Value {
        let ty = self.ty(shape);
        self.add(Expression::ZeroValue(ty))
    }

    pub fn binary(&mut self, left: Value, op: BinaryOperator, right: Value) -> Value {
        self.add(Expression::Binary { op, left, right })
    }

    pub fn not(&mut self, expr: Value) -> Value {
        self.add(Expression::Unary { op: naga::UnaryOperator::LogicalNot, expr })
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.add(Expression::Select { condition, accept, reject })
    }

    pub fn math(&mut self, fun: MathFunction, arguments: &[Value]) -> Value {
        let [arg1, arg2, arg3] = [1, 2, 3].map(|index| arguments.get(index).copied());
        self.add(Expression::Math { fun, arg: arguments[0], arg1, arg2, arg3 })
    }

    pub fn convert(&mut self, expr: Value, to: Scalar) -> Value {
        self.add(Expression::As { expr, kind: to.naga().kind, convert: Some(to.naga().width) })
    }

    pub fn bitcast(&mut self, expr: Value, to: Scalar) -> Value {
        self.add(Expression::As { expr, kind: to.naga().kind, convert: None })
    }

    pub fn index(&mut self, base: Value, index: u32) -> Value {
        self.add(Expression::AccessIndex { base, index })
    }

    pub fn path(&mut self, base: Value, indices: &[u32]) -> Value {
        indices.iter().fold(base, |base, &index| self.index(base, index))
    }

    /// One index gives a scalar.
    pub fn swizzle(&mut self, vector: Value, indices: &[u32]) -> Value {
        let Some(size) = vector_size(indices.len() as u32) else { return self.index(vector, indices[0]) };
        let pattern = std::array::from_fn(|at| SwizzleComponent::from_index(indices.get(at).copied().unwrap_or(0)));
        self.add(Expression::Swizzle { size, vector, pattern })
    }

    pub fn first(&mut self, vector: Value, count: u32) -> Value {
        self.swizzle(vector, &[0, 1, 2, 3][..count as usize])
    }

    /// One row leaves the scalar as it is.
    pub fn splat(&mut self, value: Value, rows: u32) -> Value {
        vector_size(rows).map_or(value, |size| self.add(Expression::Splat { size, value }))
    }

    pub fn compose(&mut self, shape: Shape, components: Vec<Value>) -> Value {
        let ty = self.ty(shape);
        self.add(Expression::Compose { ty, components })
    }

    /// Four floats, filled up from (0, 0, 0, 1).
    pub fn widen(&mut self, value: Value, shape: Shape) -> Value {
        let value = if shape.scalar == Scalar::Float { value } else { self.convert(value, Scalar::Float) };
        if shape.rows == 4 {
            return value;
        }
        let padding = [0.0, 0.0, 0.0, 1.0][shape.rows as usize..].iter().map(|&number| self.float(number));
        let components = std::iter::once(value).chain(padding).collect();
        self.compose(Shape::floats(4), components)
    }

    /// The type of one element of `shape`.
    pub fn ty(&mut self, shape: Shape) -> Handle<Type> {
        self.module.types.insert(Type { name: None, inner: shape.naga() }, Span::UNDEFINED)
    }
}

/// Gives the members their natural offsets.
pub fn structure(mut members: Vec<StructMember>, layouter: &Layouter) -> TypeInner {
    let (mut end, mut alignment) = (0, Alignment::ONE);
    for member in &mut members {
        let layout = layouter[member.ty];
        member.offset = layout.alignment.round_up(end);
        end = member.offset + layout.size;
        alignment = alignment.max(layout.alignment);
    }
    TypeInner::Struct { members, span: alignment.round_up(end) }
}

pub fn vector_size(count: u32) -> Option<VectorSize> {
    [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad].into_iter().find(|&size| size as u32 == count)
}

impl Scalar {
    pub(super) fn naga(self) -> naga::Scalar {
        match self {
            Self::Float => naga::Scalar::F32,
            Self::Int => naga::Scalar::I32,
            Self::Uint => naga::Scalar::U32,
            Self::Bool => naga::Scalar::BOOL,
        }
    }
}

impl Shape {
    pub(super) const fn vector(scalar: Scalar, rows: u32) -> Self {
        Self { scalar, rows, columns: 1, length: None }
    }

    pub(super) const fn floats(rows: u32) -> Self {
        Self::vector(Scalar::Float, rows)
    }

    /// Of one element.
    pub(super) fn naga(self) -> TypeInner {
        let scalar = self.scalar.naga();
        match (vector_size(self.columns), vector_size(self.rows)) {
            (Some(columns), Some(rows)) => TypeInner::Matrix { columns, rows, scalar },
            (None, Some(size)) => TypeInner::Vector { size, scalar },
            _ => TypeInner::Scalar(scalar),
        }
    }

    /// Of a scalar, a vector or a matrix.
    pub(super) fn of_naga(inner: &TypeInner) -> Option<Self> {
        let (scalar, rows, columns) = match *inner {
            TypeInner::Scalar(scalar) => (scalar, 1, 1),
            TypeInner::Vector { size, scalar } => (scalar, size as u32, 1),
            TypeInner::Matrix { columns, rows, scalar } => (scalar, rows as u32, columns as u32),
            _ => return None,
        };
        let scalar = match scalar.kind {
            ScalarKind::Sint | ScalarKind::AbstractInt => Scalar::Int,
            ScalarKind::Uint => Scalar::Uint,
            ScalarKind::Float | ScalarKind::AbstractFloat => Scalar::Float,
            ScalarKind::Bool => Scalar::Bool,
        };
        Some(Self { scalar, rows, columns, length: None })
    }
}

impl Dimension {
    pub(super) fn of_naga(dimension: naga::ImageDimension, is_arrayed: bool) -> Self {
        match (dimension, is_arrayed) {
            (naga::ImageDimension::D1, _) => Self::D1,
            (naga::ImageDimension::D2, false) => Self::D2,
            (naga::ImageDimension::D2, true) => Self::D2Array,
            (naga::ImageDimension::D3, _) => Self::D3,
            (naga::ImageDimension::Cube, false) => Self::Cube,
            (naga::ImageDimension::Cube, true) => Self::CubeArray,
        }
    }
}
