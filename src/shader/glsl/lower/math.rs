//! GLSL's built-in functions. Those that naga or one of its writers lacks are spelled out.

use naga::{BinaryOperator as B, MathFunction as M, PredeclaredType};
use spirv::{GlslStd450Op as G, Op};

use super::Lowered;
use super::function::Body;
use crate::shader::builder::{Builder, Value, vector_size};
use crate::shader::glsl::spirv::{Id, Instruction};
use crate::shader::{Scalar, Shape};

impl Body<'_, '_> {
    /// Those of SPIR-V's extended set.
    pub(super) fn built_in(
        &mut self,
        instruction: Instruction,
        ty: Id,
        number: u32,
        arguments: &[Id],
    ) -> Lowered<Value> {
        let Some(function) = G::from_u32(number) else { return self.unsupported(instruction) };
        let values = self.values(arguments)?;
        if matches!(function, G::InterpolateAtCentroid | G::InterpolateAtSample | G::InterpolateAtOffset) {
            return Ok(self.code.load(values[0]));
        }
        let (shape, ty) = (self.shape_of(arguments[0])?, self.ty(ty)?);
        let code = &mut self.code;
        let components = match (function, same_function(function)) {
            (G::ModfStruct, _) => {
                let whole = code.math(M::Trunc, &values);
                vec![code.binary(values[0], B::Subtract, whole), whole]
            }
            (G::FrexpStruct, _) => {
                let size = vector_size(shape.rows);
                code.module.generate_predeclared_type(PredeclaredType::FrexpResult { size, scalar: naga::Scalar::F32 });
                let both = code.math(M::Frexp, &values);
                vec![code.index(both, 0), code.index(both, 1)]
            }
            (G::MatrixInverse, _) => return Ok(inverse(code, values[0], shape)),
            (G::Normalize | G::FaceForward | G::Reflect | G::Refract, Some(same)) if shape.rows == 1 => {
                return Ok(along_a_line(code, same, values));
            }
            (G::FindILsb | G::FindUMsb, Some(same)) => {
                let position = code.math(same, &values);
                return Ok(code.bitcast(position, Scalar::Int));
            }
            (_, Some(same)) => return Ok(code.math(same, &values)),
            (_, None) => return self.unsupported(instruction),
        };
        Ok(code.add(naga::Expression::Compose { ty, components }))
    }

    /// Those that are instructions of their own.
    pub(super) fn core_function(&mut self, instruction: Instruction, shape: Shape, values: &[Value]) -> Lowered<Value> {
        let code = &mut self.code;
        Ok(match (instruction.op, values) {
            (Op::FMod, &[x, y]) => {
                let ratio = code.binary(x, B::Divide, y);
                let times = code.math(M::Floor, &[ratio]);
                let whole = code.binary(y, B::Multiply, times);
                code.binary(x, B::Subtract, whole)
            }
            // By the bits, which a compiler that assumes finite numbers cannot fold away.
            (Op::IsNan | Op::IsInf, &[value]) => {
                let [mask, infinity] = [0x7fff_ffff, f32::INFINITY.to_bits()].map(|bits| uints(code, bits, shape.rows));
                let bits = code.bitcast(value, Scalar::Uint);
                let magnitude = code.binary(bits, B::And, mask);
                code.binary(magnitude, if instruction.op == Op::IsNan { B::Greater } else { B::Equal }, infinity)
            }
            (Op::OuterProduct, &[column, row]) => {
                let scaled = |index| {
                    let factor = code.index(row, index);
                    code.binary(column, B::Multiply, factor)
                };
                let columns = (0..shape.columns).map(scaled).collect();
                code.compose(shape, columns)
            }
            (Op::BitReverse, _) => code.math(M::ReverseBits, values),
            (Op::BitCount, _) => {
                let count = code.math(M::CountOneBits, values);
                code.bitcast(count, shape.scalar)
            }
            (Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract, &[ref words @ .., offset, count]) => {
                let range = [offset, count].map(|value| code.bitcast(value, Scalar::Uint));
                code.math(if words.len() == 2 { M::InsertBits } else { M::ExtractBits }, &[words, &range].concat())
            }
            _ => return self.unsupported(instruction),
        })
    }

    /// `uaddCarry` and its kin: the low word of the result, and the high one.
    pub(super) fn extended(&mut self, op: Op, ty: Id, left: Id, right: Id) -> Lowered<Value> {
        let (shape, ty, left, right) = (self.shape_of(left)?, self.ty(ty)?, self.value(left)?, self.value(right)?);
        let code = &mut self.code;
        let (low, overflows) = match op {
            Op::IAddCarry => {
                let sum = code.binary(left, B::Add, right);
                (sum, Some(code.binary(sum, B::Less, left)))
            }
            Op::ISubBorrow => (code.binary(left, B::Subtract, right), Some(code.binary(left, B::Less, right))),
            _ => (code.binary(left, B::Multiply, right), None),
        };
        let high = match overflows {
            Some(overflows) => code.convert(overflows, Scalar::Uint),
            None => high_product(code, left, right, shape),
        };
        Ok(code.add(naga::Expression::Compose { ty, components: vec![low, high] }))
    }
}

fn uints(code: &mut Builder, bits: u32, rows: u32) -> Value {
    let value = code.uint(bits);
    code.splat(value, rows)
}

