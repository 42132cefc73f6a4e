//! The document: everything the user can set, loaded and saved.

mod document;
mod value;
mod view;

use std::path::{Path, PathBuf};

pub use document::*;
pub use value::*;
pub use view::*;

use crate::diagnostic::{Diagnostic, Location};
use crate::files::Files;

/// The file that a preset was read from, to point messages at its lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub path: Option<PathBuf>,
}

impl Origin {
    /// The line of a key such as `["pass", "0", "size"]`, or of the nearest table above it that the file has.
    pub fn locate(&self, _keys: &[&str]) -> Option<Location> {
        todo!()
    }
}

/// Reads and checks a preset. Its paths come back joined to the file's folder.
pub fn load(_path: &Path, _files: &Files) -> Result<(Preset, Origin), Diagnostic> {
    todo!()
}

/// Writes atomically. If the file exists, only changed keys are touched, so its comments stay.
pub fn save(_preset: &Preset, _path: &Path) -> Result<(), Diagnostic> {
    todo!()
}

/// What the user asked to see: the PATHs and `--preset`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub paths: Vec<PathBuf>,
    pub preset: Option<String>,
}

impl Selection {
    /// The preset that these paths stand for. Called again on every reload. Shader files are not compiled here.
    pub fn open(&self, _files: &Files) -> Result<(Preset, Origin), Diagnostic> {
        todo!()
    }

    /// The selection after `dropped` files land on the window: each replaces what there was of its kind.
    pub fn with_dropped(&self, _dropped: &[PathBuf], _files: &Files) -> Self {
        todo!()
    }
}

/// The presets, lessons and shaders to offer: the workspace's, then the built-in ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub presets: Vec<Entry>,
    pub lessons: Vec<Entry>,
    /// Each program's files: a fragment shader, after its vertex shader if it has one.
    pub shaders: Vec<Vec<PathBuf>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// What `--preset` takes: the file's stem.
    pub name: String,
    pub title: Words,
    /// The heading it is listed under.
    pub group: Option<Words>,
    pub path: PathBuf,
}

impl Catalog {
    pub fn scan(_selection: &Selection, _files: &Files) -> Self {
        todo!()
    }
}

/// An editable copy of a preset.
#[derive(Clone, Debug, PartialEq)]
pub struct Copied {
    pub preset: PathBuf,
    /// Each original's absolute path, and its copy's.
    pub files: Vec<(PathBuf, PathBuf)>,
}

/// Writes `preset` and every shader it uses, includes too, into `folder`. Never overwrites.
pub fn copy(_preset: &Preset, _origin: &Origin, _folder: &Path, _files: &Files) -> Result<Copied, Diagnostic> {
    todo!()
}
