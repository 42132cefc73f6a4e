//! The response at one point, measured as a laboratory would: a small patch of the surface is photographed
//! through the loaded shader from many directions, one pixel each.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use super::{Lab, Side, Site, term_variable};
use crate::diagnostic::Diagnostic;
use crate::preset::Term;
use crate::project::{Frame, Placed, Viewer};
use crate::render::{Canvas, Item, Shot, Surface};
use crate::scene::{Bounds, Camera, Material, Mesh, Model, Part, SurfacePoint};
use crate::shader::inspect;

/// One for each degree from horizon to horizon, less the two at which the patch is seen edge on.
const POLAR_STEPS: usize = 179;
const RINGS: usize = 22;
const SPOKES: usize = 24;
/// The patch's size and the camera's distance, in radii of the model.
const PATCH_SIZE: f32 = 0.01;
const DISTANCE: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Lobe {
    /// The variable that was measured; `None` for the shader's output.
    pub variable: Option<String>,
    /// The mean of red, green and blue, by the viewer's angle as [`Site::in_plane`] takes it.
    pub polar: Vec<(f32, f32)>,
    /// Each direction times the response there, in rings around the mirror direction.
    pub rings: Vec<[Vec3; SPOKES]>,
}

impl Lobe {
    pub fn peak(&self) -> f32 {
        let around = self.rings.as_flattened().iter().map(|point| point.length());
        self.polar.iter().map(|&(_, response)| response).chain(around).fold(0.0, f32::max)
    }
}

#[derive(Default)]
pub(super) struct Meter {
    /// For a variable, and for the output.
    canvases: [Canvas; 2],
    /// Kept while the point stays, so that an unchanged measurement is not drawn again.
    patch: Option<(SurfacePoint, Arc<Model>)>,
}

impl Lab {
    /// This side's lobe, and the other's if the view compares.
    pub(super) fn lobes(&mut self, frame: &Frame, site: &Site, size: UVec2) -> Result<Vec<Lobe>, Diagnostic> {
        let other = frame.other_side().filter(|other| !other.picture().program.fills);
        other.iter().try_for_each(|other| self.run_passes(1, other, size))?;
        let sides: Vec<_> = std::iter::once(frame).chain(&other).enumerate().collect();
        let measure = |lab: &mut Self, of_output: bool| -> Result<Vec<Lobe>, Diagnostic> {
            sides
                .iter()
                .filter_map(|&(side, frame)| lab.lobe(side, frame, site.position, of_output).transpose())
                .collect()
        };
        // A matte surface has no specular term to see.
        let lobes = measure(self, false)?;
        if lobes.iter().all(|lobe| lobe.peak() == 0.0) { measure(self, true) } else { Ok(lobes) }
    }

