//! What a surface is made of.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Image;

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// Kd, as the file gives it.
    pub diffuse: Vec3,
    /// Ks, as the file gives it.
    pub specular: Vec3,
    pub emissive: Vec3,
    pub shininess: f32,
    pub opacity: f32,
    pub metallic: f32,
    pub roughness: f32,
    /// The normal map's `-bm`.
    pub bump_scale: f32,
    pub diffuse_map: Option<Map>,
    pub specular_map: Option<Map>,
    pub normal_map: Option<Map>,
    pub alpha_map: Option<Map>,
    pub metallic_roughness_map: Option<Map>,
}

#[derive(Clone, Debug)]
pub struct Map {
    pub source: ImageSource,
    pub wrap: [Wrap; 2],
    pub filter: Filter,
}

#[derive(Clone, Debug)]
pub enum ImageSource {
    /// Loaded apart from the model, so that saving it does not read the model again.
    File(PathBuf),
    /// Embedded, generated, or changed by a map option.
    Ready(Arc<Image>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    Nearest,
    Linear,
    #[default]
    Trilinear,
}
