//! Giving each corner its own value of an attribute, with as few new vertices as that takes.

use bytemuck::Pod;
use rustc_hash::FxHashMap;

use super::Mesh;

pub struct Splitter<T> {
    values: Vec<T>,
    has_value: Vec<bool>,
    copies: FxHashMap<(u32, [u32; 4]), u32>,
    /// The vertex that each new one is a copy of.
    originals: Vec<u32>,
}

impl<T: Pod + PartialEq> Splitter<T> {
    pub fn new(vertices: usize) -> Self {
        Self {
            values: vec![T::zeroed(); vertices],
            has_value: vec![false; vertices],
            copies: FxHashMap::default(),
            originals: Vec::new(),
        }
    }

    /// `vertex` itself, or a copy if it already has another value.
    pub fn vertex_with(&mut self, vertex: u32, value: T) -> u32 {
        let at = vertex as usize;
        if !std::mem::replace(&mut self.has_value[at], true) || self.values[at] == value {
            self.values[at] = value;
            return vertex;
        }
        let mut bits = [0; 4];
        bytemuck::bytes_of_mut(&mut bits)[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        *self.copies.entry((vertex, bits)).or_insert_with(|| {
            self.originals.push(vertex);
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }

    /// Adds the copies to `mesh`, and returns every vertex's value.
    pub fn finish(self, mesh: &mut Mesh) -> Vec<T> {
        fn copy<A: Copy>(attribute: Option<&mut Vec<A>>, originals: &[u32]) {
            if let Some(attribute) = attribute {
                attribute.reserve_exact(originals.len());
                originals.iter().for_each(|&vertex| attribute.push(attribute[vertex as usize]));
            }
        }
        copy(Some(&mut mesh.positions), &self.originals);
        copy(Some(&mut mesh.normals), &self.originals);
        copy(mesh.uvs.as_mut(), &self.originals);
        copy(mesh.colors.as_mut(), &self.originals);
        copy(mesh.tangents.as_mut(), &self.originals);
        self.values
    }
}
