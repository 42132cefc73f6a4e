//! Polygons as triangles: a fan at first, mended once the positions are known if the polygon is concave.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3};

use crate::diagnostic::Diagnostic;
use crate::scene::Mesh;

const MAX_CORNERS: usize = 10_000;

/// The places in a mesh's indices of the fans of more than one triangle.
#[derive(Default)]
pub struct Fans(Vec<Range<u32>>);

impl Fans {
    /// Adds a polygon's triangles to `indices`; none if it has fewer than three corners.
    #[inline]
    pub fn add(&mut self, corners: &[u32], indices: &mut Vec<u32>) -> Result<(), Diagnostic> {
        if corners.len() > MAX_CORNERS {
            return Err(Diagnostic::error(format!(
                "the face has {} corners; the limit is {MAX_CORNERS}",
                corners.len()
            )));
        }
        let start = indices.len() as u32;
        (2..corners.len()).for_each(|at| indices.extend([corners[0], corners[at - 1], corners[at]]));
        if corners.len() > 3 {
            self.0.push(start..indices.len() as u32);
        }
        Ok(())
    }

    pub fn mend(self, mesh: &mut Mesh) {
        for range in self.0 {
            let fan = mesh.indices[range.start as usize..range.end as usize].as_chunks_mut().0;
            mend(fan, &mesh.positions);
        }
    }
}

fn mend(fan: &mut [[u32; 3]], positions: &[Vec3]) {
    let point = |vertex: u32| positions[vertex as usize].as_dvec3();
    let area = |&[a, b, c]: &[u32; 3]| (point(b) - point(a)).cross(point(c) - point(a));
    let facing: DVec3 = fan.iter().map(area).sum();
    // Where no triangle is turned over, the fan covers exactly the polygon.
    if fan.iter().all(|triangle| area(triangle).dot(facing) >= 0.0) {
        return;
    }
    let Some((across, up)) = facing.try_normalize().map(|normal| normal.any_orthonormal_pair()) else { return };
    let corners: Vec<u32> = fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])).collect();
    let flatten = |&vertex: &u32| DVec2::new(point(vertex).dot(across), point(vertex).dot(up)).to_array();
    let Ok(ears) = earcutr::earcut(&corners.iter().flat_map(flatten).collect::<Vec<_>>(), &[], 2) else { return };
    // Corners in a line give fewer triangles; the places left over get ones with no area.
    fan.fill([corners[0]; 3]);
    for (triangle, ear) in fan.iter_mut().zip(ears.as_chunks::<3>().0) {
        *triangle = ear.map(|corner| corners[corner]);
        if area(triangle).dot(facing) < 0.0 {
            triangle.swap(1, 2);
        }
    }
}

/// The triangles of a strip, all wound the same way.
pub fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.array_windows().enumerate().map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] })
}
