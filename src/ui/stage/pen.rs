//! Lines and words that stay legible over any picture, in the plane and in the scene's space.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::Vec3;

use crate::project::Frame;
use crate::scene::Camera;

const OUTLINE: Color32 = Color32::from_black_alpha(190);

pub struct Pen(pub Painter);

impl Pen {
    /// Centred in `rect`, and smaller than `size` if it must be.
    pub fn fitted(&self, rect: Rect, text: &str, size: f32, color: Color32) {
        let width = self.0.layout_no_wrap(text.to_owned(), FontId::proportional(size), color).size().x;
        let size = (size * ((rect.width() - 8.0) / width).min(1.0)).floor().max(8.0);
        self.0.with_clip_rect(rect).text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(size), color);
    }

    /// On a dark plate.
    pub fn tag(&self, center: Pos2, text: &str, size: f32, color: Color32) {
        let galley = self.0.layout_no_wrap(text.to_owned(), FontId::proportional(size), color);
        let rect = Rect::from_center_size(center, galley.size());
        self.0.rect_filled(rect.expand2(vec2(4.0, 0.0)), 4.0, OUTLINE);
        self.0.galley(rect.min, galley, color);
    }

    pub fn outlined(&self, points: Vec<Pos2>, width: f32, color: Color32) {
        self.0.line(points.clone(), Stroke::new(width + 2.5, OUTLINE));
        self.0.line(points, Stroke::new(width, color));
    }

    pub fn arrow(&self, from: Pos2, to: Pos2, color: Color32, is_outlined: bool) {
        let along = (to - from).normalized() * 14.0_f32.min(from.distance(to));
        let (neck, outline) = (to - along, if is_outlined { OUTLINE } else { Color32::TRANSPARENT });
        self.0.line_segment([from, neck], Stroke::new(5.5, outline));
        let head = vec![to, neck + along.rot90() * 0.45, neck - along.rot90() * 0.45];
        self.0.add(Shape::convex_polygon(head, color, Stroke::new(1.0, outline)));
        self.0.line_segment([from, neck + along * 0.1], Stroke::new(3.0, color));
    }
}

/// The scene's space, as one picture shows it.
pub struct Space {
    pub pen: Pen,
    pub rect: Rect,
    pub camera: Camera,
}

impl Space {
    pub fn new(painter: &Painter, rect: Rect, frame: &Frame) -> Self {
        Self { pen: Pen(painter.with_clip_rect(rect)), rect, camera: frame.camera_for(rect.aspect_ratio()) }
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let at = self.camera.project(point, self.rect.aspect_ratio())?;
        Some(self.rect.center() + vec2(at.x, -at.y) * self.rect.size() / 2.0)
    }

    pub fn path(&self, points: impl IntoIterator<Item = Vec3>) -> Vec<Pos2> {
        points.into_iter().map(|point| self.project(point)).collect::<Option<_>>().unwrap_or_default()
    }

    /// A position in the picture, -1..1 with y up.
    pub fn normalized(&self, position: Pos2) -> glam::Vec2 {
        let offset = (position - self.rect.center()) / self.rect.size() * 2.0;
        glam::Vec2::new(offset.x, -offset.y)
    }

    /// The world's units for each point of the screen, at the depth of `point`.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        let depth = -self.camera.view().transform_point3(point).z;
        2.0 * depth * (self.camera.fov.to_radians() / 2.0).tan() / self.rect.height()
    }

    /// How far `point` must move, keeping its depth, to follow the pointer by `delta`.
    pub fn dragged(&self, point: Vec3, delta: Vec2) -> Vec3 {
        self.camera.view().inverse().transform_vector3(Vec3::new(delta.x, -delta.y, 0.0) * self.scale_at(point))
    }

    /// The length for vectors drawn at `point`: the same on the screen at any zoom.
    pub fn reach(&self, point: Vec3) -> f32 {
        self.scale_at(point) * self.rect.size().min_elem() * 0.38
    }
}
