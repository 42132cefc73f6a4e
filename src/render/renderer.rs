//! Draws one program into one canvas, unless the canvas already holds exactly that drawing.

use std::collections::HashMap;

use glam::{Mat4, UVec2};

use super::bindings::{Binder, Bound};
use super::blit::{Blitter, Way};
use super::meshes::{Meshes, QUAD, Stream};
use super::overlay::{self, Overlays};
use super::passes::Output;
use super::pipeline::about;
use super::recording::{Call, Recording};
use super::target::Attachments;
use super::textures::Textures;
use super::{Canvas, Gpu, Item, Passes, Picture, Pipelines, Plate, Shot, Surface};
use crate::diagnostic::Diagnostic;
use crate::project::{Filler, Frame, Placed, Step, Texels, Viewer};
use crate::shader::{Convention, Dimension, Texel, Texture};

pub struct Renderer {
    pub pipelines: Pipelines,
    meshes: Meshes,
    textures: Textures,
    overlays: Overlays,
    blitter: Blitter,
    drawings: u64,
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
        self.run(canvas, frame, step, passes, shot, None)?;
        Ok(canvas.pictures().swap_remove(0))
    }

    /// As [`Self::draw`], but with `items` in place of the frame's models, if there are any.
    /// The results stay in the canvas.
    pub fn run(
        &mut self,
        canvas: &mut Canvas,
        frame: &Frame,
        step: Step,
        passes: &Passes,
        shot: &Shot,
        items: Option<&[Item]>,
    ) -> Result<(), Diagnostic> {
        let aspect = passes.aspect();
        let viewer = Viewer { camera: frame.camera_for(aspect), aspect, resolution: shot.resolution() };
        let own_items = if items.is_none() { scene_items(frame, step, viewer) } else { Vec::new() };
        let drawing = Drawing { frame, step, shot, viewer, items: items.unwrap_or(&own_items) };
        self.update(canvas, &drawing, &passes.outputs_for(frame, step.index))
            .map_err(|error| about(step.program, error))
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

    fn update(&mut self, canvas: &mut Canvas, drawing: &Drawing, outputs: &[Output]) -> Result<(), Diagnostic> {
        let recording = self.record(drawing, outputs)?;
        let (gpu, content) = (&self.pipelines.gpu, recording.fingerprint());
        canvas.fit(gpu, drawing.shot.size, drawing.attachments(gpu), drawing.is_top_down())?;
        if canvas.content != content {
            canvas.content = 0;
            gpu.checked(|| recording.submit(gpu, canvas, (&mut self.textures, &mut self.overlays, &mut self.blitter)))?;
            canvas.content = content;
            self.drawings += 1;
        }
        Ok(())
    }

    fn record<'a>(&mut self, drawing: &Drawing<'a>, outputs: &[Output]) -> Result<Recording<'a>, Diagnostic> {
        let &Drawing { frame, step, shot, viewer, .. } = drawing;
        let attachments = drawing.attachments(self.gpu());
        let pipeline = self.pipelines.get(step.program, &shot.tool, attachments)?;
        let mut uniforms = Vec::new();
        let (calls, bound) = self.calls(drawing, outputs, &mut uniforms)?;
        let (gpu, stores) = (&self.pipelines.gpu, (&mut self.meshes, &mut self.textures));
        let marks = match step.pass.is_none() && attachments.opaque && !step.program.fills {
            true => overlay::marks(gpu, stores, frame, viewer, &mut uniforms)?,
            false => Vec::new(),
        };
        let (interface, clear, scissor) = (&step.program.interface, drawing.clear(), drawing.scissor());
        Ok(Recording { pipeline, interface, shot, clear, scissor, uniforms, calls, bound, marks })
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
    fn attachments(&self, gpu: &Gpu) -> Attachments {
        self.shot.surface.attachments(gpu, self.step)
    }

    fn is_top_down(&self) -> bool {
        self.step.program.convention == Convention::WebGpu
    }

    fn clear(&self) -> [f32; 4] {
        match (self.shot.surface, self.step.pass) {
            (Surface::Numbers, _) => [Surface::UNTOUCHED; 4],
            (Surface::Pass, Some(pass)) => pass.clear,
            _ => self.frame.background().extend(1.0).into(),
        }
    }

    fn scissor(&self) -> Option<UVec2> {
        let Surface::Pixel(pixel) = self.shot.surface else { return None };
        Some(if self.is_top_down() { pixel } else { pixel.with_y(self.shot.size.y - 1 - pixel.y) })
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
