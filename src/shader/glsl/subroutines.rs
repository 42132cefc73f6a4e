//! Desktop GLSL's subroutines, which glslang lacks. Each subroutine uniform becomes an `int` that picks a function.

use std::collections::HashMap;

use super::dialect::PREFIX;
use super::outline::{Outline, Scope};
use super::preprocess::Texts;
use crate::shader::text::lexer::{self, Token};

/// The functions that each subroutine uniform can choose, in the order of their numbers.
pub type Choices = HashMap<String, Vec<String>>;

/// A type of subroutine.
#[derive(Default)]
struct Family<'a> {
    /// The index in the new tokens where it was declared.
    declared: usize,
    functions: Vec<&'a str>,
}

pub fn rewrite<'a>(tokens: &[Token<'a>], texts: &'a Texts) -> (Vec<Token<'a>>, Choices) {
    let (mut families, mut uniforms) = (indexmap::IndexMap::<_, Family>::new(), HashMap::new());
    let (mut new, mut rest) = (Vec::<Token>::with_capacity(tokens.len()), tokens);
    let made = |text: &str, at: &Token<'a>| Token { text: texts.alloc_str(text), ..*at };
    while let Some(token) = rest.split_off_first() {
        if token.text == "subroutine" {
            drop_layout(&mut new);
        }
        match (token.text, rest) {
            ("subroutine", [uniform, family, name, ..]) if uniform.text == "uniform" => {
                uniforms.insert(name.text, family.text);
                new.extend([*uniform, made("int", family), *name]);
                rest = &rest[3..];
            }
            ("subroutine", [open, ..]) if open.text == "(" => {
                let names = take_through(&mut rest, ")").iter().filter(|name| name.is_word());
                names.for_each(|family| families.entry(family.text).or_default().functions.extend(called(rest)));
            }
            ("subroutine", _) => {
                let name = called(take_through(&mut rest, ";")).unwrap_or_default();
                families.entry(name).or_default().declared = new.len();
            }
            // `pick[i](a, b)` becomes `shadelab_Family(pick[i], a, b)`.
            (name, [next, ..])
                if matches!(next.text, "(" | "[")
                    && let Some(family) = uniforms.get(name) =>
            {
                new.extend([made(&format!("{PREFIX}{family}"), token), made("(", token), *token]);
                if next.text == "[" {
                    new.extend(take_through(&mut rest, "]"));
                }
                rest.split_off_first();
                new.extend(rest.first().filter(|first| first.text != ")").map(|first| made(",", first)));
            }
            _ => new.push(*token),
        }
    }
    let outline = Outline::of(&new);
    let dispatchers: Vec<_> = families
        .iter()
        .filter_map(|(name, family)| Some((family.declared, dispatcher(name, family, &new, &outline)?)))
        .collect();
    for (declared, (signature, body)) in dispatchers.into_iter().rev() {
        let declared = declared.min(new.len());
        new.splice(declared..declared, lexer::generated(texts.alloc_str(&format!("{signature};"))));
        new.extend(lexer::generated(texts.alloc_str(&format!("{signature} {{ {body} }}"))));
    }
    let choices = |(name, family): (&str, _)| {
        Some((name.to_owned(), families.get(family)?.functions.iter().map(|&name| name.to_owned()).collect()))
    };
    (new, uniforms.into_iter().filter_map(choices).collect())
}

/// The numbers that `layout(index = 1)` gives are of no use without OpenGL's calls.
fn drop_layout(tokens: &mut Vec<Token>) {
    let statement = tokens.iter().rposition(|token| matches!(token.text, ";" | "}")).map_or(0, |end| end + 1);
    if tokens.get(statement).is_some_and(|first| first.text == "layout") {
        tokens.truncate(statement);
    }
}

fn take_through<'t, 'a>(rest: &mut &'t [Token<'a>], last: &str) -> &'t [Token<'a>] {
    let count = rest.iter().position(|token| token.text == last).map_or(rest.len(), |at| at + 1);
    rest.split_off(..count).unwrap_or_default()
}

/// The name before the first parenthesis.
fn called<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    tokens.windows(2).find(|pair| pair[1].text == "(").map(|pair| pair[0].text)
}

/// The signature and the body of the function that calls the chosen one.
fn dispatcher(name: &str, family: &Family, tokens: &[Token], outline: &Outline) -> Option<(String, String)> {
    let first = outline.definition(family.functions.first()?)?;
    let text = |tokens: &[Token]| tokens.iter().map(|token| token.text).collect::<Vec<_>>().join(" ");
    let parameters =
        outline.variables.iter().filter(|variable| variable.scope == Scope::Parameter(Some(first.body.start)));
    let arguments = parameters.map(|parameter| parameter.name).collect::<Vec<_>>().join(", ");
    let result = text(&tokens[first.signature.start..first.at]);
    let others = if arguments.is_empty() {
        ")".to_owned()
    } else {
        format!(", {}", text(&tokens[first.at + 2..first.signature.end]))
    };
    let keyword = if result == "void" { "" } else { "return" };
    let call = |(index, function)| format!("if ({PREFIX}which == {index}) {keyword} {function}({arguments}); else ");
    let body: String = family.functions.iter().enumerate().skip(1).map(call).collect();
    Some((
        format!("{result} {PREFIX}{name}(int {PREFIX}which {others}"),
        format!("{body} {keyword} {}({arguments});", first.name),
    ))
}
