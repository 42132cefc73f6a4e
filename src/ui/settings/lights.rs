//! The Lights section.

use egui::{RichText, Ui};
use glam::{Quat, Vec3};

use super::Inputs;
use super::field::{self, Field, linear, logarithmic, or_usual};
use crate::preset::{Light, Preset};
use crate::scene::{self, Motion};

/// Degrees a second, for a light that is first set moving.
const ORBIT: f32 = 30.0;
/// Successive turns by this angle never line up.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// A light's keys, and the light that they make.
pub struct Edited<'a> {
    keys: &'a mut Light,
    shown: &'a scene::Light,
    inputs: &'a Inputs<'a>,
}

impl Edited<'_> {
    /// Where it is without its motion.
    fn rest(&self) -> Vec3 {
        let unmoved =
            |motion: Motion| motion.rest(self.shown.position, self.inputs.bounds.center(), self.inputs.seconds);
        self.keys.position.or(self.keys.motion.map(unmoved)).unwrap_or(self.shown.position)
    }
}

/// The light that is placed when the preset has none is written into it only when it changes.
fn edit(preset: &mut Preset, change: impl FnOnce(&mut Vec<Light>)) {
    let before = preset.lights.clone().unwrap_or_else(|| vec![Light::default()]);
    let mut lights = before.clone();
    change(&mut lights);
    if lights != before {
        preset.lights = Some(lights);
    }
}

/// One control of the first light.
pub fn first(ui: &mut Ui, preset: &mut Preset, inputs: &Inputs, control: fn(&mut Ui, &mut Edited)) {
    edit(preset, |lights| {
        if let Some((keys, shown)) = lights.first_mut().zip(inputs.lights.first()) {
            ui.push_id("first light", |ui| control(ui, &mut Edited { keys, shown, inputs }));
        }
    });
}

pub fn show(ui: &mut Ui, preset: &mut Preset, inputs: &Inputs) {
    edit(preset, |lights| {
        let mut removed = None;
        for (index, (keys, shown)) in lights.iter_mut().zip(inputs.lights).enumerate() {
            ui.push_id(index, |ui| {
                field::heading(ui, RichText::new(format!("Light {}", index + 1)).strong(), "", |ui, _| {
                    removed = removed.or(field::remove_button(ui, &format!("light {}", index + 1)).then_some(index));
                });
                one(ui, &mut Edited { keys, shown, inputs });
            });
        }
        removed.into_iter().for_each(|index| _ = lights.remove(index));
        if ui.button("Add a light").clicked() {
            // Around the scene from the last one, so that the two do not coincide.
            let (center, turn) = (inputs.bounds.center(), Quat::from_rotation_y(GOLDEN_ANGLE));
            let position = inputs.lights.last().map(|last| center + turn * (last.position - center));
            lights.push(Light { position, ..Light::default() });
        }
    });
}

fn one(ui: &mut Ui, light: &mut Edited) {
    let (speed, rest, shown) = (light.inputs.drag_speed(), light.rest(), light.shown);
    Field::new("colour", &mut light.keys.color, Vec3::ONE).color(ui);
    intensity(ui, light);
    let keys = &mut *light.keys;
    Field::new("position", &mut keys.position, rest).vector(ui, speed);

    let mut has_marker = keys.marker != Some(false);
    if ui.checkbox(&mut has_marker, "marker").on_hover_text("A glowing cube where the light is").changed() {
        keys.marker = (!has_marker).then_some(false);
    }
    let mut is_directional = keys.target.is_some();
    if ui.checkbox(&mut is_directional, "directional").on_hover_text("Parallel rays, as from the sun").changed() {
        keys.target = is_directional.then_some(shown.target);
        // A point light's intensity makes up for its distance, and a directional one's does not.
        keys.intensity = None;
    }
    if keys.target.is_some() {
        Field::new("target", &mut keys.target, shown.target).vector(ui, speed);
        let extent =
            Field::new("extent", &mut keys.extent, shown.extent).tooltip("Half the width of its shadow map's view");
        extent.number(ui, speed / 10.0, f32::MIN_POSITIVE..=f32::MAX);
    }
    let mut moves = keys.motion.is_some();
    if ui.checkbox(&mut moves, "moving").changed() {
        keys.motion = moves.then_some(Motion { orbit: ORBIT, ..Motion::default() });
    }
    keys.motion.iter_mut().for_each(|keys| motion(ui, keys, speed));
}

fn motion(ui: &mut Ui, motion: &mut Motion, speed: f32) {
    or_usual(&mut motion.orbit, 0.0, |given, usual| {
        Field::new("orbit", given, usual)
            .tooltip("Degrees a second around the scene")
            .slider(ui, linear(-180.0, 180.0));
    });
    let waves = [
        ("sway", "How far it swings along x, y and z", &mut motion.sway, speed),
        ("sway speed", "Radians a second", &mut motion.speed, 0.01),
        ("sway phase", "Degrees", &mut motion.phase, 1.0),
    ];
    for (label, tooltip, value, speed) in waves {
        or_usual(value, Vec3::ZERO, |given, usual| Field::new(label, given, usual).tooltip(tooltip).vector(ui, speed));
    }
}

pub fn intensity(ui: &mut Ui, light: &mut Edited) {
    let size = if light.shown.directional { 0.3 } else { f64::from(light.inputs.bounds.radius()) };
    let value = light.keys.intensity.unwrap_or(light.shown.intensity);
    let range = field::holding(ui, "intensity", logarithmic(size / 10.0, size * 100.0), value.into());
    Field::new("intensity", &mut light.keys.intensity, value).tooltip("The light's strength").slider(ui, range);
    light.keys.intensity = light.keys.intensity.map(|intensity| intensity.max(0.0));
}

/// Two angles, which are easier to try than three coordinates.
pub fn direction(ui: &mut Ui, light: &mut Edited) {
    let center = light.shown.target;
    let offset = light.rest() - center;
    let around = offset.x.atan2(offset.z).to_degrees().round();
    let height = offset.y.atan2(offset.x.hypot(offset.z)).to_degrees().round();
    let (mut new_around, mut new_height) = (None, None);
    Field::new("light around", &mut new_around, around).slider(ui, linear(-180.0, 180.0));
    Field::new("light height", &mut new_height, height).slider(ui, linear(-89.0, 89.0));
    if new_around.or(new_height).is_some() {
        // Short of 180, where the angle read back could take the other sign.
        let around = new_around.unwrap_or(around).clamp(-179.9, 179.9).to_radians();
        let turn = Quat::from_rotation_y(around) * Quat::from_rotation_x(-new_height.unwrap_or(height).to_radians());
        light.keys.position = Some(center + turn * Vec3::Z * offset.length());
    }
}
