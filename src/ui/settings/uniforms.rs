//! A control for each uniform, chosen by its type and its comments.

use egui::{Button, Checkbox, CollapsingHeader, Id, RichText, Ui};
use indexmap::{IndexMap, IndexSet};

use super::field::{self, Field, Part};
use super::{Inputs, section};
use crate::preset::{Preset, Uniforms, Value};
use crate::shader::{Scalar, SliderRange, Uniform};

/// More choices than this go in a menu.
const MOST_BUTTONS: usize = 6;
/// A longer array is folded, and shown this many elements at a time.
const PAGE: usize = 8;
const COLOR_WORDS: &[&str] = &["color", "colour", "tint", "albedo"];

pub struct Control<'a> {
    uniform: &'a Uniform,
    /// The pass that gives it a value of its own.
    pass: Option<usize>,
    label: String,
}

pub fn in_sight(ui: &mut Ui, preset: &mut Preset, controls: &[Control]) {
    controls.iter().filter(|it| it.uniform.hints.group.is_none()).for_each(|control| control.show(ui, preset));
}

pub fn folded(ui: &mut Ui, preset: &mut Preset, controls: &[Control]) {
    let groups: IndexSet<_> = controls.iter().filter_map(|control| control.uniform.hints.group.as_ref()).collect();
    for group in groups {
        let members = controls.iter().filter(|control| control.uniform.hints.group.as_ref() == Some(group));
        ui.push_id("group", |ui| section(ui, group, |ui| members.for_each(|control| control.show(ui, preset))));
    }
}

impl<'a> Control<'a> {
    /// In source order. Programs that share a name share its control.
    pub fn all(preset: &Preset, inputs: &Inputs<'a>) -> Vec<Self> {
        let mut controls = IndexMap::new();
        for &(pass, interface) in &inputs.programs {
            let own = pass.and_then(|index| preset.passes.get(index));
            for uniform in interface.uniforms.iter().filter(|uniform| uniform.used) {
                let sets = |uniforms: &Uniforms| uniforms.keys().any(|key| uniform.element_named(key).is_some());
                let own = own.filter(|own| sets(&own.uniforms));
                let is_size = uniform.sized_texture().is_some_and(|it| interface.textures.iter().any(|t| t.name == it));
                if own.is_some() || sets(&preset.uniforms) || (uniform.meaning().is_none() && !is_size) {
                    let (pass, words) = (own.and(pass), label(uniform.names().last().unwrap_or_default()));
                    let label = own.map_or(words.clone(), |own| format!("{words} ({})", own.name));
                    controls.entry((pass, &uniform.name)).or_insert(Self { uniform, pass, label });
                }
            }
        }
        controls.into_values().collect()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.uniform.names().any(|own| own == name)
    }

    pub fn show(&self, ui: &mut Ui, preset: &mut Preset) {
        let uniform = self.uniform;
        let uniforms = match self.pass.and_then(|index| preset.passes.get_mut(index)) {
            Some(pass) => &mut pass.uniforms,
            None => &mut preset.uniforms,
        };
        let mut usual = uniform.default.clone().unwrap_or_default();
        usual.resize(uniform.shape.count(), 0.0);
        let before = given(uniform, uniforms, &usual);
        let mut after = before.clone();
        let declaration = format!("{} {}", uniform.shape, uniform.name);
        let tooltip =
            uniform.hints.tooltip.as_ref().map_or(declaration.clone(), |text| format!("{text}\n\n{declaration}"));
        ui.push_id((self.pass, &uniform.name), |ui| {
            let first = before.as_ref().unwrap_or(&usual).first().copied().unwrap_or_default();
            let editor = Editor { uniform, range: range(ui, uniform, first) };
            editor.show(ui, Field::new(&self.label, &mut after, usual).tooltip(&tooltip));
        });
        if after != before {
            store(uniform, uniforms, after);
        }
    }
}

