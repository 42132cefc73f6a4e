//! The probe's table: every variable's value at one pixel, and beside it those of a pinned probe.

use std::collections::HashMap;

use egui::{Align, Label, Layout, RichText, Sense, Ui, vec2};

use super::picker::whereabouts;
use super::{DIGITS, accent, paint_swatch, swatch_colour};
use crate::diagnostic::Location;
use crate::shader::Scalar;
use crate::shader::inspect::{Detail, Probe, Reading};

/// The share of the width that names get.
const NAMES: f32 = 0.3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProbeEvent {
    /// A variable's name was clicked. This is its label.
    Show(String),
    /// A warning was clicked.
    GoTo(Location),
}

/// Pixels count from the top left.
#[derive(Default)]
pub struct ProbeTable {
    /// A, then B. While there is no B, A is compared with the pixel last clicked.
    pinned: Vec<[u32; 2]>,
    only_differences: bool,
    /// The labels of the variables whose history is unfolded.
    unfolded: Vec<String>,
}

impl ProbeTable {
    /// The one or two pixels to probe and to mark in the picture: A, then B.
    pub fn pixels(&self, clicked: [u32; 2]) -> Vec<[u32; 2]> {
        let unpinned = Some(clicked).filter(|clicked| !self.pinned.contains(clicked));
        self.pinned.iter().copied().chain(unpinned).take(2).collect()
    }

    /// What its probes must record.
    pub fn detail(&self) -> Detail {
        if self.unfolded.is_empty() { Detail::Values } else { Detail::History }
    }

    /// For when the picture has changed its size.
    pub fn move_pins(&mut self, moved: impl Fn([u32; 2]) -> [u32; 2]) {
        self.pinned.iter_mut().for_each(|pixel| *pixel = moved(*pixel));
    }

    /// `probes` are those of [`Self::pixels`], with `None` on the background.
    pub fn show(&mut self, ui: &mut Ui, clicked: [u32; 2], probes: &[Option<&Probe>]) -> Option<ProbeEvent> {
        let mut event = None;
        for ((pixel, probe), name) in self.pixels(clicked).into_iter().zip(probes).zip(["A", "B"]) {
            self.header(ui, pixel, probe.is_some(), if probes.len() > 1 { name } else { "" });
            event = probe.and_then(|probe| warnings(ui, probe)).or(event);
        }
        let sides: Vec<_> = probes.iter().flatten().copied().take(2).collect();
        if sides.len() == 2 {
            ui.checkbox(&mut self.only_differences, "Only differences");
        }
        ui.scope(|ui| self.rows(ui, &sides)).inner.or(event)
    }

    fn rows(&mut self, ui: &mut Ui, sides: &[&Probe]) -> Option<ProbeEvent> {
        // Small enough for three numbers to fit on a line.
        let body = egui::TextStyle::Body.resolve(ui.style());
        ui.style_mut().override_font_id = Some(egui::FontId { size: body.size * 0.85, ..body });
        let (mut function, mut event) = (None, None);
        for row in paired(sides) {
            let Some(reading) = row.iter().flatten().next() else { continue };
            if self.only_differences && is_same(&row) {
                continue;
            }
            if function.replace(&reading.variable.function) != Some(&reading.variable.function) {
                ui.weak(reading.variable.function.as_ref().map_or("global".into(), |name| format!("{name}()")));
            }
            event = self.row(ui, reading, &row).or(event);
        }
        event
    }

    fn header(&mut self, ui: &mut Ui, pixel @ [x, y]: [u32; 2], is_surface: bool, name: &str) {
        ui.horizontal(|ui| {
            ui.strong(format!("{name}{}Pixel {x}, {y}", if name.is_empty() { "" } else { ": " }));
            if self.pinned.contains(&pixel) {
                if ui.small_button("Unpin").clicked() {
                    self.pinned.retain(|pinned| *pinned != pixel);
                }
            } else if is_surface
                && ui.small_button("Pin").on_hover_text("Keep it, and click another to compare").clicked()
            {
                self.pinned.push(pixel);
            }
        });
        if !is_surface {
            ui.label("This pixel is background.");
        }
    }

