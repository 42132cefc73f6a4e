//! Image files, told by their content.

use std::io::{BufRead, Cursor};
use std::path::Path;

use glam::{Vec3, Vec4};
use half::f16;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{EXTENSIONS, Image, Texel};
use crate::diagnostic::Diagnostic;
use crate::files::{Files, MIB};

const MAX_FILE_SIZE: u64 = 2048 * MIB;
const MAX_SIDE: u32 = 65_536;
/// As many as 16384 x 16384.
const MAX_PIXELS: u64 = 1 << 28;

/// Whether the file starts like an image that can be read.
pub fn is_image(path: &Path, files: &Files) -> bool {
    files.open(path, u64::MAX).is_ok_and(|mut file| file.source.fill_buf().is_ok_and(|head| format_of(head).is_ok()))
}

/// An image that lies inside another file.
pub fn decode(bytes: &[u8]) -> Result<Image, Diagnostic> {
    upright(bytes).map(bottom_row_first)
}

/// The picture as a viewer shows it, top row first.
pub fn read(path: &Path, files: &Files) -> Result<DynamicImage, Diagnostic> {
    upright(&files.read(path, MAX_FILE_SIZE)?).map_err(|error| error.in_file(path))
}

pub fn bottom_row_first(mut picture: DynamicImage) -> Image {
    let (row, height) = (picture.width() as usize, picture.height() as usize);
    fn flip<T>(values: &mut [T], row: usize, height: usize) {
        let (top, bottom) = values.split_at_mut(height / 2 * row);
        top.chunks_exact_mut(row).zip(bottom.rchunks_exact_mut(row)).for_each(|(a, b)| a.swap_with_slice(b));
    }
    match &mut picture {
        DynamicImage::ImageRgb8(picture) => flip(picture, 3 * row, height),
        DynamicImage::ImageRgba8(picture) => flip(picture, 4 * row, height),
        other => other.apply_orientation(Orientation::FlipVertical),
    }
    top_row_first(picture)
}

pub fn top_row_first(picture: DynamicImage) -> Image {
    let (width, height) = (picture.width(), picture.height());
    match picture {
        DynamicImage::ImageRgb32F(picture) => {
            let texel = |&rgb| <[f16; 4]>::from_value(Vec3::from_array(rgb).extend(1.0));
            Image::new(width, height, picture.as_chunks().0.iter().map(texel).collect())
        }
        DynamicImage::ImageRgba32F(picture) => {
            let texel = |&rgba| <[f16; 4]>::from_value(Vec4::from_array(rgba));
            Image::new(width, height, picture.as_chunks().0.iter().map(texel).collect())
        }
        DynamicImage::ImageRgb8(picture) => {
            Image::new(width, height, picture.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect())
        }
        other => {
            let texels = bytemuck::try_cast_vec(other.into_rgba8().into_raw());
            Image::from_rgba8(width, height, texels.unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec()))
        }
    }
}

fn upright(bytes: &[u8]) -> Result<DynamicImage, Diagnostic> {
    let format = format_of(bytes)?;
    let name = format.extensions_str()[0].to_uppercase();
    let broken = |error: ImageError| match error {
        ImageError::Limits(_) => too_large("the image claims to be too large"),
        ImageError::IoError(_) => cut_short(&name),
        _ => Diagnostic::error(format!("the {name} image cannot be read: {}", error.to_string().trim())),
    };
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(16 * MAX_PIXELS);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(broken)?;
    check_dimensions(decoder.dimensions())?;
    // The JPEG decoder would fill what is missing with grey.
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(cut_short(&name));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn format_of(head: &[u8]) -> Result<ImageFormat, Diagnostic> {
    let message = match (head, image::guess_format(head)) {
        // TGA has no signature, only a header with few valid values, which can pass for an icon's.
        ([_, 0 | 1, 1..=3 | 9..=11, _, _, _, _, _, _, _, _, _, _, _, _, _, 8 | 15 | 16 | 24 | 32, ..], _) => {
            return Ok(ImageFormat::Tga);
        }
        (_, Ok(format)) if format.reading_enabled() && EXTENSIONS.contains(&format.extensions_str()[0]) => {
            return Ok(format);
        }
        (_, Ok(format)) => format!("{} images are not supported", format!("{format:?}").to_uppercase()),
        ([], _) => "the file is empty".to_owned(),
        _ => "the file is not an image of a known format".to_owned(),
    };
    Err(Diagnostic::error(message).help(format!("images are {}", EXTENSIONS.join(", "))))
}

fn check_dimensions((width, height): (u32, u32)) -> Result<(), Diagnostic> {
    let message = format!("the image claims to be {width}x{height} pixels");
    match u64::from(width) * u64::from(height) {
        0 => Err(Diagnostic::error(message)),
        pixels if pixels > MAX_PIXELS || width.max(height) > MAX_SIDE => Err(too_large(&message)),
        _ => Ok(()),
    }
}

fn too_large(message: &str) -> Diagnostic {
    let square = MAX_PIXELS.isqrt();
    Diagnostic::error(message).help(format!("the limit is {MAX_SIDE} a side, and as many pixels as {square}x{square}"))
}

fn cut_short(format: &str) -> Diagnostic {
    Diagnostic::error(format!("the {format} image is cut short"))
}

/// Whether an end marker follows the headers, which may hold a thumbnail with an end marker of its own.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let &[0xff, marker @ ..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    memchr::memmem::rfind(rest, &[0xff, 0xd9]).is_some()
}
