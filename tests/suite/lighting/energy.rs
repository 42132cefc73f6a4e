//! How much of a sun's light a white floor sends back, summed over every direction that it can be seen from.

use std::f32::consts::PI;

use glam::{UVec2, Vec3};
use shadelab::preset::{Light, Preset};

use super::{Studio, camera, floor, rays};

const SIDE: u32 = 96;
/// What summing over pixels in place of integrating may add or lose.
const TOLERANCE: f32 = 0.01;

impl Studio {
    /// The share that is reflected, with the sun `degrees` from overhead. Five square views cover the half sphere.
    fn albedo(&mut self, name: &str, settings: &str, degrees: f32, finish: impl Fn(&mut Preset)) -> f32 {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let sun = Light {
            position: Some(Vec3::new(sine, cosine, 0.0)),
            target: Some(Vec3::ZERO),
            intensity: Some(1.0),
            marker: Some(false),
            ..Light::default()
        };
        let mut sent = 0.0;
        for forward in [Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let frame = self.open(name, settings, |preset| {
                preset.models = vec![floor(Vec3::ONE, Vec3::ONE)];
                preset.camera = camera(Vec3::Y, Vec3::Y + forward, 90.0);
                preset.lights = Some(vec![sun]);
                finish(preset);
            });
            let size = UVec2::splat(SIDE);
            for (ray, radiance) in rays(&frame, size).zip(self.measure(&frame, size, Some("linear"))) {
                let solid_angle = (2.0 / SIDE as f32).powi(2) * ray.dot(forward).powi(3);
                sent += radiance.unwrap_or_default().x * -ray.y * solid_angle;
            }
        }
        // A light of intensity 1 makes a white matte surface show 1, so it brings an irradiance of pi.
        sent / (PI * cosine)
    }
}

#[test]
fn a_white_matte_floor_sends_back_all_that_it_receives() {
    let albedo = Studio::new().albedo("lambert", "uAmbient=0", 40.0, |_| ());
    assert!((albedo - 1.0).abs() < TOLERANCE, "{albedo}");
}

#[test]
fn normalised_lobes_reflect_all_from_overhead_and_never_more() {
    let mut studio = Studio::new();
    for name in ["normalized-phong", "normalized-blinn-phong"] {
        for exponent in [1, 8, 64, 512] {
            for (degrees, least) in [(0.0, 1.0 - TOLERANCE), (45.0, 0.3), (80.0, 0.0)] {
                let albedo = studio.albedo(name, &format!("uAmbient=0 uExponent={exponent}"), degrees, |_| ());
                assert!((least..1.0 + TOLERANCE).contains(&albedo), "{name}, {exponent}, {degrees}°: {albedo}");
            }
        }
    }
}

#[test]
fn the_plain_model_makes_light_out_of_nothing() {
    let albedo = Studio::new().albedo("blinn-phong", "uAmbient=0 uExponent=4", 0.0, |_| ());
    assert!(albedo > 1.5, "{albedo}");
}

#[test]
fn a_ggx_metal_never_reflects_more_than_it_receives() {
    let mut studio = Studio::new();
    for (roughness, degrees) in [(0.3, 0.0), (0.3, 70.0), (0.6, 45.0), (1.0, 0.0), (1.0, 80.0)] {
        let settings = format!("uAmbient=0 uMetalness=1 uSurfaceRoughness={roughness}");
        let albedo = studio.albedo("cook-torrance", &settings, degrees, |_| ());
        assert!((0.25..1.0 + TOLERANCE).contains(&albedo), "{roughness}, {degrees}°: {albedo}");
    }
}

/// The tables are right only if the second lobe makes up exactly what the first one loses.
#[test]
fn homework_4s_lookup_tables_restore_a_rough_metals_lost_light() {
    let mut studio = Studio::new();
    for (roughness, degrees) in [(0.6, 60.0), (0.95, 20.0)] {
        let [one_bounce, all] = ["uKullaConty=false", "uKullaConty=true"].map(|settings| {
            // In this shader, as in the course, the light's intensity is the irradiance itself.
            PI * studio.albedo("games202-hw4", settings, degrees, |preset| {
                let material = &mut preset.models[0].material;
                (material.metallic, material.roughness) = (Some(1.0), Some(roughness));
            })
        });
        assert!(one_bounce < 0.8 && (all - 1.0).abs() < 2.0 * TOLERANCE, "{roughness}: {one_bounce}, then {all}");
    }
}
