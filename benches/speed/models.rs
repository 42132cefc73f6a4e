//! Loading a million triangles in each format, and ten million as OBJ.

#[path = "../../tests/suite/models/write.rs"]
mod write;

use std::f32::consts::{PI, TAU};
use std::path::Path;

use glam::{Vec3, vec2, vec3};
use shadelab::files::Files;
use shadelab::scene::{Mesh, Model, Progress, model};

use crate::measure;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let mesh = sphere(500);
    let textured = Mesh { uvs: Some(mesh.positions.iter().map(|at| vec2(at.x, at.z)).collect()), ..mesh.clone() };
    for (name, bytes) in write::every_format(&mesh) {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        measure(&format!("1M triangles, {name}"), 5, || load(&path));
    }
    let path = folder.path().join("text.obj");
    measure("1M triangles, text.obj, by tobj alone", 5, || tobj::load_obj(&path, &tobj::GPU_LOAD_OPTIONS).unwrap());
    measure_obj("1M triangles, OBJ with UVs", &textured);
    measure_obj("1M triangles, OBJ without normals", &Mesh { normals: Vec::new(), ..mesh.clone() });
    measure("1M triangles, tangents", 3, || textured.with_tangents());
    measure("1M triangles, the point under the cursor", 5, || mesh.hit(Vec3::splat(2.0), Vec3::NEG_ONE).unwrap());
}

pub fn run_large() {
    measure_obj("10M triangles, OBJ", &sphere(1581));
}

fn measure_obj(name: &str, mesh: &Mesh) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sphere.obj");
    std::fs::write(&path, write::obj(mesh)).unwrap();
    measure(name, 3, || load(&path));
}

fn load(path: &Path) -> Model {
    model::load(path, &Files::default(), &Progress::default()).unwrap()
}

/// Of `4 * rows²` triangles.
fn sphere(rows: u32) -> Mesh {
    let columns = 2 * rows;
    let grid = |rows, columns| (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)));
    let point = |(row, column)| {
        let (polar, around) = (PI * row as f32 / rows as f32, TAU * column as f32 / columns as f32);
        vec3(polar.sin() * around.sin(), polar.cos(), polar.sin() * around.cos())
    };
    let quad = |(row, column)| {
        [0, columns + 1, 1, 1, columns + 1, columns + 2].map(|step| row * (columns + 1) + column + step)
    };
    let positions: Vec<_> = grid(rows + 1, columns + 1).map(point).collect();
    Mesh {
        normals: positions.clone(),
        positions,
        indices: grid(rows, columns).flat_map(quad).collect(),
        ..Mesh::default()
    }
}
