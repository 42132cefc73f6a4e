//! The presets with passes, and the shading frequencies, each show the effect that they are named for.

use std::collections::HashSet;

use glam::{UVec2, Vec3, vec3};
use shadelab::preset::{Geometry, Light, Model, Preset};
use shadelab::project::Moment;
use shadelab::scene::shapes::Shape;

use super::{Studio, camera, floor, rays};

const SIZE: UVec2 = UVec2::new(160, 120);

impl Studio {
    /// The first channel of a variable, wherever the preset draws.
    fn values(&mut self, name: &str, settings: &str, variable: &str) -> Vec<f32> {
        let frame = self.open(name, settings, |_| ());
        self.measure(&frame, SIZE, Some(variable)).into_iter().flatten().map(|value| value.x).collect()
    }

    /// `visibility` by x, across the edge at x = 0 of the shadow that a roof at `height` casts on a floor.
    fn shadow_edge(&mut self, name: &str, height: f32) -> Vec<(f32, f32)> {
        let eye = vec3(0.0, 0.4, 0.0);
        let frame = self.open(name, "", |preset: &mut Preset| {
            let ground = floor(Vec3::ONE, Vec3::ZERO);
            let roof = Model { translation: vec3(-2.0, height, 0.0), scale: Vec3::splat(2.0), ..ground.clone() };
            let (extent, near, far) = (Some(3.0), Some(1.0), Some(8.0));
            let sun = Light {
                position: Some(5.0 * Vec3::Y),
                target: Some(Vec3::ZERO),
                extent,
                near,
                far,
                ..Light::default()
            };
            (preset.models, preset.lights) = (vec![ground, roof], Some(vec![sun]));
            preset.camera = camera(eye, Vec3::ZERO, 60.0);
        });
        let visibility = self.measure(&frame, SIZE, Some("visibility"));
        rays(&frame, SIZE).zip(visibility).map(|(ray, seen)| (-ray.x * eye.y / ray.y, seen.unwrap().x)).collect()
    }
}

fn share(values: &[f32], holds: impl Fn(f32) -> bool) -> f32 {
    values.iter().filter(|&&value| holds(value)).count() as f32 / values.len() as f32
}

#[test]
fn shadows_fall_where_they_should_and_are_as_soft_as_their_method_says() {
    let mut studio = Studio::new();
    let spread = 4.0_f32.to_radians().tan();
    for height in [0.8, 2.4] {
        for (name, radius) in [("hard-shadows", 0.0), ("games202-hw1", 0.0), ("pcf", 0.05), ("pcss", height * spread)] {
            let edge = studio.shadow_edge(name, height);
            for &(x, visibility) in edge.iter().filter(|(x, _)| x.abs() > radius + 0.01) {
                assert_eq!(visibility, f32::from(x > 0.0), "{name}, roof at {height}, x = {x}");
            }
            let mut penumbra = edge.iter().filter(|(x, _)| x.abs() < radius / 2.0);
            assert!(penumbra.all(|&(_, visibility)| 0.0 < visibility && visibility < 1.0), "{name}, roof at {height}");
        }
    }
}

#[test]
fn without_bias_there_is_acne() {
    let mut studio = Studio::new();
    let [with, without] =
        ["", "uBias=0"].map(|bias| share(&studio.values("hard-shadows", bias, "visibility"), |it| it == 0.0));
    assert!((0.05..0.3).contains(&with) && without > with + 0.2, "{with} in shadow, and {without} without bias");
}

#[test]
fn occlusion_darkens_creases_and_leaves_open_ground() {
    let openness = Studio::new().values("deferred", "", "openness");
    let (open, dark) = (share(&openness, |it| it > 0.95), share(&openness, |it| it < 0.6));
    assert!(open > 0.5 && dark > 0.02, "{open} is open and {dark} is dark");
}

#[test]
fn bloom_spreads_only_light_above_the_threshold() {
    let mut studio = Studio::new();
    let bright = share(&studio.values("bloom", "", "scene"), |it| it > 1.0);
    let glowing = share(&studio.values("bloom", "", "glow"), |it| it > 0.05);
    assert!(bright > 0.0 && glowing > 2.0 * bright, "{bright} is bright and {glowing} glows");
    assert!(studio.values("bloom", "uThreshold=1000", "glow").iter().all(|&glow| glow == 0.0));
}

