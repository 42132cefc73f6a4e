//! Writes that either finish or leave the old file as it was.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use image::buffer::ConvertBuffer;
use image::{ImageFormat, RgbImage, RgbaImage};
use tempfile::NamedTempFile;

use super::{absolute, folder_of};
use crate::diagnostic::Diagnostic;

/// Replaces the file in one step, keeping its permissions and any symlink that leads to it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let replace = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| absolute(path));
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let staged = stage(&target, bytes)?;
        if let Some(old) = old {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.persist(&target).map_err(|failure| failure.error)
    };
    replace().map(drop).map_err(|error| unwritable(path, &error))
}

/// Writes an opaque image, in the format that the extension names, else as a PNG.
pub fn write_image(path: &Path, image: RgbaImage) -> Result<(), Diagnostic> {
    let mut bytes = io::Cursor::new(Vec::new());
    let encoded =
        RgbImage::write_to(&image.convert(), &mut bytes, ImageFormat::from_path(path).unwrap_or(ImageFormat::Png));
    encoded.map_err(|error| unwritable(path, &io::Error::other(error)))?;
    write_atomically(path, bytes.get_ref())
}

/// Writes a file that must not exist yet, making its folder if need be.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let create = || {
        let target = absolute(path);
        fs::create_dir_all(folder_of(&target))?;
        stage(&target, bytes)?.persist_noclobber(&target).map_err(|failure| failure.error)
    };
    create().map(drop).map_err(|error| unwritable(path, &error))
}

fn stage(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Opened as any new file is, since tempfile's own are private to their owner.
    let create = |path: &Path| fs::File::create_new(path);
    let mut staged = tempfile::Builder::new().prefix(".shadelab").make_in(folder_of(target), create)?;
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write the file: {error}")).in_file(path)
}
