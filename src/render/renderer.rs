//! Draws one program into one canvas, unless the canvas already holds exactly that drawing.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Mat4, UVec2};

use super::batch;
use super::bindings::{Binder, Bound};
use super::blit::{Blitter, Way};
use super::canvas::fingerprint;
use super::meshes::{Meshes, QUAD, Stream, Uploaded};
use super::overlay::{self, Overlays};
use super::passes::Output;
use super::pipeline::about;
use super::textures::Textures;
use super::{Canvas, Gpu, Item, Passes, Picture, Pipelines, Plate, Shot, Surface};
use crate::diagnostic::Diagnostic;
use crate::project::{Filler, Frame, Placed, Step, Texels, Viewer};
use crate::shader::inspect::{Settings, Tool};
use crate::shader::{Convention, Dimension, Texel, Texture};

pub struct Renderer {
    pub pipelines: Pipelines,
    meshes: Meshes,
    textures: Textures,
    overlays: Overlays,
    blitter: Blitter,
    drawings: u64,
}

/// An item with everything that it reads chosen.
struct Call<'a> {
    item: &'a Item<'a>,
    /// The indices, then each vertex input.
    streams: Vec<Uploaded>,
    /// Into the drawing's distinct sets of textures.
    bound: usize,
    /// One for each of the interface's blocks.
    offsets: Vec<u32>,
}

impl Renderer {
    pub fn new(pipelines: Pipelines) -> Self {
        let (meshes, textures, overlays, blitter) = Default::default();
        Self { pipelines, meshes, textures, overlays, blitter, drawings: 0 }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.pipelines.gpu
    }

    /// How many drawings went to the GPU, not counting those that were skipped as unchanged.
    pub fn drawings(&self) -> u64 {
        self.drawings
    }

    /// Frees what was made for programs, models and images that are gone.
    pub fn forget_dropped(&mut self) {
        self.pipelines.forget_dropped();
        self.meshes.forget_dropped();
        self.textures.forget_dropped();
    }

