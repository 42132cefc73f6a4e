//! The instructions inside a block: memory, calls, composites and operators.

use naga::{BinaryOperator as B, DerivativeAxis as Axis, DerivativeControl as Control, Expression, MathFunction};
use naga::{RelationalFunction, TypeInner, UnaryOperator};
use spirv::Op;

use super::Lowered;
use super::function::{Body, Form};
use crate::shader::builder::Value;
use crate::shader::glsl::spirv::{Id, Instruction, Type};
use crate::shader::{Scalar, Shape};

impl Body<'_, '_> {
    pub(super) fn step(&mut self, instruction: Instruction) -> Lowered<()> {
        let (ty, form) = match (instruction.op, instruction.words) {
            (Op::Variable | Op::NoLine | Op::Nop | Op::MemoryBarrier, _) => return Ok(()),
            (Op::Store, &[pointer, value, ..]) => return self.store(pointer, value, instruction.token),
            (Op::Load, &[ty, _, pointer, ..]) => (ty, self.load(ty, pointer)?),
            (Op::AccessChain, &[ty, _, base, ref indices @ ..]) => self.access(ty, base, indices)?,
            (Op::Image | Op::CopyObject, &[_, _, id]) => self.look_up(id)?,
            (Op::FunctionCall, &[ty, _, function, ref arguments @ ..]) => match self.call(ty, function, arguments)? {
                Some(result) => (ty, Form::Plain(result)),
                None => return Ok(()),
            },
            (_, &[ty, _, ref operands @ ..]) => (ty, Form::Plain(self.compute(instruction, ty, operands)?)),
            _ => return self.unsupported(instruction),
        };
        self.define(instruction.words[1], ty, form);
        Ok(())
    }

    fn store(&mut self, pointer: Id, value: Id, token: usize) -> Lowered<()> {
        let (mut pointer, mut value) = (self.value(pointer)?, self.value(value)?);
        if self.context.source.listing.is_marker(token) && self.zeroed.insert(token) {
            let function = &self.code.function;
            while let Expression::AccessIndex { base, .. } = function.expressions[pointer] {
                pointer = base;
            }
            let ty = match function.expressions[pointer] {
                Expression::LocalVariable(local) => function.local_variables[local].ty,
                Expression::FunctionArgument(index) => {
                    match self.code.module.types[function.arguments[index as usize].ty].inner {
                        TypeInner::Pointer { base, .. } => base,
                        _ => return Ok(()),
                    }
                }
                _ => return Ok(()),
            };
            value = self.code.add(Expression::ZeroValue(ty));
        }
        self.code.store(pointer, value);
        Ok(())
    }

    fn load(&mut self, ty: Id, pointer: Id) -> Lowered<Form> {
        Ok(match self.look_up(pointer)? {
            (_, Form::Uniform(place)) if self.spirv.extent(ty).samplers > 0 => Form::Uniform(place),
            (_, Form::Uniform(place)) => Form::Plain(self.read(ty, &place)?),
            (own, Form::Plain(value)) if self.is_pointer(pointer, own) => Form::Plain(self.code.load(value)),
            (_, already_read) => already_read,
        })
    }

    fn is_pointer(&self, id: Id, ty: Id) -> bool {
        matches!(self.spirv.ty(ty), Type::Pointer(_)) || self.spirv.globals.contains_key(&id)
    }

    /// A uniform's vector or matrix is read whole, so the result is then a value and no pointer.
    fn access(&mut self, result: Id, base: Id, mut indices: &[Id]) -> Lowered<(Id, Form)> {
        let (ty, value) = match self.look_up(base)? {
            (ty, Form::Plain(value)) => {
                (if self.is_pointer(base, ty) { result } else { self.spirv.pointee(result) }, value)
            }
            (mut ty, Form::Uniform(mut place)) => {
                while self.spirv.shape(ty).is_none()
                    && let Some(&index) = indices.split_off_first()
                {
                    (ty, place) = self.enter(ty, place, index)?;
                }
                if indices.is_empty() {
                    return Ok((ty, Form::Uniform(place)));
                }
                (self.spirv.pointee(result), self.read(ty, &place)?)
            }
        };
        Ok((ty, Form::Plain(indices.iter().try_fold(value, |base, &index| self.element(base, index))?)))
    }

