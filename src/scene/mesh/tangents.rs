//! MikkTSpace tangents, which normal maps are baked against.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec2, Vec3, Vec4};

use super::{Mesh, Splitter};

impl Mesh {
    /// The same triangles with MikkTSpace tangents, or with the file's own if it had them.
    pub fn with_tangents(&self) -> Mesh {
        let mut mesh = self.clone();
        match (&self.tangents, &self.uvs) {
            (Some(_), _) => {}
            (None, None) => mesh.tangents = Some(self.normals.iter().copied().map(any_tangent).collect()),
            (None, Some(uvs)) => {
                let splitter = Splitter::new(self.positions.len());
                let mut job = Job { mesh: self, uvs, indices: &mut mesh.indices, splitter };
                // Its error type has no values.
                _ = generate_tangents(&mut job);
                mesh.tangents = Some(job.splitter.finish(&mut mesh));
            }
        }
        mesh
    }
}

/// For a point where the UVs give no direction.
pub fn any_tangent(normal: Vec3) -> Vec4 {
    normal.normalize_or(Vec3::Y).any_orthonormal_vector().extend(1.0)
}

struct Job<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Vec2],
    indices: &'a mut [u32],
    splitter: Splitter<Vec4>,
}

impl Job<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl Geometry for Job<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangles().len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].normalize_or(Vec3::Y).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.uvs[self.vertex(face, corner)].into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let normal = Vec3::from(self.normal(face, corner));
        let usable = |tangent: &Vec4| tangent.truncate().cross(normal).length_squared() > 0.99;
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded())).filter(usable);
        let vertex = self.vertex(face, corner) as u32;
        self.indices[3 * face + corner] =
            self.splitter.vertex_with(vertex, tangent.unwrap_or_else(|| any_tangent(normal)));
    }
}
