//! Model files, as people really save them.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{Bounds, Material, Mesh};
use crate::diagnostic::Diagnostic;
use crate::files::Files;

pub const EXTENSIONS: &[&str] = &["obj", "gltf", "glb", "ply", "stl"];

#[derive(Clone, Debug)]
pub struct Model {
    pub mesh: Mesh,
    /// At least one.
    pub materials: Vec<Material>,
    pub bounds: Bounds,
    /// Whether the file had no normals at all, so that they were made.
    pub made_normals: bool,
    pub warnings: Vec<Diagnostic>,
}

/// How far a load has come, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress(AtomicU32);

impl Progress {
    pub fn set(&self, fraction: f32) {
        self.0.store(fraction.to_bits(), Ordering::Relaxed);
    }

    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.load(Ordering::Relaxed))
    }
}

pub fn load(_path: &Path, _files: &Files, _progress: &Progress) -> Result<Model, Diagnostic> {
    todo!()
}
