//! Holds variables at zero.

use naga::{Expression, Statement};

use super::catalog::{Catalog, Holder};
use super::ir::{self, Code, FunctionId, Rewriter, Step, Value};

pub fn mute(rewriter: &mut Rewriter, catalog: &Catalog, variables: &[usize]) {
    let is_stored = |index: usize| {
        variables.contains(&index) && !matches!(catalog.parts[index].holder, Holder::Value(..) | Holder::Returned)
    };
    catalog.after_writes(rewriter, is_stored, |code, write| {
        let pointer = catalog.reach(code, write);
        let zero = zero(code, catalog, write.variable);
        let zero = code.value(zero);
        code.store(pointer, zero);
    });
    for &variable in variables {
        if let Holder::Value(id, value) = catalog.parts[variable].holder {
            replace_with_zero(rewriter, catalog, variable, id, value);
        }
    }
}

fn zero(code: &mut Code, catalog: &Catalog, variable: usize) -> Expression {
    Expression::ZeroValue(code.ty(catalog.parts[variable].ty.clone()))
}

/// A `let` has no memory to overwrite, so the expressions that stand for it become zeros themselves.
fn replace_with_zero(rewriter: &mut Rewriter, catalog: &Catalog, variable: usize, id: FunctionId, holder: Value) {
    rewriter.edit(id, |code| {
        let mut wanted = ir::access_path(code.function, holder);
        wanted.1.extend(catalog.parts[variable].path.iter().map(|index| Step::Fixed(*index)));
        let is_variable = |value: &Value| match catalog.parts[variable].path.is_empty() {
            true => *value == holder,
            false => ir::access_path(code.function, *value) == wanted,
        };
        let muted: Vec<_> = code.function.expressions.iter().map(|(value, _)| value).filter(is_variable).collect();
        for &value in &muted {
            code.function.expressions[value] = zero(code, catalog, variable);
        }
        code.rewrite(|code, _, statement, span| match statement {
            Statement::Call { function, arguments, result: Some(result) } if muted.contains(&result) => {
                let result = Some(code.value(Expression::CallResult(function)));
                code.keep(Statement::Call { function, arguments, result }, span);
            }
            other => code.keep_without_constants(other, span),
        });
    });
}
