//! Loads all that a preset names, reusing whatever has not changed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::assets::{self, Assets, Texels, other_side};
use super::cache::Cache;
use crate::diagnostic::{Diagnostic, Place};
use crate::files::{Files, MIB};
use crate::preset::{self, Geometry, Origin, Preset, Selection, TextureSource};
use crate::scene::{Image, ImageSource, Model, Progress, image, model};
use crate::shader::meaning::Attribute;
use crate::shader::{Compiler, Program, Request};

/// How much that is no longer in use is kept, so that going back to a preset is instant.
const IDLE_PROGRAMS: usize = 96;
const IDLE_BYTES: usize = 64 * MIB as usize;

/// A preset as its file has it, with all that it needs.
#[derive(Debug)]
pub struct Project {
    pub preset: Preset,
    pub origin: Origin,
    pub assets: Assets,
}

/// The model being read, for another thread to show.
#[derive(Debug, Default)]
pub struct Activity {
    reading: Mutex<Option<PathBuf>>,
    progress: Progress,
}

impl Activity {
    pub fn current(&self) -> Option<(PathBuf, f32)> {
        Some((self.reading.lock().unwrap_or_else(PoisonError::into_inner).clone()?, self.progress.fraction()))
    }

    fn set(&self, path: Option<PathBuf>) {
        self.progress.set(0.0);
        *self.reading.lock().unwrap_or_else(PoisonError::into_inner) = path;
    }
}

pub struct Loader {
    compiler: Arc<Compiler>,
    activity: Arc<Activity>,
    presets: Cache<PathBuf, Preset>,
    programs: Cache<Request, Program>,
    scenery: Scenery,
}

#[derive(Default)]
struct Scenery {
    models: Cache<Geometry, Model>,
    with_tangents: Cache<Geometry, Model>,
    textures: Cache<TextureSource, Texels>,
}

impl Loader {
    pub fn new(compiler: Arc<Compiler>) -> Self {
        let (presets, programs, scenery) = Default::default();
        Self { compiler, activity: Arc::default(), presets, programs, scenery }
    }

    pub fn activity(&self) -> Arc<Activity> {
        self.activity.clone()
    }

    /// Opens the selection and loads all that it needs once `edit` has changed it; returns the edited preset too.
    pub fn open(
        &mut self,
        selection: &Selection,
        files: &Files,
        edit: impl FnOnce(&Preset) -> Result<Preset, Diagnostic>,
    ) -> Result<(Arc<Project>, Preset), Vec<Diagnostic>> {
        let (preset, origin) = selection.open(files)?;
        let edited = edit(&preset)?;
        let steps = (0..edited.steps.len()).map(|step| preset.at_step(step));
        let assets = self.load(std::iter::once(edited.clone()).chain(steps).collect(), &origin, files)?;
        Ok((Arc::new(Project { preset, origin, assets }), edited))
    }

    /// All that these states of a preset need, or every error among those things.
    fn load(&mut self, mut states: Vec<Preset>, origin: &Origin, files: &Files) -> Result<Assets, Vec<Diagnostic>> {
        let mut assets = Assets::default();
        for path in states.iter().filter_map(assets::compared_path) {
            let compared =
                self.presets.get(path, files, |files| preset::load(path, files).map(|(preset, _)| preset))?;
            assets.presets.insert(path.clone(), compared);
        }
        states.extend(states.iter().filter_map(|state| other_side(state, &assets)).collect::<Vec<_>>());

        let requests: IndexSet<_> = states.iter().flat_map(assets::requests).collect();
        let mut errors = Vec::new();
        let mut programs = HashMap::new();
        thread::scope(|scope| {
            let scenery = scope.spawn(|| self.scenery.load(&states, &mut assets, &self.activity, files));
            for request in requests {
                match self.programs.get(&request, files, |files| self.compiler.compile(&request, files)) {
                    Ok(program) => _ = programs.insert(request, program),
                    Err(found) => errors.extend(found),
                }
            }
            errors.extend(scenery.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        });
        if !errors.is_empty() {
            return Err(explained(errors, origin));
        }
        assets.programs = programs;
        self.scenery.add_tangents(&mut assets, &self.activity, files)?;
        self.trim();
        Ok(assets)
    }

    fn trim(&mut self) {
        let model_bytes = |model: &Model| model.mesh.positions.len() * 48 + model.mesh.indices.len() * 4;
        let image_bytes = |image: &Image| image.width as usize * image.height as usize * 6;
        self.presets.trim(IDLE_PROGRAMS, |_| 1);
        self.programs.trim(IDLE_PROGRAMS, |_| 1);
        self.scenery.models.trim(IDLE_BYTES, model_bytes);
        self.scenery.with_tangents.trim(IDLE_BYTES, model_bytes);
        self.scenery.textures.trim(IDLE_BYTES, |texels| match texels {
            Texels::Flat(image) => image_bytes(image),
            Texels::Cube(cube) => cube.0.iter().map(image_bytes).sum(),
        });
    }
}

impl Scenery {
    fn load(&mut self, states: &[Preset], assets: &mut Assets, activity: &Activity, files: &Files) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut sources: IndexSet<_> = states.iter().flat_map(assets::texture_sources).collect();
        for geometry in states.iter().flat_map(assets::geometries).collect::<IndexSet<_>>() {
            match self.models.get(&geometry, files, |files| build_model(&geometry, activity, files)) {
                Ok(model) => {
                    sources.extend(image_files(&model).map(TextureSource::Image));
                    assets.models.insert(geometry, model);
                }
                Err(error) => errors.push(error),
            }
        }

