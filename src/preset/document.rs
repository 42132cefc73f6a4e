//! A preset's keys. `None` means "left out": a value is then chosen to suit the scene.

use std::path::PathBuf;

use glam::Vec3;
use indexmap::IndexMap;

use super::{Uniforms, View};
use crate::scene::shapes::Shape;
use crate::scene::{Filter, Motion, Wrap};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    pub title: Option<Words>,
    /// The heading that it is listed under.
    pub group: Option<Words>,
    /// Its place in the list; lower comes first.
    pub order: Option<i32>,
    pub shader: Shader,
    /// `[[pass]]`
    pub passes: Vec<Pass>,
    /// `[[model]]`; with none, the default model.
    pub models: Vec<Model>,
    pub camera: Camera,
    /// `[[light]]`; left out, one is placed. `light = []` means none.
    pub lights: Option<Vec<Light>>,
    pub view: View,
    pub uniforms: Uniforms,
    /// `[[step]]`: they make it a lesson.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shader {
    pub vertex: Option<PathBuf>,
    /// Left out, shaders/lighting.frag with shaders/lighting.vert.
    pub fragment: Option<PathBuf>,
    /// Placed before the fragment shader, as Shadertoy's "Common" tab is.
    pub common: Option<PathBuf>,
    pub fill: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

#[derive(Clone, Debug, PartialEq)]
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

#[derive(Clone, Debug, Default, PartialEq)]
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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    pub position: Option<Vec3>,
    pub target: Option<Vec3>,
    pub fov: Option<f32>,
    pub near: Option<f32>,
    pub far: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub title: Words,
    pub text: Words,
    /// Uniforms to try, or `intensity`, `light`, `detail` or `scale` for those settings of the scene.
    pub controls: Vec<String>,
    pub shader: Option<Shader>,
    /// `[[step.model]]`
    pub models: Option<Vec<Model>>,
    pub camera: Option<Camera>,
    /// `[[step.light]]`
    pub lights: Option<Vec<Light>>,
    /// With no `background` of its own, it keeps the preset's.
    pub view: Option<View>,
    pub uniforms: Uniforms,
}

/// A plain string, or one for each language: `{ en = "...", zh = "..." }`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(pub IndexMap<String, String>);

impl Words {
    /// In that language if it has it, else in its first.
    pub fn get(&self, language: &str) -> &str {
        self.0.get(language).or(self.0.values().next()).map_or("", String::as_str)
    }
}

impl Preset {
    /// The preset with step `index` applied. It keeps its steps.
    pub fn at_step(&self, _index: usize) -> Preset {
        todo!()
    }

    /// `self`, but with its numbers (uniforms, camera, lights, transforms) `amount` of the way there from `from`.
    /// Only uniforms for which `is_smooth` holds glide; the rest, such as choices, change at once.
    pub fn glided_from(&self, _from: &Preset, _amount: f32, _is_smooth: &dyn Fn(&str) -> bool) -> Preset {
        todo!()
    }

    /// After its file changed from `old` to `new`: the file's changes, and the user's (`self`) wherever it has none.
    pub fn rebased(&self, _old: &Preset, _new: &Preset) -> Preset {
        todo!()
    }
}
