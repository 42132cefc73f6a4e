//! Model files, loaded as the program loads them.

mod formats;
mod gltf;
mod materials;
mod obj;
mod spellings;
mod surfaces;
mod write;

use std::path::Path;

use glam::{Vec2, Vec3};
use image::RgbaImage;
use proptest::test_runner::{Config, RngSeed};
use shadelab::diagnostic::Diagnostic;
use shadelab::files::Files;
use shadelab::scene::{ImageSource, Map, Mesh, Model, Pixels, Progress, model};

/// Three vertices, on lines 1 to 3.
const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    fn load(&self, name: &str) -> Result<Model, Diagnostic> {
        model::load(&self.path().join(name), &Files::default(), &Progress::default())
    }
}

fn load(name: &str, content: impl AsRef<[u8]>) -> Result<Model, Diagnostic> {
    Folder::new().with(name, content).load(name)
}

/// `file:line:column: message`, without the folder.
pub fn brief(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location().map_or(String::new(), |at| format!(":{}:{}", at.line, at.column));
    format!("{}{place}: {}", diagnostic.path().unwrap().file_name().unwrap().display(), diagnostic.message)
}

fn warnings(model: &Model) -> Vec<String> {
    model.warnings.iter().map(brief).collect()
}

/// An attribute at each corner of each triangle.
fn at_corners<T: Copy>(mesh: &Mesh, values: &[T]) -> Vec<T> {
    mesh.indices.iter().map(|&vertex| values[vertex as usize]).collect()
}

fn positions(mesh: &Mesh) -> Vec<Vec3> {
    at_corners(mesh, &mesh.positions)
}

fn uvs(mesh: &Mesh) -> Vec<Vec2> {
    at_corners(mesh, mesh.uvs.as_ref().unwrap())
}

/// Each triangle's area, along the normal that its winding gives.
fn areas(mesh: &Mesh) -> Vec<Vec3> {
    positions(mesh).as_chunks().0.iter().map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

#[track_caller]
fn assert_near(actual: &[Vec3], expected: &[Vec3]) {
    let is_near = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| a.distance(*b) < 1e-4);
    assert!(is_near, "{actual:?}\nis not\n{expected:?}");
}

/// A PNG of one row.
pub fn png(row: &[[u8; 4]]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let picture = RgbaImage::from_raw(row.len() as u32, 1, row.concat()).unwrap();
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Of a map that was made at load.
fn texels(map: &Option<Map>) -> &[[u8; 4]] {
    let Some(Map { source: ImageSource::Ready(image), .. }) = map else { panic!("not ready: {map:?}") };
    let Pixels::Rgba8(texels) = &image.levels[0] else { panic!("not 8-bit") };
    texels
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
