//! Images ready for the GPU: bottom row first, with their mipmaps.

mod convert;
mod cube;
mod decode;
mod texel;

use std::path::Path;

use half::f16;

pub use cube::{load_cube, load_panorama};
pub(super) use decode::{decode, is_image};
use texel::Texel;

use crate::diagnostic::Diagnostic;
use crate::files::Files;

pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga", "bmp", "webp", "gif", "hdr", "exr"];

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Every mipmap down to 1x1, each half the last, rounded down. The renderer skips any too large for the device.
    pub levels: Vec<Pixels>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    Rgba8(Vec<[u8; 4]>),
    Rgba16Float(Vec<[f16; 4]>),
}

/// Faces in the order +x, -x, +y, -y, +z, -z: square, of one size and kind, and top row first as WebGL takes them.
#[derive(Clone, Debug, PartialEq)]
pub struct CubeMap(pub [Image; 6]);

impl Image {
    fn new<T: Texel>(width: u32, height: u32, texels: Vec<T>) -> Self {
        let (mut levels, mut size) = (vec![texels], [width as usize, height as usize]);
        while size != [1, 1] {
            let halved = size.map(|side| (side / 2).max(1));
            levels.push(texel::shrink(&levels[levels.len() - 1], size, halved));
            size = halved;
        }
        Self { width, height, levels: levels.into_iter().map(T::pixels).collect() }
    }

    /// Makes the mipmaps of `width * height` texels.
    pub fn from_rgba8(width: u32, height: u32, texels: Vec<[u8; 4]>) -> Self {
        Self::new(width, height, texels)
    }
}

pub fn load(path: &Path, files: &Files) -> Result<Image, Diagnostic> {
    decode::read(path, files).map(decode::bottom_row_first)
}

/// Seeded white noise in all four channels, `size` texels a side.
pub fn noise(size: u32) -> Image {
    let size = size.max(1);
    let mut texels = vec![[0; 4]; size as usize * size as usize];
    fastrand::Rng::with_seed(1).fill(texels.as_flattened_mut());
    Image::new(size, size, texels)
}
