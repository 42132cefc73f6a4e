//! A model's materials, and the user's values over them.

use egui::{CollapsingHeader, Ui};
use glam::Vec3;

use super::field::{Field, linear, logarithmic};
use super::textures::{FILTERS, WRAPS};
use super::{Inputs, models};
use crate::preset::{MaterialOverride, Model, Preset};
use crate::scene::Material;
use crate::shader::meaning::{MaterialMap, Meaning, material_map};

const HIGHLIGHT: Vec3 = Vec3::splat(0.5);

pub fn show(ui: &mut Ui, model: &mut Model, materials: &[Material]) {
    let list = |ui: &mut Ui, model: &mut Model| {
        for (index, material) in materials.iter().enumerate() {
            let title =
                if material.name.is_empty() { "material".into() } else { format!("material {}", material.name) };
            let header = CollapsingHeader::new(title).id_salt(index).wrap_mode(egui::TextWrapMode::Truncate);
            header.show_unindented(ui, |ui| {
                ui.push_id(index, |ui| edit(model, materials, material, |keys| one(ui, keys, material)));
            });
        }
    };
    match materials.len() {
        ..=3 => list(ui, model),
        count => _ = CollapsingHeader::new(format!("{count} materials")).show(ui, |ui| list(ui, model)),
    }
}

/// The override of one material, which is the whole model's if it has no other.
fn edit(model: &mut Model, all: &[Material], material: &Material, change: impl FnOnce(&mut MaterialOverride)) {
    let named = model.materials.get(&material.name);
    if all.len() == 1 && named.is_none() {
        return change(&mut model.material);
    }
    let before = named.cloned().unwrap_or_default();
    let mut keys = before.clone();
    change(&mut keys);
    if keys != before && keys == MaterialOverride::default() {
        model.materials.shift_remove(&material.name);
    } else if keys != before {
        model.materials.insert(material.name.clone(), keys);
    }
}

fn one(ui: &mut Ui, keys: &mut MaterialOverride, shown: &Material) {
    Field::new("Kd", &mut keys.diffuse, shown.diffuse)
        .tooltip("The diffuse colour. It replaces the diffuse map.")
        .color(ui);
    Field::new("Ks", &mut keys.specular, shown.specular).tooltip("The specular colour").color(ui);
    Field::new("Ke", &mut keys.emissive, shown.emissive).tooltip("The light that it gives off").color(ui);
    Field::new("shininess", &mut keys.shininess, shown.shininess).slider(ui, logarithmic(1.0, 1000.0));
    Field::new("opacity", &mut keys.opacity, shown.opacity).slider(ui, linear(0.0, 1.0));
    Field::new("metallic", &mut keys.metallic, shown.metallic).slider(ui, linear(0.0, 1.0));
    Field::new("roughness", &mut keys.roughness, shown.roughness).slider(ui, linear(0.0, 1.0));
    let maps =
        [&shown.diffuse_map, &shown.specular_map, &shown.normal_map, &shown.alpha_map, &shown.metallic_roughness_map];
    if let Some(map) = maps.into_iter().flatten().next() {
        Field::new("wrap", &mut keys.wrap, map.wrap[0]).menu(ui, &WRAPS);
        Field::new("filter", &mut keys.filter, map.filter).menu(ui, &FILTERS);
    }
}

/// Says why there is no highlight, where the shader would draw one but for the material.
pub fn highlight_note(ui: &mut Ui, preset: &mut Preset, inputs: &Inputs) {
    let is_dull = |material: &&Material| material.specular == Vec3::ZERO && material.specular_map.is_none();
    let mut samplers = inputs.programs.iter().flat_map(|(_, interface)| &interface.textures);
    let reads_map = samplers
        .any(|it| material_map(&it.name) == Some(MaterialMap::Specular) && !preset.uniforms.contains_key(&it.name));
    // A dull floor under a shiny model needs no explaining, so only the most detailed model counts.
    let objects = inputs.objects.iter().enumerate().rev();
    let Some((index, object)) = objects.max_by_key(|(_, object)| object.model.mesh.indices.len()) else { return };
    let materials = &object.materials;
    let dull: Vec<_> = materials.iter().filter(is_dull).collect();
    if dull.is_empty() || !(reads_map || inputs.reads(Meaning::Specular, preset)) {
        return;
    }
    let needs_shininess = inputs.reads(Meaning::Shininess, preset);
    egui::Frame::group(ui.style()).stroke((1.0, ui.visuals().warn_fg_color)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let subject = match dull.len() {
            count if count == materials.len() => "This model has".to_owned(),
            1 => "One material of this model has".to_owned(),
            count => format!("{count} materials of this model have"),
        };
        ui.label(format!("{subject} Ks 0. With no highlight, the lighting models will look alike."));
        if ui.button("Give it a highlight").clicked() {
            for material in dull {
                let shine = |keys: &mut MaterialOverride| {
                    keys.specular = Some(HIGHLIGHT);
                    keys.shininess = (needs_shininess && material.shininess <= 1.0).then_some(32.0).or(keys.shininess);
                };
                models::edit(preset, |models| edit(&mut models[index], materials, material, shine));
            }
        }
    });
}
