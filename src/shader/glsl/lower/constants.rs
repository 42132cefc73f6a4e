//! Constants, including the infinities and NaNs that naga has no literal for.

use naga::{Constant, Expression, Handle, Literal, Span};
use spirv::Op;

use super::Lowered;
use super::function::Body;
use crate::shader::Scalar;
use crate::shader::builder::Value;
use crate::shader::glsl::spirv::Id;

impl Body<'_, '_> {
    pub(super) fn constant(&mut self, id: Id) -> Lowered<Value> {
        let constant = self.spirv.constants[&id];
        let ty = self.ty(constant.words[0])?;
        let expression = match (constant.op, self.literal(id)) {
            (_, Some(Literal::F32(number))) if !number.is_finite() => {
                let bits = self.code.uint(number.to_bits());
                return Ok(self.code.bitcast(bits, Scalar::Float));
            }
            (_, Some(literal)) => Expression::Literal(literal),
            (Op::ConstantComposite, _) => match self.shared_constant(id)? {
                Some(shared) => Expression::Constant(shared),
                None => Expression::Compose { ty, components: self.values(&constant.words[2..])? },
            },
            _ => Expression::ZeroValue(ty),
        };
        Ok(self.code.add(expression))
    }

    fn literal(&self, id: Id) -> Option<Literal> {
        let constant = self.spirv.constants[&id];
        let shape = self.spirv.shape(constant.words[0]).filter(|shape| shape.components() == 1)?;
        let number = self.spirv.numbers(id)[0];
        Some(match shape.scalar {
            Scalar::Float => Literal::F32(number as f32),
            Scalar::Int => Literal::I32(number as i32),
            Scalar::Uint => Literal::U32(number as u32),
            Scalar::Bool => Literal::Bool(number != 0.0),
        })
    }

    /// A constant of the module; `None` if some number in it is not finite.
    fn shared_constant(&mut self, id: Id) -> Lowered<Option<Handle<Constant>>> {
        if let Some(&known) = self.context.constants.get(&id) {
            return Ok(known);
        }
        let mut shared = None;
        if self.spirv.numbers(id).iter().all(|&number| (number as f32).is_finite()) {
            let (ty, init) = (self.ty(self.spirv.constants[&id].words[0])?, self.global_expression(id)?);
            shared = Some(self.code.module.constants.append(Constant { name: None, ty, init }, Span::UNDEFINED));
        }
        self.context.constants.insert(id, shared);
        Ok(shared)
    }

    fn global_expression(&mut self, id: Id) -> Lowered<Value> {
        let constant = self.spirv.constants[&id];
        let ty = self.ty(constant.words[0])?;
        let expression = match self.literal(id) {
            Some(literal) => Expression::Literal(literal),
            None if constant.op == Op::ConstantComposite => {
                let components = constant.words[2..].iter().map(|&part| self.global_expression(part));
                Expression::Compose { ty, components: components.collect::<Lowered<_>>()? }
            }
            None => Expression::ZeroValue(ty),
        };
        Ok(self.code.module.global_expressions.append(expression, Span::UNDEFINED))
    }
}
