//! Indexed triangles.

mod normals;
mod query;
mod split;
mod tangents;

use std::ops::Range;

use glam::{Affine2, Mat4, Vec2, Vec3, Vec4};

pub(super) use normals::BY_ANGLE;
pub(super) use split::Splitter;

/// Each attribute is in an array of its own, so that only those a shader reads go to the GPU.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// (0, 0) is the image's bottom left.
    pub uvs: Option<Vec<Vec2>>,
    pub colors: Option<Vec<Vec4>>,
    /// The sign of the bitangent is in w.
    pub tangents: Option<Vec<Vec4>>,
    pub indices: Vec<u32>,
    pub parts: Vec<Part>,
}

/// A run of triangles with one material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub indices: Range<u32>,
    pub material: usize,
}

/// A point of a mesh's surface, in the mesh's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Vec4,
    pub tangent: Vec4,
    pub material: usize,
}

impl Part {
    fn range(&self) -> Range<usize> {
        self.indices.start as usize..self.indices.end as usize
    }
}

impl Mesh {
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    /// Of the vertices that triangles use.
    pub fn bounds(&self) -> Option<Bounds> {
        let mut used = vec![false; self.positions.len()];
        self.indices.iter().for_each(|&vertex| used[vertex as usize] = true);
        Bounds::around(self.positions.iter().zip(used).filter_map(|(&position, used)| used.then_some(position)))
    }

    fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    /// Gives `material` to the triangles added since the last part.
    pub(super) fn end_part(&mut self, material: usize) {
        let indices = self.parts.last().map_or(0, |part| part.indices.end)..self.indices.len() as u32;
        match self.parts.last_mut() {
            Some(last) if last.material == material => last.indices.end = indices.end,
            _ if indices.is_empty() => {}
            _ => self.parts.push(Part { indices, material }),
        }
    }

    /// Leaves one part, and so one draw call, for each material.
    pub(super) fn merge_parts(&mut self) {
        if self.parts.is_sorted_by(|a, b| a.material < b.material) {
            return;
        }
        let (indices, mut parts) = (std::mem::take(&mut self.indices), std::mem::take(&mut self.parts));
        parts.sort_by_key(|part| part.material);
        for part in parts {
            self.indices.extend(&indices[part.range()]);
            self.end_part(part.material);
        }
    }

    /// Bakes each material's texture transform into the UVs, so that any shader honours it.
    pub(super) fn transform_uvs(&mut self, by_material: &[Affine2]) {
        let needed = by_material.iter().any(|transform| *transform != Affine2::IDENTITY);
        let Some(uvs) = self.uvs.take_if(|_| needed) else { return };
        let mut splitter = Splitter::new(uvs.len());
        for part in &self.parts {
            for vertex in &mut self.indices[part.range()] {
                *vertex =
                    splitter.vertex_with(*vertex, by_material[part.material].transform_point2(uvs[*vertex as usize]));
            }
        }
        self.uvs = Some(splitter.finish(self));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const UNIT: Self = Self { min: Vec3::NEG_ONE, max: Vec3::ONE };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// `offset` is from a thing that faces +z. One that would be seen edge on from there is taken to face +x.
    pub fn facing(self, offset: Vec3) -> Vec3 {
        let size = self.max - self.min;
        if size.x < 0.1 * size.y.min(size.z) { Vec3::new(offset.z, offset.y, -offset.x) } else { offset }
    }

    /// Of the sphere around it; 1 if it is a single point.
    pub fn radius(self) -> f32 {
        Some(self.min.distance(self.max) / 2.0).filter(|radius| radius.is_normal()).unwrap_or(1.0)
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    pub fn transformed(self, matrix: Mat4) -> Self {
        Self::around(self.corners().map(|corner| matrix.transform_point3(corner))).unwrap_or(self)
    }
}
