//! Finding a point of the surface.

use std::ops::{Add, Mul};

use glam::{DVec3, Vec3, Vec4, dvec3};
use rayon::prelude::*;

use super::tangents::any_tangent;
use super::{Mesh, SurfacePoint};

impl Mesh {
    /// The first point that the ray meets, from either side.
    pub fn hit(&self, origin: Vec3, direction: Vec3) -> Option<SurfacePoint> {
        self.closest(origin, |corners| pierce(corners, direction.as_dvec3()))
    }

    pub fn nearest(&self, point: Vec3) -> Option<SurfacePoint> {
        self.closest(point, |corners| Some(nearest_weights(corners)))
    }

    /// Of the points that `pick` gives, the closest to `from`.
    /// `pick` gets a triangle's corners relative to `from` and returns their weights.
    fn closest(&self, from: Vec3, pick: impl Fn([DVec3; 3]) -> Option<DVec3> + Sync) -> Option<SurfacePoint> {
        let picked = self.triangles().par_iter().enumerate().filter_map(|(index, &triangle)| {
            let corners = self.corners(triangle).map(|corner| corner.as_dvec3() - from.as_dvec3());
            let weights = pick(corners).filter(|weights| weights.is_finite())?;
            Some((distance_squared(corners, weights), index, weights))
        });
        let (_, triangle, weights) = picked.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(self.point_in(triangle, weights.as_vec3()))
    }

    fn point_in(&self, index: usize, weights: Vec3) -> SurfacePoint {
        fn mix<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(values: &[T], triangle: [u32; 3], weights: Vec3) -> T {
            let [a, b, c] = triangle.map(|vertex| values[vertex as usize]);
            a * weights.x + b * weights.y + c * weights.z
        }
        let triangle = self.triangles()[index];
        let normal = mix(&self.normals, triangle, weights).normalize_or(Vec3::Y);
        SurfacePoint {
            position: mix(&self.positions, triangle, weights),
            normal,
            uv: self.uvs.as_ref().map(|uvs| mix(uvs, triangle, weights)).unwrap_or_default(),
            color: self.colors.as_ref().map_or(Vec4::ONE, |colors| mix(colors, triangle, weights)),
            tangent: self.tangents.as_ref().map_or(any_tangent(normal), |tangents| mix(tangents, triangle, weights)),
            material: self
                .parts
                .iter()
                .find(|part| part.range().contains(&(3 * index)))
                .map_or(0, |part| part.material),
        }
    }
}

fn distance_squared([a, b, c]: [DVec3; 3], weights: DVec3) -> f64 {
    (a * weights.x + b * weights.y + c * weights.z).length_squared()
}

/// Where the line through the origin crosses a triangle. Neighbours agree on their edge, so nothing slips between.
fn crossing([a, b, c]: [DVec3; 3], direction: DVec3) -> Option<DVec3> {
    let volumes = dvec3(direction.dot(b.cross(c)), direction.dot(c.cross(a)), direction.dot(a.cross(b)));
    Some(volumes / volumes.element_sum()).filter(|weights| weights.cmpge(DVec3::ZERO).all())
}

fn pierce(corners: [DVec3; 3], direction: DVec3) -> Option<DVec3> {
    let along = DVec3::from(corners.map(|corner| corner.dot(direction)));
    crossing(corners, direction).filter(|weights| weights.dot(along) >= 0.0)
}

/// A triangle's nearest point to the origin is straight across from it, or else on an edge.
fn nearest_weights(corners: [DVec3; 3]) -> DVec3 {
    let [a, b, c] = corners;
    crossing(corners, (b - a).cross(c - a)).unwrap_or_else(|| {
        let [first, second, third] = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| {
            let edge = corners[to] - corners[from];
            let along = -corners[from].dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE);
            DVec3::AXES[from].lerp(DVec3::AXES[to], along.clamp(0.0, 1.0))
        });
        let nearer = |a, b| if distance_squared(corners, a) <= distance_squared(corners, b) { a } else { b };
        nearer(nearer(first, second), third)
    })
}
