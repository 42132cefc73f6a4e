//! A drawing with everything that it reads chosen, and its way to the GPU.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;
use wgpu::BindGroup;

use super::batch::{self, Batch};
use super::bindings::Bound;
use super::blit::{Blitter, Way};
use super::canvas::fingerprint;
use super::meshes::Uploaded;
use super::overlay::{Mark, Overlays};
use super::pipeline::Pipeline;
use super::textures::Textures;
use super::{Canvas, Gpu, Item, Shot};
use crate::shader::Interface;
use crate::shader::inspect::Settings;

pub(super) struct Recording<'a> {
    pub pipeline: Arc<Pipeline>,
    pub interface: &'a Interface,
    pub shot: &'a Shot,
    pub clear: [f32; 4],
    /// The one pixel to run, in the target's own rows.
    pub scissor: Option<UVec2>,
    /// Those of all calls and marks.
    pub uniforms: Vec<u8>,
    pub calls: Vec<Call<'a>>,
    /// The distinct sets of textures.
    pub bound: Vec<Bound>,
    pub marks: Vec<Mark>,
}

pub(super) struct Call<'a> {
    pub item: &'a Item<'a>,
    /// The indices, then each vertex input.
    pub streams: Vec<Uploaded>,
    /// Into [`Recording::bound`].
    pub bound: usize,
    /// One for each of the interface's blocks.
    pub offsets: Vec<u32>,
}

/// A call's bind group, and its dynamic offsets.
type Group = (BindGroup, Vec<u32>);

impl Recording<'_> {
    /// Differs if the result may.
    pub fn fingerprint(&self) -> u64 {
        let calls = self.calls.iter().map(|call| (call.streams[0].serial, &call.item.indices, call.bound));
        let contents = |bound: &Bound| Vec::from_iter(bound.pictures.iter().map(|picture| picture.content));
        fingerprint(&(
            (self.pipeline.serial, self.shot.size, self.scissor, self.clear.map(f32::to_bits)),
            (bytemuck::bytes_of(&self.shot.settings), &self.uniforms),
            Vec::from_iter(calls),
            Vec::from_iter(self.bound.iter().map(|bound| (contents(bound), &bound.samplings))),
            Vec::from_iter(self.marks.iter().map(Mark::identity)),
        ))
    }

    /// Draws each of the tool's rounds into a canvas that has been fitted.
    pub fn submit(
        &self,
        gpu: &Gpu,
        canvas: &mut Canvas,
        (textures, overlays, blitter): (&mut Textures, &mut Overlays, &mut Blitter),
    ) {
        let uniforms = canvas.begin(gpu, &self.pipeline, &self.uniforms);
        let groups = self.groups(gpu, canvas, textures);
        let (Some(target), Some(instruments)) = (&canvas.target, &canvas.instruments) else { return };
        let indices = Vec::from_iter(self.calls.iter().map(|call| call.item.indices.clone()));
        let (batches, rounds) = (batch::cut(&indices, gpu.is_software), self.shot.tool.rounds());
        let pixel = self.scissor.unwrap_or_default().into();
        for (round, &page) in rounds.iter().enumerate() {
            gpu.submit(|encoder| {
                instruments.begin_round(gpu, encoder, &Settings { pixel, page, ..self.shot.settings }, round == 0);
                for batch in &batches {
                    let mut pass = instruments.begin_pass(encoder, target, self.clear, batch);
                    self.draw_batch(&mut pass, batch, &groups);
                    for mark in self.marks.iter().filter(|_| batch.is_last) {
                        overlays.draw(gpu, &mut pass, target.attachments, &uniforms, mark);
                    }
                }
                if round + 1 == rounds.len() {
                    for (from, to) in target.top_down.iter().zip(&target.colors) {
                        blitter.copy(gpu, encoder, Way::TurnOver, from, to);
                    }
                    instruments.after_drawing(encoder, batches.len() as u32);
                }
            });
        }
    }

    /// One for each call.
    fn groups(&self, gpu: &Gpu, canvas: &mut Canvas, textures: &mut Textures) -> Vec<Group> {
        let mut group = |call: &Call, offsets| {
            canvas.group(gpu, textures, &self.pipeline, self.interface, &self.bound[call.bound], offsets)
        };
        if !self.pipeline.is_dynamic {
            return self.calls.iter().map(|call| (group(call, call.offsets.clone()), Vec::new())).collect();
        }
        // Dynamic offsets go in the order of their bindings.
        let mut order = Vec::from_iter(0..self.interface.blocks.len());
        order.sort_by_key(|&block| self.interface.blocks[block].slot.binding);
        let mut shared = HashMap::new();
        let groups = self.calls.iter().map(|call| {
            let group = shared.entry(call.bound).or_insert_with(|| group(call, vec![0; order.len()]));
            (group.clone(), order.iter().map(|&block| call.offsets[block]).collect())
        });
        groups.collect()
    }

    fn draw_batch(&self, pass: &mut wgpu::RenderPass, batch: &Batch, groups: &[Group]) {
        if let Some(pixel) = self.scissor {
            pass.set_scissor_rect(pixel.x, pixel.y, 1, 1);
        }
        pass.begin_occlusion_query(batch.number);
        for (call, indices) in &batch.pieces {
            self.calls[*call].draw(pass, &groups[*call], indices.clone());
        }
        pass.end_occlusion_query();
    }
}

impl Call<'_> {
    fn draw(&self, pass: &mut wgpu::RenderPass, (group, offsets): &Group, indices: Range<u32>) {
        if let Some(column) = self.item.column {
            pass.set_viewport(column as f32, 0.0, 1.0, 1.0, 0.0, 1.0);
            pass.set_scissor_rect(column, 0, 1, 1);
        }
        pass.set_bind_group(0, group, offsets);
        pass.set_index_buffer(self.streams[0].buffer.slice(..), wgpu::IndexFormat::Uint32);
        for (slot, stream) in (0..).zip(&self.streams[1..]) {
            pass.set_vertex_buffer(slot, stream.buffer.slice(..));
        }
        pass.draw_indexed(indices, 0, 0..1);
    }
}
