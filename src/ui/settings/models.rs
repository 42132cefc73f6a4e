//! The Models section.

use std::path::Path;

use egui::{ComboBox, Ui};
use glam::Vec3;

use super::field::{self, Field, Part, brief, logarithmic, or_usual};
use super::{Inputs, Wanted, materials};
use crate::preset::{Geometry, Model, Preset};
use crate::project::Object;
use crate::scene::shapes::Shape;

/// `change` gets at least one model. The default one is written into the preset only when it changes.
pub fn edit(preset: &mut Preset, change: impl FnOnce(&mut Vec<Model>)) {
    let is_left_out = preset.models.is_empty();
    preset.models.extend(is_left_out.then(Model::default));
    change(&mut preset.models);
    if is_left_out && preset.models == [Model::default()] {
        preset.models.clear();
    }
}

pub fn show(ui: &mut Ui, preset: &mut Preset, inputs: &Inputs, wanted: &mut Option<Wanted>) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut preset.view.wireframe, "wireframe");
        ui.checkbox(&mut preset.view.normals, "normals");
    });
    edit(preset, |models| {
        let (count, mut removed) = (models.len(), None);
        for (index, model) in models.iter_mut().enumerate() {
            ui.push_id(index, |ui| {
                let mut header = |ui: &mut Ui| {
                    if geometry(ui, &mut model.geometry) {
                        *wanted = Some(Wanted::Model(index));
                    }
                    if count > 1 && field::remove_button(ui, &format!("model {}", index + 1)) {
                        removed = Some(index);
                    }
                };
                let state = egui::collapsing_header::CollapsingState::load_with_default_open;
                let header = state(ui.ctx(), ui.scope_id().with("open"), count == 1).show_header(ui, &mut header);
                header.body_unindented(|ui| one(ui, model, inputs.objects.get(index), inputs));
            });
        }
        removed.into_iter().for_each(|index| _ = models.remove(index));
        ui.horizontal(|ui| {
            if ui.button("Add a shape").clicked() {
                models.push(sphere_beside(inputs));
            }
            if ui.button("Add a file…").clicked() {
                *wanted = Some(Wanted::Model(models.len()));
            }
        });
    });
}

fn sphere_beside(inputs: &Inputs) -> Model {
    let radius = inputs.bounds.radius() / 3.0;
    Model {
        geometry: Geometry::Shape(Shape::Sphere, None),
        translation: inputs.bounds.center().with_x(inputs.bounds.max.x + radius * 1.2),
        scale: Vec3::splat(radius),
        ..Model::default()
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether the user wants to choose a file.
fn geometry(ui: &mut Ui, geometry: &mut Geometry) -> bool {
    let name = |shape: Shape| format!("{shape:?}").to_lowercase();
    let (shown, current, detail) = match geometry {
        Geometry::File(path) => (file_name(path), None, None),
        Geometry::Shape(shape, detail) => (name(*shape), Some(*shape), *detail),
    };
    let width = ui.available_width() - ui.spacing().interact_size.x;
    let menu = ComboBox::from_id_salt("geometry").width(width).truncate().selected_text(shown).show_ui(ui, |ui| {
        for shape in Shape::ALL {
            if ui.selectable_label(current == Some(shape), name(shape)).clicked() {
                *geometry = Geometry::Shape(shape, detail);
            }
        }
        ui.selectable_label(current.is_none(), "a file…").clicked()
    });
    menu.response.accessible_name("shape or file");
    menu.inner == Some(true)
}

fn one(ui: &mut Ui, model: &mut Model, object: Option<&Object>, inputs: &Inputs) {
    if let Some(object) = object {
        let bounds = object.model.bounds.transformed(object.matrix);
        let words = |vector: Vec3, between| vector.to_array().map(|number| brief(number.into())).join(between);
        let summary =
            format!("{} triangles, {}", object.model.mesh.indices.len() / 3, words(bounds.max - bounds.min, " × "));
        ui.label(summary).on_hover_text(format!("From ({}) to ({})", words(bounds.min, ", "), words(bounds.max, ", ")));
    }
    detail(ui, model);
    or_usual(&mut model.translation, Vec3::ZERO, |given, usual| {
        Field::new("translation", given, usual).vector(ui, inputs.drag_speed());
    });
    or_usual(&mut model.rotation, Vec3::ZERO, |given, usual| {
        Field::new("rotation", given, usual).tooltip("Degrees about x, then y, then z").vector(ui, 1.0);
    });
    let speed = Some(model.scale.abs().max_element() / 200.0).filter(|speed| speed.is_normal()).unwrap_or(0.01);
    or_usual(&mut model.scale, Vec3::ONE, |given, usual| Field::new("scale", given, usual).vector(ui, speed));
    object.into_iter().for_each(|object| materials::show(ui, model, &object.materials));
}

/// The tessellation of a shape.
pub fn detail(ui: &mut Ui, model: &mut Model) {
    let Geometry::Shape(shape, detail) = &mut model.geometry else { return };
    let (least, most) = Shape::DETAIL.into_inner();
    let range = logarithmic(least.into(), most.into());
    let beside = |part: Part<u32>| field::slider_number(part, range);
    let field =
        Field::new("detail", detail, shape.usual_detail()).tooltip("Segments around the shape, or along its side");
    field.show(ui, beside, |part| field::slider(part, range));
    *detail = detail.map(|detail| detail.clamp(least, most));
}

/// A slider for each axis's scale.
pub fn stretch(ui: &mut Ui, model: &mut Model) {
    for (label, scale) in ["scale x", "scale y", "scale z"].into_iter().zip(model.scale.as_mut()) {
        let range = field::holding(ui, label, logarithmic(0.2, 5.0), (*scale).into());
        or_usual(scale, 1.0, |given, usual| Field::new(label, given, usual).slider(ui, range));
    }
}
