//! What is measured while a drawing runs: its coverage, its time and the tools' log.

use std::sync::Arc;
use std::time::Duration;

use wgpu::{BindGroup, BufferUsages, LoadOp};

use super::Gpu;
use super::batch::{self, Batch};
use super::canvas::bind_group;
use super::pipeline::Pipeline;
use super::target::Target;
use crate::diagnostic::Diagnostic;
use crate::shader::inspect::{ALL_WELL, NEAREST_WORD, Probe, Settings};

/// Where each part lies in the buffer that is read back. Queries must resolve at multiples of 256.
const TIMES_AT: u64 = 8 * batch::MOST as u64;
const LOG_AT: u64 = 512;

/// What the GPU reported about a drawing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub covers_nothing: bool,
    /// Where the device can tell.
    pub gpu_time: Option<Duration>,
    pub probe: Option<Probe>,
    /// About what this device cannot report.
    pub warning: Option<Diagnostic>,
}

/// The tools' buffers and the queries that go with one pipeline.
pub(super) struct Instruments {
    pub pipeline: Arc<Pipeline>,
    group: BindGroup,
    coverage: wgpu::QuerySet,
    times: Option<wgpu::QuerySet>,
    settings: wgpu::Buffer,
    log: Option<wgpu::Buffer>,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl Instruments {
    pub fn new(gpu: &Gpu, pipeline: &Arc<Pipeline>) -> Self {
        let queries = |ty, count| gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
        let settings = gpu.buffer(size_of::<Settings>() as u64, BufferUsages::UNIFORM);
        let log = (pipeline.log_bytes > 0)
            .then(|| gpu.buffer(pipeline.log_bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC));
        let buffers = std::iter::once(&settings).chain(&log).map(wgpu::Buffer::as_entire_binding);
        Self {
            pipeline: pipeline.clone(),
            group: bind_group(gpu, &pipeline.layouts[1], (0..).zip(buffers)),
            coverage: queries(wgpu::QueryType::Occlusion, batch::MOST),
            times: gpu.has(wgpu::Features::TIMESTAMP_QUERY).then(|| queries(wgpu::QueryType::Timestamp, 2)),
            resolved: gpu.buffer(LOG_AT, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readback: gpu.buffer(LOG_AT + pipeline.log_bytes, BufferUsages::MAP_READ),
            settings,
            log,
        }
    }

    /// Each round must be submitted before the next is begun.
    pub fn begin_round(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, settings: &Settings, is_first: bool) {
        gpu.queue.write_buffer(&self.settings, 0, bytemuck::bytes_of(settings));
        let Some(log) = &self.log else { return };
        if is_first {
            gpu.queue.write_buffer(log, 0, bytemuck::bytes_of(&ALL_WELL));
            encoder.clear_buffer(log, size_of_val(&ALL_WELL) as u64, None);
        } else {
            let (from, to) = (4 * NEAREST_WORD, std::mem::offset_of!(Settings, nearest) as u64);
            encoder.copy_buffer_to_buffer(log, from, &self.settings, to, 4);
            encoder.clear_buffer(log, from, Some(4));
        }
    }

    /// Clears `target` for the first batch, and sets the pipeline with the tools' buffers.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &Target,
        clear: [f32; 4],
        batch: &Batch,
    ) -> wgpu::RenderPass<'a> {
        let is_first = batch.number == 0;
        let [r, g, b, a] = clear.map(f64::from);
        let color = if is_first { LoadOp::Clear(wgpu::Color { r, g, b, a }) } else { LoadOp::Load };
        let depth = if is_first { LoadOp::Clear(1.0) } else { LoadOp::Load };
        let times = self.times.as_ref().filter(|_| is_first || batch.is_last);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &target.color_attachments(color, batch.is_last),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &target.depth,
                depth_ops: Some(wgpu::Operations { load: depth, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            timestamp_writes: times.map(|query_set| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: is_first.then_some(0),
                end_of_pass_write_index: batch.is_last.then_some(1),
            }),
            occlusion_query_set: Some(&self.coverage),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline.raw);
        pass.set_bind_group(1, &self.group, &[]);
        pass
    }

    pub fn after_drawing(&self, encoder: &mut wgpu::CommandEncoder, batches: u32) {
        encoder.clear_buffer(&self.resolved, 0, None);
        encoder.resolve_query_set(&self.coverage, 0..batches, &self.resolved, 0);
        if let Some(times) = &self.times {
            encoder.resolve_query_set(times, 0..2, &self.resolved, TIMES_AT);
        }
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, LOG_AT);
        if let Some(log) = &self.log {
            encoder.copy_buffer_to_buffer(log, 0, &self.readback, LOG_AT, log.size());
        }
    }

    pub fn read(&self, gpu: &Gpu) -> Result<Outcome, Diagnostic> {
        gpu.read(&self.readback, |bytes| {
            let number = |at: u64| bytemuck::pod_read_unaligned::<u64>(&bytes[at as usize..][..8]);
            let ticks = number(TIMES_AT + 8).saturating_sub(number(TIMES_AT));
            let nanoseconds = ticks as f64 * f64::from(gpu.queue.get_timestamp_period());
            let log: &[u32] = bytemuck::cast_slice(&bytes[LOG_AT as usize..]);
            self.pipeline.log.runaway_loop(log).map_or(Ok(()), Err)?;
            Ok(Outcome {
                covers_nothing: bytes[..TIMES_AT as usize].iter().all(|&byte| byte == 0),
                gpu_time: (ticks > 0).then(|| Duration::from_nanos(nanoseconds as u64)),
                probe: self.pipeline.log.probe(log)?,
                warning: self.pipeline.warning.clone(),
            })
        })?
    }
}
