//! A target with the buffers that drawing into it needs, all made once and reused.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::UVec2;
use wgpu::{BindGroup, BufferUsages};

use super::bindings::Bound;
use super::instruments::{Instruments, Outcome};
use super::pipeline::Pipeline;
use super::target::{Attachments, Target};
use super::textures::{Sampling, Textures};
use super::{Gpu, Picture};
use crate::diagnostic::Diagnostic;
use crate::shader::Interface;

pub(super) fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Default)]
pub struct Canvas {
    pub(super) target: Option<Target>,
    /// Stands for everything that went into the drawing that the target holds; 0 before the first.
    pub(super) content: u64,
    pub(super) uniforms: Option<wgpu::Buffer>,
    pub(super) instruments: Option<Instruments>,
    /// Those of the last two drawings, since a pass that is fed back alternates between two textures.
    groups: [Vec<(GroupKey, BindGroup)>; 2],
    outcome: Option<Result<Outcome, Diagnostic>>,
}

type GroupKey = (u64, Vec<wgpu::TextureView>, Vec<Sampling>, Vec<u32>);

impl Canvas {
    /// One for each output.
    pub fn pictures(&self) -> Vec<Picture> {
        let colors = self.target.iter().flat_map(|target| &target.colors);
        colors
            .enumerate()
            .map(|(index, view)| Picture { view: view.clone(), content: fingerprint(&(self.content, index)) })
            .collect()
    }

    /// Waits for the last drawing. A loop that had to be stopped is an error.
    pub fn outcome(&mut self, gpu: &Gpu) -> Result<Outcome, Diagnostic> {
        let read = || self.instruments.as_ref().map_or(Ok(Outcome::default()), |instruments| instruments.read(gpu));
        self.outcome.get_or_insert_with(read).clone()
    }

    /// Makes the target anew, all zeros, unless it is already of this kind.
    pub(super) fn fit(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
        attachments: Attachments,
        is_top_down: bool,
    ) -> Result<(), Diagnostic> {
        let fits =
            |target: &Target| (target.size, target.attachments, target.is_top_down) == (size, attachments, is_top_down);
        if !self.target.as_ref().is_some_and(fits) {
            (self.target, self.content) = (None, 0);
            self.target = Some(Target::new(gpu, size, attachments, is_top_down)?);
        }
        Ok(())
    }

    /// Starts a drawing, and returns the buffer that holds `uniforms`.
    pub(super) fn begin(&mut self, gpu: &Gpu, pipeline: &Arc<Pipeline>, uniforms: &[u8]) -> wgpu::Buffer {
        self.outcome = None;
        self.groups = [Vec::new(), std::mem::take(&mut self.groups[0])];
        if self.uniforms.take_if(|buffer| buffer.size() < uniforms.len() as u64).is_some() {
            self.groups = Default::default();
        }
        let size = uniforms.len().next_power_of_two().max(4096) as u64;
        let buffer = self.uniforms.get_or_insert_with(|| gpu.buffer(size, BufferUsages::UNIFORM));
        gpu.queue.write_buffer(buffer, 0, uniforms);
        self.instruments.take_if(|instruments| instruments.pipeline.serial != pipeline.serial);
        self.instruments.get_or_insert_with(|| Instruments::new(gpu, pipeline));
        buffer.clone()
    }

    /// The user's resources for one draw call of the drawing begun. `offsets` has one for each block.
    pub(super) fn group(
        &mut self,
        gpu: &Gpu,
        textures: &mut Textures,
        pipeline: &Pipeline,
        interface: &Interface,
        bound: &Bound,
        offsets: Vec<u32>,
    ) -> BindGroup {
        let views = bound.pictures.iter().map(|picture| picture.view.clone()).collect();
        let key = (pipeline.serial, views, bound.samplings.clone(), offsets);
        let [now, before] = &mut self.groups;
        if let Some((_, group)) = now.iter().find(|(known, _)| *known == key) {
            return group.clone();
        }
        let group =
            before.iter().find(|(known, _)| *known == key).map(|(_, group)| group.clone()).unwrap_or_else(|| {
                let samplers: Vec<_> =
                    bound.samplings.iter().map(|&sampling| textures.sampler(gpu, sampling)).collect();
                let blocks = interface.blocks.iter().zip(&key.3).zip(self.uniforms.iter().cycle()).map(
                    |((block, &offset), buffer)| {
                        (block.slot.binding, buffer_range(buffer, offset.into(), block.size.into()))
                    },
                );
                let views = interface.textures.iter().zip(&key.1);
                let views =
                    views.map(|(texture, view)| (texture.slot.binding, wgpu::BindingResource::TextureView(view)));
                let samplers = interface.samplers.iter().zip(&samplers);
                let samplers =
                    samplers.map(|(own, sampler)| (own.slot.binding, wgpu::BindingResource::Sampler(sampler)));
                bind_group(gpu, &pipeline.layouts[0], blocks.chain(views).chain(samplers))
            });
        now.push((key, group.clone()));
        group
    }
}

pub(super) fn buffer_range(buffer: &wgpu::Buffer, offset: u64, size: u64) -> wgpu::BindingResource<'_> {
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: size.try_into().ok() })
}

pub(super) fn bind_group<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
) -> BindGroup {
    let entries: Vec<_> =
        resources.into_iter().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
