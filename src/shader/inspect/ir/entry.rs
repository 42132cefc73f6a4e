//! Puts a new entry point around the old one, so that a tool has one place before the shader and one after it.

use std::mem;

use naga::{
    Binding, BuiltIn, Expression, FunctionArgument, FunctionResult, Handle, Scalar, Span, Statement, StructMember,
    Type, TypeInner,
};

use super::{Code, FunctionId, Rewriter, Value};

const COLOUR: Binding =
    Binding::Location { location: 0, interpolation: None, sampling: None, blend_src: None, per_primitive: false };

/// What the old entry point returned.
pub struct Outputs {
    whole: Option<Value>,
    parts: Vec<Bound>,
}

/// An input or an output.
struct Bound {
    binding: Binding,
    ty: Handle<Type>,
    value: Value,
}

/// The entry point becomes an ordinary function. The new one has the same interface and `write` gives it a body,
/// running the shader through the closure that it gets.
pub fn wrap_entry(rewriter: &mut Rewriter, write: impl FnOnce(&mut Code, &dyn Fn(&mut Code) -> Outputs)) {
    let entry = FunctionId::Entry.of_mut(&mut rewriter.module);
    let mut inner = mem::take(entry);
    (entry.name, entry.arguments, entry.result) = (inner.name.take(), inner.arguments.clone(), inner.result.clone());
    inner.arguments.iter_mut().for_each(|argument| argument.binding = None);
    let (count, result) = (inner.arguments.len() as u32, inner.result.clone());
    inner.result.iter_mut().for_each(|result| result.binding = None);
    let inner = rewriter.module.functions.append(inner, Span::UNDEFINED);

    let run = |code: &mut Code| {
        let arguments: Vec<_> = (0..count).map(|index| code.value(Expression::FunctionArgument(index))).collect();
        let whole = code.call(inner, &arguments);
        let parts = whole.zip(result.as_ref()).map(|(value, result)| split(code, value, result.ty, &result.binding));
        Outputs { whole, parts: parts.unwrap_or_default() }
    };
    rewriter.edit(FunctionId::Entry, |code| write(code, &run));
}

impl Code<'_> {
    /// The fragment's window position, which the entry point is made to take if it did not.
    pub fn position(&mut self) -> Value {
        for (index, argument) in self.function.arguments.clone().iter().enumerate() {
            let value = self.value(Expression::FunctionArgument(index as u32));
            let parts = split(self, value, argument.ty, &argument.binding);
            let is_position = |part: &&Bound| matches!(part.binding, Binding::BuiltIn(BuiltIn::Position { .. }));
            if let Some(part) = parts.iter().find(is_position) {
                return part.value;
            }
        }
        let (ty, binding) = (self.vec4(Scalar::F32), Binding::BuiltIn(BuiltIn::Position { invariant: false }));
        self.function.arguments.push(FunctionArgument { name: None, ty, binding: Some(binding) });
        self.value(Expression::FunctionArgument(self.function.arguments.len() as u32 - 1))
    }
}

impl Outputs {
    /// Zero if there is none.
    pub fn first_colour(&self, code: &mut Code) -> Value {
        let located = self.parts.iter().filter_map(|part| match part.binding {
            Binding::Location { location, .. } => Some((location, part.value)),
            Binding::BuiltIn(_) => None,
        });
        let ty = code.vec4(Scalar::F32);
        located.min().map_or_else(|| code.value(Expression::ZeroValue(ty)), |(_, value)| value)
    }

    pub fn depth(&self) -> Option<Value> {
        self.parts.iter().find(|part| part.binding == Binding::BuiltIn(BuiltIn::FragDepth)).map(|part| part.value)
    }

    pub fn return_unchanged(self, code: &mut Code) {
        code.push(Statement::Return { value: self.whole });
    }

    pub fn return_nothing(self, code: &mut Code) {
        code.function.result = None;
        code.push(Statement::Return { value: None });
    }

    /// Returns `colour` as the only colour. Depth and coverage stay the shader's own.
    pub fn return_instead(self, code: &mut Code, colour: Value) {
        let colour = Bound { binding: COLOUR, ty: code.vec4(Scalar::F32), value: colour };
        let kept = self.parts.into_iter().filter(|part| matches!(part.binding, Binding::BuiltIn(_)));
        let (members, components): (Vec<_>, Vec<_>) = (std::iter::once(colour).chain(kept).zip((0..).step_by(16)))
            .map(|(Bound { binding, ty, value }, offset)| {
                (StructMember { name: None, ty, binding: Some(binding), offset }, value)
            })
            .unzip();
        let ty = code.ty(TypeInner::Struct { span: 16 * members.len() as u32, members });
        code.function.result = Some(FunctionResult { ty, binding: None });
        let value = Some(code.value(Expression::Compose { ty, components }));
        code.push(Statement::Return { value });
    }
}

fn split(code: &mut Code, value: Value, ty: Handle<Type>, binding: &Option<Binding>) -> Vec<Bound> {
    if let Some(binding) = binding.clone() {
        return vec![Bound { binding, ty, value }];
    }
    let TypeInner::Struct { members, .. } = code.rewriter.module.types[ty].inner.clone() else { return Vec::new() };
    (members.into_iter().zip(0..))
        .filter_map(|(member, index)| {
            Some(Bound { binding: member.binding?, ty: member.ty, value: code.part(value, index) })
        })
        .collect()
}
