//! Draws egui's shapes with wgpu, for the window and for exports alike.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::{Color32, Context, FullOutput, Painter, Pos2, Rect, TextureId, pos2, vec2};
use egui_wgpu::{RendererOptions, ScreenDescriptor};

use crate::render::{Blitter, Gpu, Picture, Way, color_attachment};

/// Our textures have their bottom row first.
pub const UPRIGHT: Rect = Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0));

pub struct Compositor {
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    /// Each with whether it was used since the last drawing.
    registered: HashMap<wgpu::TextureView, (TextureId, bool)>,
    /// Pictures to copy pixel for pixel under egui's shapes, with their place and the part of it to fill.
    /// A software driver does that several times faster than egui's blending.
    exact: Vec<(wgpu::TextureView, Rect, Rect)>,
    blitter: Blitter,
    format: wgpu::TextureFormat,
    has_drawn: bool,
}

impl Compositor {
    /// `format` must not be an sRGB one: pictures reach the screen as they were written.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let renderer =
            egui_wgpu::Renderer::new(&gpu.device, format, RendererOptions { dithering: false, ..Default::default() });
        Self {
            gpu,
            renderer,
            registered: HashMap::new(),
            exact: Vec::new(),
            blitter: Blitter::default(),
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
        let [place, part] = [rect, rect.intersect(painter.clip_rect())]
            .map(|it| (it * painter.pixels_per_point()).round_to_pixels(1.0));
        if picture.size().as_vec2().to_array() == [place.width(), place.height()] && !self.format.is_srgb() {
            self.exact.push((picture.view.clone(), place, part));
        } else {
            painter.image(self.id(picture), rect, UPRIGHT, Color32::WHITE);
        }
    }

    /// Forgets the pictures painted so far, as egui does its shapes when it starts a pass.
    pub fn begin_pass(&mut self) {
        self.exact.clear();
    }

    /// Whether nothing has been drawn yet, and a picture is waiting.
    pub fn is_first_picture(&self) -> bool {
        !self.has_drawn && !self.exact.is_empty()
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
            self.gpu.submit(|encoder| {
                self.renderer.update_buffers(device, queue, encoder, &primitives, &screen);
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments: &[Some(color_attachment(
                        target,
                        wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    ))],
                    ..Default::default()
                });
                let whole = Rect::from_min_size(Pos2::ZERO, vec2(size_in_pixels[0] as f32, size_in_pixels[1] as f32));
                for (view, place, part) in self.exact.drain(..) {
                    let part = part.intersect(whole);
                    if part.is_positive() {
                        pass.set_viewport(place.left(), place.top(), place.width(), place.height(), 0.0, 1.0);
                        pass.set_scissor_rect(
                            part.left() as u32,
                            part.top() as u32,
                            part.width() as u32,
                            part.height() as u32,
                        );
                        self.blitter.draw(&self.gpu, &mut pass, self.format, Way::TurnOver, &view);
                    }
                }
                self.renderer.render(&mut pass.forget_lifetime(), &primitives, &screen);
            });
        }
        self.has_drawn = true;
        let unused = self.registered.extract_if(|_, (_, is_used)| !std::mem::take(is_used)).map(|(_, (id, _))| id);
        output.textures_delta.free.drain().chain(unused).for_each(|id| self.renderer.free_texture(&id));
    }
}