    /// Draws the frame's models with one of its programs, and returns the first output.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        frame: &Frame,
        step: Step,
        passes: &Passes,
        shot: &Shot,
    ) -> Result<Picture, Diagnostic> {
        self.draw_items(canvas, frame, step, passes, shot, None)
    }

    /// As [`Self::draw`], but with `items` in place of the frame's models, if there are any.
    pub fn draw_items(
        &mut self,
        canvas: &mut Canvas,
        frame: &Frame,
        step: Step,
        passes: &Passes,
        shot: &Shot,
        items: Option<&[Item]>,
    ) -> Result<Picture, Diagnostic> {
        let aspect = passes.aspect();
        let viewer = Viewer { camera: frame.camera_for(aspect), aspect, resolution: shot.resolution() };
        let own_items = if items.is_none() { scene_items(frame, step, viewer) } else { Vec::new() };
        let drawing = Drawing { frame, step, shot, viewer, items: items.unwrap_or(&own_items) };
        self.record(canvas, &drawing, &passes.outputs_for(frame, step.index))
            .map_err(|error| about(step.program, error))?;
        Ok(canvas.pictures().swap_remove(0))
    }

    /// An opaque 8-bit copy of any flat texture, at `size`.
    pub fn preview(&mut self, plate: &mut Plate, source: &Picture, size: UVec2) -> Picture {
        let gpu = &self.pipelines.gpu;
        plate.hold(gpu, size, source.content, |view| {
            gpu.submit(|encoder| self.blitter.copy(gpu, encoder, Way::Preview, &source.view, view))
        })
    }

    pub fn loaded(&mut self, texels: &Texels) -> Picture {
        self.textures.loaded(&self.pipelines.gpu, texels)
    }

    /// The flat texture that the sampler `name` gets when the frame's first model is drawn.
    pub fn sampled(&mut self, frame: &Frame, step: Step, passes: &Passes, name: &str) -> Option<Picture> {
        let is_flat = |texture: &Texture| (texture.dimension, texture.texel) == (Dimension::D2, Texel::Float);
        let index =
            step.program.interface.textures.iter().position(|texture| texture.name == name && is_flat(texture))?;
        let outputs = &passes.outputs_for(frame, step.index);
        let mut binder = Binder { gpu: &self.pipelines.gpu, textures: &mut self.textures, frame, step, outputs };
        Some(binder.bind(frame.objects.first()?.materials.first()?).ok()?.pictures.swap_remove(index))
    }

    fn record(&mut self, canvas: &mut Canvas, drawing: &Drawing, outputs: &[Output]) -> Result<(), Diagnostic> {
        let (gpu, &Drawing { frame, step, shot, .. }) = (&self.pipelines.gpu.clone(), drawing);
        let attachments = shot.surface.attachments(gpu, step);
        let is_top_down = step.program.convention == Convention::WebGpu;
        let pipeline = self.pipelines.get(step.program, &shot.tool, attachments)?;
        canvas.fit(gpu, shot.size, attachments, is_top_down)?;

        let mut uniforms = Vec::new();
        let (calls, bound) = self.calls(drawing, outputs, &mut uniforms)?;
        let has_overlays = step.pass.is_none() && attachments.opaque && !step.program.fills && shot.tool != Tool::Probe;
        let marks = match has_overlays {
            true => overlay::marks(gpu, (&mut self.meshes, &mut self.textures), frame, drawing.viewer, &mut uniforms)?,
            false => Vec::new(),
        };
        let mut settings = shot.settings;
        if !is_top_down {
            settings.pixel[1] = (shot.size.y - 1).saturating_sub(settings.pixel[1]);
        }
        let (clear, rounds) = (drawing.clear(), shot.tool.rounds(shot.with_history));
        let content = fingerprint(&(
            (
                pipeline.serial,
                shot.size,
                clear.map(|clear| clear.map(f32::to_bits)),
                bytemuck::bytes_of(&settings),
                &uniforms,
                &rounds,
            ),
            calls.iter().map(|call| (call.streams[0].serial, &call.item.indices, call.bound)).collect::<Vec<_>>(),
            bound
                .iter()
                .map(|bound| (Vec::from_iter(bound.pictures.iter().map(|p| p.content)), &bound.samplings))
                .collect::<Vec<_>>(),
            marks.iter().map(overlay::Mark::identity).collect::<Vec<_>>(),
        ));
        if canvas.content == content {
            return Ok(());
        }

        canvas.content = 0;
        gpu.checked(|| {
            let interface = &step.program.interface;
            let buffer = canvas.begin(gpu, &pipeline, &uniforms);
            // Dynamic offsets go in the order of their bindings.
            let mut order: Vec<_> = (0..interface.blocks.len()).filter(|_| pipeline.is_dynamic).collect();
            order.sort_by_key(|&block| interface.blocks[block].slot.binding);
            let group = |call: &Call| {
                let fixed = if pipeline.is_dynamic { vec![0; call.offsets.len()] } else { call.offsets.clone() };
                let group = canvas.group(gpu, &mut self.textures, &pipeline, interface, &bound[call.bound], fixed);
                (group, Vec::from_iter(order.iter().map(|&block| call.offsets[block])))
            };
            let groups: Vec<_> = calls.iter().map(group).collect();
            let (Some(target), Some(instruments)) = (&canvas.target, &canvas.instruments) else { return };
            let batches =
                batch::cut(&Vec::from_iter(calls.iter().map(|call| call.item.indices.clone())), gpu.is_software);
            for (round, &slot) in rounds.iter().enumerate() {
                gpu.submit(|encoder| {
                    instruments.begin_round(gpu, encoder, &Settings { slot, ..settings }, round == 0);
                    for batch in &batches {
                        let mut pass = instruments.begin_pass(encoder, target, clear, batch);
                        if shot.tool == Tool::Probe {
                            pass.set_scissor_rect(settings.pixel[0], settings.pixel[1], 1, 1);
                        }
                        pass.begin_occlusion_query(batch.number);
                        batch
                            .pieces
                            .iter()
                            .for_each(|(call, indices)| calls[*call].draw(&mut pass, &groups[*call], indices.clone()));
                        pass.end_occlusion_query();
                        for mark in marks.iter().filter(|_| batch.is_last) {
                            self.overlays.draw(gpu, &mut pass, attachments, &buffer, mark);
                        }
                    }
                    if round + 1 < rounds.len() {
                        return;
                    }
                    for (from, to) in target.top_down.iter().zip(&target.colors) {
                        self.blitter.copy(gpu, encoder, Way::TurnOver, from, to);
                    }
                    instruments.after_drawing(encoder, batches.len() as u32);
                });
            }
        })?;
        canvas.content = content;
        self.drawings += 1;
        Ok(())
    }

    fn calls<'a>(
        &mut self,
        drawing: &Drawing<'a>,
        outputs: &[Output],
        uniforms: &mut Vec<u8>,
    ) -> Result<(Vec<Call<'a>>, Vec<Bound>), Diagnostic> {
        let (gpu, &Drawing { frame, step, items, .. }) = (&self.pipelines.gpu, drawing);
        let interface = &step.program.interface;
        let mut binder = Binder { gpu, textures: &mut self.textures, frame, step, outputs };
        let (mut bound, mut by_material) = (Vec::new(), HashMap::new());
        for material in items.iter().map(|item| item.placed.material) {
            if let std::collections::hash_map::Entry::Vacant(entry) = by_material.entry(&raw const *material) {
                entry.insert(bound.len());
                bound.push(gpu.checked(|| binder.bind(material))??);
            }
        }
        let texture_size = |name: &str| {
            let index = interface.textures.iter().position(|texture| texture.name == name);
            let sampled = index.and_then(|index| Some(bound.first()?.pictures[index].size()));
            sampled.or_else(|| frame.image_size(step, name)).map(|size| size.as_vec2())
        };
        let filler = Filler::new(frame, step, &texture_size)?;

        let streams: Vec<_> =
            std::iter::once(Stream::Triangles).chain(interface.inputs.iter().map(Stream::of)).collect();
        let calls = items.iter().map(|item| {
            let offsets =
                filler.append(&item.placed, uniforms, gpu.limits.min_uniform_buffer_offset_alignment as usize);
            Ok(Call {
                item,
                streams: streams
                    .iter()
                    .map(|&stream| self.meshes.get(gpu, item.model, stream))
                    .collect::<Result<_, _>>()?,
                bound: by_material[&&raw const *item.placed.material],
                offsets,
            })
        });
        Ok((calls.collect::<Result<_, Diagnostic>>()?, bound))
    }
}

