//! Programs as render pipelines, each built once and shared between threads.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wgpu::{BindGroupLayout, BindGroupLayoutEntry, BindingType, BufferBindingType, ShaderStages};

use super::meshes::Stream;
use super::resident::{Resident, serial};
use super::target::{Attachments, DEPTH};
use super::textures::view_dimension;
use super::{Gpu, Surface};
use crate::diagnostic::Diagnostic;
use crate::project::Frame;
use crate::shader::inspect::{self, Instrumented, LogReader, Tool};
use crate::shader::{Convention, Interface, Program, Sampler, Slot, Texel, limits};

pub(super) struct Pipeline {
    pub raw: wgpu::RenderPipeline,
    pub serial: u64,
    /// The user's resources, then the tools'.
    pub layouts: [BindGroupLayout; 2],
    /// Whether one bind group serves all draw calls, with dynamic offsets. Direct3D has those for only 8 blocks.
    pub is_dynamic: bool,
    pub log_bytes: u64,
    pub log: LogReader,
    pub warning: Option<Diagnostic>,
}

type Built = Result<Arc<Pipeline>, Diagnostic>;
type Variants = Resident<Program, (Tool, Attachments), Built>;

#[derive(Clone)]
pub struct Pipelines {
    pub gpu: Gpu,
    built: Arc<Mutex<Variants>>,
}

impl Pipelines {
    pub fn new(gpu: Gpu) -> Self {
        Self { gpu, built: Arc::default() }
    }

    /// Builds what drawing `frame` will need, so that the thread that draws need not, and says if it cannot be drawn.
    pub fn prepare(&self, frame: &Frame, samples: u32) -> Result<(), Diagnostic> {
        frame.steps().try_for_each(|step| {
            let surface = if step.pass.is_some() { Surface::Pass } else { Surface::Picture { samples } };
            self.get(step.program, &Tool::Plain, surface.attachments(&self.gpu, step)).map(drop)
        })
    }

    pub(super) fn get(&self, program: &Arc<Program>, tool: &Tool, attachments: Attachments) -> Built {
        let key = (tool.clone(), attachments);
        if let Some(built) = self.lock().get(program, key.clone()) {
            return built;
        }
        // Not under the lock: the window goes on drawing while another thread builds.
        let built = limits::with_deep_stack(|| build(&self.gpu, program, tool, attachments)).flatten();
        let built = built.map(Arc::new).map_err(|error| about(program, error));
        self.lock().get_or_make(program, key, || built)
    }

    pub(super) fn forget_dropped(&self) {
        self.lock().forget_dropped();
    }

    fn lock(&self) -> MutexGuard<'_, Variants> {
        self.built.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives the error the program's last stage as its file, if it has none.
pub(super) fn about(program: &Program, error: Diagnostic) -> Diagnostic {
    let output = program.fragment.module.entry_points.first().map(|entry| &entry.function);
    let written =
        output.and_then(|function| function.body.span_iter().find_map(|(_, &at)| program.fragment.map.locate(at)));
    match (error.path(), written.map(|at| at.path).or(program.sources.first().map(|source| source.path.clone()))) {
        (None, Some(path)) => error.in_file(&path),
        _ => error,
    }
}

fn build(gpu: &Gpu, program: &Program, tool: &Tool, attachments: Attachments) -> Result<Pipeline, Diagnostic> {
    let Instrumented { vertex, fragment, log_words, vertex_writes_log, log, warning } =
        inspect::instrument(program, tool, gpu.for_inspection())?;
    let interface = &program.interface;
    let attributes: Vec<_> = interface.inputs.iter().map(|input| (Stream::of(input), input.location)).collect();
    let has_output = |location| {
        matches!(tool, Tool::Show(..) | Tool::BadNumbers)
            || interface.outputs.iter().any(|output| output.location == location)
    };
    let targets: Vec<_> = (0..attachments.count).map(|at| Some(color_target(attachments, has_output(at)))).collect();
    let is_dynamic = interface.blocks.len() as u32 <= gpu.limits.max_dynamic_uniform_buffers_per_pipeline_layout;
    gpu.checked(|| {
        let layouts =
            [resource_entries(interface, is_dynamic), tool_entries(log_words > 0, vertex_writes_log)].map(|entries| {
                gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
            });
        let stages = Stages { vertex: (&module(gpu, vertex), None), fragment: (&module(gpu, fragment), None) };
        let front_face = match program.convention {
            Convention::OpenGl => wgpu::FrontFace::Cw,
            Convention::WebGpu => wgpu::FrontFace::Ccw,
        };
        // A probe finds the nearest surface by itself.
        let depth =
            if matches!(tool, Tool::Probe(_)) { wgpu::CompareFunction::Always } else { wgpu::CompareFunction::Less };
        let raw = Recipe {
            layouts: &layouts.each_ref(),
            streams: &attributes,
            step_mode: wgpu::VertexStepMode::Vertex,
            primitive: wgpu::PrimitiveState { front_face, ..Default::default() },
            depth: Some(depth),
            samples: attachments.samples,
            targets: &targets,
        }
        .build(gpu, stages);
        Pipeline { raw, serial: serial(), layouts, is_dynamic, log_bytes: u64::from(log_words) * 4, log, warning }
    })
}

/// Each stage's module, and its entry point if it has several.
pub(super) struct Stages<'a> {
    pub vertex: (&'a wgpu::ShaderModule, Option<&'a str>),
    pub fragment: (&'a wgpu::ShaderModule, Option<&'a str>),
}

