//! The spelling of those types whose keys are not simply their fields.

use std::fmt;
use std::path::PathBuf;

use glam::Vec3;
use indexmap::IndexMap;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::preset::{Format, Geometry, MaterialOverride, Model, Pass, Shader};
use crate::preset::{Texture, TextureSource, Uniforms, Value, Words};
use crate::scene::shapes::Shape;
use crate::scene::{Filter, Wrap};

const NOISE_LIMIT: u32 = 4096;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn unless<T: PartialEq>(value: T, usual: T) -> Option<T> {
    (value != usual).then_some(value)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PassKeys {
    name: String,
    vertex: Option<PathBuf>,
    fragment: Option<PathBuf>,
    common: Option<PathBuf>,
    fill: Option<bool>,
    size: Option<[u32; 2]>,
    format: Option<Format>,
    filter: Option<Filter>,
    clear: Option<[f32; 4]>,
    uniforms: Option<Uniforms>,
}

impl From<PassKeys> for Pass {
    fn from(keys: PassKeys) -> Self {
        let PassKeys { name, vertex, fragment, common, fill, size, format, filter, clear, uniforms } = keys;
        let usual = Pass::new(name, Shader { vertex, fragment, common, fill });
        Self {
            size,
            format: format.unwrap_or(usual.format),
            filter: filter.unwrap_or(usual.filter),
            clear: clear.unwrap_or(usual.clear),
            uniforms: uniforms.unwrap_or_default(),
            ..usual
        }
    }
}

impl From<Pass> for PassKeys {
    fn from(pass: Pass) -> Self {
        let usual = Pass::new(pass.name, pass.shader);
        let Shader { vertex, fragment, common, fill } = usual.shader;
        let (format, filter) = (unless(pass.format, usual.format), unless(pass.filter, usual.filter));
        let (clear, uniforms) = (unless(pass.clear, usual.clear), unless(pass.uniforms, usual.uniforms));
        Self { name: usual.name, vertex, fragment, common, fill, size: pass.size, format, filter, clear, uniforms }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelKeys {
    path: Option<PathBuf>,
    shape: Option<Shape>,
    detail: Option<u32>,
    translation: Option<Vec3>,
    rotation: Option<Vec3>,
    scale: Option<Vec3>,
    material: Option<MaterialOverride>,
    materials: Option<IndexMap<String, MaterialOverride>>,
}

impl TryFrom<ModelKeys> for Model {
    type Error = &'static str;

    fn try_from(keys: ModelKeys) -> Result<Self, Self::Error> {
        let geometry = match (keys.path, keys.shape, keys.detail) {
            (Some(_), Some(_), _) => return Err("a model has a `path` or a `shape`, not both"),
            (Some(_), None, Some(_)) => return Err("`detail` is for a `shape`, not for a `path`"),
            (Some(path), None, None) => Geometry::File(path),
            (None, shape, detail) => Geometry::Shape(shape.unwrap_or_default(), detail),
        };
        Ok(Self {
            geometry,
            translation: keys.translation.unwrap_or_default(),
            rotation: keys.rotation.unwrap_or_default(),
            scale: keys.scale.unwrap_or(Vec3::ONE),
            material: keys.material.unwrap_or_default(),
            materials: keys.materials.unwrap_or_default(),
        })
    }
}

impl From<Model> for ModelKeys {
    fn from(model: Model) -> Self {
        let (path, shape, detail) = match model.geometry {
            Geometry::File(path) => (Some(path), None, None),
            Geometry::Shape(shape, detail) => (None, Some(shape), detail),
        };
        Self {
            path,
            shape,
            detail,
            translation: unless(model.translation, Vec3::ZERO),
            rotation: unless(model.rotation, Vec3::ZERO),
            scale: unless(model.scale, Vec3::ONE),
            material: unless(model.material, MaterialOverride::default()),
            materials: unless(model.materials, IndexMap::new()),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextureKeys {
    image: Option<PathBuf>,
    pass: Option<String>,
    output: Option<u32>,
    cube: Option<Box<[PathBuf; 6]>>,
    panorama: Option<PathBuf>,
    noise: Option<u32>,
    keyboard: Option<bool>,
    wrap: Option<Wrap>,
    filter: Option<Filter>,
}

impl TryFrom<TextureKeys> for Texture {
    type Error = String;

    fn try_from(keys: TextureKeys) -> Result<Self, String> {
        if keys.output.is_some() && keys.pass.is_none() {
            return Err("`output` needs a `pass`".into());
        }
        if keys.noise.is_some_and(|size| !(1..=NOISE_LIMIT).contains(&size)) {
            return Err(format!("`noise` is the texture's side, from 1 to {NOISE_LIMIT}"));
        }
        let sources = [
            keys.image.map(TextureSource::Image),
            keys.pass.map(|name| TextureSource::Pass { name, output: keys.output.unwrap_or(0) }),
            keys.cube.map(TextureSource::Cube),
            keys.panorama.map(TextureSource::Panorama),
            keys.noise.map(TextureSource::Noise),
            keys.keyboard.filter(|on| *on).map(|_| TextureSource::Keyboard),
        ];
        let mut sources = sources.into_iter().flatten();
        match (sources.next(), sources.next()) {
            (source, None) => Ok(Self { source, wrap: keys.wrap, filter: keys.filter }),
            _ => Err("a texture has only one of `image`, `pass`, `cube`, `panorama`, `noise` and `keyboard`".into()),
        }
    }
}

impl From<Texture> for TextureKeys {
    fn from(texture: Texture) -> Self {
        Self { wrap: texture.wrap, filter: texture.filter, ..texture.source.map(Self::from).unwrap_or_default() }
    }
}

/// On its own, a source is the sky.
impl TryFrom<TextureKeys> for TextureSource {
    type Error = String;

    fn try_from(keys: TextureKeys) -> Result<Self, String> {
        match Texture::try_from(keys)? {
            Texture { source: Some(source), wrap: None, filter: None } if source.is_cube() => Ok(source),
            _ => Err("the sky takes one key, `cube` or `panorama`".into()),
        }
    }
}

impl From<TextureSource> for TextureKeys {
    fn from(source: TextureSource) -> Self {
        let mut keys = Self::default();
        match source {
            TextureSource::Image(path) => keys.image = Some(path),
            TextureSource::Pass { name, output } => (keys.pass, keys.output) = (Some(name), unless(output, 0)),
            TextureSource::Cube(faces) => keys.cube = Some(faces),
            TextureSource::Panorama(path) => keys.panorama = Some(path),
            TextureSource::Noise(size) => keys.noise = Some(size),
            TextureSource::Keyboard => keys.keyboard = Some(true),
        }
        keys
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(on) => on.serialize(serializer),
            Self::Numbers(numbers) if numbers.len() == 1 => numbers[0].serialize(serializer),
            Self::Numbers(numbers) => numbers.serialize(serializer),
            Self::Texture(Texture { source: Some(TextureSource::Image(path)), wrap: None, filter: None }) => {
                path.serialize(serializer)
            }
            Self::Texture(texture) => texture.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a uniform's value")
    }

    fn visit_bool<E>(self, on: bool) -> Result<Value, E> {
        Ok(Value::Bool(on))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Numbers(vec![number as f64]))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Numbers(vec![number]))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        if text.trim().parse::<f64>().is_ok() || matches!(text, "true" | "false") {
            return Err(E::custom(format!("text in quotes is an image's path; write {text} without them")));
        }
        Ok(TextureSource::Image(text.into()).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut numbers = Vec::new();
        while let Some(element) = list.next_element::<Value>()? {
            let only_numbers = "a list holds only numbers; a cube map is { cube = [six images] }";
            numbers.extend(element.numbers().ok_or_else(|| Error::custom(only_numbers))?);
        }
        if numbers.is_empty() { Err(Error::custom("the list is empty")) } else { Ok(Value::Numbers(numbers)) }
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Value, A::Error> {
        Texture::deserialize(MapAccessDeserializer::new(table)).map(Value::Texture)
    }
}

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.get("") {
            Some(plain) if self.0.len() == 1 => plain.serialize(serializer),
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = r#"expected text in quotes, or { en = "...", zh = "..." }"#)]
        enum Written {
            Plain(String),
            ByLanguage(IndexMap<String, String>),
        }
        Ok(match Written::deserialize(deserializer)? {
            Written::Plain(text) => Self::plain(text),
            Written::ByLanguage(texts) => Self(texts),
        })
    }
}
