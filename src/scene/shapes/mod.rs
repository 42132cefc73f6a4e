//! Generated models.

mod brush;
mod glaze;
mod vase;

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::{Bounds, Material, Mesh, Model};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// The default model: glazed and painted, standing from y = -1 to 1.
    #[default]
    Vase,
    /// Radius 1.
    Sphere,
    /// From -1 to 1.
    Cube,
    /// From -1 to 1 in x and z, facing up.
    Plane,
    /// Lying flat, reaching 1 from the y axis.
    Torus,
}

impl Shape {
    pub const ALL: [Self; 5] = [Self::Vase, Self::Sphere, Self::Cube, Self::Plane, Self::Torus];
    /// Segments around a round shape, or along a flat one's side.
    pub const DETAIL: std::ops::RangeInclusive<u32> = 1..=512;

    /// The detail that the shape has unless it is given one.
    pub fn usual_detail(self) -> u32 {
        match self {
            Self::Vase | Self::Sphere | Self::Torus => 64,
            Self::Cube | Self::Plane => 1,
        }
    }

    pub fn model(self, detail: Option<u32>) -> Model {
        let detail = detail.unwrap_or(self.usual_detail()).clamp(*Self::DETAIL.start(), *Self::DETAIL.end());
        let around = detail.max(3);
        let plain = |name: &str, diffuse| Material {
            name: name.to_owned(),
            diffuse,
            specular: Vec3::splat(0.5),
            ..Material::default()
        };
        let (mut mesh, material) = match self {
            Self::Vase => (vase::mesh(around), glaze::material()),
            Self::Sphere => (sphere(around), plain("terracotta", vec3(0.55, 0.16, 0.08))),
            Self::Cube => (cube(detail), plain("slate blue", vec3(0.12, 0.25, 0.5))),
            Self::Plane => (plane(detail), plain("stone", vec3(0.45, 0.44, 0.41))),
            Self::Torus => (torus(around), plain("jade", vec3(0.1, 0.38, 0.26))),
        };
        mesh.end_part(0);
        let bounds = mesh.bounds().unwrap_or(Bounds::UNIT);
        Model { mesh, materials: vec![material], bounds, made_normals: false, warnings: Vec::new() }
    }
}

/// Adds a sheet of quads whose front has columns running right and rows running up.
/// `vertex` gives the position, normal and UV at a column and row.
fn add_grid(mesh: &mut Mesh, columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> (Vec3, Vec3, Vec2)) {
    let first = mesh.positions.len() as u32;
    for (column, row) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))) {
        let (position, normal, uv) = vertex(column, row);
        mesh.positions.push(position);
        mesh.normals.push(normal);
        mesh.uvs.get_or_insert_default().push(uv);
        if column > 0 && row > 0 {
            let here = first + row * (columns + 1) + column;
            let below = here - columns - 1;
            for triangle in [[below - 1, below, here], [below - 1, here, here - 1]] {
                // At a pole, one triangle of each quad has no area.
                let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
                if a != b && b != c {
                    mesh.indices.extend(triangle);
                }
            }
        }
    }
}

/// A point of an outline, as distance from the y axis and height.
struct Ring {
    point: Vec2,
    normal: Vec2,
    v: f32,
}

/// Turns an outline about the y axis, with the seam at the back.
fn lathe(around: u32, rings: &[Ring]) -> Mesh {
    let mut mesh = Mesh::default();
    add_grid(&mut mesh, around, rings.len() as u32 - 1, |column, row| {
        let (sin, cos) = (TAU * (column % around) as f32 / around as f32).sin_cos();
        let turned = |flat: Vec2| vec3(-flat.x * sin, flat.y, -flat.x * cos);
        let ring = &rings[row as usize];
        (turned(ring.point), turned(ring.normal), vec2(column as f32 / around as f32, ring.v))
    });
    mesh
}

fn sphere(around: u32) -> Mesh {
    let rows = around.div_ceil(2);
    let ring = |row| {
        let v = row as f32 / rows as f32;
        let point = vec2((PI * v.min(1.0 - v)).sin(), -(PI * v).cos());
        Ring { point, normal: point, v }
    };
    lathe(around, &(0..=rows).map(ring).collect::<Vec<_>>())
}

fn torus(around: u32) -> Mesh {
    const TUBE: f32 = 0.3;
    let rows = (around / 2).max(3);
    let ring = |row| {
        let normal = -Vec2::from_angle(TAU * (row % rows) as f32 / rows as f32);
        Ring { point: vec2(1.0 - TUBE, 0.0) + TUBE * normal, normal, v: row as f32 / rows as f32 }
    };
    lathe(around, &(0..=rows).map(ring).collect::<Vec<_>>())
}

fn add_square(mesh: &mut Mesh, detail: u32, normal: Vec3, up: Vec3, distance: f32) {
    let frame = Mat3::from_cols(up.cross(normal), up, normal);
    add_grid(mesh, detail, detail, |column, row| {
        let uv = vec2(column as f32, row as f32) / detail as f32;
        (frame * (uv * 2.0 - 1.0).extend(distance), normal, uv)
    });
}

fn plane(detail: u32) -> Mesh {
    let mut mesh = Mesh::default();
    add_square(&mut mesh, detail, Vec3::Y, Vec3::NEG_Z, 0.0);
    mesh
}

fn cube(detail: u32) -> Mesh {
    let mut mesh = Mesh::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        add_square(&mut mesh, detail, normal, up, 1.0);
    }
    mesh
}
