//! The names that a fragment shader declares, taken apart into scalars, vectors and matrices.

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{AddressSpace, ArraySize, Expression, Module, ScalarKind, Span, TypeInner};

use super::{Holder, Part, names};
use crate::diagnostic::Location;
use crate::shader::inspect::Variable;
use crate::shader::inspect::ir::{self, FunctionId};
use crate::shader::{Convention, Program, Scalar, Shape};

/// Elements listed of one array, and parts of one declaration.
const MAX_ELEMENTS: u32 = 16;
const MAX_PARTS: usize = 64;

struct Declaration {
    name: String,
    at: Option<Location>,
    holder: Holder,
    ty: TypeInner,
}

/// In source order, and without their labels.
pub fn declared(program: &Program, functions: &[FunctionId]) -> Vec<(Variable, Part)> {
    let (module, map) = (&program.fragment.module, &program.fragment.map);
    let mut all = Vec::new();
    let globals = module.global_variables.iter().filter(|(_, global)| global.space == AddressSpace::Private);
    for (handle, global) in globals {
        let span = module.global_variables.get_span(handle);
        let declaration = declare(program, &global.name, span, Holder::Global(handle), &module.types[global.ty].inner);
        all.extend(declaration.iter().flat_map(|declaration| take_apart(module, declaration, None, false)));
    }
    for &id in functions {
        let name = id.of(module).name.as_deref().and_then(|name| map.user_name(name));
        let is_main = id == FunctionId::Entry || matches!(name.as_deref(), Some("main" | "mainImage"));
        for declaration in in_function(program, id) {
            all.extend(take_apart(module, &declaration, name.as_deref(), is_main));
        }
    }
    // Built-in outputs are declared nowhere, and belong last.
    all.sort_by_cached_key(|(variable, _)| match &variable.declared {
        Some(at) => (1, program.sources.iter().position(|file| file.path == at.path), at.line, at.column),
        None if variable.name.starts_with("gl_FragColor") || variable.name.starts_with("gl_FragD") => (2, None, 0, 0),
        None => (0, None, 0, 0),
    });
    all
}

fn declare(
    program: &Program,
    name: &Option<String>,
    span: Span,
    holder: Holder,
    ty: &TypeInner,
) -> Option<Declaration> {
    let map = &program.fragment.map;
    let name = map.user_name(name.as_deref()?)?;
    let at = map.locate(span).map(|near| names::point_at(near, &name));
    Some(Declaration { name, at, holder, ty: ty.clone() })
}

fn in_function(program: &Program, id: FunctionId) -> Vec<Declaration> {
    let module = &program.fragment.module;
    let function = id.of(module);
    let is_ours = id == FunctionId::Entry && program.convention == Convention::OpenGl;
    if is_ours {
        return Vec::new();
    }
    let mut all = Vec::new();
    let mut seen = vec![false; function.arguments.len()];
    for (value, expression) in function.expressions.iter() {
        let Expression::FunctionArgument(index) = *expression else { continue };
        let argument = &function.arguments[index as usize];
        let (holder, ty) = match &module.types[argument.ty].inner {
            TypeInner::Pointer { base, .. } => (Holder::Pointer(id, index), &module.types[*base].inner),
            ty => (Holder::Value(id, value), ty),
        };
        if !std::mem::replace(&mut seen[index as usize], true) {
            all.extend(declare(program, &argument.name, function.expressions.get_span(value), holder, ty));
        }
    }
    for (handle, local) in function.local_variables.iter() {
        let span = function.local_variables.get_span(handle);
        all.extend(declare(program, &local.name, span, Holder::Local(id, handle), &module.types[local.ty].inner));
    }
    if program.convention == Convention::WebGpu {
        all.extend(lets(program, id));
    }
    if let (FunctionId::Entry, Some(result)) = (id, &function.result) {
        let statements = ir::statements(&function.body);
        let last_return = statements.iter().rfind(|(statement, _)| matches!(statement, naga::Statement::Return { .. }));
        let at = last_return.and_then(|(_, span)| program.fragment.map.locate(*span));
        let ty = module.types[result.ty].inner.clone();
        all.push(Declaration { name: "return".into(), at, holder: Holder::Returned, ty });
    }
    all
}

