//! Model files, as people really save them.

mod gltf;
mod locate;
mod obj;
mod ply;
mod polygon;
mod stl;
mod text;

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec3;

use super::{Bounds, Material, Mesh};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files, MIB};

pub const EXTENSIONS: &[&str] = &["obj", "gltf", "glb", "ply", "stl"];

const MAX_FILE_SIZE: u64 = 8192 * MIB;
const MAX_TRIANGLES: usize = 100_000_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// Faces that meet at more than this many degrees keep a hard edge, unless the file says otherwise.
const CREASE: f32 = 55.0;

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

pub fn load(path: &Path, files: &Files, progress: &Progress) -> Result<Model, Diagnostic> {
    progress.set(0.0);
    let model = match files::extension(path).as_str() {
        "obj" => obj::load(path, files, progress),
        "gltf" | "glb" => gltf::load(path, files, progress),
        "ply" => ply::load(path, files, progress),
        "stl" => stl::load(path, files, progress),
        _ => Err(Diagnostic::error("this is not a model file").help(format!("models are {}", EXTENSIONS.join(", ")))),
    };
    progress.set(1.0);
    model.map_err(|error| if error.path().is_none() { error.in_file(path) } else { error })
}

impl Model {
    /// The last step of every format. `smoothing` and `crease` say how missing (zero) normals are made.
    fn new(
        mut mesh: Mesh,
        materials: Vec<Material>,
        smoothing: impl Fn(usize) -> u32 + Sync,
        crease: f32,
    ) -> Result<Self, Diagnostic> {
        let bounds = mesh.bounds().ok_or_else(no_faces)?;
        mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
        let made_normals = mesh.normals.iter().all(|normal| *normal == Vec3::ZERO);
        mesh.make_missing_normals(smoothing, crease);
        mesh.merge_parts();
        Ok(Self { mesh, materials, bounds, made_normals, warnings: Vec::new() })
    }
}

/// The material of faces that name none. It leaves vertex colours as they are.
fn unnamed_material(mesh: &Mesh) -> Material {
    match mesh.colors {
        Some(_) => Material { diffuse: Vec3::ONE, ..Material::default() },
        None => Material::default(),
    }
}

fn check_size(vertices: usize, triangles: usize) -> Result<(), Diagnostic> {
    let (limit, things) = match (vertices > MAX_VERTICES, triangles > MAX_TRIANGLES) {
        (false, false) => return Ok(()),
        (_, true) => (MAX_TRIANGLES, "triangles"),
        (true, _) => (MAX_VERTICES, "vertices"),
    };
    Err(Diagnostic::error(format!(
        "the model has more than {} million {things}, which is the limit",
        limit / 1_000_000
    )))
}

fn unreadable(error: std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read the file: {error}"))
}

fn no_faces() -> Diagnostic {
    Diagnostic::error("the model has no faces").help("points, lines and curves are not drawn; export it as a mesh")
}
