//! Variables by name: labels that tell twins apart, and the way back from a label.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Location, by_nearness};
use crate::shader::Program;
use crate::shader::inspect::Variable;

/// Takes `name` or `function.name`, either with `:line` or `:line:column`. Of twins, a bare name means the main
/// function's, else the global, else the first. A line means the nearest to it, so that a label outlasts an edit.
pub fn find(variables: &[Variable], label: &str) -> Result<usize, Diagnostic> {
    let all: Vec<_> = variables.iter().enumerate().collect();
    choose(&all, label).ok_or_else(|| {
        let name = label.split(':').next().unwrap_or_default();
        let names = variables.iter().map(|variable| variable.name.as_str());
        let mut nearest = by_nearness(name, names);
        // A struct or an array is listed by its parts.
        nearest.sort_by_key(|other| !other.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '['])));
        let nearest: Vec<_> = nearest.iter().take(5).map(|name| format!("`{name}`")).collect();
        let error = Diagnostic::error(format!("the fragment shader has no variable `{label}`"));
        if nearest.is_empty() { error } else { error.help(format!("the nearest names are {}", nearest.join(", "))) }
    })
}

fn choose(among: &[(usize, &Variable)], label: &str) -> Option<usize> {
    let mut fields = label.trim().split(':');
    let name = fields.next()?;
    let place: Vec<u32> = fields.map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let ranked = among.iter().filter_map(|&(index, variable)| {
        let declared = variable.declared.as_ref().map_or([0, 0], |at| [at.line, at.column]);
        let distance: Vec<_> = place.iter().zip(declared).map(|(wanted, has)| wanted.abs_diff(has)).collect();
        Some((looseness(variable, name)?, distance, !variable.in_main, variable.function.is_some(), index))
    });
    // A macro can declare twins at one and the same place. A third number counts among those.
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort();
    ranked.get(place.get(2).map_or(0, |count| *count as usize)).map(|(.., index)| *index)
}

/// How exactly `name` names the variable, 0 being best.
fn looseness(variable: &Variable, name: &str) -> Option<u8> {
    let unqualified = variable.function.as_ref().and_then(|function| name.strip_prefix(function)?.strip_prefix('.'));
    let is_member = variable.name.strip_suffix(name).is_some_and(|whole| whole.ends_with('.'));
    [variable.name == name, unqualified == Some(&variable.name), is_member].iter().position(|is| *is).map(|at| at as u8)
}

pub fn label(variables: &mut [Variable]) {
    let mut twins = HashMap::<_, Vec<_>>::new();
    for (index, variable) in variables.iter().enumerate() {
        twins.entry(&variable.name).or_default().push((index, variable));
    }
    let shortest = |(index, variable): (usize, &Variable)| {
        let name = &variable.name;
        let qualified = variable.function.as_ref().map_or(name.clone(), |function| format!("{function}.{name}"));
        let (line, column) = variable.declared.as_ref().map_or((0, 0), |at| (at.line, at.column));
        let shorter = [name.clone(), qualified.clone(), format!("{qualified}:{line}")];
        let counted = (1..twins[name].len()).map(|count| format!("{qualified}:{line}:{column}:{count}"));
        let mut labels = shorter.into_iter().chain([format!("{qualified}:{line}:{column}")]).chain(counted);
        labels.find(|label| choose(&twins[name], label) == Some(index)).unwrap_or(qualified)
    };
    let labels: Vec<_> = variables.iter().enumerate().map(shortest).collect();
    variables.iter_mut().zip(labels).for_each(|(variable, label)| variable.label = label);
}

/// The identifiers of `text`, each with its byte offset.
fn words(text: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    pieces.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn column_of(line: &str, offset: usize) -> u32 {
    line[..offset].chars().count() as u32 + 1
}

/// The place of `name` on the line of `near`: the first from there on, else the last before it.
pub fn point_at(near: Location, name: &str) -> Location {
    let columns = words(&near.excerpt).filter(|(_, word)| *word == name).map(|(at, _)| column_of(&near.excerpt, at));
    match columns.min_by_key(|column| (*column < near.column, column.abs_diff(near.column))) {
        Some(column) => Location { column, length: name.chars().count() as u32, ..near },
        None => near,
    }
}

/// The `let`s that share the expression at `value`, of which the last is called `last`: `let a = x * y; let b = a;`
/// Unless `is_exact`, `value` is only some place before it.
pub fn lets_of(program: &Program, value: &Location, last: &str, is_exact: bool) -> Vec<(String, Location)> {
    let Some(file) = program.sources.iter().find(|file| file.path == value.path) else { return Vec::new() };
    let text = &*file.text;
    let line_start: usize = text.split_inclusive('\n').take(value.line as usize - 1).map(str::len).sum();
    let offset =
        line_start + text[line_start..].chars().take(value.column as usize - 1).map(char::len_utf8).sum::<usize>();
    let statement = text[..offset].rfind([';', '{', '}']).map_or(0, |at| at + 1);

    let mut found = Vec::new();
    let mut start = statement;
    for statement in text[statement..].split_inclusive(';') {
        if let Some((at, name, initialiser)) = let_in(statement) {
            let is_known = |other: &str| found.iter().any(|(known, _)| known == other);
            if (is_exact && start + at < offset) || name == last || is_known(initialiser) {
                let at = Location::in_text(&file.path, text, start + at..start + at + name.len());
                found.push((name.to_owned(), at));
            }
            if name == last {
                return found;
            }
        }
        // `_ = value;` is named too, but by naga.
        if last == "phony" && found.is_empty() {
            break;
        }
        start += statement.len();
    }
    found
}

/// The offset and name of the `let` that `statement` ends with, and its initialiser.
fn let_in(statement: &str) -> Option<(usize, &str, &str)> {
    let is_comment = |at: usize| statement[..at].rsplit('\n').next().is_some_and(|line| line.contains("//"));
    let (keyword, _) = words(statement).rfind(|&(at, word)| word == "let" && !is_comment(at))?;
    let (at, name) = words(&statement[keyword..]).nth(1)?;
    let (_, initialiser) = statement[keyword..].split_once('=')?;
    Some((keyword + at, name, initialiser.trim_end_matches(';').trim()))
}
