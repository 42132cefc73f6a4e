//! Works out the integer expression after `#if`.

use naga::Span;

use super::Fault;
use crate::shader::limits;
use crate::shader::text::lexer::{Kind, Token};

/// From the loosest to the tightest.
const PRECEDENCE: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// `None` after a division by zero, which only matters if the value is needed.
type Value = Option<i64>;

struct Parser<'t, 'a> {
    rest: &'t [Token<'a>],
    directive: Span,
}

/// `tokens` have had their macros expanded; a name that is left counts as 0.
pub fn holds(tokens: &[Token], directive: Span) -> Result<bool, Fault> {
    let mut parser = Parser { rest: tokens, directive };
    let value = parser.binary(0, 0)?;
    if !parser.rest.is_empty() {
        return Err(parser.unexpected());
    }
    value.map(|value| value != 0).ok_or_else(|| (directive, "the condition divides by zero".to_owned()))
}

impl Parser<'_, '_> {
    fn unexpected(&self) -> Fault {
        match self.rest.first() {
            Some(token) if token.kind == Kind::Number => {
                (token.span, "a condition takes only whole numbers".to_owned())
            }
            Some(token) => (token.span, format!("unexpected `{}` in the condition", token.text)),
            None => (self.directive, "the condition is not complete".to_owned()),
        }
    }

    fn binary(&mut self, loosest: usize, depth: usize) -> Result<Value, Fault> {
        let mut left = self.operand(depth)?;
        while let [operator, rest @ ..] = self.rest
            && let Some(level) = PRECEDENCE.iter().position(|level| level.contains(&operator.text))
            && level >= loosest
        {
            self.rest = rest;
            left = apply(operator.text, left, self.binary(level + 1, depth)?);
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Value, Fault> {
        if depth > limits::NESTING {
            return Err((self.directive, limits::too_deep()));
        }
        let unexpected = self.unexpected();
        let Some(token) = self.rest.split_off_first() else { return Err(unexpected) };
        Ok(match token.text {
            "+" => self.operand(depth + 1)?,
            "-" => self.operand(depth + 1)?.map(i64::wrapping_neg),
            "~" => self.operand(depth + 1)?.map(|value| !value),
            "!" => self.operand(depth + 1)?.map(|value| i64::from(value == 0)),
            "(" => {
                let value = self.binary(0, depth + 1)?;
                match self.rest {
                    [close, rest @ ..] if close.text == ")" => self.rest = rest,
                    _ => return Err(self.unexpected()),
                }
                value
            }
            _ if token.is_word() => Some(0),
            text => Some(integer(text).ok_or(unexpected)?),
        })
    }
}

fn integer(text: &str) -> Option<i64> {
    let text = text.trim_end_matches(['u', 'U']).to_lowercase();
    let radix = if text.starts_with('0') { 8 } else { 10 };
    text.strip_prefix("0x")
        .map_or_else(|| i64::from_str_radix(&text, radix), |digits| i64::from_str_radix(digits, 16))
        .ok()
}

fn apply(operator: &str, left: Value, right: Value) -> Value {
    let left = left?;
    Some(match operator {
        "||" => i64::from(left != 0 || right? != 0),
        "&&" => i64::from(left != 0 && right? != 0),
        "|" => left | right?,
        "^" => left ^ right?,
        "&" => left & right?,
        "==" => i64::from(left == right?),
        "!=" => i64::from(left != right?),
        "<" => i64::from(left < right?),
        ">" => i64::from(left > right?),
        "<=" => i64::from(left <= right?),
        ">=" => i64::from(left >= right?),
        "<<" => left.wrapping_shl(right? as u32),
        ">>" => left.wrapping_shr(right? as u32),
        "+" => left.wrapping_add(right?),
        "-" => left.wrapping_sub(right?),
        "*" => left.wrapping_mul(right?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}
