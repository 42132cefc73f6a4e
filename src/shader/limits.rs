//! How large a shader may be, so that none exhausts the stack, the memory or the driver's patience.

use std::thread;
use std::time::Duration;

use naga::{Block, Expression, Function, Module, Span, Statement, TypeInner};

use super::SourceMap;
use super::text::lexer::Token;
use crate::diagnostic::Diagnostic;
use crate::files::MIB;

/// Of one stage with its includes.
pub const SOURCE_BYTES: u64 = 8 * MIB;
pub const INCLUDE_DEPTH: usize = 64;
/// Read from files or made by macros, in one stage.
pub const TOKENS: usize = 4_000_000;
/// Of brackets, macro arguments, statements (where each `else if` is one deeper) and calls.
pub const NESTING: usize = 256;
/// Operations that each take the result of the one before, in one expression.
pub const CHAIN: usize = 1000;
/// Operations in a stage once every call is replaced by its function's body, as drivers do.
pub const INLINED_OPERATIONS: u64 = 10_000_000;
pub const VARIABLE_BYTES: u32 = MIB as u32;
/// In one stage, where a GLSL scalar, vector or matrix column takes 16.
pub const UNIFORM_BYTES: u32 = 65536;
pub const TEXTURES: u32 = 128;
pub const GLSLANG_TIME: Duration = Duration::from_secs(10);
/// Enough for the deepest shader that these limits let through. Only what is used takes memory.
pub const STACK_BYTES: usize = 128 * MIB as usize;

/// Runs `work` with a stack for the deepest shader allowed, and turns a panic into a message.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    thread::scope(|scope| {
        let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread =
            started.map_err(|error| Diagnostic::error(format!("cannot start a thread to compile on: {error}")))?;
        thread.join().map_err(|_| Diagnostic::error("this shader met a fault in shadelab's compiler"))
    })
}

pub fn too_deep() -> String {
    format!("the code is nested more than {NESTING} deep")
}

pub fn too_large() -> String {
    format!("this variable is larger than {} MiB", VARIABLE_BYTES / MIB as u32)
}

fn too_long() -> String {
    format!("the expression chains more than {CHAIN} operations")
}

/// Refuses what would make a recursive parser go too deep.
pub fn check_tokens(tokens: &[Token], map: &SourceMap) -> Result<(), Diagnostic> {
    /// Within one pair of brackets.
    #[derive(Clone, Copy, Default)]
    struct Level {
        operators: usize,
        branches: usize,
    }
    let (mut outer, mut level) = (Vec::new(), Level::default());
    for (index, token) in tokens.iter().enumerate() {
        let before_else = tokens.get(index + 1).is_some_and(|next| next.text == "else");
        match token.text {
            "(" | "{" => outer.push(level),
            "[" => {
                level.operators += 1;
                outer.push(level);
            }
            ")" | "]" => level = outer.pop().unwrap_or_default(),
            "," => level.operators = outer.last().map_or(0, |outer: &Level| outer.operators),
            ";" | "}" => {
                if token.text == "}" {
                    level = outer.pop().unwrap_or_default();
                }
                let branches =
                    if before_else { level.branches + 1 } else { outer.last().map_or(0, |outer| outer.branches) };
                level = Level { operators: 0, branches };
            }
            text if text.starts_with(['+', '-', '*', '/', '%', '&', '|', '^', '<', '>', '!', '~', '?', '.']) => {
                level.operators += 1
            }
            _ => {}
        }
        if outer.len().max(level.branches) > NESTING {
            return Err(map.error(token.span, too_deep()));
        }
        // Terms such as `a * b` hold operators that do not lengthen the chain; `check_module` counts exactly.
        if level.operators > 8 * CHAIN {
            return Err(map.error(token.span, too_long()));
        }
    }
    Ok(())
}

