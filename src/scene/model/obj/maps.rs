//! An MTL statement that names a texture, with its options.

use std::path::Path;

use glam::{Affine2, Vec2};

use super::statement::{Statement, Words, spellings};
use crate::diagnostic::Location;
use crate::scene::Wrap;

/// In order of whose `-s` and `-o` count, and with a true normal map ahead of a bump map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Diffuse,
    Normal,
    /// Heights or normals: exporters use the same statement for both.
    Bump,
    Specular,
    Alpha,
}

impl Role {
    pub fn of(keyword: &str) -> Option<Self> {
        match keyword {
            "map_kd" => Some(Self::Diffuse),
            "norm" | "map_norm" | "map_normal" | "map_kn" => Some(Self::Normal),
            "bump" | "map_bump" => Some(Self::Bump),
            "map_ks" => Some(Self::Specular),
            "map_d" | "map_opacity" => Some(Self::Alpha),
            _ => None,
        }
    }
}

pub struct Texture {
    pub role: Role,
    pub spellings: Vec<String>,
    pub place: Location,
    pub scale: Vec2,
    pub offset: Vec2,
    pub bump_scale: f32,
    pub wrap: Wrap,
}

impl Texture {
    /// None if the statement names no file, as some exporters write for every unused map.
    pub fn parse(role: Role, path: &Path, statement: &Statement) -> Option<Self> {
        let mut words = statement.words();
        let place = statement.locate(path, words.next()?);
        let mut texture = Self {
            role,
            spellings: Vec::new(),
            place,
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            bump_scale: 1.0,
            wrap: Wrap::Repeat,
        };
        texture.read_options(&mut words);
        // Options may follow the name too.
        let mut tail = words.clone();
        while tail.advance() && !texture.read_options(&mut tail.clone()) {
            tail.next();
        }
        let name = if tail.advance() { &words.0[..words.0.len() - tail.0.len()] } else { words.0 };
        let name = Words(name).name();
        (!name.is_empty()).then(|| Self { spellings: spellings(name), place: statement.locate(path, name), ..texture })
    }

    pub fn transform(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, 0.0, self.offset)
    }

    /// Moves past the options that come next, and says whether there were any.
    fn read_options(&mut self, words: &mut Words) -> bool {
        let start = words.0.len();
        loop {
            let mut after = words.clone();
            match after.next().unwrap_or_default().to_ascii_lowercase().as_slice() {
                b"-s" => self.scale = Vec2::from_slice(&numbers(&mut after, [1.0; 3])),
                b"-o" => self.offset = Vec2::from_slice(&numbers(&mut after, [0.0; 3])),
                b"-bm" => [self.bump_scale] = numbers(&mut after, [1.0]),
                b"-clamp" => {
                    self.wrap = if after.next().is_some_and(|word| word.eq_ignore_ascii_case(b"on")) {
                        Wrap::Clamp
                    } else {
                        Wrap::Repeat
                    }
                }
                b"-t" => _ = numbers(&mut after, [0.0; 3]),
                b"-mm" => _ = numbers(&mut after, [0.0; 2]),
                b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-colorspace" | b"-imfchan" | b"-texres" | b"-type" => {
                    _ = after.next()
                }
                _ => return words.0.len() < start,
            }
            *words = after;
        }
    }
}

/// As many numbers as there are, over `values`.
fn numbers<const N: usize>(words: &mut Words, mut values: [f32; N]) -> [f32; N] {
    for value in &mut values {
        let mut after = words.clone();
        let Some(Ok(number)) = after.number() else { break };
        (*value, *words) = (number, after);
    }
    values
}