        sources.retain(|source| match self.textures.unchanged(source, files) {
            Some(texels) => assets.textures.insert(source.clone(), texels).is_some(),
            None => true,
        });
        let build = |source: &TextureSource| {
            let own = files.fresh();
            (build_texels(source, &own), own.inputs())
        };
        let sources = Vec::from_iter(sources);
        for (source, (built, inputs)) in sources.iter().zip(sources.par_iter().map(build).collect::<Vec<_>>()) {
            match self.textures.store(source, built, inputs, files) {
                Ok(texels) => _ = assets.textures.insert(source.clone(), texels),
                Err(error) => errors.push(error),
            }
        }
        errors
    }

    /// Tangents are slow to make, so models get them only once a shader asks.
    fn add_tangents(&mut self, assets: &mut Assets, activity: &Activity, files: &Files) -> Result<(), Diagnostic> {
        let mut inputs = assets.programs.values().flat_map(|program| &program.interface.inputs);
        if !inputs.any(|input| matches!(input.attribute, Some(Attribute::Tangent | Attribute::Bitangent))) {
            return Ok(());
        }
        for (geometry, model) in assets.models.iter_mut().filter(|(_, model)| model.mesh.tangents.is_none()) {
            *model = self.with_tangents.get(geometry, files, |files| {
                let plain = self.models.get(geometry, files, |files| build_model(geometry, activity, files))?;
                Ok(Model { mesh: plain.mesh.with_tangents(), ..Model::clone(&plain) })
            })?;
        }
        Ok(())
    }
}

fn build_model(geometry: &Geometry, activity: &Activity, files: &Files) -> Result<Model, Diagnostic> {
    match geometry {
        Geometry::Shape(shape, detail) => Ok(shape.model(*detail)),
        Geometry::File(path) => {
            activity.set(Some(path.clone()));
            let model = model::load(path, files, &activity.progress);
            activity.set(None);
            model
        }
    }
}

fn image_files(model: &Model) -> impl Iterator<Item = PathBuf> {
    let maps = model.materials.iter().flat_map(|material| {
        let crate::scene::Material { diffuse_map, specular_map, normal_map, alpha_map, metallic_roughness_map, .. } =
            material;
        [diffuse_map, specular_map, normal_map, alpha_map, metallic_roughness_map]
    });
    maps.flatten().filter_map(|map| match &map.source {
        ImageSource::File(path) => Some(path.clone()),
        ImageSource::Ready(_) => None,
    })
}

fn build_texels(source: &TextureSource, files: &Files) -> Result<Texels, Diagnostic> {
    Ok(match source {
        TextureSource::Image(path) => Texels::Flat(image::load(path, files)?.into()),
        TextureSource::Cube(faces) => Texels::Cube(image::load_cube(faces, files)?.into()),
        TextureSource::Panorama(path) => Texels::Cube(image::load_panorama(path, files)?.into()),
        TextureSource::Noise(size) => Texels::Flat(image::noise(*size).into()),
        TextureSource::Pass { .. } | TextureSource::Keyboard => unreachable!("the renderer makes these"),
    })
}

/// Without repeats, as from an include that several programs share, and each with a file.
fn explained(errors: Vec<Diagnostic>, origin: &Origin) -> Vec<Diagnostic> {
    let mut distinct = Vec::new();
    for mut error in errors {
        if let (Place::Nowhere, Some(path)) = (&error.place, &origin.path) {
            error = error.in_file(path);
        }
        if !distinct.contains(&error) {
            distinct.push(error);
        }
    }
    distinct
}