/// All of its numbers, if the preset gives any: whole, or by element as `uWeights[2]`.
fn given(uniform: &Uniform, uniforms: &Uniforms, usual: &[f64]) -> Option<Vec<f64>> {
    let mut all = None;
    for (key, value) in uniforms {
        if let Some(element) = uniform.element_named(key) {
            let rest = all.get_or_insert_with(|| usual.to_vec()).iter_mut().skip(element * uniform.shape.components());
            rest.zip(value.numbers().unwrap_or_default()).for_each(|(number, given)| *number = *given);
        }
    }
    all
}

fn store(uniform: &Uniform, uniforms: &mut Uniforms, numbers: Option<Vec<f64>>) {
    let name = uniform.names().find(|name| uniforms.contains_key(*name)).or(uniform.names().last()).unwrap_or_default();
    uniforms.retain(|key, _| uniform.element_named(key).is_none() || (key == name && numbers.is_some()));
    let value = numbers.map(|numbers| match (uniform.shape.scalar, numbers.as_slice()) {
        (Scalar::Bool, [on]) => Value::Bool(*on != 0.0),
        (Scalar::Uint, _) => Value::Numbers(numbers.iter().map(|number| number.max(0.0)).collect()),
        _ => Value::Numbers(numbers),
    });
    uniforms.extend(value.map(|value| (name.to_owned(), value)));
}

/// `uSpecularStrength` and `u_specular_strength` are both "specular strength"; `uUVScale` is "UV scale".
pub fn label(name: &str) -> String {
    let bare = name.strip_prefix('u').filter(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase()));
    let letters: Vec<_> = bare.unwrap_or(name).chars().collect();
    let mut label = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let starts_word = letter.is_uppercase() && letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let previous = index.checked_sub(1).map(|index| letters[index]).filter(|it| it.is_alphanumeric());
        if letter == '_' || previous.is_some_and(|it| starts_word || (letter.is_uppercase() && it.is_lowercase())) {
            label.push(' ');
        }
        label.extend((letter != '_').then(|| if starts_word { letter.to_ascii_lowercase() } else { letter }));
    }
    label.trim().to_owned()
}

/// With no `@range`, one that suits its type and the values that it has had.
fn range(ui: &Ui, uniform: &Uniform, value: f64) -> SliderRange {
    let most = if uniform.shape.scalar == Scalar::Float { 1.0 } else { 10.0 };
    uniform.hints.range.unwrap_or_else(|| field::holding(ui, "range", field::linear(0.0, most), value))
}

struct Editor<'a> {
    uniform: &'a Uniform,
    range: SliderRange,
}

