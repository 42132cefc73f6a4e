//! Spells out constant vectors that are made of other vectors. For `vec4(vec3(), 1)`, or the same with a named
//! constant, naga 30 writes invalid SPIR-V, and the device is lost.

use std::collections::HashMap;

use naga::{Arena, Constant, Expression, Literal, Module, Span, TypeInner};

use super::{FunctionId, Rewriter, Value};

pub fn flatten_in_functions(rewriter: &mut Rewriter) {
    let called = rewriter.module.functions.iter().map(|(handle, _)| FunctionId::Called(handle));
    for id in Vec::from_iter(called.chain([FunctionId::Entry])) {
        let nested = nested_vectors(&rewriter.module, &id.of(&rewriter.module).expressions);
        if nested.is_empty() {
            continue;
        }
        rewriter.edit(id, |code| {
            let module = &mut code.rewriter.module;
            for vector in nested {
                let (ty, init) = (vector.ty, vector.append_to(module));
                let constant = module.constants.append(Constant { name: None, ty, init }, Span::UNDEFINED);
                code.function.expressions[vector.value] = Expression::Constant(constant);
            }
            code.rewrite(|code, _, statement, span| code.keep_without_constants(statement, span));
        });
    }
}

/// Handles into the module do not outlast this.
pub fn flatten_in_globals(module: &mut Module) {
    let nested = nested_vectors(module, &module.global_expressions);
    if nested.is_empty() {
        return;
    }
    let old = module.global_expressions.clone();
    let mut moved: HashMap<_, _> = nested.iter().map(|vector| (vector.value, vector.append_to(module))).collect();
    for (value, expression) in old.iter() {
        if let Expression::Compose { ty, ref components } = *expression
            && !moved.contains_key(&value)
            && components.iter().any(|part| moved.contains_key(part))
        {
            let components = components.iter().map(|part| *moved.get(part).unwrap_or(part)).collect();
            let copy = module.global_expressions.append(Expression::Compose { ty, components }, Span::UNDEFINED);
            moved.insert(value, copy);
        }
    }
    let globals = module.global_variables.iter_mut().filter_map(|(_, global)| global.init.as_mut());
    for init in module.constants.iter_mut().map(|(_, constant)| &mut constant.init).chain(globals) {
        *init = *moved.get(init).unwrap_or(init);
    }
    // Unused expressions are written too.
    naga::compact::compact(module, naga::compact::KeepUnused::No);
}

struct Nested {
    value: Value,
    ty: naga::Handle<naga::Type>,
    numbers: Vec<Literal>,
}

impl Nested {
    fn append_to(&self, module: &mut Module) -> Value {
        let mut append = |expression| module.global_expressions.append(expression, Span::UNDEFINED);
        let components = self.numbers.iter().map(|&number| append(Expression::Literal(number))).collect();
        append(Expression::Compose { ty: self.ty, components })
    }
}

fn nested_vectors(module: &Module, arena: &Arena<Expression>) -> Vec<Nested> {
    let nested = |(value, expression): (Value, &Expression)| {
        let Expression::Compose { ty, ref components } = *expression else { return None };
        let TypeInner::Vector { size, .. } = module.types[ty].inner else { return None };
        (components.len() < size as usize).then_some(())?;
        Some(Nested { value, ty, numbers: numbers(module, arena, value)? })
    };
    arena.iter().filter_map(nested).collect()
}

/// Those of a scalar or vector, if it is constant.
fn numbers(module: &Module, arena: &Arena<Expression>, value: Value) -> Option<Vec<Literal>> {
    match arena[value] {
        Expression::Literal(number) => Some(vec![number]),
        Expression::Constant(constant) => numbers(module, &module.global_expressions, module.constants[constant].init),
        Expression::Splat { size, value } => Some(numbers(module, arena, value)?.repeat(size as usize)),
        Expression::ZeroValue(ty) => {
            let (size, scalar) = module.types[ty].inner.vector_size_and_scalar()?;
            Some(vec![Literal::zero(scalar)?; size.map_or(1, |size| size as usize)])
        }
        Expression::Compose { ref components, .. } => {
            let parts: Option<Vec<_>> = components.iter().map(|&part| numbers(module, arena, part)).collect();
            Some(parts?.concat())
        }
        _ => None,
    }
}
