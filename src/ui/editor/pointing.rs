//! Which variable a name in the text stands for.

use std::ops::Range;
use std::path::Path;

use egui::{CursorIcon, Response, Ui};

use super::Input;
use super::text_area::{Page, bytes_of};
use crate::files::absolute;
use crate::shader::inspect::Variable;

/// Underlines the variable under the pointer if a click would pick it, and returns its label if one did.
pub fn pick(ui: &Ui, response: &Response, page: &Page, path: &Path, input: Input) -> Option<String> {
    let pointer = response.hover_pos().filter(|_| !response.dragged())?;
    let text = page.galley.text();
    let word = word_at(text, page.byte_at(pointer));
    let rect = Some(page.rect(&word)).filter(|rect| rect.contains(pointer))?;
    let variable = variable_at(text, word, path, input.variables)?;

    let readings = input.probe.iter().flat_map(|probe| &probe.readings);
    if let Some(reading) = readings.into_iter().find(|reading| reading.variable.label == variable.label) {
        let value = format!("{} = {}", variable.label, reading.text(&reading.value, None));
        response.clone().on_hover_text_at_pointer(value);
    }
    if !input.click_picks && !ui.input(|input| input.modifiers.command) {
        return None;
    }
    ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (1.0, ui.visuals().hyperlink_color));
    ui.set_cursor_icon(CursorIcon::PointingHand);
    response.clicked().then(|| variable.label.clone())
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word_at(text: &str, at: usize) -> Range<usize> {
    text[..at].trim_end_matches(is_word).len()..text.len() - text[at..].trim_start_matches(is_word).len()
}

/// Of the variables with that name, the one declared last among those in scope.
fn variable_at<'a>(text: &str, word: Range<usize>, path: &Path, variables: &'a [Variable]) -> Option<&'a Variable> {
    let chain = &text[text[..word.start].trim_end_matches(|c| is_word(c) || c == '.').len()..word.end];
    let index = text[word.end..].split_inclusive(']').next().filter(|index| index.starts_with('[')).unwrap_or_default();
    let name = format!("{chain}{index}");
    let is_within = |whole: &str, part: &str| {
        part.strip_prefix(whole).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let ranked = variables.iter().enumerate().filter_map(|(order, variable)| {
        // `v.xy` leads to `v`, and `hit` to its first member.
        let is_exact = is_within(&variable.name, &name);
        (is_exact || is_within(chain, &variable.name)).then_some(())?;
        let here = variable.declared.as_ref().filter(|at| absolute(&at.path) == path);
        let declared = match (here, &variable.function) {
            (Some(at), Some(_)) => {
                Some(bytes_of(at, text).start).filter(|start| is_in_scope(text, *start, word.start))?
            }
            (None, Some(_)) => return None,
            (_, None) => 0,
        };
        Some(((declared, is_exact, std::cmp::Reverse(order)), variable))
    });
    ranked.max_by_key(|(rank, _)| *rank).map(|(_, variable)| variable)
}

/// Whether the block or the function that a local is declared in is still open.
fn is_in_scope(text: &str, declared: usize, used: usize) -> bool {
    let change = |byte: u8| i32::from(byte == b'{') - i32::from(byte == b'}');
    let Some(between) = text.get(declared..used) else { return false };
    // Parameters stand before their block, and so does the counter of a `for`.
    let statement = text[..declared].rsplit([';', '{', '}']).next().unwrap_or_default();
    let mut depth = 0;
    let lowest = i32::from(statement.matches('(').count() > statement.matches(')').count());
    between.bytes().all(|byte| {
        depth += change(byte);
        byte != b'}' || depth >= lowest
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Location;
    use crate::shader::{Scalar, Shape};

    #[test]
    fn a_name_means_the_twin_that_is_in_scope() {
        let text = "float d;\nfloat f(float d) { return d; }\nvoid main() { a(d); { float d; b(d); } c(d.x); }";
        let path = absolute(Path::new("a.frag"));
        let variable = |label: &str, context: &str| {
            let at = text.find(context).unwrap() + context.find('d').unwrap();
            Variable {
                name: "d".into(),
                function: (label != "global").then(|| label.into()),
                in_main: false,
                declared: Some(Location::in_text(&path, text, at..at + 1)),
                shape: Shape { scalar: Scalar::Float, rows: 1, columns: 1, length: None },
                label: label.into(),
            }
        };
        let variables = [variable("global", "d;\n"), variable("f", "d) {"), variable("main", "d; b")];
        let meant = |after: &str| {
            let word = word_at(text, text.find(after).unwrap() + after.len());
            variable_at(text, word, &path, &variables).map(|variable| variable.label.as_str())
        };
        let found = ["return ", "a(", "b(", "c(", "c(d.", "void "].map(meant);
        assert_eq!(found, [Some("f"), Some("global"), Some("main"), Some("global"), Some("global"), None]);
    }
}