    fn element(&mut self, base: Value, index: Id) -> Lowered<Value> {
        let expression = match self.spirv.integer(index) {
            Some(index) => Expression::AccessIndex { base, index },
            None => Expression::Access { base, index: self.value(index)? },
        };
        Ok(self.code.add(expression))
    }

    fn compute(&mut self, instruction: Instruction, ty: Id, operands: &[u32]) -> Lowered<Value> {
        let expression = match (instruction.op, operands) {
            (Op::Phi, _) => Expression::Load { pointer: self.value(instruction.words[1])? },
            (Op::Undef, _) => Expression::ZeroValue(self.ty(ty)?),
            (Op::CompositeConstruct, [first, rest @ ..])
                if let Some(Shape { columns: 1, rows, .. }) = self.spirv.shape(ty)
                    && rest.len() + 1 == rows as usize
                    && rest.iter().all(|other| other == first) =>
            {
                let value = self.value(*first)?;
                return Ok(self.code.splat(value, rows));
            }
            (Op::CompositeConstruct, parts) => {
                Expression::Compose { ty: self.ty(ty)?, components: self.values(parts)? }
            }
            (Op::CompositeExtract, &[base, ref path @ ..]) => {
                return self.value(base).map(|base| self.code.path(base, path));
            }
            (Op::CompositeInsert, &[part, whole, ref path @ ..]) => {
                let (ty, part, whole) = (self.ty(ty)?, self.value(part)?, self.value(whole)?);
                let pointer = self.code.local(None, ty);
                self.code.store(pointer, whole);
                let inner = self.code.path(pointer, path);
                self.code.store(inner, part);
                Expression::Load { pointer }
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                return self.value(vector).and_then(|base| self.element(base, index));
            }
            (Op::VectorShuffle, &[first, second, ref picks @ ..]) => return self.shuffle(ty, first, second, picks),
            (Op::ExtInst, &[_, function, ref arguments @ ..]) => {
                return self.built_in(instruction, ty, function, arguments);
            }
            (_, &[first, ..]) if matches!(self.look_up(first)?.1, Form::Uniform(_)) => {
                return self.use_texture(instruction);
            }
            _ => return self.operator(instruction, ty, operands),
        };
        Ok(self.code.add(expression))
    }

    fn shuffle(&mut self, ty: Id, first: Id, second: Id, picks: &[u32]) -> Lowered<Value> {
        let (rows, first, second) = (self.shape_of(first)?.rows, self.value(first)?, self.value(second)?);
        if picks.iter().all(|&pick| pick < rows) {
            return Ok(self.code.swizzle(first, picks));
        }
        let pick =
            |&pick: &u32| if pick < rows { self.code.index(first, pick) } else { self.code.index(second, pick - rows) };
        let components = picks.iter().map(pick).collect();
        Ok(self.code.compose(self.shape(ty)?, components))
    }

