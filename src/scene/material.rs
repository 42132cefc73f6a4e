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
    /// Opacity is in every channel.
    pub alpha_map: Option<Map>,
    pub metallic_roughness_map: Option<Map>,
}

impl Default for Material {
    /// A neutral grey with a highlight, for a model that names no material.
    fn default() -> Self {
        Self {
            name: "default".to_owned(),
            diffuse: Vec3::splat(0.5),
            specular: Vec3::splat(0.4),
            emissive: Vec3::ZERO,
            shininess: 32.0,
            opacity: 1.0,
            metallic: 0.0,
            roughness: Self::roughness_for(32.0),
            bump_scale: 1.0,
            diffuse_map: None,
            specular_map: None,
            normal_map: None,
            alpha_map: None,
            metallic_roughness_map: None,
        }
    }
}

impl Material {
    /// The roughness whose highlight is as wide as Blinn-Phong's: shininess = 2 / roughness⁴ - 2.
    pub(super) fn roughness_for(shininess: f32) -> f32 {
        (2.0 / (shininess.max(0.0) + 2.0)).powf(0.25)
    }

    pub(super) fn shininess_for(roughness: f32) -> f32 {
        (2.0 / roughness.powi(4) - 2.0).clamp(1.0, 1000.0)
    }
}

#[derive(Clone, Debug)]
pub struct Map {
    pub source: ImageSource,
    pub wrap: [Wrap; 2],
    pub filter: Filter,
}

impl From<ImageSource> for Map {
    fn from(source: ImageSource) -> Self {
        Self { source, wrap: Default::default(), filter: Filter::default() }
    }
}

impl From<Image> for ImageSource {
    fn from(image: Image) -> Self {
        Self::Ready(Arc::new(image))
    }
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
