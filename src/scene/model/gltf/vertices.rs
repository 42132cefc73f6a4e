//! A glTF primitive's vertices, morphed, skinned and placed.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::document::Document;
use crate::diagnostic::Diagnostic;
use crate::scene::Mesh;

/// How a node holds its mesh.
pub struct Pose<'a> {
    pub transform: Mat4,
    /// Empty without a skin.
    pub joints: &'a [Mat4],
    pub morph_weights: &'a [f32],
}

pub fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// A mesh without triangles, and whether it is mirrored. A normal that is missing or not a number is zero.
pub fn read(document: &Document, primitive: &Primitive, uv_set: u32, pose: &Pose) -> Result<(Mesh, bool), Diagnostic> {
    let positions = attribute(primitive, Semantic::Positions)
        .map(|at| document.vectors(at, Vec3::from_array))
        .transpose()?
        .unwrap_or_default();
    let source = Source { document, primitive, count: positions.len() };
    let mut mesh = Mesh {
        normals: source
            .named(Semantic::Normals, Vec3::from_array)?
            .unwrap_or_else(|| vec![Vec3::ZERO; positions.len()]),
        // glTF counts v from the top of the image.
        uvs: source.named(Semantic::TexCoords(uv_set), |[u, v]| Vec2::new(u, 1.0 - v))?,
        colors: source.named(Semantic::Colors(0), Vec4::from_array)?,
        tangents: source.named(Semantic::Tangents, Vec4::from_array)?,
        positions,
        ..Mesh::default()
    };
    source.morph(&mut mesh, pose.morph_weights)?;
    let skinned = source.skin(pose.joints)?;
    let rigid = Placement::new(pose.transform);
    (0..source.count).for_each(|vertex| match &skinned {
        Some(transforms) => Placement::new(transforms[vertex]).apply(&mut mesh, vertex),
        None => rigid.apply(&mut mesh, vertex),
    });
    if let Some(vertex) = mesh.positions.iter().position(|position| !position.is_finite()) {
        return Err(Diagnostic::error(format!("vertex {vertex} has a position that is not a number")));
    }
    let first = skinned.and_then(|transforms| transforms.first().copied()).map_or(rigid, Placement::new);
    Ok((mesh, first.handedness < 0.0))
}

struct Source<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    count: usize,
}

impl Source<'_> {
    fn named<T: Clone, const N: usize>(
        &self,
        semantic: Semantic,
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Option<Vec<T>>, Diagnostic> {
        attribute(self.primitive, semantic).map(|accessor| self.per_vertex(accessor, make)).transpose()
    }

    fn per_vertex<T: Clone, const N: usize>(
        &self,
        accessor: Index<Accessor>,
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, Diagnostic> {
        match self.document.get(accessor)?.count.0 {
            count if count == self.count as u64 => self.document.vectors(accessor, make),
            count => {
                Err(Diagnostic::error(format!("accessor {accessor} has {count} values for {} vertices", self.count)))
            }
        }
    }

    fn morph(&self, mesh: &mut Mesh, weights: &[f32]) -> Result<(), Diagnostic> {
        for (target, &weight) in
            self.primitive.targets.iter().flatten().zip(weights).filter(|(_, weight)| **weight != 0.0)
        {
            for (values, shifts) in [(&mut mesh.positions, target.positions), (&mut mesh.normals, target.normals)] {
                let shifts = shifts.map(|shifts| self.per_vertex(shifts, Vec3::from_array)).transpose()?;
                values.iter_mut().zip(shifts.into_iter().flatten()).for_each(|(value, shift)| *value += weight * shift);
            }
        }
        Ok(())
    }

    /// Each vertex's transform, if it is skinned.
    fn skin(&self, joints: &[Mat4]) -> Result<Option<Vec<Mat4>>, Diagnostic> {
        let mut transforms = None;
        for set in (0..).take_while(|_| !joints.is_empty()) {
            let indices = self.named(Semantic::Joints(set), |indices: [f32; 4]| indices.map(|index| index as usize))?;
            let Some((indices, weights)) =
                indices.zip(self.named(Semantic::Weights(set), |weights: [f32; 4]| weights)?)
            else {
                break;
            };
            let transforms = transforms.get_or_insert_with(|| vec![Mat4::ZERO; self.count]);
            for ((transform, indices), weights) in transforms.iter_mut().zip(indices).zip(weights) {
                for (index, weight) in indices.into_iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
                    *transform += *joints
                        .get(index)
                        .ok_or_else(|| Diagnostic::error(format!("the skin has no joint {index}")))?
                        * weight;
                }
            }
        }
        // The last element is the sum of the weights, which need not be 1.
        let normalised =
            |transform: Mat4| if transform.w_axis.w > 0.0 { transform / transform.w_axis.w } else { joints[0] };
        Ok(transforms.map(|transforms: Vec<_>| transforms.into_iter().map(normalised).collect()))
    }
}

struct Placement {
    transform: Mat4,
    for_normals: Mat3,
    /// -1 if it mirrors.
    handedness: f32,
}

impl Placement {
    fn new(transform: Mat4) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| transform.col(axis).truncate());
        let handedness = x.cross(y).dot(z).signum();
        // Cofactors are the inverse transpose up to scale, and exist for a flattened node too.
        Self { transform, for_normals: Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness, handedness }
    }

    fn apply(&self, mesh: &mut Mesh, vertex: usize) {
        mesh.positions[vertex] = (self.transform * mesh.positions[vertex].extend(1.0)).truncate();
        mesh.normals[vertex] = (self.for_normals * mesh.normals[vertex]).normalize_or_zero();
        if let Some(tangent) = mesh.tangents.as_mut().map(|tangents| &mut tangents[vertex]) {
            *tangent = (self.transform * tangent.with_w(0.0))
                .truncate()
                .normalize_or_zero()
                .extend(tangent.w * self.handedness);
        }
    }
}
