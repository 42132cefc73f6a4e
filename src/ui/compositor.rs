//! Draws egui's shapes with wgpu, for the window and for exports alike.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::{Color32, Context, FullOutput, Painter, Rect, TextureId, pos2};
use egui_wgpu::{RendererOptions, ScreenDescriptor};
use glam::UVec2;
use wgpu::{LoadOp, TextureFormat};

use crate::render::{Gpu, Paster, Picture, color_attachment};

/// Our textures have their bottom row first.
pub const UPRIGHT: Rect = Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0));

pub struct Compositor {
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    /// Each with whether it was used since the last drawing.
    registered: HashMap<wgpu::TextureView, (TextureId, bool)>,
    /// Pictures to paste under egui's shapes, with the corner that each goes to.
    copies: Vec<(Picture, UVec2)>,
    paster: Paster,
    format: TextureFormat,
    has_drawn: bool,
}

impl Compositor {
    /// `format` must not be an sRGB one: pictures reach the screen as they were written.
    pub fn new(gpu: Gpu, format: TextureFormat) -> Self {
        let renderer =
            egui_wgpu::Renderer::new(&gpu.device, format, RendererOptions { dithering: false, ..Default::default() });
        Self {
            gpu,
            renderer,
            registered: HashMap::new(),
            copies: Vec::new(),
            paster: Paster::default(),
            format,
            has_drawn: false,
        }
    }

    /// Good until a drawing in which the picture is not asked for.
    pub fn id(&mut self, picture: &Picture) -> TextureId {
        let register =
            || self.renderer.register_native_texture(&self.gpu.device, &picture.view, wgpu::FilterMode::Linear);
        let known = self.registered.get(&picture.view).map(|&(id, _)| id);
        let id = known.unwrap_or_else(register);
        self.registered.insert(picture.view.clone(), (id, true));
        id
    }

    pub fn paint(&mut self, painter: &Painter, picture: &Picture, rect: Rect) {
        let in_pixels = |rect: Rect| (rect * painter.pixels_per_point()).round_to_pixels(1.0);
        let (place, room) = (in_pixels(rect), in_pixels(painter.clip_rect()));
        let is_exact = picture.size().as_vec2().to_array() == [place.width(), place.height()];
        if is_exact && room.contains_rect(place) && Paster::suits(&self.gpu, self.format) {
            self.copies.push((picture.clone(), UVec2::new(place.left() as u32, place.top() as u32)));
        } else {
            painter.image(self.id(picture), place / painter.pixels_per_point(), UPRIGHT, Color32::WHITE);
        }
    }

    /// Forgets the pictures painted so far, as egui does its shapes when it starts a pass.
    pub fn begin_pass(&mut self) {
        self.copies.clear();
    }

    /// Whether nothing has been drawn yet, and a picture is waiting to be pasted.
    pub fn is_first_picture(&self) -> bool {
        !self.has_drawn && !self.copies.is_empty()
    }

    /// Draws over the panels' colour. With no target, only keeps egui's textures up to date.
    pub fn draw(&mut self, context: &Context, mut output: FullOutput, target: Option<&wgpu::TextureView>) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
        if let Some(target) = target {
            let primitives = context.tessellate(output.shapes, output.pixels_per_point);
            let size_in_pixels = [target.texture().width(), target.texture().height()];
            let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
            let [r, g, b, a] = context.global_style().visuals.panel_fill.to_normalized_gamma_f32().map(f64::from);
            let mut load = LoadOp::Clear(wgpu::Color { r, g, b, a });
            self.gpu.submit(|encoder| {
                if !self.copies.is_empty() {
                    drop(begin_pass(encoder, target, std::mem::replace(&mut load, LoadOp::Load)));
                    self.paster.paste(&self.gpu, encoder, &self.copies, target.texture());
                }
                self.renderer.update_buffers(device, queue, encoder, &primitives, &screen);
                self.renderer.render(&mut begin_pass(encoder, target, load), &primitives, &screen);
            });
        }
        self.has_drawn |= target.is_some();
        self.copies.clear();
        let unused = self.registered.extract_if(|_, (_, is_used)| !std::mem::take(is_used)).map(|(_, (id, _))| id);
        output.textures_delta.free.drain().chain(unused).for_each(|id| self.renderer.free_texture(&id));
    }
}

fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    load: LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let color_attachments = &[Some(color_attachment(target, load))];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() }).forget_lifetime()
}
