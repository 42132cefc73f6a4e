//! Lights, and how they move.

use glam::{Mat4, Quat, Vec3, camera::rh};
use serde::{Deserialize, Serialize};

use super::camera::look_at;

/// A light at one moment, with nothing left to choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub position: Vec3,
    /// What it looks at: the middle of the scene unless it is directional.
    pub target: Vec3,
    pub directional: bool,
    pub color: Vec3,
    pub intensity: f32,
    /// The side of its emissive cube.
    pub marker: Option<f32>,
    /// Half the width of its orthographic view.
    pub extent: f32,
    pub near: f32,
    pub far: f32,
}

impl Light {
    /// With clip z in -1..1.
    pub fn view_projection(&self) -> Mat4 {
        let side = self.extent;
        rh::proj::opengl::orthographic(-side, side, -side, side, self.near, self.far)
            * look_at(self.position, self.target)
    }

    /// The unit vector towards the light from `point`.
    pub fn direction_from(&self, point: Vec3) -> Vec3 {
        (self.position - if self.directional { self.target } else { point }).normalize_or(Vec3::Y)
    }
}

/// A turn about the upright axis through the scene, plus `sway * sin(speed * t + phase)` along each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Motion {
    /// Degrees a second.
    pub orbit: f32,
    pub sway: Vec3,
    /// Radians a second.
    pub speed: Vec3,
    /// Degrees.
    pub phase: Vec3,
}

impl Motion {
    pub fn position(&self, rest: Vec3, center: Vec3, seconds: f32) -> Vec3 {
        let sway = self.sway * (self.speed * seconds + self.phase.map(f32::to_radians)).map(f32::sin);
        center + self.turn(seconds) * (rest - center) + sway
    }

    /// Where the light must rest in order to be at `position` now.
    pub fn rest(&self, position: Vec3, center: Vec3, seconds: f32) -> Vec3 {
        center + self.turn(seconds).inverse() * (position - self.position(center, center, seconds))
    }

    fn turn(&self, seconds: f32) -> Quat {
        Quat::from_rotation_y((self.orbit * seconds).to_radians())
    }
}
