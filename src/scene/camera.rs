//! The viewer, and how the mouse moves it.

use glam::{Mat4, Quat, Vec2, Vec3, camera::rh};

use super::Bounds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    /// Vertical, in degrees.
    pub fov: f32,
    pub near: f32,
    pub far: f32,
}

/// Looks from `eye` at `target` with y up, or with -z up when looking straight along y.
pub(super) fn look_at(eye: Vec3, target: Vec3) -> Mat4 {
    let forward = (target - eye).normalize_or(Vec3::NEG_Z);
    let up = if forward.y.abs() > 0.999_999 { Vec3::NEG_Z } else { Vec3::Y };
    rh::view::look_to_mat4(eye, forward, up)
}

impl Camera {
    pub const DEFAULT_FOV: f32 = 40.0;

    /// A place in front of `bounds` and a little above, from which all of it is seen.
    pub fn framing_position(bounds: Bounds, fov: f32) -> Vec3 {
        let half_angle = fov.to_radians() / 2.0;
        bounds.center() + bounds.facing(Vec3::new(0.3, 0.3, 1.0)).normalize() * bounds.radius() / half_angle.sin()
    }

    /// Near and far planes that hold `bounds` and the lights around it, seen from `position`.
    pub fn fitting_planes(bounds: Bounds, position: Vec3) -> (f32, f32) {
        let distance = position.distance(bounds.center());
        (distance.max(bounds.radius() * 0.1) * 0.02, distance + bounds.radius() * 20.0)
    }

    pub fn view(&self) -> Mat4 {
        look_at(self.position, self.target)
    }

    /// With clip z in -1..1.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        rh::proj::opengl::perspective(self.fov.to_radians(), aspect, self.near, self.far)
    }

    /// Turns about the target by `angles` radians (right, down), stopping short of the poles.
    pub fn orbit(&mut self, angles: Vec2) {
        const POLE: f32 = 0.01;
        let offset = Quat::from_rotation_y(-angles.x) * (self.position - self.target);
        let from_top = offset.angle_between(Vec3::Y);
        let tilt = (from_top - angles.y).clamp(POLE, std::f32::consts::PI - POLE) - from_top;
        self.position = self.target + Quat::from_axis_angle(Vec3::Y.cross(offset).normalize_or(Vec3::X), tilt) * offset;
    }

    /// Drags the scene by `heights` of the picture (right, down).
    pub fn pan(&mut self, heights: Vec2) {
        let height = 2.0 * self.position.distance(self.target) * (self.fov.to_radians() / 2.0).tan();
        let shift = self.view().inverse().transform_vector3(Vec3::new(-heights.x, heights.y, 0.0) * height);
        self.position += shift;
        self.target += shift;
    }

    /// Multiplies the distance to the target.
    pub fn zoom(&mut self, factor: f32) {
        let position = self.target + (self.position - self.target) * factor;
        if position.distance(self.target).is_normal() {
            self.position = position;
        }
    }

    /// Where a point of the world is in the picture, -1..1 with y up; `None` behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = self.projection(aspect) * self.view() * point.extend(1.0);
        (clip.w > 0.0).then(|| Vec2::new(clip.x, clip.y) / clip.w)
    }

    /// The direction of the ray through a point of the picture, -1..1 with y up.
    pub fn ray(&self, point: Vec2, aspect: f32) -> Vec3 {
        let across = point * Vec2::new(aspect, 1.0) * (self.fov.to_radians() / 2.0).tan();
        self.view().inverse().transform_vector3(across.extend(-1.0)).normalize()
    }
}
