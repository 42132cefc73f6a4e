//! Images ready for the GPU: bottom row first, with their mipmaps.

use std::path::Path;

use half::f16;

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

pub fn load(_path: &Path, _files: &Files) -> Result<Image, Diagnostic> {
    todo!()
}

pub fn load_cube(_faces: &[std::path::PathBuf; 6], _files: &Files) -> Result<CubeMap, Diagnostic> {
    todo!()
}

pub fn load_panorama(_path: &Path, _files: &Files) -> Result<CubeMap, Diagnostic> {
    todo!()
}

/// Seeded white noise in all four channels, `size` texels a side.
pub fn noise(_size: u32) -> Image {
    todo!()
}
