//! The settings panel. It edits a preset, and writes into it only what the user changed.

mod camera;
mod field;
mod lights;
mod materials;
mod models;
#[cfg(test)]
mod tests;
mod textures;
mod uniforms;

use std::path::PathBuf;

use egui::{CollapsingHeader, TextureId, Ui};

pub use uniforms::label;

use super::file_dialog::{Ask, FileDialog};
use crate::preset::{Geometry, Model, Preset, TextureSource};
use crate::project::{Frame, Object};
use crate::scene::{Bounds, Camera, Light, image, model};
use crate::shader::Interface;
use crate::shader::meaning::Meaning;

/// The picture of a sampler, by its pass (`None` for the picture's program) and name. Its bottom row comes first.
pub type Thumbnails<'a> = &'a dyn Fn(Option<usize>, &str) -> Option<TextureId>;

/// What is on screen, to show the values that the preset leaves out. It may lag behind the preset.
pub struct Inputs<'a> {
    /// The picture's program, then each pass's with its index.
    pub programs: Vec<(Option<usize>, &'a Interface)>,
    pub objects: &'a [Object],
    pub bounds: Bounds,
    pub camera: Camera,
    pub lights: &'a [Light],
    pub background: glam::Vec3,
    pub seconds: f32,
    pub thumbnails: Thumbnails<'a>,
}

impl<'a> Inputs<'a> {
    pub fn new(frame: &'a Frame, thumbnails: Thumbnails<'a>) -> Self {
        let mut programs: Vec<_> = frame.steps().map(|it| (it.pass.map(|_| it.index), &it.program.interface)).collect();
        programs.rotate_right(1);
        let Frame { objects, bounds, camera, lights, moment, .. } = frame;
        Self {
            programs,
            objects,
            bounds: *bounds,
            camera: *camera,
            lights,
            background: frame.background(),
            seconds: moment.seconds,
            thumbnails,
        }
    }

    /// Whether a program reads this from the scene, and not from the preset's uniforms.
    fn reads(&self, meaning: Meaning, preset: &Preset) -> bool {
        let uniforms = self.programs.iter().flat_map(|(_, interface)| &interface.uniforms);
        let mut free = uniforms.filter(|it| it.used && it.names().all(|name| !preset.uniforms.contains_key(name)));
        free.any(|uniform| uniform.meaning().is_some_and(|(own, _)| own == meaning))
    }

    /// World units for each point dragged, whatever the scene's size.
    fn drag_speed(&self) -> f32 {
        self.bounds.radius() / 100.0
    }
}

/// What a file is being chosen for.
#[derive(Clone, Debug, PartialEq)]
enum Wanted {
    /// Past the last model, a new one.
    Model(usize),
    Texture {
        pass: Option<usize>,
        name: String,
        is_cube: bool,
    },
    Sky,
}

impl Wanted {
    fn fulfil(self, path: PathBuf, preset: &mut Preset) {
        match self {
            Self::Model(index) => models::edit(preset, |models| match models.get_mut(index) {
                Some(model) => model.geometry = Geometry::File(path),
                None => models.push(Model { geometry: Geometry::File(path), ..Model::default() }),
            }),
            Self::Texture { pass, name, is_cube } => textures::edit(preset, pass, &name, |texture| {
                texture.source = Some(if is_cube { TextureSource::Panorama(path) } else { TextureSource::Image(path) });
            }),
            Self::Sky => preset.view.sky = Some(TextureSource::Panorama(path)),
        }
    }
}

#[derive(Default)]
pub struct Settings {
    dialog: FileDialog<Wanted>,
}

impl Settings {
    /// The shader's controls, then the folded sections.
    pub fn show(&mut self, ui: &mut Ui, preset: &mut Preset, inputs: &Inputs) {
        if let Some((wanted, mut paths)) = self.dialog.answer() {
            wanted.fulfil(paths.remove(0), preset);
        }
        let controls = uniforms::Control::all(preset, inputs);
        uniforms::in_sight(ui, preset, &controls);
        if inputs.reads(Meaning::LightIntensity, preset) {
            lights::first(ui, preset, inputs, lights::intensity);
        }
        // A preset that chooses its mesh's detail is about that.
        if let Some(model @ Model { geometry: Geometry::Shape(_, Some(_)), .. }) = preset.models.first_mut() {
            models::detail(ui, model);
        }
        materials::highlight_note(ui, preset, inputs);
        ui.add_space(ui.spacing().item_spacing.y);
        uniforms::folded(ui, preset, &controls);

        let mut wanted = None;
        section(ui, "Lights", |ui| lights::show(ui, preset, inputs));
        section(ui, "Models", |ui| models::show(ui, preset, inputs, &mut wanted));
        if inputs.programs.iter().any(|(_, interface)| !interface.textures.is_empty()) {
            section(ui, "Textures", |ui| textures::show(ui, preset, inputs, &mut wanted));
        }
        section(ui, "Camera and background", |ui| camera::show(ui, preset, inputs, &mut wanted));
        if let Some(wanted) = wanted {
            let (title, extensions) = match wanted {
                Wanted::Model(_) => ("Choose a model", model::EXTENSIONS),
                Wanted::Texture { is_cube: false, .. } => ("Choose an image", image::EXTENSIONS),
                Wanted::Texture { .. } | Wanted::Sky => ("Choose a panorama", image::EXTENSIONS),
            };
            self.dialog.ask(ui.ctx(), title, Ask::File { extensions }, wanted);
        }
    }
}

/// Only the controls that a lesson's step names, in its order.
pub fn step_controls(ui: &mut Ui, preset: &mut Preset, inputs: &Inputs, names: &[String]) {
    let controls = uniforms::Control::all(preset, inputs);
    for (index, name) in names.iter().enumerate() {
        let control = controls.iter().find(|control| control.is_named(name));
        ui.push_id((index, name), |ui| match (control, name.as_str()) {
            (Some(control), _) => control.show(ui, preset),
            (None, "intensity") => lights::first(ui, preset, inputs, lights::intensity),
            (None, "light") => lights::first(ui, preset, inputs, lights::direction),
            (None, "detail") => models::edit(preset, |all| models::detail(ui, &mut all[0])),
            (None, "scale") => models::edit(preset, |all| models::stretch(ui, &mut all[0])),
            (None, _) => _ = ui.colored_label(ui.visuals().warn_fg_color, format!("No control is named “{name}”.")),
        });
    }
}

/// Not indented, since the panel is narrow.
fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(egui::RichText::new(title).strong()).show_unindented(ui, |ui| {
        ui.push_id(title, contents);
        ui.separator();
    });
}
