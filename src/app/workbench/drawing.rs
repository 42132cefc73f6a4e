//! The stage: take the mouse, draw the view, probe it, and note what was found.

use std::time::Instant;

use egui::{Align2, Color32, FontId, Rect, Stroke, Ui, vec2};
use glam::UVec2;

use super::resolution::Fineness;
use super::{Findings, Workbench, file_name};
use crate::diagnostic::Diagnostic;
use crate::lab::{Exhibit, keep_sides_apart};
use crate::project::{Frame, advice};
use crate::ui::stage::{Layout, Stage};
use crate::ui::strip::TILE_HEIGHT;

impl Workbench {
    /// `before` is the frame that the panels were shown; they may have edited the preset since.
    pub(super) fn stage(&mut self, ui: &mut Ui, before: Option<&Frame>) {
        let Some(before) = before else {
            let text =
                if self.session.is_loading() { "Loading…" } else { "Nothing to draw until the error is mended" };
            ui.centered_and_justified(|ui| ui.weak(text));
            return;
        };
        let layout = Layout::new(&before.preset.view, ui.max_rect(), ui.pixels_per_point());
        let (preset, mouse) = (&mut self.session.preset, &mut self.session.clock.moment.mouse);
        let click = self.panels.navigator.update(ui, &layout, before, preset, mouse);
        let Some(mut frame) = self.session.frame() else { return };
        if let Some(compare) = &mut self.session.preset.view.compare {
            keep_sides_apart(before, &frame, compare);
        }
        if frame.preset.view.compare != self.session.preset.view.compare {
            frame = self.session.frame().unwrap_or(frame);
        }

        let (started, drawings) = (Instant::now(), self.lab.renderer.drawings());
        let layout = Layout::new(&frame.preset.view, ui.max_rect(), ui.pixels_per_point());
        let Fineness { size, is_at_rest } = self.resolution.choose(
            ui.ctx(),
            &frame,
            layout.pixels(),
            self.session.clock.is_playing,
            self.probed.is_some(),
        );
        let quick = self.launch.quick_samples(self.lab.renderer.gpu());
        self.lab.set_samples(if is_at_rest { self.launch.samples() } else { quick });
        let mut findings = Findings { cost: self.findings.cost, ..Findings::default() };
        let exhibit = self.exhibit(&mut frame, size, &mut findings.diagnostics);
        if self.lab.renderer.drawings() != drawings && self.lab.samples() <= quick {
            findings.cost = Some(started.elapsed());
            self.resolution.note(started.elapsed(), size);
        }
        if let Some(exhibit) = &exhibit {
            let mut stage =
                Stage { ui, compositor: &mut self.compositor, frame: &frame, layout: &layout, language: self.language };
            (self.panels.navigator.pictures, self.panels.navigator.site) = (stage.paint(exhibit), exhibit.site());
            if let Some(click) = click {
                let full = self.lab.probed_size(&frame);
                self.probed = Some((click * full.as_vec2()).as_uvec2().min(full - 1));
                // The table was laid out before the click was seen.
                ui.ctx().request_discard("the probe moved");
            }
            let found = self.inspect(ui, &frame, exhibit, &mut findings);
            findings.diagnostics.extend(found.err().into_iter().chain(self.lab.warnings(&frame)));
        }
        findings.diagnostics.extend(advice(&frame));
        self.note(ui, findings);
        self.session.clock.moment.keyboard.end_frame();
    }

    /// The frame's view; else its plain picture; else, if a new build is at fault, that of the last good one.
    fn exhibit(&mut self, frame: &mut Frame, size: UVec2, errors: &mut Vec<Diagnostic>) -> Option<Exhibit> {
        let drawn = self.lab.exhibit(frame, size).or_else(|error| {
            let mut plain = frame.clone();
            plain.preset = frame.preset.picture_only();
            self.lab.exhibit(&plain, size).inspect(|_| errors.push(error))
        });
        match drawn {
            Ok(exhibit) => {
                self.session.approve();
                Some(exhibit)
            }
            Err(_) if self.lab.renderer.gpu().is_lost() => None,
            Err(error) if self.session.fall_back(&error) => {
                (*frame, self.reloading) = (self.session.frame()?, None);
                self.exhibit(frame, size, errors)
            }
            Err(error) => {
                errors.push(error);
                None
            }
        }
    }

