//! Mistakes in types, with the types spelled as the user writes them.

use super::Complaint;
use crate::diagnostic::Diagnostic;
use crate::shader::text::lexer::{Kind, Token};

impl Complaint<'_> {
    pub(super) fn about_types(&self) -> Option<Diagnostic> {
        let (subject, reason) = (self.subject, self.reason);
        let types: Vec<_> =
            reason.split(" '").skip(1).filter_map(|rest| Some(type_name(rest.split_once('\'')?.0))).collect();
        let message = match &types[..] {
            [from, to] if reason.starts_with("cannot convert from") => {
                format!("a value of type `{from}` cannot go into `{to}`")
            }
            [from, to] if reason.starts_with("cannot convert parameter") => {
                format!("a value of type `{from}` stands where `{to}` is needed")
            }
            [_, left, right] if reason.starts_with("wrong operand types") => {
                format!("`{subject}` cannot take `{left}` and `{right}`")
            }
            _ if subject == "return"
                && (reason.contains("type does not match") || reason.contains("cannot convert")) =>
            {
                "the value's type differs from the function's".to_owned()
            }
            _ if reason.starts_with("not enough data") => "the constructor is given too few numbers".to_owned(),
            _ if reason.starts_with("too many arguments") => "the constructor is given too many arguments".to_owned(),
            _ if reason.starts_with("vector swizzle selection out of range") => {
                format!("the vector is too short for `.{subject}`")
            }
            _ if reason.starts_with("boolean expression expected") => "a condition must be a `bool`".to_owned(),
            _ => return None,
        };
        let error = self.error(message);
        if subject == "%" && types.iter().any(|name| name == "float" || name.starts_with("vec")) {
            return Some(error.help("for floats, use `mod(x, y)`"));
        }
        let has = |wanted: &[&str]| types.iter().any(|name| wanted.iter().any(|wanted| name.starts_with(wanted)));
        if has(&["int"]) && has(&["float", "vec", "mat"]) {
            let near = self.shader.tokens.get(self.at.saturating_sub(1)..).unwrap_or_default();
            let number = near.iter().take(4).find(|token| is_whole_number(token));
            return Some(self.float_help(error, number));
        }
        let returned = self.shader.tokens.get(self.at..self.at + 2).filter(|_| subject == "return");
        Some(self.with_float_help(error, returned.unwrap_or_default()))
    }

    /// Adds help if a whole number among `tokens` may be the cause.
    pub(super) fn with_float_help(&self, error: Diagnostic, tokens: &[Token]) -> Diagnostic {
        let is_alone = |three: &&[Token]| is_whole_number(&three[1]) && three[0].text != "[";
        let last = tokens.last().filter(|token| is_whole_number(token));
        match tokens.windows(3).find(is_alone).map(|three| &three[1]).or(last) {
            Some(number) => self.float_help(error, Some(number)),
            None => error,
        }
    }

    fn float_help(&self, error: Diagnostic, number: Option<&Token>) -> Diagnostic {
        if !self.shader.version.is_es && self.shader.version.number > 110 {
            return error;
        }
        let cure = number.map_or("convert it with `float(...)`".to_owned(), |number| {
            format!("write `{0}.0` for `{0}`", number.text)
        });
        error.help(format!("{} never turns an int into a float: {cure}", self.shader.version))
    }
}

fn is_whole_number(token: &Token) -> bool {
    token.kind == Kind::Number && token.text.bytes().all(|byte| byte.is_ascii_digit())
}

/// From glslang's "temp highp 3-component vector of float" to `vec3`.
fn type_name(description: &str) -> String {
    let words: Vec<_> = description.split_whitespace().collect();
    let before = |word| words.iter().position(|&other| other == word).and_then(|at| words.get(at.checked_sub(1)?));
    // A built-in variable's name may follow.
    let scalar = words.iter().copied().rfind(|word| word.starts_with(char::is_lowercase)).unwrap_or_default();
    let prefix = if scalar == "float" { "" } else { scalar.get(..1).unwrap_or_default() };
    let element = match (before("vector"), before("matrix").and_then(|size| size.split_once('X'))) {
        _ if description.contains("structure") => "struct".to_owned(),
        (Some(size), _) => format!("{prefix}vec{}", size.trim_end_matches("-component")),
        (_, Some((columns, rows))) if columns == rows => format!("{prefix}mat{columns}"),
        (_, Some((columns, rows))) => format!("{prefix}mat{columns}x{rows}"),
        _ => scalar.to_owned(),
    };
    before("array")
        .and_then(|size| size.strip_suffix("-element"))
        .map_or(element.clone(), |length| format!("{element}[{length}]"))
}