impl Editor<'_> {
    fn show(&self, ui: &mut Ui, field: Field<Vec<f64>>) {
        match self.uniform.shape.length {
            None => self.element(ui, field),
            Some(_) => field.show(ui, |_| {}, |part| self.array(part.ui, part.value)),
        }
    }

    fn array(&self, ui: &mut Ui, numbers: &mut [f64]) {
        let components = self.uniform.shape.components();
        let is_long = numbers.len() > PAGE * components;
        for (page, numbers) in numbers.chunks_mut(PAGE * components).enumerate() {
            let (first, count) = (page * PAGE, numbers.len() / components);
            let mut elements = |ui: &mut Ui| {
                for (index, element) in (first..).zip(numbers.chunks_mut(components)) {
                    let mut changed = None;
                    self.element(ui, Field::new(&format!("[{index}]"), &mut changed, element.to_vec()));
                    changed.iter().for_each(|changed| element.copy_from_slice(changed));
                }
            };
            match is_long {
                true => _ = CollapsingHeader::new(format!("[{first}] to [{}]", first + count - 1)).show(ui, elements),
                false => elements(ui),
            }
        }
    }

    fn element(&self, ui: &mut Ui, field: Field<Vec<f64>>) {
        let (shape, choices) = (self.uniform.shape, &self.uniform.hints.choices);
        match (shape.scalar, shape.components()) {
            (_, 1) if choices.len() > MOST_BUTTONS => {
                let choices = choices.iter().enumerate().map(|(index, name)| (vec![index as f64], name.as_str()));
                field.menu(ui, &choices.collect::<Vec<_>>());
            }
            (_, 1) if !choices.is_empty() => field.show(ui, |_| {}, |it| buttons(it.ui, &mut it.value[0], choices)),
            (Scalar::Bool, _) => field.show(ui, checkboxes, |_| {}),
            (Scalar::Float, 1) => field.show(
                ui,
                |Part { ui, value, label }| field::slider_number(Part { ui, value: &mut value[0], label }, self.range),
                |Part { ui, value, label }| field::slider(Part { ui, value: &mut value[0], label }, self.range),
            ),
            (_, 1) => field.show(
                ui,
                |Part { ui, value, label }| {
                    whole(value, |value| field::slider_number(Part { ui, value: &mut value[0], label }, self.range));
                },
                |Part { ui, value, label }| {
                    whole(value, |value| field::slider(Part { ui, value: &mut value[0], label }, self.range));
                },
            ),
            _ => {
                let beside = |it: Part<Vec<f64>>| _ = self.is_color().then(|| field::swatch(it.ui, it.value, it.label));
                field.show(ui, beside, |part| self.grid(part.ui, part.value, part.label));
            }
        }
    }

    /// A vector as one row, and a matrix as it is written on paper.
    fn grid(&self, ui: &mut Ui, numbers: &mut [f64], label: Id) {
        let shape = self.uniform.shape;
        let rows = if shape.columns == 1 { 1 } else { shape.rows as usize };
        let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
        let speed = (self.range.max - self.range.min).abs().max(largest) / 200.0;
        for row in 0..rows {
            let mut line: Vec<_> = numbers.iter().skip(row).step_by(rows).copied().collect();
            match shape.scalar {
                Scalar::Float => field::numbers(ui, &mut line, speed, label),
                _ => whole(&mut line, |line| field::numbers(ui, line, speed, label)),
            }
            numbers.iter_mut().skip(row).step_by(rows).zip(line).for_each(|(number, edited)| *number = edited);
        }
    }

    fn is_color(&self) -> bool {
        let (Uniform { shape, hints, .. }, name) = (self.uniform, self.uniform.name.to_lowercase());
        let fits = shape.scalar == Scalar::Float && shape.columns == 1 && shape.rows > 2;
        fits && (hints.color || COLOR_WORDS.iter().any(|word| name.contains(word)))
    }
}

fn whole(numbers: &mut [f64], edit: impl FnOnce(&mut [i64])) {
    let mut whole: Vec<_> = numbers.iter().map(|number| *number as i64).collect();
    edit(&mut whole);
    numbers.iter_mut().zip(whole).filter(|(old, new)| **old as i64 != *new).for_each(|(old, new)| *old = new as f64);
}

fn checkboxes(Part { ui, value, label }: Part<Vec<f64>>) {
    for number in value.iter_mut().rev() {
        let mut on = *number != 0.0;
        if ui.add(Checkbox::without_text(&mut on)).labelled_by(label).changed() {
            *number = on.into();
        }
    }
}

/// As many to a row as the longest name allows.
fn buttons(ui: &mut Ui, value: &mut f64, choices: &[String]) {
    let font = egui::TextStyle::Button.resolve(ui.style());
    let width = |name: &String| ui.painter().layout_no_wrap(name.clone(), font.clone(), egui::Color32::WHITE).size().x;
    let widest = choices.iter().map(width).fold(0.0, f32::max) + 2.0 * ui.spacing().button_padding.x;
    let across = (1..=choices.len()).rev().find(|&count| field::shared_size(ui, count).x >= widest).unwrap_or(1);
    let size = field::shared_size(ui, across) * egui::vec2(1.0, 1.4);
    for (row, names) in choices.chunks(across).enumerate() {
        ui.horizontal(|ui| {
            for (index, name) in (row * across..).zip(names) {
                let button = Button::new(RichText::new(name)).selected(*value == index as f64).truncate();
                if ui.add_sized(size, button).clicked() {
                    *value = index as f64;
                }
            }
        });
    }
}
