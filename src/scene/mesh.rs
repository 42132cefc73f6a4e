//! Indexed triangles.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3, Vec4};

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

impl Mesh {
    /// The same triangles with MikkTSpace tangents.
    pub fn with_tangents(&self) -> Mesh {
        todo!()
    }

    /// The first point that the ray meets, from either side.
    pub fn hit(&self, _origin: Vec3, _direction: Vec3) -> Option<SurfacePoint> {
        todo!()
    }

    pub fn nearest(&self, _point: Vec3) -> Option<SurfacePoint> {
        todo!()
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
