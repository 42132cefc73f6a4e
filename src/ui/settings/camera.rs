//! The Camera and background section.

use egui::{Button, Ui};

use super::field::{self, Field, linear};
use super::textures::describe;
use super::{Inputs, Wanted};
use crate::preset::{Camera, Preset};

pub fn show(ui: &mut Ui, preset: &mut Preset, inputs: &Inputs, wanted: &mut Option<Wanted>) {
    let (mut camera, shown, speed) = (preset.camera, inputs.camera, inputs.drag_speed());
    if ui.add_enabled(camera != Camera::default(), Button::new("Frame the models")).clicked() {
        camera = Camera::default();
    }
    Field::new("field of view", &mut camera.fov, shown.fov)
        .tooltip("Vertical, in degrees")
        .slider(ui, linear(5.0, 120.0));
    camera.fov = camera.fov.map(|fov| if fov > 0.0 && fov < 180.0 { fov } else { shown.fov });
    Field::new("position", &mut camera.position, shown.position).vector(ui, speed);
    Field::new("target", &mut camera.target, shown.target).vector(ui, speed);
    Field::new("near", &mut camera.near, shown.near).number(ui, speed / 1e3, f32::MIN_POSITIVE..=shown.far * 0.99);
    Field::new("far", &mut camera.far, shown.far).number(ui, speed / 1e3, shown.near * 1.01..=f32::MAX);
    if camera.position.is_none() || camera.position != camera.target {
        preset.camera = camera;
    }

    let view = &mut preset.view;
    Field::new("background", &mut view.background, inputs.background).color(ui);
    field::heading(ui, "sky", "A panorama behind the models", |ui, _| {
        if view.sky.is_some() && field::remove_button(ui, "sky") {
            view.sky = None;
        }
        let name = view.sky.as_ref().map_or("Choose…".to_owned(), describe);
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() * 0.75);
            if ui.add(Button::new(name).truncate()).clicked() {
                *wanted = Some(Wanted::Sky);
            }
        });
    });
    ui.checkbox(&mut view.frustum, "light's view").on_hover_text("Outlines what each directional light sees");
}
