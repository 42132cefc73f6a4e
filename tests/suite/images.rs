//! Textures, mipmaps and cube maps.

use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, GrayImage, ImageBuffer, ImageEncoder, ImageFormat, Luma, Rgb, Rgb32FImage, RgbImage};
use shadelab::diagnostic::Diagnostic;
use shadelab::files::Files;
use shadelab::scene::image::{self as texture, Image, Pixels};

use crate::models::{Folder, brief, png};

const FORMATS: [ImageFormat; 8] = {
    use ImageFormat::*;
    [Png, Jpeg, Tga, Bmp, WebP, Gif, Hdr, OpenExr]
};

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let (mut file, picture) = (Cursor::new(Vec::new()), picture.into());
    let picture =
        if matches!(format, ImageFormat::Hdr | ImageFormat::OpenExr) { picture.into_rgb32f().into() } else { picture };
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Always under the same name, since the content decides.
fn load(bytes: impl AsRef<[u8]>) -> Result<Image, Diagnostic> {
    texture::load(&Folder::new().with("a.jpg", bytes).path().join("a.jpg"), &Files::default())
}

/// The red channel of a mipmap, with 255 for 1.
fn reds(image: &Image, level: usize) -> Vec<f32> {
    match &image.levels[level] {
        Pixels::Rgba8(texels) => texels.iter().map(|texel| texel[0].into()).collect(),
        Pixels::Rgba16Float(texels) => texels.iter().map(|texel| texel[0].to_f32() * 255.0).collect(),
    }
}

fn white_over_black() -> RgbImage {
    RgbImage::from_fn(16, 32, |_, y| Rgb([if y < 16 { 255 } else { 0 }; 3]))
}

#[test]
fn every_format_loads_bottom_row_first() {
    for format in FORMATS {
        let image = load(encoded(white_over_black(), format)).unwrap();
        let reds = reds(&image, 0);
        assert_eq!((image.width, image.height, image.levels.len()), (16, 32, 6), "{format:?}");
        assert!(reds[0] < 3.0 && reds[511] > 252.0, "{format:?}");
    }
}

#[test]
fn a_file_cut_short_is_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let grain = RgbImage::from_fn(40, 40, |_, _| Rgb([random.u8(..), random.u8(..), random.u8(..)]));
    for format in FORMATS {
        let bytes = encoded(grain.clone(), format);
        for length in (0..10).map(|tenths| bytes.len() * tenths / 10) {
            assert!(
                load(&bytes[..length]).is_err_and(|error| brief(&error).starts_with("a.jpg: ")),
                "{format:?} at {length}"
            );
        }
    }
}

#[test]
fn absurd_dimensions_are_refused_from_the_header() {
    let tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 32, 8];
    assert_eq!(brief(&load(tga).unwrap_err()), "a.jpg: the image claims to be 65535x65535 pixels");
    let hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 900000\n";
    assert_eq!(brief(&load(hdr).unwrap_err()), "a.jpg: the image claims to be 900000x2 pixels");
}

#[test]
fn sixteen_bit_grey_becomes_rgba() {
    let image = load(encoded(ImageBuffer::from_pixel(1, 1, Luma([0x8080_u16])), ImageFormat::Png)).unwrap();
    assert_eq!(image.levels, [Pixels::Rgba8(vec![[128, 128, 128, 255]])]);
}

#[test]
fn high_dynamic_range_is_kept_but_stays_finite() {
    let picture = Rgb32FImage::from_fn(3, 1, |x, _| Rgb([[8.0, 1e9, f32::NAN][x as usize]; 3]));
    assert_eq!(
        reds(&load(encoded(picture, ImageFormat::OpenExr)).unwrap(), 0),
        [8.0, 65504.0, 0.0].map(|red| red * 255.0)
    );
}

#[test]
fn exif_orientation_turns_the_picture() {
    // One entry: orientation 6, a quarter turn clockwise.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.write_image(&[10, 20], 2, 1, image::ExtendedColorType::L8).unwrap();
    let image = load(file).unwrap();
    assert_eq!((image.width, reds(&image, 0)), (1, vec![20.0, 10.0]));
}

#[test]
fn a_mipmap_is_the_linear_filter_at_its_texels_centres() {
    let levels = |width, height, greys: &[u8]| {
        let image = Image::from_rgba8(width, height, greys.iter().map(|&grey| [grey; 4]).collect());
        (1..image.levels.len()).map(|level| reds(&image, level)).collect::<Vec<_>>()
    };
    assert_eq!(levels(4, 2, &[0, 255, 10, 20, 255, 255, 30, 40]), [vec![191.0, 25.0], vec![108.0]]);
    // The new centres fall at 0.75 and 3.25 of the old texels.
    assert_eq!(levels(1, 5, &[0, 100, 255, 200, 4]), [vec![75.0, 151.0], vec![113.0]]);
}

#[test]
fn cube_faces_stay_top_row_first_and_must_be_alike() {
    let face = encoded(GrayImage::from_fn(2, 2, |_, y| Luma([y as u8])), ImageFormat::Png);
    let folder = Folder::new().with("face", face).with("small", png(&[[0; 4]])).with("wide", png(&[[0; 4]; 2]));
    let cube = |last| {
        texture::load_cube(
            &["face", "face", "face", "face", "face", last].map(|name| folder.path().join(name)),
            &Files::default(),
        )
    };
    assert_eq!(reds(&cube("face").unwrap().0[5], 0), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(brief(&cube("wide").unwrap_err()), "wide: a cube map's face must be square; this one is 2x1");
    assert!(brief(&cube("small").unwrap_err()).starts_with("small: a cube map's faces must be alike; this one is 1x1"));
}

#[test]
fn a_panorama_is_seen_in_the_direction_that_opengl_gives_each_texel() {
    use std::f32::consts::{PI, TAU};
    // Each pixel's colour is its direction.
    let panorama = Rgb32FImage::from_fn(256, 128, |x, y| {
        let (around, down) = (((x as f32 + 0.5) / 256.0 - 0.5) * TAU, (y as f32 + 0.5) / 128.0 * PI);
        Rgb([down.sin() * around.cos(), down.cos(), down.sin() * around.sin()])
    });
    let folder = Folder::new().with("sky", encoded(panorama, ImageFormat::OpenExr));
    let cube = texture::load_panorama(&folder.path().join("sky"), &Files::default()).unwrap();
    // The signs of the direction through each face's top right corner.
    let corners = [[1, 1, -1], [-1, 1, 1], [1, 1, -1], [1, -1, 1], [1, 1, 1], [-1, 1, -1]];
    for (face, signs) in cube.0.iter().zip(corners) {
        let Pixels::Rgba16Float(texels) = &face.levels[0] else { panic!("not HDR") };
        assert!(
            texels[63].iter().zip(signs).all(|(value, sign)| (value.to_f32() - sign as f32 * 0.577).abs() < 0.02),
            "{signs:?}"
        );
    }
}

#[test]
fn noise_is_even_and_always_the_same() {
    let noise = texture::noise(64);
    assert_eq!(noise, texture::noise(64));
    assert!((reds(&noise, 6)[0] - 127.5).abs() < 5.0);
    assert!([0.0, 255.0].iter().all(|extreme| reds(&noise, 0).contains(extreme)));
}
