//! What an entry point takes and returns at its locations.

use naga::{Binding, Expression, Function, Handle, Interpolation, Module, Span, Type, TypeInner};

use crate::shader::link::{self, Varying};
use crate::shader::text::lexer::{self, Language};
use crate::shader::{Input, Output, Shape, SourceMap};

pub fn arguments(function: &Function, module: &Module, map: &SourceMap) -> Vec<Varying> {
    let span = |index| {
        let found =
            function.expressions.iter().find(|(_, expression)| **expression == Expression::FunctionArgument(index));
        found.map(|(handle, _)| function.expressions.get_span(handle)).unwrap_or_default()
    };
    let of = |(index, argument): (u32, &naga::FunctionArgument)| {
        ports(&argument.name, argument.ty, &argument.binding, span(index), module, map)
    };
    (0..).zip(&function.arguments).flat_map(of).collect()
}

pub fn results(function: &Function, module: &Module, map: &SourceMap) -> Vec<Varying> {
    function
        .result
        .iter()
        .flat_map(|result| ports(&function.name, result.ty, &result.binding, Span::UNDEFINED, module, map))
        .collect()
}

pub fn inputs(module: &Module, map: &SourceMap) -> Vec<Input> {
    let input = |Varying { name, shape, location, declared, .. }| Input {
        attribute: link::attribute(&name, location, shape),
        name,
        location: location.unwrap_or_default(),
        scalar: shape.scalar,
        declared,
    };
    arguments(&module.entry_points[0].function, module, map).into_iter().map(input).collect()
}

pub fn outputs(module: &Module, map: &SourceMap) -> Vec<Output> {
    let results = results(&module.entry_points[0].function, module, map).into_iter();
    let mut outputs: Vec<_> =
        results.map(|port| Output { name: port.name, location: port.location.unwrap_or_default() }).collect();
    outputs.sort_by_key(|output| output.location);
    outputs
}

fn ports(
    name: &Option<String>,
    ty: Handle<Type>,
    binding: &Option<Binding>,
    span: Span,
    module: &Module,
    map: &SourceMap,
) -> Vec<Varying> {
    match (&module.types[ty].inner, binding) {
        (TypeInner::Struct { members, .. }, _) => {
            let spans = member_spans(ty, module, map);
            members
                .iter()
                .zip(spans)
                .flat_map(|(member, span)| ports(&member.name, member.ty, &member.binding, span, module, map))
                .collect()
        }
        (inner, &Some(Binding::Location { location, interpolation, sampling, .. }))
            if let Some(shape) = Shape::of_naga(inner) =>
        {
            let (name, location, interpolation) =
                (name.clone().unwrap_or_default(), Some(location), interpolation.unwrap_or(Interpolation::Flat));
            vec![Varying { name, shape, location, interpolation, sampling, is_used: true, declared: map.locate(span) }]
        }
        _ => Vec::new(),
    }
}

/// The names before a colon in the text of the declaration at `span`. naga keeps no spans for them.
pub fn declared_names(span: Span, map: &SourceMap) -> Vec<Span> {
    let Some(((file, offset), bytes)) = map.find(span).zip(span.to_range()) else { return Vec::new() };
    let text = file.text.get(offset..offset + bytes.len()).unwrap_or_default();
    let tokens: Vec<_> = lexer::tokens(text, bytes.start, Language::Wgsl).collect();
    tokens.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0].span).collect()
}

/// Goes on for ever, with undefined spans after the last that it found.
pub fn member_spans(ty: Handle<Type>, module: &Module, map: &SourceMap) -> impl Iterator<Item = Span> {
    declared_names(module.types.get_span(ty), map).into_iter().chain(std::iter::repeat(Span::UNDEFINED))
}