/// Long multiplication in 16-bit digits. Signed words have a signed upper digit, which their shift gives.
fn high_product(code: &mut Builder, left: Value, right: Value, shape: Shape) -> Value {
    let (sixteen, mask) = (uints(code, 16, shape.rows), uints(code, 0xffff, shape.rows));
    let mask = code.bitcast(mask, shape.scalar);
    let digits =
        |code: &mut Builder, word| (code.binary(word, B::ShiftRight, sixteen), code.binary(word, B::And, mask));
    let multiply_add = |code: &mut Builder, a, b, carry| {
        let product = code.binary(a, B::Multiply, b);
        code.binary(product, B::Add, carry)
    };
    let ((a1, a0), (b1, b0)) = (digits(code, left), digits(code, right));
    let lowest = code.binary(a0, B::Multiply, b0);
    let (carry, _) = digits(code, lowest);
    let carry = code.binary(carry, B::And, mask);
    let first = multiply_add(code, a1, b0, carry);
    let (first_high, first_low) = digits(code, first);
    let second = multiply_add(code, a0, b1, first_low);
    let (second_high, _) = digits(code, second);
    let carry = code.binary(first_high, B::Add, second_high);
    multiply_add(code, a1, b1, carry)
}

/// A geometric function of scalars, as the same function of vectors on the x axis.
fn along_a_line(code: &mut Builder, function: M, mut values: Vec<Value>) -> Value {
    let zero = code.float(0.0);
    let vectors = if function == M::Refract { 2 } else { values.len() };
    for value in &mut values[..vectors] {
        *value = code.compose(Shape::floats(2), vec![*value, zero]);
    }
    let result = code.math(function, &values);
    code.index(result, 0)
}

/// The transposed cofactors over the determinant.
fn inverse(code: &mut Builder, matrix: Value, shape: Shape) -> Value {
    let size = shape.rows;
    let others = |skipped: u32| (0..size).filter(move |&index| index != skipped);
    let columns: Vec<_> = (0..size).map(|column| code.index(matrix, column)).collect();
    let cofactor = |code: &mut Builder, row: u32, column: u32| {
        let rows: Vec<_> = others(row).collect();
        let parts: Vec<_> = others(column).map(|other| code.swizzle(columns[other as usize], &rows)).collect();
        let minor = match parts[..] {
            [only] => only,
            _ => {
                let minor = code.compose(Shape { rows: size - 1, columns: size - 1, ..shape }, parts);
                code.math(M::Determinant, &[minor])
            }
        };
        let sign = code.float(if (row + column).is_multiple_of(2) { 1.0 } else { -1.0 });
        code.binary(sign, B::Multiply, minor)
    };
    let adjugate_column = |row| {
        let cofactors = (0..size).map(|column| cofactor(code, row, column)).collect();
        code.compose(Shape::floats(size), cofactors)
    };
    let adjugate = (0..size).map(adjugate_column).collect();
    let (adjugate, one, determinant) =
        (code.compose(shape, adjugate), code.float(1.0), code.math(M::Determinant, &[matrix]));
    let scale = code.binary(one, B::Divide, determinant);
    code.binary(adjugate, B::Multiply, scale)
}

fn same_function(function: G) -> Option<M> {
    Some(match function {
        G::Round | G::RoundEven => M::Round,
        G::Trunc => M::Trunc,
        G::FAbs | G::SAbs => M::Abs,
        G::FSign | G::SSign => M::Sign,
        G::Floor => M::Floor,
        G::Ceil => M::Ceil,
        G::Fract => M::Fract,
        G::Radians => M::Radians,
        G::Degrees => M::Degrees,
        G::Sin => M::Sin,
        G::Cos => M::Cos,
        G::Tan => M::Tan,
        G::Asin => M::Asin,
        G::Acos => M::Acos,
        G::Atan => M::Atan,
        G::Atan2 => M::Atan2,
        G::Sinh => M::Sinh,
        G::Cosh => M::Cosh,
        G::Tanh => M::Tanh,
        G::Asinh => M::Asinh,
        G::Acosh => M::Acosh,
        G::Atanh => M::Atanh,
        G::Pow => M::Pow,
        G::Exp => M::Exp,
        G::Log => M::Log,
        G::Exp2 => M::Exp2,
        G::Log2 => M::Log2,
        G::Sqrt => M::Sqrt,
        G::InverseSqrt => M::InverseSqrt,
        G::Determinant => M::Determinant,
        G::FMin | G::UMin | G::SMin | G::NMin => M::Min,
        G::FMax | G::UMax | G::SMax | G::NMax => M::Max,
        G::FClamp | G::UClamp | G::SClamp | G::NClamp => M::Clamp,
        G::FMix => M::Mix,
        G::Step => M::Step,
        G::SmoothStep => M::SmoothStep,
        G::Fma => M::Fma,
        G::Ldexp => M::Ldexp,
        G::Length => M::Length,
        G::Distance => M::Distance,
        G::Cross => M::Cross,
        G::Normalize => M::Normalize,
        G::FaceForward => M::FaceForward,
        G::Reflect => M::Reflect,
        G::Refract => M::Refract,
        G::PackSnorm4x8 => M::Pack4x8snorm,
        G::PackUnorm4x8 => M::Pack4x8unorm,
        G::PackSnorm2x16 => M::Pack2x16snorm,
        G::PackUnorm2x16 => M::Pack2x16unorm,
        G::PackHalf2x16 => M::Pack2x16float,
        G::UnpackSnorm4x8 => M::Unpack4x8snorm,
        G::UnpackUnorm4x8 => M::Unpack4x8unorm,
        G::UnpackSnorm2x16 => M::Unpack2x16snorm,
        G::UnpackUnorm2x16 => M::Unpack2x16unorm,
        G::UnpackHalf2x16 => M::Unpack2x16float,
        G::FindILsb => M::FirstTrailingBit,
        G::FindSMsb | G::FindUMsb => M::FirstLeadingBit,
        _ => return None,
    })
}
