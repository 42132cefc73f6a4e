//! One labelled setting. It shows the usual value until the user gives it one, and can be reset.

use std::ops::RangeInclusive;

use egui::{Align, Button, ComboBox, DragValue, Id, Label, Layout, RichText, Slider, SliderClamping, Ui, vec2};
use glam::Vec3;

use crate::shader::SliderRange;

pub struct Field<'a, T> {
    label: &'a str,
    tooltip: &'a str,
    given: &'a mut Option<T>,
    usual: T,
}

/// What a part of a field is drawn with. `label` names its widgets for screen readers.
pub struct Part<'a, T> {
    pub ui: &'a mut Ui,
    pub value: &'a mut T,
    pub label: Id,
}

impl<'a, T: Clone + PartialEq> Field<'a, T> {
    pub fn new(label: &'a str, given: &'a mut Option<T>, usual: T) -> Self {
        Self { label, tooltip: "", given, usual }
    }

    pub fn tooltip(self, tooltip: &'a str) -> Self {
        Self { tooltip, ..self }
    }

    /// The label with `beside` at its right, and `below` under them.
    pub fn show(self, ui: &mut Ui, beside: impl FnOnce(Part<T>), below: impl FnOnce(Part<T>)) {
        let shown = self.given.clone().unwrap_or(self.usual);
        let (mut value, mut is_reset) = (shown.clone(), false);
        ui.push_id(self.label, |ui| {
            let label = heading(ui, self.label, self.tooltip, |ui, label| {
                let reset = ui.add_visible(self.given.is_some(), Button::new("⟲").frame_when_inactive(false));
                is_reset = reset.accessible_name(format!("reset {}", self.label)).on_hover_text("Reset").clicked();
                beside(Part { ui, value: &mut value, label });
            });
            below(Part { ui, value: &mut value, label });
        });
        if is_reset || value != shown {
            *self.given = (!is_reset).then_some(value);
        }
    }

    pub fn menu(self, ui: &mut Ui, choices: &[(T, &str)]) {
        let beside = |Part { ui, value, label }: Part<T>| {
            let current = choices.iter().find(|(choice, _)| choice == value).map_or("", |(_, name)| name);
            let menu = ComboBox::from_id_salt("menu").selected_text(current).show_ui(ui, |ui| {
                choices.iter().for_each(|(choice, name)| _ = ui.selectable_value(value, choice.clone(), *name));
            });
            menu.response.labelled_by(label);
        };
        self.show(ui, beside, |_| {});
    }
}

impl Field<'_, f32> {
    pub fn slider(self, ui: &mut Ui, range: SliderRange) {
        let beside = |part: Part<f32>| slider_number(part, range);
        self.show(ui, beside, |part| slider(part, range));
    }

    /// A number that changes in proportion to itself when dragged.
    pub fn number(self, ui: &mut Ui, least_speed: f32, range: RangeInclusive<f32>) {
        let beside = |Part { ui, value, label }: Part<f32>| {
            let speed = least_speed.max(value.abs() / 100.0);
            ui.add(number(value, speed.into()).range(range)).labelled_by(label);
        };
        self.show(ui, beside, |_| {});
    }
}

impl Field<'_, Vec3> {
    pub fn vector(self, ui: &mut Ui, speed: f32) {
        self.show(ui, |_| {}, |part| numbers(part.ui, part.value.as_mut(), speed.into(), part.label));
    }

    pub fn color(self, ui: &mut Ui) {
        let below = |part: Part<Vec3>| numbers(part.ui, part.value.as_mut(), 0.005, part.label);
        self.show(ui, |part| swatch(part.ui, part.value.as_mut(), part.label), below);
    }
}

/// For a setting that the preset holds even when it is the usual one.
pub fn or_usual<T: Copy + PartialEq>(value: &mut T, usual: T, edit: impl FnOnce(&mut Option<T>, T)) {
    let mut given = (*value != usual).then_some(*value);
    edit(&mut given, usual);
    *value = given.unwrap_or(usual);
}

/// A line with `text` at the left and, from the right, `beside`. The text gives way if they do not fit.
pub fn heading(ui: &mut Ui, text: impl Into<RichText>, tooltip: &str, beside: impl FnOnce(&mut Ui, Id)) -> Id {
    let (text, id) = (text.into(), ui.next_auto_id().with("label"));
    // The label is laid out last, but the widgets before it need something to be named by.
    ui.ctx().accesskit_node_builder(id, |node| {
        node.set_role(egui::accesskit::Role::Label);
        node.set_value(text.text());
    });
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            beside(ui, id);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let label = ui.add(Label::new(text).truncate().selectable(false));
                if !tooltip.is_empty() {
                    label.on_hover_text(tooltip);
                }
            });
        });
    });
    id
}