/// What differs between our pipelines, their shaders aside.
pub(super) struct Recipe<'a> {
    pub layouts: &'a [&'a BindGroupLayout],
    /// A vertex buffer each, with its location.
    pub streams: &'a [(Stream, u32)],
    pub step_mode: wgpu::VertexStepMode,
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::CompareFunction>,
    pub samples: u32,
    pub targets: &'a [Option<wgpu::ColorTargetState>],
}

impl Recipe<'_> {
    pub fn build(&self, gpu: &Gpu, Stages { vertex, fragment }: Stages) -> wgpu::RenderPipeline {
        let attribute = |&(stream, shader_location): &(Stream, u32)| {
            [wgpu::VertexAttribute { format: stream.format(), offset: 0, shader_location }]
        };
        let attributes: Vec<_> = self.streams.iter().map(attribute).collect();
        let buffers = self.streams.iter().zip(&attributes).map(|((stream, _), attributes)| {
            Some(wgpu::VertexBufferLayout { array_stride: stream.stride(), step_mode: self.step_mode, attributes })
        });
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &self.layouts.iter().copied().map(Some).collect::<Vec<_>>(),
            ..Default::default()
        });
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: vertex.0,
                entry_point: vertex.1,
                compilation_options: Default::default(),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            fragment: Some(wgpu::FragmentState {
                module: fragment.0,
                entry_point: fragment.1,
                compilation_options: Default::default(),
                targets: self.targets,
            }),
            primitive: self.primitive,
            depth_stencil: self.depth.map(|compare| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(compare != wgpu::CompareFunction::Always),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(super) fn color_target(attachments: Attachments, is_written: bool) -> wgpu::ColorTargetState {
    let write_mask = match (is_written, attachments.opaque) {
        (false, _) => wgpu::ColorWrites::empty(),
        (true, true) => wgpu::ColorWrites::COLOR,
        (true, false) => wgpu::ColorWrites::ALL,
    };
    wgpu::ColorTargetState { format: attachments.format, blend: None, write_mask }
}

fn module(gpu: &Gpu, module: naga::Module) -> wgpu::ShaderModule {
    let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Naga(Cow::Owned(module)) };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: the only check left out requires that no loop runs forever, and `inspect::instrument` bounds each one.
    unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) }
}

pub(super) fn entry(binding: u32, visibility: ShaderStages, ty: BindingType) -> BindGroupLayoutEntry {
    BindGroupLayoutEntry { binding, visibility, ty, count: None }
}

pub(super) fn buffer_type(ty: BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

/// Depth can be filtered only by comparing it.
pub(super) fn can_filter(interface: &Interface, sampler: &Sampler) -> bool {
    sampler.comparison || sampler.texture.is_none_or(|index| interface.textures[index].texel == Texel::Float)
}

fn resource_entries(interface: &Interface, is_dynamic: bool) -> Vec<BindGroupLayoutEntry> {
    let at = |slot: Slot, ty| {
        let mut stages = ShaderStages::NONE;
        stages.set(ShaderStages::VERTEX, slot.in_vertex);
        stages.set(ShaderStages::FRAGMENT, slot.in_fragment);
        entry(slot.binding, stages, ty)
    };
    let blocks =
        interface.blocks.iter().map(|block| at(block.slot, buffer_type(BufferBindingType::Uniform, is_dynamic)));
    let textures = interface.textures.iter().map(|texture| {
        let sample_type = match texture.texel {
            Texel::Float => wgpu::TextureSampleType::Float { filterable: true },
            Texel::Int => wgpu::TextureSampleType::Sint,
            Texel::Uint => wgpu::TextureSampleType::Uint,
            Texel::Depth => wgpu::TextureSampleType::Depth,
        };
        let view_dimension = view_dimension(texture.dimension);
        at(texture.slot, BindingType::Texture { sample_type, view_dimension, multisampled: false })
    });
    let samplers = interface.samplers.iter().map(|sampler| {
        let kind = match (sampler.comparison, can_filter(interface, sampler)) {
            (true, _) => wgpu::SamplerBindingType::Comparison,
            (false, true) => wgpu::SamplerBindingType::Filtering,
            (false, false) => wgpu::SamplerBindingType::NonFiltering,
        };
        at(sampler.slot, BindingType::Sampler(kind))
    });
    blocks.chain(textures).chain(samplers).collect()
}

fn tool_entries(has_log: bool, vertex_writes_log: bool) -> Vec<BindGroupLayoutEntry> {
    let writers = if vertex_writes_log { ShaderStages::VERTEX_FRAGMENT } else { ShaderStages::FRAGMENT };
    let settings = entry(0, ShaderStages::VERTEX_FRAGMENT, buffer_type(BufferBindingType::Uniform, false));
    let log = entry(1, writers, buffer_type(BufferBindingType::Storage { read_only: false }, false));
    std::iter::once(settings).chain(has_log.then_some(log)).collect()
}
