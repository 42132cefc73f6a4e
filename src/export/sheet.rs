//! The window's stage, painted into an image.

use egui::{Context, Pos2, RawInput, Rect, vec2};
use image::RgbaImage;

use super::Export;
use crate::diagnostic::Diagnostic;
use crate::lab::Lab;
use crate::project::Frame;
use crate::render::Plate;
use crate::ui::compositor::Compositor;
use crate::ui::stage::{Layout, Stage};
use crate::ui::theme;

/// Labels are sized as on a stage of this many points, whatever the image's size.
const STAGE: egui::Vec2 = vec2(800.0, 520.0);

pub(super) struct Sheet<'a> {
    lab: &'a mut Lab,
    export: &'a Export,
    context: Context,
    compositor: Compositor,
    plate: Plate,
    drawn: u64,
    /// The last frame of feedback that has been played.
    played: Option<u32>,
}

impl<'a> Sheet<'a> {
    pub fn new(lab: &'a mut Lab, export: &'a Export) -> Result<Self, Diagnostic> {
        lab.renderer.gpu().check_size(export.size)?;
        let context = Context::default();
        theme::install(&context);
        context.set_theme(export.theme);
        let compositor = Compositor::new(lab.renderer.gpu().clone(), wgpu::TextureFormat::Rgba8Unorm);
        Ok(Self { lab, export, context, compositor, plate: Plate::default(), drawn: 0, played: None })
    }

    pub fn draw(&mut self, frame: &Frame) -> Result<RgbaImage, Diagnostic> {
        let pixels = vec2(self.export.size.x as f32, self.export.size.y as f32);
        let pixels_per_point = (pixels / STAGE).min_elem().max(0.2);
        let area = Rect::from_min_size(Pos2::ZERO, pixels / pixels_per_point);
        let layout = Layout::new(&frame.preset.view, area, pixels_per_point);
        let frame = &self.lab.play(frame, layout.pixels(), self.played)?;
        self.played = Some(frame.moment.frame);
        let exhibit = self.lab.exhibit(frame, layout.pixels())?;

        let gpu = self.lab.renderer.gpu();
        let max_texture_side = Some(gpu.limits.max_texture_dimension_2d as usize);
        let mut input = RawInput { screen_rect: Some(area), max_texture_side, ..RawInput::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);
        let output = self.context.run_ui(input, |ui| {
            Stage { ui, compositor: &mut self.compositor, frame, layout: &layout, language: &self.export.language }
                .paint(&exhibit);
        });
        self.drawn += 1;
        let draw = |target: &_| self.compositor.draw(&self.context, output, Some(target));
        let mut image = gpu.checked(|| self.plate.hold(gpu, self.export.size, self.drawn, draw))?.read(gpu)?;
        // egui draws its top row first.
        image::imageops::flip_vertical_in_place(&mut image);
        Ok(image)
    }
}