    fn lobe(&mut self, side: usize, frame: &Frame, point: Vec3, of_output: bool) -> Result<Option<Lobe>, Diagnostic> {
        let Some((object, surface)) = frame.surface_near(point) else { return Ok(None) };
        let (site, step, view) = (Site::on(frame, object, &surface), frame.picture(), &frame.preset.view);
        let variables = self.variables(step.program);
        let named = view.variable.name.as_ref().and_then(|name| inspect::find(&variables, name).ok());
        let measured = named.or_else(|| term_variable(&variables, view, Term::Specular)).filter(|_| !of_output);

        let angles: Vec<_> =
            (1..=POLAR_STEPS).map(|step| step as f32 / (POLAR_STEPS + 1) as f32 * PI - FRAC_PI_2).collect();
        let directions: Vec<_> = angles.iter().map(|&angle| site.in_plane(angle)).chain(around_mirror(&site)).collect();
        let Side { passes, lobe: meter, .. } = &mut self.sides[side];
        meter.patch.take_if(|(known, _)| *known != surface);
        let size = object.model.bounds.radius() * PATCH_SIZE;
        let (_, model) = meter.patch.get_or_insert_with(|| (surface, Arc::new(patch(&surface, size))));

        let radius = object.model.bounds.transformed(object.matrix).radius();
        let resolution = passes.size_of(step).as_vec2();
        let item = |(column, &direction): (u32, &Vec3)| {
            let viewer = Viewer { camera: camera(site.position, direction, radius), aspect: 1.0, resolution };
            let placed = Placed { viewer, matrix: object.matrix, material: &object.materials[surface.material] };
            Item { model, indices: 0..3, placed, column: Some(column) }
        };
        let items: Vec<_> = (0..).zip(&directions).map(item).collect();
        let row = UVec2::new(items.len() as u32, 1);
        let shot = measured.map_or_else(|| Shot::new(row, Surface::Numbers), |index| Shot::raw(row, index));
        let canvas = &mut meter.canvases[usize::from(of_output)];
        self.renderer.run(canvas, frame, step, passes, &shot, Some(&items))?;

        let channels = measured.map_or(3, |index| variables[index].shape.components().min(3));
        let response = |pixel: &[f32; 4]| {
            let mean = pixel[..channels].iter().sum::<f32>() / channels as f32;
            if mean.is_finite() { mean.max(0.0) } else { 0.0 }
        };
        let responses: Vec<_> = canvas.pictures()[0].read_numbers(self.renderer.gpu())?.iter().map(response).collect();
        let around: Vec<_> =
            directions.iter().zip(&responses).skip(POLAR_STEPS).map(|(way, length)| way * length).collect();
        Ok(Some(Lobe {
            variable: measured.map(|index| variables[index].label.clone()),
            polar: angles.into_iter().zip(responses).collect(),
            rings: around.as_chunks().0.to_vec(),
        }))
    }
}

/// Rings from the mirror direction out to the horizon, closest together where a sharp highlight needs them.
fn around_mirror(site: &Site) -> impl Iterator<Item = Vec3> {
    let center = site.in_plane(site.light.angle_between(site.normal).min(FRAC_PI_2 - 0.02));
    let (first, second) = (site.in_plane(FRAC_PI_2), site.normal.cross(site.in_plane(FRAC_PI_2)));
    (0..RINGS * SPOKES).map(move |index| {
        let turn = Vec2::from_angle((index % SPOKES) as f32 / SPOKES as f32 * TAU);
        let horizon = (first * turn.x + second * turn.y + site.normal * 0.02).normalize();
        center.slerp(horizon, ((index / SPOKES) as f32 / (RINGS - 1) as f32).powi(2))
    })
}

/// Sees only the middle of the patch.
fn camera(target: Vec3, direction: Vec3, radius: f32) -> Camera {
    let distance = radius * DISTANCE;
    let fov = (PATCH_SIZE / DISTANCE / 4.0).to_degrees();
    Camera { position: target + direction * distance, target, fov, near: distance / 2.0, far: distance * 2.0 }
}

/// A triangle around the point, with the point's attributes at every corner.
fn patch(surface: &SurfacePoint, size: f32) -> Model {
    let normal = surface.normal.normalize_or(Vec3::Y);
    let across = normal.any_orthonormal_vector();
    let corner = |index: u8| {
        let turn = Vec2::from_angle(f32::from(index) * TAU / 3.0) * size;
        surface.position + across * turn.x + normal.cross(across) * turn.y
    };
    let mesh = Mesh {
        positions: (0..3).map(corner).collect(),
        normals: vec![normal; 3],
        uvs: Some(vec![surface.uv; 3]),
        colors: Some(vec![surface.color; 3]),
        tangents: Some(vec![surface.tangent; 3]),
        indices: vec![0, 1, 2],
        parts: vec![Part { indices: 0..3, material: 0 }],
    };
    Model {
        mesh,
        materials: vec![Material::default()],
        bounds: Bounds::UNIT,
        made_normals: false,
        warnings: Vec::new(),
    }
}
