//! Makes locals and `out` parameters start at zero each time they are declared, as browsers do.

use std::collections::HashMap;

use super::outline::{Outline, Scope, Variable};
use super::preprocess::Texts;
use crate::shader::limits;
use crate::shader::text::lexer::{Kind, Token};

/// Whether this is the one-token statement that stands for "zero this whole array or struct".
///
/// Old versions cannot construct or assign arrays, so it copies one number onto itself, and the lowering stores zero
/// in place of that.
pub fn is_marker(token: &Token) -> bool {
    token.kind == Kind::Comment
}

/// Tokens that go before the one at `at`, or in its place.
struct Edit<'a> {
    at: usize,
    tokens: Vec<Token<'a>>,
    replaces: bool,
}

pub fn apply<'a>(tokens: &[Token<'a>], outline: &Outline<'a>, texts: &'a Texts) -> Vec<Token<'a>> {
    let members = outline.variables.iter().rev().filter_map(|variable| match variable.scope {
        Scope::Member(owner) => Some((owner, variable)),
        _ => None,
    });
    let first_members: HashMap<_, _> = members.collect();
    let mut edits: Vec<_> =
        outline.variables.iter().filter_map(|variable| edit(variable, tokens, &first_members, texts)).collect();
    edits.sort_by_key(|edit| edit.at);
    let (mut edited, mut copied) = (Vec::with_capacity(tokens.len() + edits.len()), 0);
    for edit in edits {
        edited.extend(&tokens[copied.min(edit.at)..edit.at]);
        edited.extend(edit.tokens);
        copied = edit.at + usize::from(edit.replaces);
    }
    edited.extend(&tokens[copied..]);
    edited
}

fn edit<'a>(
    variable: &Variable,
    tokens: &[Token<'a>],
    first_members: &HashMap<&str, &Variable>,
    texts: &'a Texts,
) -> Option<Edit<'a>> {
    let after = tokens.get(variable.end).filter(|after| matches!(after.text, "," | ";" | ")"))?;
    let is_numeric = ["float", "int", "uint", "bool", "double", "vec", "ivec", "uvec", "bvec", "dvec", "mat", "dmat"]
        .contains(&variable.type_name.trim_end_matches(['2', '3', '4', 'x']));
    let is_struct = first_members.contains_key(variable.type_name);
    if variable.has_initialiser || variable.qualifiers.contains(&"const") || !(is_numeric || is_struct) {
        return None;
    }
    let made = |kind, text: String| Token { text: texts.alloc_str(&text), kind, ..tokens[variable.at] };
    let marker = || first_number(variable, first_members).map(|path| made(Kind::Comment, format!("{path}={path};")));
    let is_plain = !is_struct && variable.dimensions == 0;
    let insert = |at, token| Some(Edit { at, tokens: vec![token], replaces: false });
    match variable.scope {
        Scope::Local | Scope::LoopHead if is_plain => {
            let zero = made(Kind::Number, format!("{}(0)", variable.type_name));
            Some(Edit { at: variable.end, tokens: vec![made(Kind::Symbol, "=".into()), zero], replaces: false })
        }
        Scope::Local if after.text == ";" => insert(variable.end + 1, marker()?),
        // The next name's initialiser may already use this one, so the declaration is cut in two.
        Scope::Local if after.text == "," => {
            let start = [Token { text: ";", ..*after }, marker()?];
            Some(Edit {
                at: variable.end,
                tokens: [&start, &tokens[variable.type_tokens.clone()?]].concat(),
                replaces: true,
            })
        }
        Scope::Parameter(Some(body)) if variable.qualifiers.contains(&"out") => insert(body + 1, marker()?),
        _ => None,
    }
}

/// As in `hits[0].point`.
fn first_number(variable: &Variable, first_members: &HashMap<&str, &Variable>) -> Option<String> {
    let inward = std::iter::successors(Some(variable), |outer| first_members.get(outer.type_name).copied());
    let parts: Vec<_> =
        inward.take(limits::NESTING).map(|part| part.name.to_owned() + &"[0]".repeat(part.dimensions)).collect();
    (parts.len() < limits::NESTING).then(|| parts.join("."))
}
