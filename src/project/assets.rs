//! The programs, models and images that presets name.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::preset::{Compare, Geometry, Preset, TextureSource, View};
use crate::scene::image::CubeMap;
use crate::scene::{Image, Model};
use crate::shader::{Program, Request};

#[derive(Clone, Debug)]
pub enum Texels {
    Flat(Arc<Image>),
    Cube(Arc<CubeMap>),
}

#[derive(Debug, Default)]
pub struct Assets {
    pub programs: HashMap<Request, Arc<Program>>,
    pub models: HashMap<Geometry, Arc<Model>>,
    pub textures: HashMap<TextureSource, Arc<Texels>>,
    /// Those that a comparison names.
    pub presets: HashMap<PathBuf, Arc<Preset>>,
}

impl Assets {
    /// Whether `preset` can be drawn, in its view, with nothing more loaded.
    pub fn cover(&self, preset: &Preset) -> bool {
        let covers = |preset: &Preset| {
            requests(preset).all(|request| self.programs.contains_key(&request))
                && geometries(preset).all(|geometry| self.models.contains_key(&geometry))
                && texture_sources(preset).all(|source| self.textures.contains_key(&source))
        };
        covers(preset)
            && compared_path(preset).is_none_or(|path| self.presets.contains_key(path))
            && other_side(preset, self).is_none_or(|other| covers(&other))
    }
}

/// What a preset names that must be loaded. While this stays equal, edits need no loading.
#[derive(Debug, Default, PartialEq)]
pub struct Needs(Vec<(Vec<Request>, Vec<Geometry>, Vec<TextureSource>)>, Option<(PathBuf, Compare)>);

impl Needs {
    pub fn of(preset: &Preset) -> Self {
        let named =
            |side: &Preset| (requests(side).collect(), geometries(side).collect(), texture_sources(side).collect());
        let sides = std::iter::once(named(preset)).chain(other_side(preset, &Assets::default()).as_ref().map(named));
        Self(sides.collect(), compared_path(preset).cloned().zip(preset.view.compare.clone()))
    }
}

/// One for each pass, then the picture's.
pub(super) fn requests(preset: &Preset) -> impl Iterator<Item = Request> {
    preset.passes.iter().map(Some).chain([None]).map(|pass| preset.request(pass))
}

/// The preset's models, or the default one.
pub(super) fn models_of(preset: &Preset) -> impl Iterator<Item = crate::preset::Model> {
    preset.models.iter().cloned().chain(preset.models.is_empty().then(Default::default))
}

pub(super) fn geometries(preset: &Preset) -> impl Iterator<Item = Geometry> {
    models_of(preset).map(|model| model.geometry)
}

/// The textures that must be loaded or generated; those of models' materials aside.
pub(super) fn texture_sources(preset: &Preset) -> impl Iterator<Item = TextureSource> {
    let values = preset.uniforms.values().chain(preset.passes.iter().flat_map(|pass| pass.uniforms.values()));
    let named = values.filter_map(|value| value.texture()?.source.clone());
    let answer = preset.view.compare.as_ref().and_then(|compare| compare.image.clone()).map(TextureSource::Image);
    named
        .chain(preset.view.sky.clone())
        .chain(answer)
        .filter(|source| !matches!(source, TextureSource::Pass { .. } | TextureSource::Keyboard))
}

pub(super) fn compared_path(preset: &Preset) -> Option<&PathBuf> {
    preset.view.compare.as_ref()?.preset.as_ref()
}

/// The preset that `preset` is compared with, unless that side is an image. Links are applied by [`super::Frame`].
pub(super) fn other_side(preset: &Preset, assets: &Assets) -> Option<Preset> {
    let compare = preset.view.compare.as_ref().filter(|compare| compare.image.is_none())?;
    let base = match &compare.preset {
        Some(path) => assets.presets.get(path)?,
        None => preset,
    };
    let mut other = Preset {
        shader: compare.shader.clone().unwrap_or_else(|| base.shader.clone()),
        view: View { compare: None, sky: base.view.sky.clone(), ..preset.view.clone() },
        steps: Vec::new(),
        ..base.clone()
    };
    other.uniforms.extend(compare.uniforms.clone());
    Some(other)
}