/// naga keeps a `let` as a name on its expression, and only the last name if several share one.
fn lets(program: &Program, id: FunctionId) -> Vec<Declaration> {
    let module = &program.fragment.module;
    let function = id.of(module);
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    let mut types = Typifier::new();
    let mut all = Vec::new();
    for (&value, name) in &function.named_expressions {
        let Some(near) = program.fragment.map.locate(span_at_or_before(function, value)) else { continue };
        let is_parameter = matches!(function.expressions[value], Expression::FunctionArgument(index) if function.arguments[index as usize].name.as_ref() == Some(name));
        if is_parameter || types.grow(value, &function.expressions, &context).is_err() {
            continue;
        }
        for (name, at) in names::lets_of(program, &near, name, function.expressions.get_span(value).is_defined()) {
            let ty = types.get(value, &module.types).clone();
            all.push(Declaration { name, at: Some(at), holder: Holder::Value(id, value), ty });
        }
    }
    all
}

/// The reading of a `var` has no span, so the latest thing that is known to come before it stands in.
fn span_at_or_before(function: &naga::Function, value: ir::Value) -> Span {
    let own = function.expressions.get_span(value);
    let Expression::Load { pointer } = function.expressions[value] else { return own };
    let Expression::LocalVariable(local) = function.expressions[pointer] else { return own };
    let earlier =
        function.expressions.iter().take(value.index()).map(|(other, _)| function.expressions.get_span(other));
    let start = earlier
        .chain([function.local_variables.get_span(local)])
        .filter_map(|span| span.to_range())
        .map(|bytes| bytes.end as u32)
        .max();
    start.map_or(own, |start| Span::new(start - 1, start))
}

fn take_apart(module: &Module, whole: &Declaration, function: Option<&str>, in_main: bool) -> Vec<(Variable, Part)> {
    let mut parts = Vec::new();
    let mut pending = vec![(whole.name.clone(), Vec::new(), &whole.ty)];
    while let Some((name, path, ty)) = pending.pop().filter(|_| parts.len() < MAX_PARTS) {
        let inner = |suffix: String, index: u32, ty| {
            (format!("{name}{suffix}"), [&path[..], &[index]].concat(), &module.types[ty].inner)
        };
        match *ty {
            TypeInner::Struct { ref members, .. } => {
                pending.extend(members.iter().enumerate().rev().map(|(index, member)| {
                    inner(format!(".{}", member.name.clone().unwrap_or(index.to_string())), index as u32, member.ty)
                }))
            }
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                let elements = (0..length.get().min(MAX_ELEMENTS)).rev();
                pending.extend(elements.map(|index| inner(format!("[{index}]"), index, base)));
            }
            _ => parts.extend(shape_of(ty).map(|shape| {
                let (function, declared) = (function.map(str::to_owned), whole.at.clone());
                let variable = Variable { name, function, in_main, declared, shape, label: String::new() };
                (variable, Part { holder: whole.holder, path, ty: ty.clone() })
            })),
        }
    }
    parts
}

pub fn shape_of(ty: &TypeInner) -> Option<Shape> {
    let (scalar, rows, columns) = match *ty {
        TypeInner::Scalar(scalar) => (scalar, 1, 1),
        TypeInner::Vector { size, scalar } => (scalar, size.into(), 1),
        TypeInner::Matrix { columns, rows, scalar } => (scalar, rows.into(), columns.into()),
        _ => return None,
    };
    let scalar = match (scalar.kind, scalar.width) {
        (ScalarKind::Float, 4) => Scalar::Float,
        (ScalarKind::Sint, 4) => Scalar::Int,
        (ScalarKind::Uint, 4) => Scalar::Uint,
        (ScalarKind::Bool, _) => Scalar::Bool,
        _ => return None,
    };
    Some(Shape { scalar, rows, columns, length: None })
}
