//! Loading a texture in each format, mipmaps included.

use image::{DynamicImage, Rgb, RgbImage};
use shadelab::files::Files;
use shadelab::scene::image::{self as texture, EXTENSIONS};

use crate::measure;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |extension: &str, width, height| {
        let (path, picture) = (folder.path().join("picture").with_extension(extension), picture(width, height));
        let picture = if matches!(extension, "hdr" | "exr") { picture.into_rgb32f().into() } else { picture };
        picture.save(&path).unwrap();
        path
    };
    let formats = EXTENSIONS.iter().filter(|&&extension| extension != "jpeg").map(|&extension| (extension, 2048));
    for (extension, side) in formats.chain([("png", 2047), ("png", 8192)]) {
        let path = saved(extension, side, side);
        measure(&format!("{side}x{side} {extension}"), 5, || texture::load(&path, &Files::default()).unwrap());
    }
    let path = saved("hdr", 4096, 2048);
    measure("4096x2048 hdr as a cube map", 3, || texture::load_panorama(&path, &Files::default()).unwrap());
}

/// Gradients with some grain, which compress about as a photograph does.
fn picture(width: u32, height: u32) -> DynamicImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(width, height, |x, y| Rgb([x, y, x + y].map(|at| (at / 20 % 240) as u8 + random.u8(..12)))).into()
}
