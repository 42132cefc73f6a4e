//! What is drawn around the text: line numbers, marks, messages and probed values.

use std::collections::BTreeMap;
use std::path::Path;

use egui::layers::ShapeIdx;
use egui::{Align2, Color32, Rect, Shape, TextStyle, Ui, pos2, vec2};

use super::text_area::{Page, bytes_of, line_start};
use super::{Find, Input, diagnostics_in};
use crate::diagnostic::{Diagnostic, Location};
use crate::files::absolute;
use crate::shader::inspect::Reading;
use crate::ui::inspect::{DIGITS, accent, paint_swatch, swatch_colour};

const GAP: f32 = 16.0;

pub fn gutter_width(ui: &Ui, text: &str) -> f32 {
    let font = TextStyle::Monospace.resolve(ui.style());
    let digits = (text.matches('\n').count() + 1).ilog10().max(1) + 1;
    ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0')) * digits as f32 + GAP
}

pub fn gutter(ui: &Ui, rect: Rect, page: &Page, path: &Path, input: Input) {
    let (painter, font) = (ui.painter_at(rect.shrink2(vec2(0.0, 2.0))), TextStyle::Monospace.resolve(ui.style()));
    let marks = marks(page, path, input);
    for line in page.lines.clone() {
        let row = Rect::from_x_y_ranges(rect.x_range(), page.line_rect(line).y_range());
        let mark = marks.get(&line).map(|(diagnostic, _)| colour_of(ui, diagnostic));
        if let Some(colour) = mark {
            painter.rect_filled(row.with_max_x(row.left() + 3.0), 0, colour);
        }
        let colour = mark.unwrap_or(ui.visuals().weak_text_color());
        painter.text(row.right_center() - vec2(GAP / 2.0, 0.0), Align2::RIGHT_CENTER, line + 1, font.clone(), colour);
    }
}

/// Marks and matches go `beneath` the text, and notes after the ends of their lines.
pub fn annotate(ui: &mut Ui, page: &Page, beneath: ShapeIdx, path: &Path, input: Input, find: &Find) {
    let (text, marks) = (page.galley.text(), marks(page, path, input));
    let mut shapes = Vec::new();
    for (&line, (diagnostic, at)) in &marks {
        let (row, colour) = (page.line_rect(line), colour_of(ui, diagnostic));
        let whole_row = Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.y_range());
        let marked = page.rect(&bytes_of(at, text));
        shapes.push(Shape::rect_filled(whole_row, 0, colour.gamma_multiply(0.12)));
        shapes.push(Shape::hline(marked.expand(1.0).x_range(), marked.bottom() - 1.0, (1.5, colour)));
        let help = diagnostic.help.first().map_or(String::new(), |help| format!("; {help}"));
        note(ui, row, row.right() + GAP, format!("{}{help}", diagnostic.message), colour);
    }
    let in_sight = line_start(text, page.lines.start)..line_start(text, page.lines.end);
    for (index, found) in find.matches.iter().enumerate().filter(|(_, found)| in_sight.contains(&found.start)) {
        let strength = if index == find.current { 0.6 } else { 0.25 };
        shapes.push(Shape::rect_filled(page.rect(found), 2, ui.visuals().warn_fg_color.gamma_multiply(strength)));
    }
    ui.painter().set(beneath, shapes);

    for (line, readings) in readings(page, path, input).into_iter().filter(|(line, _)| !marks.contains_key(line)) {
        let row = page.line_rect(line);
        let mut x = row.right() + GAP;
        for reading in readings {
            if let Some(colour) = swatch_colour(reading) {
                paint_swatch(ui, Rect::from_center_size(pos2(x + 5.0, row.center().y), vec2(10.0, 10.0)), colour);
                x += 14.0;
            }
            let value = format!("{} = {}", reading.variable.name, reading.text(&reading.value, Some(DIGITS)));
            x = note(ui, row, x, value, accent(ui)) + GAP;
        }
    }
}

/// Returns where it ends. The scroll area is made to reach there.
fn note(ui: &mut Ui, row: Rect, x: f32, text: String, colour: Color32) -> f32 {
    let mut font = TextStyle::Body.resolve(ui.style());
    font.size *= 0.92;
    let end =
        ui.painter().text(pos2(x, row.center().y), Align2::LEFT_CENTER, text.replace('\n', " "), font, colour).right();
    ui.expand_to_include_x(end + GAP);
    end
}

fn colour_of(ui: &Ui, diagnostic: &Diagnostic) -> Color32 {
    if diagnostic.is_error() { ui.visuals().error_fg_color } else { ui.visuals().warn_fg_color }
}

fn line_in_sight(page: &Page, at: &Location) -> Option<usize> {
    (at.line as usize).checked_sub(1).filter(|line| page.lines.contains(line))
}

/// For each line in sight, its first error, or else its first warning.
fn marks<'a>(page: &Page, path: &'a Path, input: Input<'a>) -> BTreeMap<usize, (&'a Diagnostic, &'a Location)> {
    let probed = input.probe.map_or(&[][..], |probe| &probe.warnings);
    let mut all: Vec<_> = diagnostics_in(input.diagnostics, path).chain(diagnostics_in(probed, path)).collect();
    all.sort_by_key(|(diagnostic, _)| !diagnostic.is_error());
    all.into_iter().rev().filter_map(|(diagnostic, at)| Some((line_in_sight(page, at)?, (diagnostic, at)))).collect()
}

/// By the line that declares them. A line that was edited since the probe gets none.
fn readings<'a>(page: &Page, path: &Path, input: Input<'a>) -> BTreeMap<usize, Vec<&'a Reading>> {
    let text = page.galley.text();
    let lines: Vec<_> = text[line_start(text, page.lines.start)..].lines().take(page.lines.len()).collect();
    let mut by_line = BTreeMap::<_, Vec<_>>::new();
    for reading in input.probe.iter().flat_map(|probe| &probe.readings) {
        if let Some(at) = &reading.variable.declared
            && let Some(line) = line_in_sight(page, at)
            && lines.get(line - page.lines.start) == Some(&at.excerpt.as_str())
            && absolute(&at.path) == path
        {
            by_line.entry(line).or_default().push(reading);
        }
    }
    by_line
}
