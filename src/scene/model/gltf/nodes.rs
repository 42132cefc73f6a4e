//! Where a glTF file's nodes stand.

use glam::{Mat4, Quat, Vec3};
use gltf::json::{Index, Node, Skin};

use super::document::Document;
use crate::diagnostic::Diagnostic;

pub struct Nodes {
    /// Each node's transform to the model's space.
    pub transforms: Vec<Mat4>,
    /// Those of the scene that is shown, parents first.
    pub shown: Vec<Index<Node>>,
}

impl Nodes {
    pub fn new(document: &Document) -> Result<Self, Diagnostic> {
        let nodes = &document.root.nodes;
        let mut is_child = vec![false; nodes.len()];
        for &child in nodes.iter().flat_map(children) {
            document.get(child)?;
            is_child[child.value()] = true;
        }
        let roots: Vec<_> =
            (0..nodes.len()).filter(|&node| !is_child[node]).map(|node| Index::new(node as u32)).collect();
        let scene = match document.root.scene {
            Some(scene) => Some(document.get(scene)?),
            None => document.root.scenes.iter().find(|scene| !scene.nodes.is_empty()),
        };
        let mut transforms = vec![Mat4::IDENTITY; nodes.len()];
        // A skeleton may lie outside the scene, so every node is placed.
        let all = walk(document, &roots, &mut transforms)?;
        let shown = scene.map_or(Ok(all), |scene| walk(document, &scene.nodes, &mut transforms))?;
        Ok(Self { transforms, shown })
    }

    /// What each joint does to a vertex, in the pose that the nodes have.
    pub fn joints(&self, document: &Document, skin: Index<Skin>) -> Result<Vec<Mat4>, Diagnostic> {
        let skin = document.get(skin)?;
        let unbind = skin
            .inverse_bind_matrices
            .map(|matrices| document.vectors(matrices, |m| Mat4::from_cols_array(&m)))
            .transpose()?;
        let unbind = unbind.into_iter().flatten().chain(std::iter::repeat(Mat4::IDENTITY));
        skin.joints
            .iter()
            .zip(unbind)
            .map(|(&joint, unbind)| document.get(joint).map(|_| self.transforms[joint.value()] * unbind))
            .collect()
    }
}

fn children(node: &Node) -> &[Index<Node>] {
    node.children.as_deref().unwrap_or_default()
}

/// Places the nodes under `roots` and lists them. It keeps its own stack, since a chain of nodes can be very deep.
fn walk(document: &Document, roots: &[Index<Node>], transforms: &mut [Mat4]) -> Result<Vec<Index<Node>>, Diagnostic> {
    let (mut seen, mut order) = (vec![false; transforms.len()], Vec::new());
    let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, Mat4::IDENTITY)).collect();
    while let Some((index, parent)) = stack.pop() {
        let node = document.get(index)?;
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(Diagnostic::error(format!("node {index} is its own ancestor, or has two parents")));
        }
        let transform = parent * local_transform(node);
        transforms[index.value()] = transform;
        order.push(index);
        stack.extend(children(node).iter().rev().map(|&child| (child, transform)));
    }
    Ok(order)
}

fn local_transform(node: &Node) -> Mat4 {
    node.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
        let rotation = node.rotation.and_then(|rotation| glam::Vec4::from(rotation.0).try_normalize());
        Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
            node.translation.unwrap_or_default().into(),
        )
    })
}
