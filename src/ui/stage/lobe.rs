//! Measured lobes, as a polar plot and as a cage at the point in the scene.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, Vec2, pos2, vec2};

use super::pen::Space;
use super::{Stage, side_labels, vectors};
use crate::lab::{Lobe, Site};
use crate::ui::theme::Palette;

const LEGEND_ROW: f32 = 24.0;

/// The plot's half disc: the surface is its base, and the light stands on the left.
pub(super) struct Dial {
    pub origin: Pos2,
    pub radius: f32,
}

impl Dial {
    pub fn new(aside: Rect) -> Self {
        let radius = (aside.width() / 2.0 - 24.0).min(aside.height() - 5.5 * LEGEND_ROW - 24.0).max(20.0);
        Self { origin: pos2(aside.center().x, aside.center().y + radius / 2.0 + 0.5 * LEGEND_ROW), radius }
    }

    fn at(&self, angle: f32, length: f32) -> Pos2 {
        self.origin + vec2(angle.sin(), -angle.cos()) * length * self.radius
    }

    /// From the normal, positive to the right.
    pub fn angle_of(&self, position: Pos2) -> f32 {
        (position.x - self.origin.x).atan2(self.origin.y - position.y)
    }
}

pub(super) fn paint(stage: &Stage, picture: Rect, site: &Site, lobes: &[Lobe]) {
    let peak = lobes.iter().map(Lobe::peak).fold(0.0, f32::max);
    let scale = if peak > 0.0 { peak.recip() } else { 0.0 };
    let space = stage.space(picture);
    for (lobe, color) in lobes.iter().zip(Palette::ON_DARK.sides()).rev() {
        cage(&space, site, lobe, scale, color);
    }
    vectors::paint(&space, site, &[]);

    let (dial, palette, painter) = (Dial::new(stage.layout.aside), stage.palette(), stage.ui.painter());
    grid(stage, &dial);
    for (lobe, color) in lobes.iter().zip(palette.sides()).rev() {
        let outline = lobe.polar.iter().map(|&(angle, response)| dial.at(angle, response * scale));
        let outline: Vec<_> = [dial.origin].into_iter().chain(outline).chain([dial.origin]).collect();
        let mut fill = egui::Mesh::default();
        outline.iter().for_each(|&point| fill.colored_vertex(point, color.gamma_multiply(0.22)));
        (2..outline.len() as u32).for_each(|index| fill.add_triangle(0, index - 1, index));
        painter.add(fill);
        painter.line(outline, Stroke::new(3.0, color));
    }
    let incidence = site.light.angle_between(site.normal).min(FRAC_PI_2);
    for (letter, angle, color) in
        [("N", 0.0, palette.text), ("L", -incidence, palette.yellow), ("R", incidence, palette.text)]
    {
        let (tip, label) = (dial.at(angle, 1.0), dial.at(angle, 1.0 + 15.0 / dial.radius));
        match letter {
            "L" => stage.pen().arrow(dial.origin, tip, color, false),
            _ => painter.extend(egui::Shape::dashed_line(&[dial.origin, tip], Stroke::new(1.5, color), 6.0, 5.0)),
        }
        painter.text(label, Align2::CENTER_CENTER, letter, FontId::proportional(20.0), color);
    }
    legend(stage, &dial, lobes, incidence, peak);
}

fn cage(space: &Space, site: &Site, lobe: &Lobe, scale: f32, color: Color32) {
    let length = space.reach(site.position) * scale;
    let line = |points: Vec<glam::Vec3>| {
        let mut path = space.path(points.into_iter().map(|point| site.position + point * length));
        // Where the response is near zero, hundreds of lines would be drawn onto one pixel.
        path.dedup_by(|next, kept| next.distance(*kept) < 2.0);
        space.pen.0.line(path.clone(), Stroke::new(2.2, Color32::from_black_alpha(70)));
        space.pen.0.line(path, Stroke::new(1.1, color));
    };
    for ring in &lobe.rings {
        line(ring.iter().chain(ring.first()).copied().collect());
    }
    for spoke in (0..lobe.rings.first().map_or(0, |ring| ring.len())).step_by(2) {
        line(lobe.rings.iter().map(|ring| ring[spoke]).collect());
    }
}

fn grid(stage: &Stage, dial: &Dial) {
    let (painter, faint) = (stage.ui.painter(), Stroke::new(1.0, stage.palette().text.gamma_multiply(0.25)));
    for length in [0.25, 0.5, 0.75, 1.0] {
        painter.line((0..=60).map(|step| dial.at(step as f32 / 60.0 * PI - FRAC_PI_2, length)).collect(), faint);
    }
    for degrees in [-60.0_f32, -30.0, 30.0, 60.0] {
        painter.line_segment([dial.origin, dial.at(degrees.to_radians(), 1.0)], faint);
    }
    painter.line_segment([dial.at(-FRAC_PI_2, 1.0), dial.at(FRAC_PI_2, 1.0)], Stroke::new(2.0, stage.palette().text));
}

fn legend(stage: &Stage, dial: &Dial, lobes: &[Lobe], incidence: f32, peak: f32) {
    let (pen, palette) = (stage.pen(), stage.palette());
    let row =
        |y: f32| Rect::from_center_size(pos2(dial.origin.x, y), Vec2::new(stage.layout.aside.width(), LEGEND_ROW));
    let measured = lobes.first().and_then(|lobe| lobe.variable.as_deref()).unwrap_or("the result");
    let top = dial.origin.y - dial.radius - 2.0 * LEGEND_ROW;
    pen.fitted(row(top), &format!("{measured}, seen from each direction"), 19.0, palette.text);
    let reading = format!("Light at {:.0}°. The outer ring is {peak:.2}.", incidence.to_degrees());
    pen.fitted(row(dial.origin.y + 0.8 * LEGEND_ROW), &reading, 17.0, palette.text);
    if lobes.len() > 1 {
        for (index, (label, color)) in side_labels(stage.frame, stage.language).iter().zip(palette.sides()).enumerate()
        {
            pen.fitted(row(dial.origin.y + (1.8 + index as f32) * LEGEND_ROW), label, 19.0, color);
        }
    }
}
