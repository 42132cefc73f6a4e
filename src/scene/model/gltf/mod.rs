//! glTF 2 and GLB. The scene is flattened into one mesh, in the pose it has with no animation playing.

mod accessor;
mod document;
mod materials;
mod nodes;
mod vertices;

use std::path::Path;

use glam::{Affine2, Vec2, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::{self, Index};
use indexmap::IndexSet;

use self::document::{Document, valid};
use self::nodes::Nodes;
use self::vertices::{Pose, attribute};
use super::locate::Locator;
use super::polygon::strip;
use super::{CREASE, MAX_FILE_SIZE, Model, Progress, check_size, unnamed_material};
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::scene::Mesh;

pub fn load(path: &Path, files: &Files, progress: &Progress) -> Result<Model, Diagnostic> {
    let (bytes, locator, mut warnings) = (files.read(path, MAX_FILE_SIZE)?, Locator::new(files), Vec::new());
    let document = Document::parse(path, &bytes, &locator, &mut warnings)?;
    let nodes = Nodes::new(&document)?;
    check_total_size(&document, &nodes)?;
    let mut builder = Builder { document: &document, mesh: Mesh::default(), used: IndexSet::new(), has_lines: false };
    for (done, &node) in nodes.shown.iter().enumerate() {
        progress.set(0.2 + 0.4 * done as f32 / nodes.shown.len() as f32);
        builder.add_node(node, &nodes)?;
    }
    let Builder { mut mesh, used, has_lines, .. } = builder;
    warnings.extend(has_lines.then(|| Diagnostic::warning("lines and points are left out")));

    let used: Vec<_> =
        used.iter().map(|index| index.map(|index| document.get(index)).transpose()).collect::<Result<_, _>>()?;
    let loader = materials::Loader { path, document: &document, locator: &locator };
    let materials = loader.load(&used, &unnamed_material(&mesh), &mut warnings)?;
    let transforms: Vec<_> = used
        .iter()
        .map(|material| material.map_or(Affine2::IDENTITY, |material| materials::uv_mapping(material).1))
        .collect();
    mesh.transform_uvs(&transforms);
    // Missing normals are flat, as the specification asks: each triangle is a group of its own.
    let model = Model::new(mesh, materials, |triangle| triangle as u32 + 1, CREASE)?;
    Ok(Model { warnings: warnings.into_iter().map(|warning| warning.in_file(path)).collect(), ..model })
}

/// Runs of primitives that draw from the same vertices.
fn sharing_vertices(mesh: &json::Mesh) -> impl Iterator<Item = &[Primitive]> {
    mesh.primitives.chunk_by(|a, b| a.attributes == b.attributes && a.targets.is_none() && b.targets.is_none())
}

/// Refuses by the declared counts, before any memory is spent: a small file can use one mesh very many times.
fn check_total_size(document: &Document, nodes: &Nodes) -> Result<(), Diagnostic> {
    let count = |accessor: Option<Index<json::Accessor>>| {
        accessor.and_then(|index| document.root.get(index)).map_or(3.0, |accessor| accessor.count.0 as f64)
    };
    let positions = |primitive: &Primitive| attribute(primitive, Semantic::Positions);
    let size = |mesh: &json::Mesh| {
        let vertices = sharing_vertices(mesh).map(|run| count(positions(&run[0]))).sum();
        let corners: f64 =
            mesh.primitives.iter().map(|primitive| count(primitive.indices.or(positions(primitive))).max(3.0)).sum();
        glam::dvec2(vertices, corners / 3.0)
    };
    let sizes: Vec<_> = document.root.meshes.iter().map(size).collect();
    let total: glam::DVec2 =
        nodes.shown.iter().filter_map(|node| sizes.get(document.root.nodes[node.value()].mesh?.value())).sum();
    check_size(total.x as usize, total.y as usize)
}

struct Builder<'a> {
    document: &'a Document<'a>,
    mesh: Mesh,
    /// The file's materials, in the order of the parts' materials.
    used: IndexSet<Option<Index<json::Material>>>,
    has_lines: bool,
}

