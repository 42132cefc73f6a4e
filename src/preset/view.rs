//! The `[view]` table: how the picture is presented.

use std::path::PathBuf;

use glam::Vec3;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::format::is_default;
use super::{Shader, TextureSource, Uniforms};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Mode,
    pub background: Option<Vec3>,
    /// `{ cube = [...] }` or `{ panorama = "..." }`, drawn behind the models.
    pub sky: Option<TextureSource>,
    /// `[view.variable]`: what the `variable` mode shows.
    #[serde(skip_serializing_if = "is_default")]
    pub variable: Shown,
    /// `terms = { specular = "shine" }`: a variable for a term, where the usual names do not find it.
    #[serde(skip_serializing_if = "is_default")]
    pub terms: IndexMap<Term, String>,
    /// `mute = ["ambient"]`: terms held at zero, in every mode.
    #[serde(skip_serializing_if = "is_default")]
    pub mute: Vec<Term>,
    /// `[view.compare]`: the other side, in the `compare` and `lobe` modes.
    pub compare: Option<Compare>,
    /// The `vectors` and `lobe` modes use the surface nearest to this point of the world.
    pub point: Option<Vec3>,
    /// The pass to enlarge and inspect in place of the picture.
    pub pass: Option<String>,
    /// Which of that pass's outputs.
    #[serde(skip_serializing_if = "is_default")]
    pub output: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub wireframe: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub normals: bool,
    /// Outlines each directional light's view.
    #[serde(skip_serializing_if = "is_default")]
    pub frustum: bool,
    /// Marks pixels that are NaN, infinite, negative or over 1.
    #[serde(skip_serializing_if = "is_default")]
    pub bad_numbers: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Shaded,
    Terms,
    Compare,
    Variable,
    Vectors,
    Lobe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    Ambient,
    Diffuse,
    Specular,
}

impl Term {
    pub const ALL: [Self; 3] = [Self::Ambient, Self::Diffuse, Self::Specular];
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shown {
    pub name: Option<String>,
    /// The values drawn as black and as white: 0 and 1 by default.
    pub range: Option<[f32; 2]>,
    /// Fits the range to the values in the picture.
    #[serde(skip_serializing_if = "is_default")]
    pub fit: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub signed: bool,
    /// One channel as grey, from 0.
    pub channel: Option<u32>,
}

/// The other side is this preset, or `preset` under this one's camera, changed by the keys here; or it is `image`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Compare {
    #[serde(skip_serializing_if = "is_default")]
    pub layout: Layout,
    pub preset: Option<PathBuf>,
    pub image: Option<PathBuf>,
    pub shader: Option<Shader>,
    #[serde(skip_serializing_if = "is_default")]
    pub uniforms: Uniforms,
    /// `link = { exponent = 4 }`: the other side takes this multiple of this side's value.
    #[serde(skip_serializing_if = "is_default")]
    pub link: IndexMap<String, f64>,
    /// Where the wipe stands, 0..1; the middle by default.
    pub wipe: Option<f32>,
    /// The difference is multiplied by this; 8 by default.
    pub gain: Option<f32>,
    /// Captions for the two sides; by default, what differs between them.
    pub labels: Option<[super::Words; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// `"side-by-side"`
    #[default]
    SideBySide,
    Wipe,
    Difference,
}
