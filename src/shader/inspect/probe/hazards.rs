//! Operations that a probe keeps an eye on: those that differ between GPUs, and those that can start a NaN.

use std::collections::HashMap;

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{BinaryOperator, Expression, Function, MathFunction, Statement};

use super::{Detail, Layout, add_to_tally, new_words};
use crate::diagnostic::Diagnostic;
use crate::shader::Scalar;
use crate::shader::inspect::catalog::shape_of;
use crate::shader::inspect::ir::{FunctionId, Rewriter, Value};

/// Built-in functions whose result differs between GPUs for some arguments.
#[derive(Clone, Copy, Debug)]
pub enum Hazard {
    NegativeBase,
    ZeroVector,
}

impl Hazard {
    /// With the argument that decides.
    fn of(expression: &Expression) -> Option<(Self, Value)> {
        match *expression {
            Expression::Math { fun: MathFunction::Pow, arg, .. } => Some((Self::NegativeBase, arg)),
            Expression::Math { fun: MathFunction::Normalize, arg, .. } => Some((Self::ZeroVector, arg)),
            _ => None,
        }
    }

    fn test(self) -> &'static str {
        match self {
            Self::NegativeBase => "probe_is_negative",
            Self::ZeroVector => "probe_is_zero",
        }
    }

    pub fn warning(self) -> Diagnostic {
        let (what, help) = match self {
            Self::NegativeBase => ("`pow` of a negative base", "clamp the base first, as in `pow(max(x, 0.0), y)`"),
            Self::ZeroVector => ("`normalize` of a zero vector", "test the vector's length first"),
        };
        Diagnostic::warning(format!("{what}: the result differs between GPUs")).help(help)
    }
}

/// Whether it can give NaN or infinity for finite arguments, other than by a sum or product that overflows.
fn is_suspect(function: &Function, expression: &Expression) -> bool {
    use MathFunction as M;
    match *expression {
        Expression::Binary { op: BinaryOperator::Divide | BinaryOperator::Modulo, right, .. } => {
            let divisor = match function.expressions[right] {
                Expression::Splat { value, .. } => value,
                _ => right,
            };
            !matches!(function.expressions[divisor], Expression::Literal(naga::Literal::F32(number)) if number != 0.0)
        }
        Expression::Math { fun, .. } => {
            matches!(fun, M::Sqrt | M::InverseSqrt | M::Normalize | M::SmoothStep | M::Unpack2x16float)
                || matches!(fun, M::Pow | M::Exp | M::Exp2 | M::Ldexp | M::Log | M::Log2)
                || matches!(fun, M::Tan | M::Asin | M::Acos | M::Atan2)
                || matches!(fun, M::Sinh | M::Cosh | M::Tanh | M::Acosh | M::Atanh)
        }
        Expression::ImageSample { .. } | Expression::ImageLoad { .. } | Expression::As { convert: None, .. } => true,
        _ => false,
    }
}

impl Layout {
    pub(super) fn watch_operations(&mut self, rewriter: &mut Rewriter, id: FunctionId) {
        let (module, function) = (&self.stage.module, id.of(&self.stage.module));
        let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
        let mut types = Typifier::new();
        // How many floats it is, unless it is a matrix or has none.
        let mut rows = |value| {
            types.grow(value, &function.expressions, &context).ok()?;
            let shape = shape_of(types.get(value, &module.types))?;
            (shape.scalar == Scalar::Float && shape.columns == 1).then_some(shape.rows)
        };
        let watched: HashMap<_, _> = (function.expressions.iter())
            .map(|(value, own)| (value, Hazard::of(own), self.detail == Detail::Values && is_suspect(function, own)))
            .filter(|(_, hazard, is_suspect)| hazard.is_some() || *is_suspect)
            .filter_map(|(value, hazard, is_suspect)| Some((value, (hazard, is_suspect, rows(value)?))))
            .collect();
        rewriter.edit(id, |code| {
            code.rewrite(|code, _, statement, span| {
                let computed = if let Statement::Emit(range) = &statement { Some(range.clone()) } else { None };
                code.keep(statement, span);
                for value in computed.into_iter().flatten() {
                    let Some(&(hazard, is_suspect, rows)) = watched.get(&value) else { continue };
                    if let Some((hazard, argument)) = hazard {
                        let argument = code.widen(argument, rows);
                        let (met, tally) = (code.ask(hazard.test(), &[argument]), new_words(code.rewriter, 1));
                        add_to_tally(code, tally, met);
                        self.hazards.push((hazard, function.expressions.get_span(value), tally));
                    }
                    if is_suspect {
                        let numbers = code.numbers(value, rows).into_iter();
                        let sum = numbers.reduce(|sum, number| code.binary(sum, BinaryOperator::Add, number));
                        code.run("probe_suspect", sum.as_slice());
                    }
                }
            });
        });
    }
}