    fn row(&mut self, ui: &mut Ui, first: &Reading, row: &[Option<&Reading>]) -> Option<ProbeEvent> {
        let variable = &first.variable;
        let width = ui.available_width() * NAMES;
        let clicked = ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
            ui.spacing_mut().interact_size.y = 0.0;
            let name = ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), |ui| {
                ui.set_width(width);
                let name = RichText::new(&variable.name).color(accent(ui));
                ui.add(
                    Label::new(name).truncate().show_tooltip_when_elided(false).selectable(false).sense(Sense::click()),
                )
            });
            ui.vertical(|ui| {
                let differs = row.len() == 2 && !is_same(row);
                let tags = if differs { ["A", "B"] } else { ["", ""] };
                for (reading, tag) in row.iter().zip(tags).take(if differs { 2 } else { 1 }) {
                    self.value(ui, *reading, tag);
                }
                if let [Some(a), Some(b)] = row
                    && differs
                    && a.variable.shape == b.variable.shape
                    && a.variable.shape.scalar != Scalar::Bool
                {
                    let change: Vec<_> = a.value.iter().zip(&b.value).map(|(a, b)| b - a).collect();
                    ui.weak(format!("B-A: {}", a.text(&change, Some(DIGITS))));
                }
            });
            let hint = format!("{}: {}\nClick to show it", variable.label, whereabouts(variable));
            name.inner.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(hint).clicked()
        });
        clicked.inner.then(|| ProbeEvent::Show(variable.label.clone()))
    }

    fn value(&mut self, ui: &mut Ui, reading: Option<&Reading>, tag: &str) {
        let unfolded =
            reading.and_then(|reading| self.unfolded.iter().position(|label| *label == reading.variable.label));
        ui.horizontal_wrapped(|ui| {
            if !tag.is_empty() {
                ui.weak(tag);
            }
            let Some(reading) = reading else {
                ui.weak("not reached");
                return;
            };
            if let Some(colour) = swatch_colour(reading) {
                let (rect, _) = ui.allocate_exact_size(vec2(12.0, 15.0), Sense::hover());
                paint_swatch(ui, rect.shrink2(vec2(0.0, 1.5)), colour);
            }
            numbers(ui, reading, &reading.value);
            if reading.times > 1 {
                let times = ui.link(RichText::new(format!("×{}", reading.times)).small());
                if times.on_hover_text("It took this many values. Click for the first ones").clicked() {
                    match unfolded {
                        Some(index) => _ = self.unfolded.remove(index),
                        None => self.unfolded.push(reading.variable.label.clone()),
                    }
                }
            }
        });
        for reading in reading.filter(|_| unfolded.is_some()).iter() {
            for (value, count) in reading.history.iter().zip(1..) {
                ui.horizontal_wrapped(|ui| {
                    ui.weak(format!("{count}:"));
                    numbers(ui, reading, value);
                });
            }
        }
    }
}

fn numbers(ui: &mut Ui, reading: &Reading, value: &[f64]) {
    let mut text = RichText::new(reading.text(value, Some(DIGITS)));
    if value.iter().any(|number| !number.is_finite()) {
        text = text.color(ui.visuals().error_fg_color);
    }
    ui.label(text).on_hover_ui(|ui| _ = ui.label(reading.text(value, None)));
}

fn warnings(ui: &mut Ui, probe: &Probe) -> Option<ProbeEvent> {
    let mut event = None;
    for warning in &probe.warnings {
        let line = warning.location().map_or(String::new(), |at| format!("Line {}: ", at.line));
        let text = RichText::new(format!("{line}{}", warning.message)).color(ui.visuals().warn_fg_color);
        let label = ui.add(Label::new(text).wrap().selectable(false).sense(Sense::click()));
        let help = warning.help.first().map_or("Go to the line", String::as_str);
        if label.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(help).clicked() {
            event = warning.location().cloned().map(ProbeEvent::GoTo);
        }
    }
    event
}

/// For each variable that any side reached, each side's reading, in source order.
fn paired<'a>(sides: &[&'a Probe]) -> Vec<Vec<Option<&'a Reading>>> {
    let mut rows = Vec::new();
    let mut places = HashMap::new();
    for (side, probe) in sides.iter().enumerate() {
        // A variable that only this side has goes after the one before it.
        let mut order = (0, 0);
        for reading in &probe.readings {
            let place = *places.entry(&reading.variable.label).or_insert_with(|| {
                rows.push((if side == 0 { (order.0 + 1, 0) } else { (order.0, order.1 + 1) }, vec![None; sides.len()]));
                rows.len() - 1
            });
            (order, rows[place].1[side]) = (rows[place].0, Some(reading));
        }
    }
    rows.sort_by_key(|(order, _)| *order);
    rows.into_iter().map(|(_, row)| row).collect()
}

fn is_same(row: &[Option<&Reading>]) -> bool {
    matches!(row, [Some(a), Some(b)] if a.value.iter().map(|x| x.to_bits()).eq(b.value.iter().map(|x| x.to_bits())))
}