#[test]
fn a_glossy_ball_mirrors_the_sky_above_and_the_floor_below_by_schlicks_formula() {
    let mut studio = Studio::new();
    let frame = studio.open("environment", "", |preset| {
        preset.models = vec![Model { geometry: Geometry::Shape(Shape::Sphere, None), ..Model::default() }];
    });
    let [cosines, fresnel, specular, mirrored] =
        ["nDotV", "fresnel", "specular", "mirrored"].map(|name| studio.measure(&frame, SIZE, Some(name)));
    let mut sides_seen = HashSet::new();
    for pixel in (0..cosines.len()).filter(|&pixel| cosines[pixel].is_some()) {
        let [cosine, fresnel, specular, mirrored] =
            [&cosines, &fresnel, &specular, &mirrored].map(|all| all[pixel].unwrap());
        assert!((fresnel.x - (0.04 + 0.96 * (1.0 - cosine.x).powi(5))).abs() < 1e-3);
        if mirrored.y.abs() > 0.9 {
            assert_eq!(specular.z > specular.x, mirrored.y > 0.0, "only the sky is blue");
            sides_seen.insert(mirrored.y > 0.0);
        }
    }
    assert_eq!(sides_seen.len(), 2);
}

#[test]
fn homework_3_draws_shadows_and_reflections_from_its_five_targets() {
    let mut studio = Studio::new();
    let reflecting = share(&studio.values("games202-hw3", "", "specular"), |it| it > 0.01);
    let frame = studio.open("games202-hw3", "", |preset| preset.view.pass = Some("gbuffer".to_owned()));
    let visibility: Vec<_> = studio.measure(&frame, SIZE, Some("visibility")).iter().flatten().map(|it| it.x).collect();
    let shadowed = share(&visibility, |it| it == 0.0);
    assert!(reflecting > 0.05 && (0.02..0.4).contains(&shadowed), "{reflecting} reflects, {shadowed} is in shadow");
}

#[test]
fn feedback_carries_ripples_outward_and_leaves_trails() {
    let mut studio = Studio::new();
    for (name, settings) in [("ripples", "uRain=0"), ("shadertoy", "")] {
        let frame = studio.open(name, settings, |preset| preset.view.pass = Some(preset.passes[0].name.clone()));
        let [at_first, later] = [0.0, 0.7].map(|seconds| {
            studio.lab.restart();
            let frame = studio.lab.play(&frame.at(Moment::at(seconds)), SIZE, None).unwrap();
            studio.picture(&frame, SIZE).unwrap().pixels().filter(|pixel| pixel[0] > 2).count()
        });
        assert!(at_first > 0 && later > at_first * 5 / 4, "{name}: {at_first} pixels, then {later}");
    }
}

#[test]
fn flat_shading_has_one_colour_a_triangle_and_gouraud_nears_per_pixel_as_the_mesh_gets_finer() {
    let mut studio = Studio::new();
    let mut draw = |name, detail| {
        let frame =
            studio.open(name, "", |preset| preset.models[0].geometry = Geometry::Shape(Shape::Sphere, Some(detail)));
        studio.measure(&frame, SIZE, None).into_iter().flatten().collect::<Vec<_>>()
    };
    let shades: HashSet<_> = draw("flat", 6).iter().map(|color| (color.x * 255.0) as u8).collect();
    assert!((3..=24).contains(&shades.len()), "{} shades on 24 triangles", shades.len());
    let [coarse, fine] = [12, 256].map(|detail| {
        let errors = draw("gouraud", detail).into_iter().zip(draw("per-pixel", detail)).map(|(a, b)| a.distance(b));
        errors.fold(0.0, f32::max)
    });
    assert!(coarse > 0.2 && fine < coarse / 5.0, "the largest errors are {coarse} and {fine}");
}

#[test]
fn a_normal_map_bends_a_flat_faces_normals() {
    let mut studio = Studio::new();
    let [flat, bumpy] = ["uBumpiness=0", ""]
        .map(|settings| share(&studio.values("normal-mapping", settings, "n"), |x| (0.05..0.95).contains(&x.abs())));
    assert!(flat == 0.0 && bumpy > 0.1, "{flat} is tilted, then {bumpy}");
}
