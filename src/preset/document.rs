//! A preset's keys. `None` means "left out": a value is then chosen to suit the scene.

use std::path::PathBuf;

use glam::Vec3;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::format::{ModelKeys, PassKeys, is_default};
use super::{Uniforms, View};
use crate::scene::shapes::Shape;
use crate::scene::{Filter, Motion, Wrap};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    pub title: Option<Words>,
    /// The heading that it is listed under.
    pub group: Option<Words>,
    /// Its place in the list; lower comes first.
    pub order: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub shader: Shader,
    /// `[[pass]]`
    #[serde(rename = "pass", skip_serializing_if = "is_default")]
    pub passes: Vec<Pass>,
    /// `[[model]]`; with none, the default model.
    #[serde(rename = "model", skip_serializing_if = "is_default")]
    pub models: Vec<Model>,
    #[serde(skip_serializing_if = "is_default")]
    pub camera: Camera,
    /// `[[light]]`; left out, one is placed. `light = []` means none.
    #[serde(rename = "light")]
    pub lights: Option<Vec<Light>>,
    #[serde(skip_serializing_if = "is_default")]
    pub view: View,
    #[serde(skip_serializing_if = "is_default")]
    pub uniforms: Uniforms,
    /// `[[step]]`: they make it a lesson.
    #[serde(rename = "step", skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shader {
    pub vertex: Option<PathBuf>,
    /// Left out, shaders/lighting.frag with shaders/lighting.vert.
    pub fragment: Option<PathBuf>,
    /// Placed before the fragment shader, as Shadertoy's "Common" tab is.
    pub common: Option<PathBuf>,
    pub fill: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "PassKeys", into = "PassKeys")]
pub struct Pass {
    pub name: String,
    /// Its keys stand directly in the `[[pass]]` table; `fragment` is required.
    pub shader: Shader,
    pub size: Option<[u32; 2]>,
    pub format: Format,
    /// `linear` by default.
    pub filter: Filter,
    pub clear: [f32; 4],
    pub uniforms: Uniforms,
}

impl Pass {
    pub fn new(name: String, shader: Shader) -> Self {
        let (format, filter) = (Format::default(), Filter::Linear);
        Self { name, shader, size: None, format, filter, clear: [0.0; 4], uniforms: Uniforms::new() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Rgba8,
    Rgba16f,
    #[default]
    Rgba32f,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// `path = "ring.obj"`
    File(PathBuf),
    /// `shape = "sphere"`, with `detail = 16`
    Shape(Shape, Option<u32>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ModelKeys", into = "ModelKeys")]
pub struct Model {
    pub geometry: Geometry,
    pub translation: Vec3,
    /// Degrees about x, then y, then z.
    pub rotation: Vec3,
    pub scale: Vec3,
    /// Over all of its materials.
    pub material: MaterialOverride,
    /// Over that, by the material's name.
    pub materials: IndexMap<String, MaterialOverride>,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            geometry: Geometry::Shape(Shape::default(), None),
            translation: Vec3::ZERO,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
            material: MaterialOverride::default(),
            materials: IndexMap::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialOverride {
    /// Also takes the diffuse map away.
    pub diffuse: Option<Vec3>,
    pub specular: Option<Vec3>,
    pub emissive: Option<Vec3>,
    pub shininess: Option<f32>,
    pub opacity: Option<f32>,
    pub metallic: Option<f32>,
    pub roughness: Option<f32>,
    /// Of all its maps.
    pub wrap: Option<Wrap>,
    pub filter: Option<Filter>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    pub position: Option<Vec3>,
    pub target: Option<Vec3>,
    pub fov: Option<f32>,
    pub near: Option<f32>,
    pub far: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Light {
    pub position: Option<Vec3>,
    /// Makes it directional.
    pub target: Option<Vec3>,
    pub color: Option<Vec3>,
    /// Left out, its distance from the scene's middle (1 if directional), which suits a 1/r falloff.
    pub intensity: Option<f32>,
    /// The emissive cube: shown unless false.
    pub marker: Option<bool>,
    pub marker_size: Option<f32>,
    pub motion: Option<Motion>,
    pub extent: Option<f32>,
    pub near: Option<f32>,
    pub far: Option<f32>,
}

/// One step of a lesson. What it gives replaces the preset's own; `uniforms` are laid over the preset's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    #[serde(skip_serializing_if = "is_default")]
    pub title: Words,
    #[serde(skip_serializing_if = "is_default")]
    pub text: Words,
    /// Uniforms to try, or `intensity`, `light`, `detail` or `scale` for those settings of the scene.
    #[serde(skip_serializing_if = "is_default")]
    pub controls: Vec<String>,
    pub shader: Option<Shader>,
    /// `[[step.model]]`
    #[serde(rename = "model")]
    pub models: Option<Vec<Model>>,
    pub camera: Option<Camera>,
    /// `[[step.light]]`
    #[serde(rename = "light")]
    pub lights: Option<Vec<Light>>,
    /// With no `background` of its own, it keeps the preset's.
    pub view: Option<View>,
    #[serde(skip_serializing_if = "is_default")]
    pub uniforms: Uniforms,
}

/// A plain string, or one for each language: `{ en = "...", zh = "..." }`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(pub IndexMap<String, String>);

impl Words {
    /// The same in every language.
    pub fn plain(text: impl Into<String>) -> Self {
        Self(IndexMap::from([(String::new(), text.into())]))
    }

    /// In that language if it has it, else in its first.
    pub fn get(&self, language: &str) -> &str {
        self.0.get(language).or(self.0.values().next()).map_or("", String::as_str)
    }
}
