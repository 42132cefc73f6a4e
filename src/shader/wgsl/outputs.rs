//! Makes every colour output four floats, which is what targets hold.

use naga::{Binding, Function, Handle, Module, Span, Type, TypeInner};

use crate::shader::Shape;
use crate::shader::builder::Builder;
use crate::shader::link;

/// If any output is of another type, the entry point becomes a function that a new one calls.
pub fn widen(module: &mut Module) {
    let Some(result) = module.entry_points[0].function.result.clone() else { return };
    let outputs: Vec<(Option<u32>, Handle<Type>, Option<Binding>)> = match &module.types[result.ty].inner {
        TypeInner::Struct { members, .. } => {
            (0..).zip(members).map(|(index, member)| (Some(index), member.ty, member.binding.clone())).collect()
        }
        _ => vec![(None, result.ty, result.binding)],
    };
    let shape = |module: &Module, ty: Handle<Type>| Shape::of_naga(&module.types[ty].inner).unwrap_or(Shape::floats(4));
    if outputs
        .iter()
        .all(|(_, ty, binding)| matches!(binding, Some(Binding::BuiltIn(_))) || shape(module, *ty) == Shape::floats(4))
    {
        return;
    }
    let inner = std::mem::take(&mut module.entry_points[0].function);
    let arguments = inner.arguments.clone();
    let inner = module.functions.append(without_bindings(inner), Span::UNDEFINED);
    let mut code = Builder::new(module);
    let arguments = arguments.into_iter().map(|argument| code.argument(None, argument.ty, argument.binding)).collect();
    let whole = code.call(inner, arguments);
    let widened = |(member, ty, binding): (Option<u32>, _, Option<Binding>)| {
        let value = code.path(whole?, member.as_slice());
        Some(match binding? {
            Binding::Location { location, .. } => {
                (code.widen(value, shape(code.module, ty)), code.ty(Shape::floats(4)), link::location(location))
            }
            built_in => (value, ty, built_in),
        })
    };
    let outputs = outputs.into_iter().filter_map(widened).collect();
    code.return_bound(outputs);
    module.entry_points[0].function = code.finish();
}

fn without_bindings(mut function: Function) -> Function {
    function.arguments.iter_mut().for_each(|argument| argument.binding = None);
    function.result.iter_mut().for_each(|result| result.binding = None);
    function
}
