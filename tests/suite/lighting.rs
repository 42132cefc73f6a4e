//! The shipped shaders, presets and lessons, drawn for real.

mod energy;
mod formulas;
mod shipped;
mod techniques;

use glam::{UVec2, Vec2, Vec3, Vec4};
use shadelab::preset::{self, Geometry, MaterialOverride, Preset, parse_assignment};
use shadelab::project::Frame;
use shadelab::render::{Canvas, Passes, Shot, Surface};
use shadelab::scene::shapes::Shape;
use shadelab::shader::inspect::{self, Tool};

use crate::support::{Studio, gpu, named};

impl Studio {
    /// A shipped preset, with `settings` (`NAME=VALUE`, spaces between) over its uniforms and then changed by `edit`.
    fn open(&mut self, name: &str, settings: &str, edit: impl FnOnce(&mut Preset)) -> Frame {
        self.frame(&named(name), |preset| {
            preset.uniforms.extend(settings.split_whitespace().map(|setting| parse_assignment(setting).unwrap()));
            edit(preset);
        })
    }

    /// A variable of the inspected shader, or else its output, unclamped and top row first. The background is `None`.
    fn measure(&mut self, frame: &Frame, size: UVec2, variable: Option<&str>) -> Vec<Option<Vec3>> {
        let (mut passes, step) = (Passes::default(), frame.inspected());
        passes.run(&mut self.lab.renderer, frame, size).unwrap();
        let mut shot = Shot::new(passes.size_of(step), Surface::Numbers);
        if let Some(name) = variable {
            shot.tool =
                Tool::Show(inspect::find(&self.lab.variables(step.program), name).unwrap(), inspect::Mapping::Raw);
        }
        let picture = self.lab.renderer.draw(&mut Canvas::default(), frame, step, &passes, &shot).unwrap();
        let pixels = picture.read_numbers(&gpu()).unwrap().into_iter();
        pixels.map(|pixel| (pixel[0] != Surface::UNTOUCHED).then(|| Vec4::from(pixel).truncate())).collect()
    }
}

/// A floor at y = 0 that reaches to the horizon.
fn floor(kd: Vec3, ks: Vec3) -> preset::Model {
    preset::Model {
        geometry: Geometry::Shape(Shape::Plane, None),
        scale: Vec3::splat(100.0),
        material: MaterialOverride { diffuse: Some(kd), specular: Some(ks), ..Default::default() },
        ..Default::default()
    }
}

fn camera(position: Vec3, target: Vec3, fov: f32) -> preset::Camera {
    preset::Camera { position: Some(position), target: Some(target), fov: Some(fov), near: Some(0.1), far: Some(500.0) }
}

/// The direction through each pixel's centre, top row first.
fn rays(frame: &Frame, size: UVec2) -> impl Iterator<Item = Vec3> {
    let camera = frame.camera;
    (0..size.x * size.y).map(move |index| {
        let centre = (UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
        camera.ray((centre - 0.5) * Vec2::new(2.0, -2.0), size.x as f32 / size.y as f32)
    })
}
