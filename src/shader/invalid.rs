//! Puts what naga's validator refuses into the user's terms.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::valid::{CallError, ExpressionError, FunctionError, ValidationError};
use naga::{Module, Span, WithSpan};

use super::SourceMap;
use super::text::lexer::{self, Language};
use crate::diagnostic::Diagnostic;

pub fn explain(error: &WithSpan<ValidationError>, module: &Module, map: &SourceMap) -> Diagnostic {
    let causes: Vec<_> = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source()).collect();
    let in_function = match error.as_inner() {
        ValidationError::Function { source, .. } => Some(source),
        ValidationError::EntryPoint { source: naga::valid::EntryPointError::Function(source), .. } => Some(source),
        _ => None,
    };
    let message = in_function.and_then(|error| common_mistake(error, module));
    let message =
        message.unwrap_or_else(|| causes.last().map(|cause| without_handles(&cause.to_string())).unwrap_or_default());
    // The spans go from the function to the expression.
    let span = error.spans().map(|(span, _)| *span).filter(|span| span.is_defined()).last();
    let entry_point = || match error.as_inner() {
        ValidationError::EntryPoint { name, .. } => function_name(name, map),
        _ => None,
    };
    map.error(span.or_else(entry_point).unwrap_or_default(), message)
}

/// naga keeps no span for a WGSL entry point.
fn function_name(name: &str, map: &SourceMap) -> Option<Span> {
    let tokens: Vec<_> = lexer::tokens(&map.files().next()?.text, SourceMap::FIRST_BYTE, Language::Wgsl).collect();
    tokens.windows(2).find(|pair| pair[0].text == "fn" && pair[1].text == name).map(|pair| pair[1].span)
}

fn common_mistake(error: &FunctionError, module: &Module) -> Option<String> {
    let types = module.to_ctx();
    let inner = |inner| types.type_resolution_to_string(&naga::proc::TypeResolution::Value(inner));
    Some(match error {
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { lhs_type, rhs_type, .. },
            ..
        } => {
            format!("this operator cannot take `{}` and `{}`", inner(lhs_type.clone()), inner(rhs_type.clone()))
        }
        FunctionError::InvalidStoreTypes { .. } => "the value's type differs from the variable's".to_owned(),
        FunctionError::InvalidReturnType { expression: None, .. } => {
            "the function can end without returning a value".to_owned()
        }
        FunctionError::InvalidReturnType { expected_ty, .. } => match expected_ty {
            Some(expected) => format!("the function must return `{}`", types.type_to_string(*expected)),
            None => "the function is not declared to return a value".to_owned(),
        },
        FunctionError::InvalidCall { error: CallError::ArgumentType { index, required, .. }, .. } => {
            format!("argument {} must be `{}`", index + 1, types.type_to_string(*required))
        }
        _ => return None,
    })
}

/// naga names things by their numbers in its own tables, as `[3]`.
fn without_handles(message: &str) -> String {
    let is_handle = |word: &&str| {
        let number = word.trim_end_matches([',', ':', '.']).strip_prefix('[').and_then(|word| word.strip_suffix(']'));
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let mut message = message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ");
    message.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    message
}
