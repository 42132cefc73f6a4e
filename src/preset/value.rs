//! The values of uniforms.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::format::{TextureKeys, decode};
use crate::files::extension;
use crate::scene::{Filter, Wrap, image};

/// By the name that OpenGL would report.
pub type Uniforms = IndexMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    /// One number, or a list with any nesting flattened: matrices column by column.
    Numbers(Vec<f64>),
    /// A string is an image's path; a table is any [`TextureSource`], with `wrap` and `filter`.
    Texture(Texture),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "TextureKeys", into = "TextureKeys")]
pub struct Texture {
    /// Left out, the name's built-in meaning, with this wrap and filter.
    pub source: Option<TextureSource>,
    pub wrap: Option<Wrap>,
    pub filter: Option<Filter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "TextureKeys", into = "TextureKeys")]
pub enum TextureSource {
    /// `{ image = "paint.png" }`
    Image(PathBuf),
    /// `{ pass = "surface", output = 2 }`
    Pass { name: String, output: u32 },
    /// `{ cube = [six faces] }`
    Cube(Box<[PathBuf; 6]>),
    /// `{ panorama = "sky.hdr" }`, as a cube map.
    Panorama(PathBuf),
    /// `{ noise = 256 }`, texels a side.
    Noise(u32),
    /// `{ keyboard = true }`: Shadertoy's 256x3 texture of keys held, just pressed and toggled.
    Keyboard,
}

impl From<TextureSource> for Value {
    fn from(source: TextureSource) -> Self {
        Self::Texture(Texture { source: Some(source), ..Texture::default() })
    }
}

impl Value {
    pub fn texture(&self) -> Option<&Texture> {
        match self {
            Self::Texture(texture) => Some(texture),
            _ => None,
        }
    }

    /// Its numbers; true is 1 and false is 0.
    pub fn numbers(&self) -> Option<&[f64]> {
        match self {
            Self::Bool(on) => Some(if *on { &[1.0] } else { &[0.0] }),
            Self::Numbers(numbers) => Some(numbers),
            Self::Texture(_) => None,
        }
    }
}

impl TextureSource {
    /// Of the noise that is offered by name, as Shadertoy's is.
    pub const NOISE_SIZE: u32 = 256;

    pub fn is_cube(&self) -> bool {
        matches!(self, Self::Cube(_) | Self::Panorama(_))
    }
}

/// Reads the `NAME=VALUE` of `--set`: a TOML value, numbers with commas between them, or an image's path.
pub fn parse_assignment(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text
        .split_once('=')
        .map(|(name, value)| (name.trim(), value.trim()))
        .filter(|(name, value)| !name.is_empty() && !value.is_empty())
        .ok_or("expected NAME=VALUE, such as exponent=64 or tint=1,0.5,0")?;
    let numbers: Result<Vec<f64>, _> = value.split(',').map(|number| number.trim().parse()).collect();
    let tree = match (numbers, value.parse::<toml::Value>()) {
        (Ok(numbers), _) => numbers.into(),
        (_, Ok(tree)) => tree,
        _ if image::EXTENSIONS.contains(&extension(Path::new(value)).as_str()) => value.into(),
        _ => return Err(format!("`{value}` is not a number, a list of numbers, true, false or an image's path")),
    };
    let value = decode(&tree).map_err(|fault| fault.diagnostic.message)?;
    Ok((name.to_owned(), value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn assignments_take_what_people_type() {
        let value = |text| parse_assignment(text).unwrap().1;
        assert_eq!(parse_assignment("uSpots[0].size = .5"), Ok(("uSpots[0].size".into(), Value::Numbers(vec![0.5]))));
        assert_eq!(value("tint=1, 0.5,0"), Value::Numbers(vec![1.0, 0.5, 0.0]));
        assert_eq!(value("points=[[1,2],[3,4]]"), Value::Numbers(vec![1.0, 2.0, 3.0, 4.0]));
        assert_eq!(value("blinn=true"), Value::Bool(true));
        assert_eq!(value("uImage=a=b, c.PNG"), TextureSource::Image("a=b, c.PNG".into()).into());
        assert_eq!(value("uImage={noise=64}"), TextureSource::Noise(64).into());
        for wrong in ["gain", "=1", "gain=", "gain=nan", "gain=1e99", "gain=loud", "gain=[]", "uImage={noise=0}"] {
            assert!(parse_assignment(wrong).is_err(), "{wrong}");
        }
    }
}