/// Refuses arrays and structs inside one another past the limit.
pub fn check_types(module: &Module, map: &SourceMap) -> Result<(), Diagnostic> {
    let mut depths = Vec::new();
    for (handle, ty) in module.types.iter() {
        let depth = match &ty.inner {
            TypeInner::Array { base, .. } => depths[base.index()] + 1,
            TypeInner::Struct { members, .. } => {
                members.iter().map(|member| depths[member.ty.index()] + 1).max().unwrap_or(1)
            }
            _ => 0,
        };
        if depth > NESTING {
            return Err(map.error(module.types.get_span(handle), too_deep()));
        }
        depths.push(depth);
    }
    Ok(())
}

/// Refuses what naga's writers or a driver could not finish. The module is valid, so callees come first.
pub fn check_module(module: &Module, map: &SourceMap) -> Result<(), Diagnostic> {
    let check_size = |ty: naga::Handle<naga::Type>, span| match module.types[ty].inner.try_size(module.to_ctx()) {
        Some(..=VARIABLE_BYTES) => Ok(()),
        _ => Err(map.error(span, too_large())),
    };
    for (handle, global) in module.global_variables.iter() {
        check_size(global.ty, module.global_variables.get_span(handle))?;
    }
    let mut costs = Vec::new();
    let functions = module.functions.iter().map(|(_, function)| function);
    for function in functions.chain(module.entry_points.iter().map(|entry| &entry.function)) {
        for (handle, local) in function.local_variables.iter() {
            check_size(local.ty, function.local_variables.get_span(handle))?;
        }
        let cost = check_chains(function).and_then(|()| cost(&function.body, &costs));
        costs.push(cost.map_err(|(span, message)| map.error(span, message))?);
    }
    Ok(())
}

pub fn children(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(body) => vec![body],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        _ => Vec::new(),
    }
}

#[derive(Clone, Copy, Default)]
struct Cost {
    operations: u64,
    call_depth: usize,
}

fn cost(block: &Block, functions: &[Cost]) -> Result<Cost, (Span, String)> {
    let mut total = Cost::default();
    for (statement, &span) in block.span_iter() {
        let parts = match statement {
            Statement::Emit(range) => vec![Cost { operations: range.index_range().len() as u64, call_depth: 0 }],
            Statement::Call { function, .. } => {
                let callee = functions[function.index()];
                vec![Cost { call_depth: callee.call_depth + 1, ..callee }]
            }
            _ => children(statement).into_iter().map(|block| cost(block, functions)).collect::<Result<_, _>>()?,
        };
        total.operations += 1 + parts.iter().map(|part| part.operations).sum::<u64>();
        total.call_depth = parts.iter().map(|part| part.call_depth).fold(total.call_depth, usize::max);
        if total.call_depth > NESTING {
            return Err((span, format!("calls are nested more than {NESTING} deep")));
        }
        if total.operations > INLINED_OPERATIONS {
            return Err((
                span,
                format!("with its calls written out, this has more than {INLINED_OPERATIONS} operations"),
            ));
        }
    }
    Ok(total)
}

/// The HLSL and Metal writers recurse through an expression up to the values that have names.
fn check_chains(function: &Function) -> Result<(), (Span, String)> {
    let mut lengths = Vec::with_capacity(function.expressions.len());
    for (handle, expression) in function.expressions.iter() {
        let longest =
            |operands: &[naga::Handle<Expression>]| operands.iter().map(|operand| lengths[operand.index()]).max();
        let longest = match *expression {
            Expression::Binary { left, right, .. } => longest(&[left, right]),
            Expression::Unary { expr, .. } | Expression::As { expr, .. } => longest(&[expr]),
            Expression::Swizzle { vector: base, .. } | Expression::AccessIndex { base, .. } => longest(&[base]),
            Expression::Math { arg, arg1, .. } => longest(&[arg, arg1.unwrap_or(arg)]),
            Expression::Compose { ref components, .. } => longest(components),
            _ => None,
        };
        let length = longest.map_or(0, |longest: usize| longest + 1);
        if length > CHAIN {
            return Err((function.expressions.get_span(handle), too_long()));
        }
        lengths.push(if function.named_expressions.contains_key(&handle) { 0 } else { length });
    }
    Ok(())
}