    fn operator(&mut self, instruction: Instruction, ty: Id, operands: &[Id]) -> Lowered<Value> {
        if matches!(instruction.op, Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended) {
            return self.extended(instruction.op, ty, operands[0], operands[1]);
        }
        if !operands.iter().all(|&id| self.look_up(id).is_ok()) {
            return self.unsupported(instruction);
        }
        let (shape, mut values) = (self.shape(ty)?, self.values(operands)?);
        // SPIR-V mixes signed and unsigned operands, as in `u++` and `bool(i)`.
        if let (Op::IAdd | Op::ISub | Op::IEqual | Op::INotEqual, &[left, right]) = (instruction.op, operands)
            && let scalar = self.shape_of(left)?.scalar
            && scalar != self.shape_of(right)?.scalar
        {
            values[1] = self.code.bitcast(values[1], scalar);
        }
        let code = &mut self.code;
        Ok(match (instruction.op, &values[..]) {
            (op, &[left, right]) if let Some(op) = binary_operator(op) => code.binary(left, op, right),
            (op, &[expr]) if let Some((axis, ctrl)) = derivative(op) => {
                code.add(Expression::Derivative { axis, ctrl, expr })
            }
            // naga refuses a constant divisor of zero or shift of 32, which GLSL only leaves undefined. A cast hides both.
            (op, &[left, right]) if let Some(op) = guarded_operator(op) => {
                let is_shift = matches!(op, B::ShiftLeft | B::ShiftRight);
                let right = code.bitcast(right, if is_shift { Scalar::Uint } else { shape.scalar });
                code.binary(left, op, right)
            }
            // Unlike naga's own, this is true of NaN.
            (Op::FUnordNotEqual, &[left, right]) => {
                let is_equal = code.binary(left, B::Equal, right);
                code.not(is_equal)
            }
            (Op::SNegate, &[value]) if shape.scalar == Scalar::Uint => {
                let zero = code.zero(shape);
                code.binary(zero, B::Subtract, value)
            }
            (Op::SNegate | Op::FNegate, &[expr]) => code.add(Expression::Unary { op: UnaryOperator::Negate, expr }),
            (Op::Not, &[expr]) => code.add(Expression::Unary { op: UnaryOperator::BitwiseNot, expr }),
            (Op::LogicalNot, &[value]) => code.not(value),
            (Op::Any, &[argument]) => code.add(Expression::Relational { fun: RelationalFunction::Any, argument }),
            (Op::All, &[argument]) => code.add(Expression::Relational { fun: RelationalFunction::All, argument }),
            (Op::Select, &[condition, accept, reject]) => code.select(condition, accept, reject),
            (Op::FConvert, &[value]) => value,
            (Op::ConvertFToS | Op::ConvertFToU | Op::ConvertSToF | Op::ConvertUToF, &[value]) => {
                code.convert(value, shape.scalar)
            }
            (Op::Bitcast, &[value]) => code.bitcast(value, shape.scalar),
            (Op::Dot, _) => code.math(MathFunction::Dot, &values),
            (Op::Transpose, _) => code.math(MathFunction::Transpose, &values),
            _ => return self.core_function(instruction, shape, &values),
        })
    }
}

fn binary_operator(op: Op) -> Option<B> {
    Some(match op {
        Op::IAdd | Op::FAdd => B::Add,
        Op::ISub | Op::FSub => B::Subtract,
        Op::IMul | Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => B::Multiply,
        Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => B::Multiply,
        Op::FDiv => B::Divide,
        Op::IEqual | Op::FOrdEqual | Op::LogicalEqual => B::Equal,
        Op::INotEqual | Op::FOrdNotEqual | Op::LogicalNotEqual => B::NotEqual,
        Op::ULessThan | Op::SLessThan | Op::FOrdLessThan => B::Less,
        Op::ULessThanEqual | Op::SLessThanEqual | Op::FOrdLessThanEqual => B::LessEqual,
        Op::UGreaterThan | Op::SGreaterThan | Op::FOrdGreaterThan => B::Greater,
        Op::UGreaterThanEqual | Op::SGreaterThanEqual | Op::FOrdGreaterThanEqual => B::GreaterEqual,
        Op::BitwiseAnd => B::And,
        Op::BitwiseOr => B::InclusiveOr,
        Op::BitwiseXor => B::ExclusiveOr,
        Op::LogicalAnd => B::LogicalAnd,
        Op::LogicalOr => B::LogicalOr,
        _ => return None,
    })
}

fn guarded_operator(op: Op) -> Option<B> {
    Some(match op {
        Op::UDiv | Op::SDiv => B::Divide,
        Op::UMod | Op::SMod | Op::SRem => B::Modulo,
        Op::ShiftLeftLogical => B::ShiftLeft,
        Op::ShiftRightLogical | Op::ShiftRightArithmetic => B::ShiftRight,
        _ => return None,
    })
}

fn derivative(op: Op) -> Option<(Axis, Control)> {
    Some(match op {
        Op::DPdx => (Axis::X, Control::None),
        Op::DPdy => (Axis::Y, Control::None),
        Op::Fwidth => (Axis::Width, Control::None),
        Op::DPdxFine => (Axis::X, Control::Fine),
        Op::DPdyFine => (Axis::Y, Control::Fine),
        Op::FwidthFine => (Axis::Width, Control::Fine),
        Op::DPdxCoarse => (Axis::X, Control::Coarse),
        Op::DPdyCoarse => (Axis::Y, Control::Coarse),
        Op::FwidthCoarse => (Axis::Width, Control::Coarse),
        _ => return None,
    })
}