/// The button at the right of a list item's heading.
pub fn remove_button(ui: &mut Ui, what: &str) -> bool {
    ui.add(Button::new("🗑").frame_when_inactive(false))
        .accessible_name(format!("remove {what}"))
        .on_hover_text("Remove")
        .clicked()
}

pub const fn linear(min: f64, max: f64) -> SliderRange {
    SliderRange { min, max, logarithmic: false }
}

pub const fn logarithmic(min: f64, max: f64) -> SliderRange {
    SliderRange { min, max, logarithmic: true }
}

/// `usual`, widened to hold `value`. It is remembered, since a range that followed the value could not be dragged.
pub fn holding(ui: &Ui, name: &str, usual: SliderRange, value: f64) -> SliderRange {
    let id = ui.scope_id().with((name, usual.min.to_bits(), usual.max.to_bits()));
    let mut range = ui.data(|data| data.get_temp(id)).unwrap_or(usual);
    let beyond = |value: f64| value.signum() * 10f64.powf((value.abs() * 2.0).log10().ceil());
    if value > range.max {
        range.max = beyond(value);
    } else if value < range.min && !range.logarithmic {
        range.min = beyond(value);
    } else if value < range.min && value > 0.0 {
        range.min = value / 10.0;
    }
    ui.data_mut(|data| data.insert_temp(id, range));
    range
}

pub fn slider<N: egui::emath::Numeric>(Part { ui, value, label }: Part<N>, range: SliderRange) {
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = Slider::new(value, N::from_f64(range.min)..=N::from_f64(range.max)).logarithmic(range.logarithmic);
    let slider = slider.smallest_positive(range.max.abs().max(1e-30) * 1e-4).clamping(SliderClamping::Never);
    ui.add(slider.show_value(false).trailing_fill(true)).labelled_by(label);
}

/// A slider's value. Typing in it can go past the slider's ends.
pub fn slider_number<N: egui::emath::Numeric>(Part { ui, value, label }: Part<N>, range: SliderRange) {
    let span = if range.logarithmic { value.to_f64().abs().max(range.min) * 2.0 } else { range.max - range.min };
    ui.add(number(value, span.abs() / 200.0)).labelled_by(label);
}

/// A row of numbers, sharing the width.
pub fn numbers<N: egui::emath::Numeric>(ui: &mut Ui, values: &mut [N], speed: f64, label: Id) {
    let size = shared_size(ui, values.len());
    ui.horizontal(|ui| {
        values.iter_mut().for_each(|value| _ = ui.add_sized(size, number(value, speed)).labelled_by(label));
    });
}

/// The size of each of `count` widgets that fill a row.
pub fn shared_size(ui: &Ui, count: usize) -> egui::Vec2 {
    let gap = ui.spacing().item_spacing.x;
    vec2(((ui.available_width() + gap) / count as f32 - gap).floor().max(0.0), ui.spacing().interact_size.y)
}

fn number<N: egui::emath::Numeric>(value: &mut N, speed: f64) -> DragValue<'_> {
    // An input method set to Chinese types these for the minus sign and the point.
    let parse = |text: &str| text.trim().replace(['−', '－'], "-").replace(['。', ','], ".").parse().ok();
    // Leaving the field reads its text back, which must not round the value.
    let shown = brief(value.to_f64());
    DragValue::new(value)
        .speed(speed)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .max_decimals(30)
        .custom_formatter(|value, _| brief(value))
        .custom_parser(move |text| parse(text).filter(|number: &f64| text != shown && (*number as f32).is_finite()))
}

/// To four significant digits, so that three fit side by side at any scale.
pub fn brief(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".to_owned(),
        1e3..1e7 => format!("{value:.0}"),
        1e-3..1e3 => rounded.to_string(),
        _ => format!("{:e}", format!("{value:.2e}").parse().unwrap_or(value)),
    }
}

/// Edits red, green and blue as the numbers that they are, with no gamma.
pub fn swatch<N: egui::emath::Numeric>(ui: &mut Ui, color: &mut [N], label: Id) {
    let shown = [0, 1, 2].map(|channel| (color[channel].to_f64() * 255.0).round() as u8);
    let mut picked = shown;
    if ui.color_edit_button_srgb(&mut picked).labelled_by(label).changed() && picked != shown {
        color.iter_mut().zip(picked).for_each(|(it, byte)| *it = N::from_f64((f64::from(byte) / 0.255).round() / 1e3));
    }
}
