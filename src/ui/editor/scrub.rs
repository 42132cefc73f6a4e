//! Dragging a number in the text.

use std::ops::Range;

use egui::{CursorIcon, Id, Sense, Ui};

use super::pointing::is_word;
use super::text_area::Page;

/// Points of dragging for one step of a float's last digit, and of an integer's.
const FLOAT_STEP: f32 = 1.0;
const INTEGER_STEP: f32 = 8.0;

#[derive(Clone, Debug, PartialEq)]
struct Number {
    /// With its sign, but without a suffix or an exponent.
    bytes: Range<usize>,
    value: f64,
    /// `None` for an integer, which stays one.
    decimals: Option<usize>,
    /// `a - 1` must not become `a --1`, nor `1u` become `-1u`.
    may_be_negative: bool,
}

impl Number {
    fn at(text: &str, at: usize) -> Option<Self> {
        let is_digit = |c: char| c.is_ascii_digit() || c == '.';
        let (before, after) = (text[..at].trim_end_matches(is_digit), text[at..].trim_start_matches(is_digit));
        if before.ends_with(is_word) || after.starts_with(['x', 'X']) {
            return None;
        }
        let follows_operand = |rest: &str| {
            let rest = rest.trim_end();
            rest.ends_with(|c| is_word(c) || ").]".contains(c)) && !rest.ends_with("return")
        };
        let before = before.strip_suffix('-').filter(|rest| !follows_operand(rest)).unwrap_or(before);
        let bytes = before.len()..text.len() - after.len();
        let value: f64 = text[bytes.clone()].parse().ok()?;
        // A float gets digits enough to be dragged smoothly: 0.5 moves by 0.01, and 32.0 by 0.1.
        let least = if value.abs() < 10.0 { 2 } else { 1 };
        let decimals = text[bytes.clone()].split_once('.').map(|(_, fraction)| fraction.len().max(least));
        Some(Self { bytes, value, decimals, may_be_negative: !before.ends_with('-') && !after.starts_with('u') })
    }

    fn dragged(&self, points: f32) -> String {
        let steps = f64::from(points / if self.decimals.is_some() { FLOAT_STEP } else { INTEGER_STEP }).trunc();
        let decimals = self.decimals.unwrap_or(0);
        let scale = 10f64.powi(decimals as i32);
        let value = ((self.value * scale).round() + steps) / scale;
        // Adding zero turns -0 into 0.
        format!("{:.decimals$}", if self.may_be_negative { value } else { value.max(0.0) } + 0.0)
    }
}

struct Drag {
    number: Number,
    points: f32,
    /// What stands in the text now.
    written: String,
}

#[derive(Default)]
pub struct Scrub(Option<Drag>);

impl Scrub {
    /// Takes over the pointer while Ctrl or Cmd is held over a number. When a drag starts, returns the text before it.
    pub fn interact(&mut self, ui: &Ui, id: Id, page: &Page, text: &mut String) -> Option<String> {
        let number = match &self.0 {
            Some(drag) => Number { bytes: drag.bytes(), ..drag.number.clone() },
            None => {
                let pointer = ui.input(|input| {
                    input.pointer.press_origin().or(input.pointer.hover_pos()).filter(|_| input.modifiers.command)
                })?;
                let number = Number::at(page.galley.text(), page.byte_at(pointer))?;
                (page.rect(&number.bytes).expand(2.0).contains(pointer) && page.galley.text() == text)
                    .then_some(number)?
            }
        };
        let rect = page.rect(&number.bytes);
        ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (1.0, ui.visuals().hyperlink_color));
        let response = ui.interact(rect.expand(2.0), id.with("number"), Sense::drag());
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if response.drag_started() {
            self.0 = Some(Drag { written: text.get(number.bytes.clone())?.to_owned(), number, points: 0.0 });
            return Some(text.clone());
        }
        // Typing or a reload can move the number away in the middle of a drag.
        self.0.take_if(|drag| !response.dragged() || text.get(drag.bytes()) != Some(&drag.written));
        let drag = self.0.as_mut().filter(|_| response.drag_delta().x != 0.0)?;
        drag.points += response.drag_delta().x;
        let written = drag.number.dragged(drag.points);
        text.replace_range(drag.bytes(), &written);
        drag.written = written;
        ui.ctx().request_repaint();
        None
    }
}

impl Drag {
    fn bytes(&self) -> Range<usize> {
        self.number.bytes.start..self.number.bytes.start + self.written.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Drags the number at the `|`.
    fn drag(marked: &str, points: f32) -> Option<String> {
        let mut text = marked.replace('|', "");
        let number = Number::at(&text, marked.find('|').unwrap())?;
        text.replace_range(number.bytes.clone(), &number.dragged(points));
        Some(text)
    }

    #[test]
    fn a_dragged_number_stays_valid_code() {
        for (marked, points, wanted) in [
            ("x = 0.|5;", 10.0, "x = 0.60;"),
            ("x = |.5f;", -60.0, "x = -0.10f;"),
            ("f(-|1.0)", 100.0, "f(0.00)"),
            ("return -|1.;", 150.0, "return 0.50;"),
            ("a-|0.1", -50.0, "a-0.00"),
            ("3|2.0", 5.0, "32.5"),
            ("i < 1|6;", 16.0, "i < 18;"),
            ("|1u", -80.0, "0u"),
            ("1e-|3", 8.0, "1e-4"),
        ] {
            assert_eq!(drag(marked, points).as_deref(), Some(wanted));
        }
        for not_a_number in ["vec|3", "|0x1F", "a|.x", "1.2|.3"] {
            assert_eq!(drag(not_a_number, 8.0), None, "{not_a_number}");
        }
    }
}
