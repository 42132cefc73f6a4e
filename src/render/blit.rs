//! Copies from one texture into another by drawing.

use std::collections::HashMap;

use wgpu::{CommandEncoder, TextureFormat, TextureView};

use super::Gpu;
use super::canvas::bind_group;
use super::pipeline::{Recipe, Stages, entry};
use super::target::color_attachment;

/// Each way has an entry point in the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Way {
    /// Reverses the order of the rows.
    TurnOver,
    /// Scales to fit, and sets alpha to 1.
    Preview,
}

#[derive(Default)]
pub(super) struct Blitter {
    pipelines: HashMap<(Way, TextureFormat), wgpu::RenderPipeline>,
}

impl Blitter {
    pub fn copy(&mut self, gpu: &Gpu, encoder: &mut CommandEncoder, way: Way, from: &TextureView, to: &TextureView) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color_attachment(to, wgpu::LoadOp::Clear(wgpu::Color::BLACK)))],
            ..Default::default()
        });
        let format = to.texture().format();
        let pipeline = self.pipelines.entry((way, format)).or_insert_with(|| build(gpu, way, format));
        let group =
            bind_group(gpu, &pipeline.get_bind_group_layout(0), [(0, wgpu::BindingResource::TextureView(from))]);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn build(gpu: &Gpu, way: Way, format: TextureFormat) -> wgpu::RenderPipeline {
    let way = match way {
        Way::TurnOver => "turn_over",
        Way::Preview => "preview",
    };
    let module = gpu.device.create_shader_module(wgpu::include_wgsl!("shaders/blit.wgsl"));
    let source = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: false },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let entries = &[entry(0, wgpu::ShaderStages::FRAGMENT, source)];
    let recipe = Recipe {
        layouts: &[&gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })],
        streams: &[],
        step_mode: Default::default(),
        primitive: Default::default(),
        depth: None,
        samples: 1,
        targets: &[Some(format.into())],
    };
    recipe.build(gpu, Stages { vertex: (&module, None), fragment: (&module, Some(way)) })
}