    fn inspect(
        &mut self,
        ui: &Ui,
        frame: &Frame,
        exhibit: &Exhibit,
        findings: &mut Findings,
    ) -> Result<(), Diagnostic> {
        findings.picture = Some(exhibit.picture().clone());
        if let Exhibit::Variable { range, .. } = exhibit {
            findings.range = Some(*range);
        }
        if !self.panels.is_presenting {
            findings.tiles = self.lab.tiles(frame, (TILE_HEIGHT * ui.pixels_per_point()) as u32)?;
        }
        let full = self.lab.probed_size(frame);
        if let Some(before) = self.probed_size.replace(full).filter(|&before| before != full) {
            self.follow_resize(before, full);
        }
        let pixels = self.probed.map(|pixel| self.panels.probe_table.pixels(pixel.into())).unwrap_or_default();
        for (slot, pixel) in pixels.iter().map(|&pixel| UVec2::from(pixel).min(full - 1)).enumerate() {
            findings.probes.push(self.lab.probe(slot, frame, pixel, self.panels.probe_table.detail())?);
            let name = if pixels.len() > 1 { ["A", "B"][slot] } else { "" };
            self.panels.navigator.pictures.iter().for_each(|&rect| mark(ui, rect, pixel, full, name));
        }
        Ok(())
    }

    /// Keeps the probes on the same point of the scene, which is fixed by the picture's height.
    fn follow_resize(&mut self, before: UVec2, now: UVec2) {
        let moved = |pixel: [u32; 2]| {
            let from_middle = (UVec2::from(pixel).as_vec2() + 0.5 - before.as_vec2() / 2.0) / before.y as f32;
            (from_middle * now.y as f32 + now.as_vec2() / 2.0).as_uvec2().min(now - 1).to_array()
        };
        self.probed = self.probed.map(|pixel| moved(pixel.into()).into());
        self.panels.probe_table.move_pins(moved);
    }

    fn note(&mut self, ui: &Ui, findings: Findings) {
        let pictures = |findings: &Findings| Vec::from_iter(findings.tiles.iter().map(|tile| tile.picture.clone()));
        let old = std::mem::replace(&mut self.findings, findings);
        let new = &self.findings;
        // Compared as text, since a NaN is never equal to itself.
        let is_same = (&old.diagnostics, pictures(&old)) == (&new.diagnostics, pictures(new))
            && format!("{:?}", (&old.probes, old.range)) == format!("{:?}", (&new.probes, new.range));
        let reloaded = self.reloading.take();
        if let Some((path, noticed)) = &reloaded {
            self.message = format!("{} reloaded in {} ms", file_name(path), noticed.elapsed().as_millis());
        }
        if !is_same || reloaded.is_some() {
            ui.ctx().request_repaint();
        }
    }
}

fn mark(ui: &Ui, rect: Rect, pixel: UVec2, size: UVec2, name: &str) {
    let fraction = (pixel.as_vec2() + 0.5) / size.as_vec2();
    let (center, painter) = (rect.lerp_inside([fraction.x, fraction.y]), ui.painter_at(rect));
    for (width, color, shift) in [(4.0, Color32::BLACK, 1.0), (2.0, Color32::WHITE, 0.0)] {
        painter.circle_stroke(center, 7.0, Stroke::new(width, color));
        painter.text(center + vec2(11.0 + shift, shift), Align2::LEFT_CENTER, name, FontId::proportional(18.0), color);
    }
}
