//! One point of a surface, and the vectors of the lighting equation there.

use std::collections::HashMap;

use glam::{Mat3, UVec2, Vec2, Vec3};

use crate::project::{Filler, Frame, Object, Placed, Viewer};
use crate::scene::SurfacePoint;

/// In world space. The vectors are of unit length and point away from the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub position: Vec3,
    pub normal: Vec3,
    /// To the first light; along the normal if there is none.
    pub light: Vec3,
    pub view: Vec3,
}

impl Site {
    /// At the view's point, else above the middle of the picture, where N is not seen end on.
    /// `None` if the picture is not drawn from models.
    pub fn of(frame: &Frame) -> Option<Self> {
        let usual = || [Vec2::new(0.0, 0.4), Vec2::ZERO].into_iter().find_map(|at| frame.pick(at, 1.0));
        let point = frame.preset.view.point.or_else(usual).unwrap_or(frame.camera.position);
        let (object, surface) = frame.surface_near(point).filter(|_| !frame.picture().program.fills)?;
        Some(Self::on(frame, object, &surface))
    }

    pub(super) fn on(frame: &Frame, object: &Object, surface: &SurfacePoint) -> Self {
        let position = object.matrix.transform_point3(surface.position);
        let normal = (Mat3::from_mat4(object.matrix).inverse().transpose() * surface.normal).normalize_or(Vec3::Y);
        let light = frame.lights.first().map_or(normal, |light| light.direction_from(position));
        Self { position, normal, light, view: (frame.camera.position - position).normalize_or(normal) }
    }

    pub fn reflection(&self) -> Vec3 {
        (-self.light).reflect(self.normal)
    }

    pub fn halfway(&self) -> Vec3 {
        (self.light + self.view).normalize_or(self.normal)
    }

    /// The direction in the plane of the normal and the light, `angle` radians from the normal and away from the light.
    pub fn in_plane(&self, angle: f32) -> Vec3 {
        let toward_light = self.light.reject_from_normalized(self.normal).try_normalize();
        self.normal * angle.cos() - toward_light.unwrap_or_else(|| self.normal.any_orthonormal_vector()) * angle.sin()
    }

    /// What the scene gives the picture's uniforms here.
    pub fn uniforms(&self, frame: &Frame) -> HashMap<String, Vec<f64>> {
        let (filler, found) = (Filler::new(frame, frame.picture(), &|_| None), frame.surface_near(self.position));
        let numbers = filler.ok().zip(found).map(|(filler, (object, surface))| {
            let viewer = Viewer { camera: frame.camera, aspect: 1.0, resolution: Vec2::ONE };
            filler.scene_numbers(&Placed {
                viewer,
                matrix: object.matrix,
                material: &object.materials[surface.material],
            })
        });
        numbers.unwrap_or_default()
    }

    /// The pixel that shows it, unless it is hidden or out of the picture.
    pub(super) fn pixel(&self, frame: &Frame, size: UVec2) -> Option<UVec2> {
        let aspect = size.x as f32 / size.y as f32;
        let at = frame.camera_for(aspect).project(self.position, aspect).filter(|at| at.abs().max_element() < 1.0)?;
        let is_seen = frame.pick(at, aspect)?.distance(self.position) < frame.bounds.radius() * 0.01;
        is_seen.then(|| ((at * Vec2::new(0.5, -0.5) + 0.5) * size.as_vec2()).as_uvec2().min(size - 1))
    }
}