impl Builder<'_> {
    fn add_node(&mut self, index: Index<json::Node>, nodes: &Nodes) -> Result<(), Diagnostic> {
        let document = self.document;
        let node = document.get(index)?;
        let Some(mesh_index) = node.mesh else { return Ok(()) };
        let mesh = document.get(mesh_index)?;
        let pose = Pose {
            transform: nodes.transforms[index.value()],
            joints: &node.skin.map(|skin| nodes.joints(document, skin)).transpose()?.unwrap_or_default(),
            morph_weights: node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default(),
        };
        let in_mesh =
            |error: Diagnostic| Diagnostic { message: format!("mesh {mesh_index}: {}", error.message), ..error };
        sharing_vertices(mesh).try_for_each(|primitives| self.add_primitives(primitives, &pose)).map_err(in_mesh)
    }

    fn add_primitives(&mut self, primitives: &[Primitive], pose: &Pose) -> Result<(), Diagnostic> {
        let material = primitives[0].material.map(|index| self.document.get(index)).transpose()?;
        let uv_set = material.map_or(0, |material| materials::uv_mapping(material).0);
        let (vertices, is_mirrored) = vertices::read(self.document, &primitives[0], uv_set, pose)?;
        let (first, count) = (self.mesh.positions.len() as u32, vertices.positions.len() as u32);
        for primitive in primitives.iter().filter(|_| count > 0) {
            let triangles = self.triangles(primitive, count)?;
            if !triangles.is_empty() {
                let wound = |[a, b, c]: [u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
                self.mesh.indices.extend(triangles.into_iter().flat_map(wound).map(|vertex| first + vertex));
                self.mesh.end_part(self.used.insert_full(primitive.material).0);
            }
        }
        append_vertices(&mut self.mesh, vertices);
        check_size(self.mesh.positions.len(), self.mesh.triangles().len())
    }

    fn triangles(&mut self, primitive: &Primitive, vertices: u32) -> Result<Vec<[u32; 3]>, Diagnostic> {
        let corners =
            primitive.indices.map_or_else(|| Ok((0..vertices).collect()), |indices| self.document.indices(indices))?;
        if let Some(corner) = corners.iter().find(|&&corner| corner >= vertices) {
            return Err(Diagnostic::error(format!(
                "vertex {corner} is out of range: there are {vertices}, counted from 0"
            )));
        }
        Ok(match valid(&primitive.mode, "a primitive's mode")? {
            Mode::Triangles => match corners.as_chunks() {
                (triangles, []) => triangles.to_vec(),
                _ => return Err(Diagnostic::error(format!("{} corners do not make whole triangles", corners.len()))),
            },
            Mode::TriangleStrip => strip(&corners).collect(),
            Mode::TriangleFan => corners.array_windows().skip(1).map(|&[b, c]| [corners[0], b, c]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => {
                self.has_lines = true;
                Vec::new()
            }
        })
    }
}

fn append_vertices(mesh: &mut Mesh, more: Mesh) {
    /// An attribute that only some primitives have is `absent` for the rest.
    fn append<T: Clone>(values: &mut Option<Vec<T>>, more: Option<Vec<T>>, [before, after]: [usize; 2], absent: T) {
        if values.is_some() || more.is_some() {
            let values = values.get_or_insert_with(|| vec![absent.clone(); before]);
            values.extend(more.unwrap_or_default());
            values.resize(after, absent);
        }
    }
    let counts = [mesh.positions.len(), mesh.positions.len() + more.positions.len()];
    append(&mut mesh.uvs, more.uvs, counts, Vec2::ZERO);
    append(&mut mesh.colors, more.colors, counts, Vec4::ONE);
    // The file's tangents are kept only if every vertex has one.
    let earlier = if counts[0] == 0 { Some(Vec::new()) } else { mesh.tangents.take() };
    mesh.tangents = earlier.zip(more.tangents).map(|(mut tangents, more)| {
        tangents.extend(more);
        tangents
    });
    mesh.positions.extend(more.positions);
    mesh.normals.extend(more.normals);
}
