//! N, L, V, R and H at a point, and the outline of a light's view, drawn into the scene.

use egui::{Color32, Pos2, Stroke, Vec2};
use glam::Vec3;

use super::pen::Space;
use crate::lab::Site;
use crate::preset::{Term, View};
use crate::scene::{Bounds, Light};
use crate::ui::theme::Palette;

/// Each vector's letter, direction and colour.
pub(super) fn named(site: &Site, palette: Palette) -> [(&'static str, Vec3, Color32); 5] {
    [
        ("N", site.normal, palette.text),
        ("L", site.light, palette.yellow),
        ("V", site.view, palette.blue),
        ("R", site.reflection(), palette.orange),
        ("H", site.halfway(), palette.pink),
    ]
}

/// The pairs of [`named`] vectors whose angles the equation uses; each takes its second vector's colour.
const ANGLES: [[usize; 2]; 3] = [[0, 1], [2, 3], [0, 4]];

/// Those of [`ANGLES`] that matter in this view: V, R and H serve only the highlight.
pub(super) fn angles(view: &View) -> &'static [[usize; 2]] {
    if view.mute.contains(&Term::Specular) { &ANGLES[..1] } else { &ANGLES }
}

/// N and L, with these angles and the vectors that they need.
pub(super) fn paint(space: &Space, site: &Site, angles: &[[usize; 2]]) {
    let Some(origin) = space.project(site.position) else { return };
    let (reach, vectors) = (space.reach(site.position), named(site, Palette::ON_DARK));
    let (across, along) = site.normal.any_orthonormal_pair();
    let ring = (0..=48).map(|step| glam::Vec2::from_angle(step as f32 / 48.0 * std::f32::consts::TAU) * reach * 0.3);
    let ring = space.path(ring.map(|turn| site.position + across * turn.x + along * turn.y));
    space.pen.0.line(ring, Stroke::new(1.5, Color32::from_white_alpha(150)));

    let mut tags = Vec::new();
    for (pair, radius) in angles.iter().zip([0.45, 0.62, 0.78]) {
        let [(_, from, _), (_, to, color)] = pair.map(|index| vectors[index]);
        let arc = space.path((0..=24).map(|step| site.position + from.slerp(to, step as f32 / 24.0) * reach * radius));
        tags.extend(
            arc.get(12).map(|&middle| (middle, format!("{:.0}°", from.angle_between(to).to_degrees()), 16.0, color)),
        );
        space.pen.outlined(arc, 1.5, color);
    }
    for (letter, direction, color) in vectors.into_iter().take(angles.last().map_or(2, |[_, last]| last + 1)) {
        let Some(tip) = space.project(site.position + direction * reach) else { continue };
        // V points straight at the camera, so it is a dot, as a vector out of the page is drawn.
        let outward = if tip.distance(origin) > 4.0 { (tip - origin).normalized() } else { Vec2::DOWN * 1.4 };
        if tip.distance(origin) > 4.0 {
            space.pen.arrow(origin, tip, color, true);
        } else {
            space.pen.0.circle(origin, 9.0, Color32::from_black_alpha(190), Stroke::new(2.5, color));
            space.pen.0.circle_filled(origin, 3.5, color);
        }
        tags.insert(0, (tip + outward * 17.0, letter.to_owned(), 22.0, color));
    }
    let mut taken: Vec<Pos2> = Vec::new();
    for (wanted, text, size, color) in tags {
        let away = (wanted - origin).normalized().rot90();
        let places = [0.0, 1.0, -1.0, 2.0, -2.0].map(|shift| wanted + away * shift * 26.0);
        let free = places.into_iter().find(|place| taken.iter().all(|other| other.distance(*place) > 27.0));
        let place = space.rect.shrink(14.0).clamp(free.unwrap_or(wanted));
        space.pen.tag(place, &text, size, color);
        taken.push(place);
    }
}

pub(super) fn frustums(space: &Space, lights: &[Light]) {
    for light in lights.iter().filter(|light| light.directional) {
        let corners = Bounds::UNIT.corners().map(|corner| light.view_projection().inverse().project_point3(corner));
        let edges =
            (0..8_usize).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis])).filter(|[from, to]| from != to);
        for edge in edges {
            // In short pieces, so that an edge that passes behind the camera is still drawn in front of it.
            let points = (0..=32).map(|step| corners[edge[0]].lerp(corners[edge[1]], step as f32 / 32.0));
            space.pen.outlined(points.filter_map(|point| space.project(point)).collect(), 1.5, Palette::ON_DARK.yellow);
        }
    }
}
