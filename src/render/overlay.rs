//! What is drawn into the picture beside the user's shader: the sky, light cubes, wireframes and normals.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec3, Vec4};
use wgpu::{BindingResource, BindingType, PrimitiveTopology, ShaderStages, VertexStepMode};

use super::bindings::sampling;
use super::canvas::{bind_group, buffer_range};
use super::meshes::{Meshes, Stream, Uploaded};
use super::pipeline::{Recipe, Stages, buffer_type, color_target, entry};
use super::target::Attachments;
use super::textures::Textures;
use super::{Gpu, Picture};
use crate::diagnostic::Diagnostic;
use crate::project::{Frame, HALVE_DEPTH, Viewer};
use crate::scene::shapes::Shape;
use crate::scene::{Filter, Model, Wrap};
use crate::shader::Convention;
use crate::shader::meaning::Attribute;

const EDGE_COLOR: Vec3 = Vec3::new(0.05, 0.05, 0.05);
const NORMAL_COLOR: Vec3 = Vec3::new(0.34, 0.71, 0.91);
const POSITIONS: Stream = Stream::Attribute(Attribute::Position);
const NORMALS: Stream = Stream::Attribute(Attribute::Normal);

static CUBE: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(Shape::Cube.model(Some(1))));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Sky,
    Solid,
    Edges,
    Normals,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Block {
    matrix: Mat4,
    color: Vec3,
    amount: f32,
}

/// One draw call.
pub(super) struct Mark {
    kind: Kind,
    offset: u32,
    streams: Vec<Uploaded>,
    sky: Option<(Picture, wgpu::Sampler)>,
}

impl Mark {
    pub fn identity(&self) -> (Kind, Option<u64>) {
        (self.kind, self.sky.as_ref().map(|(sky, _)| sky.content))
    }
}

/// The frame's marks, with their uniforms appended to `uniforms`.
pub(super) fn marks(
    gpu: &Gpu,
    (meshes, textures): (&mut Meshes, &mut Textures),
    frame: &Frame,
    Viewer { camera, aspect, .. }: Viewer,
    uniforms: &mut Vec<u8>,
) -> Result<Vec<Mark>, Diagnostic> {
    let up = if frame.picture().program.convention == Convention::OpenGl { -1.0 } else { 1.0 };
    let to_clip = Mat4::from_scale(Vec3::new(1.0, up, 1.0)) * HALVE_DEPTH * camera.projection(aspect) * camera.view();
    let mut append = |block: Block| {
        let offset = uniforms.len().next_multiple_of(gpu.limits.min_uniform_buffer_offset_alignment as usize);
        uniforms.resize(offset, 0);
        uniforms.extend_from_slice(bytemuck::bytes_of(&block));
        offset as u32
    };
    let mut marks = Vec::new();
    let view = &frame.preset.view;
    if let Some(texels) = view.sky.as_ref().and_then(|source| frame.project.assets.textures.get(source)) {
        let sky = textures.loaded(gpu, texels);
        let reach = (camera.fov.to_radians() / 2.0).tan();
        let to_ray = Mat4::from_translation(Vec3::NEG_Z) * Mat4::from_scale(Vec3::new(reach * aspect, reach * up, 1.0));
        let matrix = Mat4::from_mat3(Mat3::from_mat4(camera.view()).transpose()) * to_ray;
        // High dynamic range images hold linear light, and no shader of the user's stands between them and the screen.
        let amount = if sky.view.texture().format() == wgpu::TextureFormat::Rgba16Float { 1.0 / 2.2 } else { 1.0 };
        let sky = Some((sky, textures.sampler(gpu, sampling(Wrap::Clamp, Filter::Linear))));
        marks.push(Mark {
            kind: Kind::Sky,
            offset: append(Block { matrix, color: Vec3::ONE, amount }),
            streams: Vec::new(),
            sky,
        });
    }

    let mut add = |kind, model: &Arc<Model>, streams: [Stream; 2], block| -> Result<(), Diagnostic> {
        let streams = streams.into_iter().map(|stream| meshes.get(gpu, model, stream)).collect::<Result<_, _>>()?;
        marks.push(Mark { kind, offset: append(block), streams, sky: None });
        Ok(())
    };
    for (light, side) in frame.lights.iter().filter_map(|light| Some((light, light.marker?))) {
        let matrix = to_clip * Mat4::from_translation(light.position) * Mat4::from_scale(Vec3::splat(side / 2.0));
        // Skipped out of view, since a software driver takes a while to compile even this.
        if may_be_seen(CUBE.bounds.corners().map(|corner| matrix * corner.extend(1.0))) {
            add(Kind::Solid, &CUBE, [POSITIONS, Stream::Triangles], Block { matrix, color: light.color, amount: 0.0 })?;
        }
    }
    for object in &frame.objects {
        let block =
            |color| Block { matrix: to_clip * object.matrix, color, amount: object.model.bounds.radius() * 0.05 };
        if view.wireframe {
            add(Kind::Edges, &object.model, [POSITIONS, Stream::Edges], block(EDGE_COLOR))?;
        }
        if view.normals {
            add(Kind::Normals, &object.model, [POSITIONS, NORMALS], block(NORMAL_COLOR))?;
        }
    }
    Ok(marks)
}