#[derive(Clone, Copy)]
struct Drawing<'a> {
    frame: &'a Frame,
    step: Step<'a>,
    shot: &'a Shot,
    viewer: Viewer,
    items: &'a [Item<'a>],
}

impl Drawing<'_> {
    fn clear(&self) -> Option<[f32; 4]> {
        Some(match (self.shot.surface, self.step.pass) {
            // Only its one pixel is read, and only if it was drawn.
            _ if self.shot.tool == Tool::Probe => return None,
            (Surface::Numbers, _) => [Surface::UNTOUCHED; 4],
            (Surface::Pass, Some(pass)) => pass.clear,
            _ => self.frame.background().extend(1.0).into(),
        })
    }
}

impl Call<'_> {
    fn draw(&self, pass: &mut wgpu::RenderPass, (group, offsets): &(wgpu::BindGroup, Vec<u32>), indices: Range<u32>) {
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

fn scene_items<'a>(frame: &'a Frame, step: Step, viewer: Viewer) -> Vec<Item<'a>> {
    if step.program.fills {
        let placed = Placed { viewer, matrix: Mat4::IDENTITY, material: &frame.objects[0].materials[0] };
        return vec![Item { model: &QUAD, indices: 0..6, placed, column: None }];
    }
    let parts = frame.objects.iter().flat_map(|object| object.model.mesh.parts.iter().map(move |part| (object, part)));
    let items = parts.map(|(object, part)| Item {
        model: &object.model,
        indices: part.indices.clone(),
        placed: Placed { viewer, matrix: object.matrix, material: &object.materials[part.material] },
        column: None,
    });
    items.collect()
}
