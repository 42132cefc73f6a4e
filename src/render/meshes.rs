//! Vertex and index buffers, each made when a shader first reads it.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3, Vec4};
use wgpu::{BufferUsages, VertexFormat};

use super::Gpu;
use super::resident::{Resident, serial};
use crate::diagnostic::Diagnostic;
use crate::scene::shapes::Shape;
use crate::scene::{Mesh, Model, Part};
use crate::shader::meaning::Attribute;
use crate::shader::{Input, Scalar};

/// A large buffer is filled this much at a time, so that it is never held a second time on its way.
const UPLOAD_BYTES: usize = 2 << 20;

/// What a program that fills its target draws. No vertex is shared, so they are numbered 0 to 5.
pub(super) static QUAD: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y];
    let mesh = Mesh {
        positions: corners.map(|corner| (corner * 2.0 - 1.0).extend(0.0)).into(),
        normals: vec![Vec3::Z; 6],
        uvs: Some(corners.into()),
        colors: None,
        tangents: Some(vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 6]),
        indices: (0..6).collect(),
        parts: vec![Part { indices: 0..6, material: 0 }],
    };
    Arc::new(Model { mesh, ..Shape::Plane.model(Some(1)) })
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stream {
    Attribute(Attribute),
    /// (0, 0, 0, 1) for every vertex.
    Constant(Scalar),
    Triangles,
    /// Each triangle's sides, as a list of lines.
    Edges,
}

impl Stream {
    pub fn of(input: &Input) -> Self {
        input.attribute.filter(|_| input.scalar == Scalar::Float).map_or(Self::Constant(input.scalar), Self::Attribute)
    }

    pub fn format(self) -> VertexFormat {
        match self {
            Self::Attribute(Attribute::Position | Attribute::Normal | Attribute::Bitangent) => VertexFormat::Float32x3,
            Self::Attribute(Attribute::TexCoord) => VertexFormat::Float32x2,
            Self::Attribute(Attribute::Color) => VertexFormat::Unorm16x4,
            Self::Attribute(Attribute::Tangent) | Self::Constant(Scalar::Float) => VertexFormat::Float32x4,
            Self::Constant(Scalar::Int) => VertexFormat::Sint32x4,
            Self::Constant(Scalar::Uint | Scalar::Bool) | Self::Triangles | Self::Edges => VertexFormat::Uint32x4,
        }
    }

    pub fn stride(self) -> u64 {
        if matches!(self, Self::Constant(_)) { 0 } else { self.format().size() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Uploaded {
    pub buffer: wgpu::Buffer,
    pub serial: u64,
}

#[derive(Default)]
pub(super) struct Meshes(Resident<Model, Stream, Result<Uploaded, Diagnostic>>);

impl Meshes {
    pub fn get(&mut self, gpu: &Gpu, model: &Arc<Model>, stream: Stream) -> Result<Uploaded, Diagnostic> {
        self.0
            .get_or_make(model, stream, || Ok(Uploaded { buffer: upload(gpu, &model.mesh, stream)?, serial: serial() }))
    }

    pub fn forget_dropped(&mut self) {
        self.0.forget_dropped();
    }
}

fn upload(gpu: &Gpu, mesh: &Mesh, stream: Stream) -> Result<wgpu::Buffer, Diagnostic> {
    let usage =
        if matches!(stream, Stream::Triangles | Stream::Edges) { BufferUsages::INDEX } else { BufferUsages::VERTEX };
    let filled = |contents: &[u8]| {
        if contents.len() as u64 > gpu.limits.max_buffer_size {
            return Err(Diagnostic::error("the model is larger than this GPU's buffers can be"));
        }
        gpu.checked(|| {
            let buffer = gpu.buffer(contents.len() as u64, usage);
            for (index, piece) in contents.chunks(UPLOAD_BYTES).enumerate() {
                gpu.queue.write_buffer(&buffer, (index * UPLOAD_BYTES) as u64, piece);
                if piece.len() == UPLOAD_BYTES {
                    gpu.queue.submit([]);
                    _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());
                }
            }
            buffer
        })
    };
    let zeros = || gpu.checked(|| gpu.buffer(mesh.positions.len() as u64 * stream.stride(), usage));
    match (stream, &mesh.uvs, &mesh.tangents) {
        (Stream::Attribute(Attribute::Position), ..) => filled(bytemuck::cast_slice(&mesh.positions)),
        (Stream::Attribute(Attribute::Normal), ..) => filled(bytemuck::cast_slice(&mesh.normals)),
        (Stream::Attribute(Attribute::TexCoord), Some(uvs), _) => filled(bytemuck::cast_slice(uvs)),
        (Stream::Attribute(Attribute::Tangent), _, Some(tangents)) => filled(bytemuck::cast_slice(tangents)),
        (Stream::Attribute(Attribute::Bitangent), _, Some(tangents)) => {
            let pairs = mesh.normals.iter().zip(tangents);
            let bitangents: Vec<_> =
                pairs.map(|(normal, tangent)| normal.cross(tangent.truncate()) * tangent.w).collect();
            filled(bytemuck::cast_slice(&bitangents))
        }
        (Stream::Attribute(Attribute::Color), ..) => {
            let pack = |color: &Vec4| (color * 65535.0).round().as_u16vec4().to_array();
            let colors = mesh.colors.as_ref().map(|colors| colors.iter().map(pack).collect());
            filled(bytemuck::cast_slice(&colors.unwrap_or_else(|| vec![[u16::MAX; 4]; mesh.positions.len()])))
        }
        (Stream::Attribute(_), ..) => zeros(),
        (Stream::Constant(Scalar::Float), ..) => filled(bytemuck::bytes_of(&Vec4::W)),
        (Stream::Constant(_), ..) => filled(bytemuck::bytes_of(&[0_u32, 0, 0, 1])),
        (Stream::Triangles, ..) => filled(bytemuck::cast_slice(&mesh.indices)),
        (Stream::Edges, ..) => {
            let edges: Vec<_> = mesh.indices.as_chunks().0.iter().map(|&[a, b, c]| [a, b, b, c, c, a]).collect();
            filled(bytemuck::cast_slice(&edges))
        }
    }
}