fn may_be_seen(corners: [Vec4; 8]) -> bool {
    let sides = [Vec4::W + Vec4::X, Vec4::W - Vec4::X, Vec4::W + Vec4::Y, Vec4::W - Vec4::Y];
    sides.iter().all(|side| corners.iter().any(|corner| corner.dot(*side) > 0.0))
}

#[derive(Default)]
pub(super) struct Overlays(HashMap<(Kind, Attachments), wgpu::RenderPipeline>);

impl Overlays {
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        onto: Attachments,
        uniforms: &wgpu::Buffer,
        mark: &Mark,
    ) {
        let pipeline = self.0.entry((mark.kind, onto)).or_insert_with(|| build(gpu, mark.kind, onto));
        let block = [(0, buffer_range(uniforms, 0, size_of::<Block>() as u64))];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group(gpu, &pipeline.get_bind_group_layout(0), block), &[mark.offset]);
        if let Some((sky, sampler)) = &mark.sky {
            let resources = [(0, BindingResource::TextureView(&sky.view)), (1, BindingResource::Sampler(sampler))];
            pass.set_bind_group(1, &bind_group(gpu, &pipeline.get_bind_group_layout(1), resources), &[]);
            return pass.draw(0..3, 0..1);
        }
        let (positions, second) = (&mark.streams[0].buffer, &mark.streams[1].buffer);
        pass.set_vertex_buffer(0, positions.slice(..));
        if mark.kind == Kind::Normals {
            pass.set_vertex_buffer(1, second.slice(..));
            pass.draw(0..2, 0..(second.size() / NORMALS.stride()) as u32);
        } else {
            pass.set_index_buffer(second.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..(second.size() / 4) as u32, 0, 0..1);
        }
    }
}

fn build(gpu: &Gpu, kind: Kind, onto: Attachments) -> wgpu::RenderPipeline {
    let module = gpu.device.create_shader_module(wgpu::include_wgsl!("shaders/overlay.wgsl"));
    let layout =
        |entries: &[_]| gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let block = layout(&[entry(0, ShaderStages::VERTEX_FRAGMENT, buffer_type(wgpu::BufferBindingType::Uniform, true))]);
    let cube = BindingType::Texture {
        sample_type: Default::default(),
        view_dimension: wgpu::TextureViewDimension::Cube,
        multisampled: false,
    };
    let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let sky = layout(&[entry(0, ShaderStages::FRAGMENT, cube), entry(1, ShaderStages::FRAGMENT, sampler)]);
    let (vertex, fragment, streams, topology) = match kind {
        Kind::Sky => ("behind", "skyward", 0, PrimitiveTopology::TriangleList),
        Kind::Solid => ("solid", "plain", 1, PrimitiveTopology::TriangleList),
        Kind::Edges => ("edges", "plain", 1, PrimitiveTopology::LineList),
        Kind::Normals => ("normals", "plain", 2, PrimitiveTopology::LineList),
    };
    let recipe = Recipe {
        layouts: &[&block, &sky][..if kind == Kind::Sky { 2 } else { 1 }],
        streams: &[(POSITIONS, 0), (NORMALS, 1)][..streams],
        step_mode: if kind == Kind::Normals { VertexStepMode::Instance } else { VertexStepMode::Vertex },
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth: Some(wgpu::CompareFunction::LessEqual),
        samples: onto.samples,
        targets: &[Some(color_target(onto, true))],
    };
    recipe.build(gpu, Stages { vertex: (&module, Some(vertex)), fragment: (&module, Some(fragment)) })
}
