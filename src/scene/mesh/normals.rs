//! Normals for corners that have none: the mean of the faces there, each weighted by its angle.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Mesh, Splitter};

/// The smoothing group of triangles that are in none, so that the crease angle decides.
pub const BY_ANGLE: u32 = 0;
/// Even within a group, the two sides of a sheet must not cancel out.
const BACK_TO_BACK: f32 = 170.0;
/// Neighbours looked at on each side, so that the tip of a fine cone takes linear time.
const REACH: usize = 32;

struct Facet {
    normal: Vec3,
    angles: [f32; 3],
}

impl Facet {
    fn new([a, b, c]: [Vec3; 3]) -> Self {
        // Unit edges keep the cross product in range for a model of any size.
        let [ab, bc, ca] = [b - a, c - b, a - c].map(|edge| (edge / edge.abs().max_element()).normalize_or_zero());
        let angles = [ca.dot(ab), ab.dot(bc), bc.dot(ca)].map(|cos| (-cos).clamp(-1.0, 1.0).acos());
        Self { normal: ab.cross(bc).normalize_or_zero(), angles }
    }
}

impl Mesh {
    /// Replaces each zero normal. Triangles blend within their `group`, or [`BY_ANGLE`] up to `crease` degrees.
    pub(in crate::scene) fn make_missing_normals(&mut self, group: impl Fn(usize) -> u32, crease: f32) {
        if !self.normals.contains(&Vec3::ZERO) {
            return;
        }
        let (mut corners, starts) = self.corners_by_position();
        let facets: Vec<_> = self.triangles().par_iter().map(|&triangle| Facet::new(self.corners(triangle))).collect();
        let group_of = |corner: &u32| group(*corner as usize / 3);
        let [by_angle, by_group] = [crease, BACK_TO_BACK].map(Blend::up_to);
        let mut splitter = Splitter::new(self.positions.len());
        for range in starts.windows(2) {
            let here = &mut corners[range[0] as usize..range[1] as usize];
            here.sort_by_key(group_of);
            for fan in here.chunk_by(|a, b| group_of(a) == group_of(b)) {
                let blend = if group_of(&fan[0]) == BY_ANGLE { &by_angle } else { &by_group };
                for (&corner, made) in fan.iter().zip(blend.normals(fan, &facets)) {
                    let vertex = &mut self.indices[corner as usize];
                    let given = self.normals[*vertex as usize];
                    *vertex = splitter.vertex_with(*vertex, if given == Vec3::ZERO { made } else { given });
                }
            }
        }
        self.normals = splitter.finish(self);
    }

    /// Places in `indices`, sorted so that those at one point are together, and where each point's start.
    fn corners_by_position(&self) -> (Vec<u32>, Vec<u32>) {
        let mut points = FxHashMap::with_capacity_and_hasher(self.positions.len(), Default::default());
        let point_of = |position: &Vec3| {
            let next = points.len() as u32;
            // Adding zero turns -0 into 0.
            *points.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert(next)
        };
        let point_of: Vec<u32> = self.positions.iter().map(point_of).collect();
        let mut starts = vec![0; points.len() + 1];
        drop(points);
        self.indices.iter().for_each(|&vertex| starts[point_of[vertex as usize] as usize] += 1);
        (1..starts.len()).for_each(|point| starts[point] += starts[point - 1]);
        let mut corners = vec![0; self.indices.len()];
        for (corner, &vertex) in self.indices.iter().enumerate().rev() {
            let start = &mut starts[point_of[vertex as usize] as usize];
            *start -= 1;
            corners[*start as usize] = corner as u32;
        }
        (corners, starts)
    }
}

/// The cosines of the widest angle between faces that blend, and of half of it.
struct Blend {
    whole: f32,
    half: f32,
}

impl Blend {
    fn up_to(degrees: f32) -> Self {
        Self { whole: degrees.to_radians().cos(), half: (degrees / 2.0).to_radians().cos() }
    }

    /// The normal of each corner of a `fan` that shares a point and a group.
    fn normals(&self, fan: &[u32], facets: &[Facet]) -> impl Iterator<Item = Vec3> {
        let facing = |corner: &u32| facets[*corner as usize / 3].normal;
        let weighted = move |corner: &u32| facing(corner) * facets[*corner as usize / 3].angles[*corner as usize % 3];
        let mean = fan.iter().map(weighted).sum::<Vec3>().normalize_or(Vec3::Y);
        let all_blend = fan.iter().all(|corner| facing(corner).dot(mean) >= self.half);
        fan.iter().enumerate().map(move |(at, corner)| {
            if all_blend {
                return mean;
            }
            let near = &fan[at.saturating_sub(REACH)..fan.len().min(at + REACH)];
            let blending = near.iter().filter(|other| facing(other).dot(facing(corner)) >= self.whole);
            blending.map(weighted).sum::<Vec3>().normalize_or(mean)
        })
    }
}
