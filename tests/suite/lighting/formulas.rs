//! Each lighting model's pixels against its published formula, worked out here for a floor under two lamps.

use std::f32::consts::PI;

use glam::{UVec2, Vec3, vec3};
use shadelab::preset::{Light, Preset};
use shadelab::project::Moment;

use super::{Studio, camera, floor, rays};

const SIZE: UVec2 = UVec2::new(48, 36);
const EYE: Vec3 = vec3(0.4, 1.6, 2.2);
const N: Vec3 = Vec3::Y;
const KD: Vec3 = vec3(0.5, 0.3, 0.1);
/// Whole steps of 1/255, since it reaches the shaders as a texture.
const KS: Vec3 = vec3(0.2, 0.4, 0.6);
/// Positions and colours. The second is under the floor, where most models give it no say.
const LAMPS: [(Vec3, Vec3); 2] =
    [(vec3(-0.5, 1.1, -0.8), vec3(0.7, 0.6, 0.5)), (vec3(1.0, -0.5, 0.0), vec3(0.1, 0.2, 0.3))];

/// One lamp, from one point of the floor.
#[derive(Clone, Copy)]
struct Lit {
    l: Vec3,
    v: Vec3,
    color: Vec3,
    distance: f32,
}

impl Lit {
    fn h(self) -> Vec3 {
        (self.l + self.v).normalize()
    }

    fn cosine(self) -> f32 {
        N.dot(self.l).max(0.0)
    }

    fn phong(self, exponent: f32) -> f32 {
        (2.0 * N.dot(self.l) * N - self.l).dot(self.v).max(0.0).powf(exponent)
    }

    fn blinn(self, exponent: f32) -> f32 {
        N.dot(self.h()).max(0.0).powf(exponent)
    }

    /// What arrives, fading by 1/r; nothing from under the floor.
    fn light(self) -> Vec3 {
        if self.cosine() > 0.0 { self.color / self.distance } else { Vec3::ZERO }
    }

    fn classic(self, highlight: f32) -> Vec3 {
        self.light() * (KD * self.cosine() + KS * highlight)
    }

    fn through_brdf(self, brdf: impl FnOnce() -> Vec3) -> Vec3 {
        if self.cosine() > 0.0 { PI * self.light() * self.cosine() * brdf() } else { Vec3::ZERO }
    }
}

fn encoded(light: Vec3) -> Vec3 {
    light.powf(1.0 / 2.2)
}

/// The usual ambient term, plus each lamp's share, gamma-encoded.
fn summed(share: impl Fn(Lit) -> Vec3) -> impl Fn([Lit; 2]) -> Vec3 {
    move |lamps| encoded(0.05 * KD + share(lamps[0]) + share(lamps[1]))
}

fn stage(preset: &mut Preset) {
    let lamp = |(position, color)| Light {
        position: Some(position),
        color: Some(color),
        intensity: Some(1.0),
        marker: Some(false),
        ..Light::default()
    };
    preset.models = vec![floor(KD, KS)];
    preset.camera = camera(EYE, Vec3::ZERO, 55.0);
    preset.lights = Some(LAMPS.map(lamp).into());
}

impl Studio {
    /// Pixels whose colour is more than one step from the formula's.
    fn misfits(&mut self, name: &str, settings: &str, formula: impl Fn([Lit; 2]) -> Vec3) -> usize {
        let frame = self.open(name, settings, stage);
        let image = self.picture(&frame, SIZE).unwrap();
        let errors = rays(&frame, SIZE).zip(image.pixels()).map(|(ray, pixel)| {
            let point = EYE - ray * EYE.y / ray.y;
            let lit = |(at, color): (Vec3, Vec3)| Lit {
                l: (at - point).normalize(),
                v: -ray,
                color,
                distance: at.distance(point),
            };
            let expected = formula(LAMPS.map(lit)).min(Vec3::ONE) * 255.0;
            (expected - Vec3::from([0, 1, 2].map(|channel| f32::from(pixel[channel])))).abs()
        });
        errors.filter(|error| !error.cmple(Vec3::ONE).all()).count()
    }

    #[track_caller]
    fn assert_follows(&mut self, name: &str, settings: &str, formula: impl Fn([Lit; 2]) -> Vec3) {
        assert_eq!(self.misfits(name, settings, formula), 0, "pixels of {name} ({settings}) are off the formula");
    }
}

#[test]
fn the_default_shader_follows_phong_and_blinn_phong_in_glsl_and_wgsl() {
    let mut studio = Studio::new();
    for name in ["default", "wgsl"] {
        studio.assert_follows(name, "uModel=0 uExponent=10", summed(|lit| lit.classic(lit.phong(10.0))));
        studio.assert_follows(name, "uModel=1 uExponent=40", summed(|lit| lit.classic(lit.blinn(40.0))));
        for falloff in 0..3 {
            let settings = format!("uFalloff={falloff} uGamma=1 uAmbient=0.2 uSpecularStrength=0.5");
            studio.assert_follows(name, &settings, |[lit, _]| {
                0.2 * KD + lit.classic(0.5 * lit.blinn(64.0)) * lit.distance.powi(1 - falloff)
            });
        }
        // Near as these two look, the test tells them apart.
        assert!(studio.misfits(name, "uModel=1 uExponent=40", summed(|lit| lit.classic(lit.phong(10.0)))) > 50);
    }
}

#[test]
fn the_classic_models_follow_their_formulas() {
    let mut studio = Studio::new();
    studio.assert_follows("unlit", "", |_| encoded(KD));
    studio.assert_follows("ambient", "uAmbient=0.3", |_| encoded(0.3 * KD));
    studio.assert_follows("lambert", "", summed(|lit| lit.classic(0.0)));
    let wrapped = |lit: Lit| lit.color / lit.distance * KD * ((N.dot(lit.l) + 1.0) / 2.0).powi(2);
    studio.assert_follows("half-lambert", "uAmbient=0.05", summed(wrapped));
    studio.assert_follows("phong", "uExponent=12", summed(|lit| lit.classic(lit.phong(12.0))));
    for name in ["blinn-phong", "per-pixel"] {
        studio.assert_follows(name, "uExponent=12", summed(|lit| lit.classic(lit.blinn(12.0))));
    }
    let spot = summed(|lit| {
        let [outer, inner] = [40.0_f32, 20.0].map(|degrees| degrees.to_radians().cos());
        let inside = ((lit.l.dot(LAMPS[0].0.normalize()) - outer) / (inner - outer)).clamp(0.0, 1.0);
        lit.classic(lit.blinn(64.0)) * inside * inside * (3.0 - 2.0 * inside)
    });
    studio.assert_follows("spot-light", "uAim=0,0,0 uConeAngle=40 uSoftness=0.5 uAmbient=0.05", spot);
}

#[test]
fn the_physically_based_models_follow_their_formulas() {
    let mut studio = Studio::new();
    let matte = KD * (1.0 - KS) / PI;
    studio.assert_follows("normalized-phong", "uExponent=10 uAmbient=0", |[lit, _]| {
        encoded(lit.through_brdf(|| matte + KS * 12.0 / (2.0 * PI) * lit.phong(10.0)))
    });
    studio.assert_follows("normalized-blinn-phong", "uExponent=10 uAmbient=0", |[lit, _]| {
        encoded(lit.through_brdf(|| matte + KS * 12.0 * 14.0 / (8.0 * PI * (1.0 / 32.0 + 10.0)) * lit.blinn(10.0)))
    });
    studio.assert_follows("oren-nayar", "uSlope=30", summed(|lit| lit.through_brdf(|| oren_nayar(lit, PI / 6.0))));
    studio.assert_follows("ward", "uAlong=0.2 uAcross=0.5", summed(|lit| lit.through_brdf(|| ward(lit, 0.2, 0.5))));
    for metal in [0.0, 1.0] {
        let formula = summed(|lit| lit.through_brdf(|| cook_torrance(lit, 0.25, metal)));
        studio.assert_follows("cook-torrance", &format!("uSurfaceRoughness=0.5 uMetalness={metal}"), formula);
    }
}

fn oren_nayar(lit: Lit, sigma: f32) -> Vec3 {
    let (light, eye, variance) = (lit.l.angle_between(N), lit.v.angle_between(N), sigma * sigma);
    let cos_phi = lit.l.reject_from(N).normalize().dot(lit.v.reject_from(N).normalize());
    let (a, b) = (1.0 - 0.5 * variance / (variance + 0.33), 0.45 * variance / (variance + 0.09));
    KD / PI * (a + b * cos_phi.max(0.0) * light.max(eye).sin() * light.min(eye).tan())
}

/// On a level floor the grooves run along x.
fn ward(lit: Lit, along: f32, across: f32) -> Vec3 {
    let (tilt, turn) = (lit.h().angle_between(N), lit.h().z.atan2(lit.h().x));
    let exponent = tilt.tan().powi(2) * ((turn.cos() / along).powi(2) + (turn.sin() / across).powi(2));
    KD / PI + KS * (-exponent).exp() / (4.0 * PI * along * across * (lit.cosine() * N.dot(lit.v)).sqrt())
}

fn cook_torrance(lit: Lit, alpha: f32, metal: f32) -> Vec3 {
    let (alpha2, tan2) = (alpha * alpha, |direction: Vec3| direction.angle_between(N).tan().powi(2));
    let d = alpha2 / (PI * N.dot(lit.h()).powi(4) * (alpha2 + tan2(lit.h())).powi(2));
    let g1 = |direction| 2.0 / (1.0 + (1.0 + alpha2 * tan2(direction)).sqrt());
    let f = Vec3::splat(0.04).lerp(KD, metal).lerp(Vec3::ONE, (1.0 - lit.v.dot(lit.h())).powi(5));
    (1.0 - f) * (1.0 - metal) * KD / PI + d * g1(lit.l) * g1(lit.v) * f / (4.0 * lit.cosine() * N.dot(lit.v))
}

#[test]
fn the_stylised_models_follow_their_formulas() {
    let mut studio = Studio::new();
    studio.assert_follows("gooch", "uWarm=0.3,0.3,0 uCool=0,0,0.4 uOwnColor=0.2,0.6 uExponent=20", |[lit, _]| {
        let (cool, warm) = (vec3(0.0, 0.0, 0.4) + 0.2 * KD, vec3(0.3, 0.3, 0.0) + 0.6 * KD);
        encoded(cool.lerp(warm, (1.0 + N.dot(lit.l)) / 2.0) + KS * lit.phong(20.0))
    });
    studio.assert_follows("rim", "uRimColor=0,0.5,1 uRimExponent=2 uAmbient=0", |[lit, _]| {
        encoded(vec3(0.0, 0.5, 1.0) * (1.0 - N.dot(lit.v)).powi(2) + lit.classic(0.0))
    });
    let toon = summed(|lit| lit.light() * (KD * (lit.cosine() * 2.0).ceil() / 2.0 + KS * lit.blinn(30.0).round()));
    // Its steps are blurred over one pixel.
    let on_edges = studio.misfits("toon", "uBands=2 uExponent=30 uOutline=0 uAmbient=0.05", toon);
    assert!(on_edges < (SIZE.x * SIZE.y / 10) as usize, "{on_edges} pixels are off the bands");
}

#[test]
fn the_homework_presets_follow_their_courses() {
    let mut studio = Studio::new();
    studio.assert_follows("games202-hw0-phong", "", summed(|lit| lit.classic(lit.phong(35.0))));
    studio.assert_follows("games202-hw0-blinn-phong", "", summed(|lit| lit.classic(lit.blinn(32.0))));
    studio.assert_follows("games101-hw3", "", |lamps| {
        let share = |lit: Lit| lit.color / lit.distance.powi(2) * (KD * lit.cosine() + KS * lit.blinn(150.0));
        0.005 * 10.0 + share(lamps[0]) + share(lamps[1])
    });
}

#[test]
fn the_homework_0_light_follows_the_courses_path() {
    let frame = Studio::new().open("games202-hw0-phong", "", |_| ());
    for seconds in [0.0_f32, 1.3, 7.0] {
        let t = seconds / 4.0;
        let expected = vec3(100.0 * (6.0 * t).sin(), 150.0 * (4.0 * t).cos(), 100.0 * (2.0 * t).cos());
        assert!(frame.at(Moment::at(seconds)).lights[0].position.abs_diff_eq(expected, 0.01));
    }
}

#[test]
fn the_default_shader_lights_a_back_face_and_a_mirrored_model_as_the_front() {
    let mut studio = Studio::new();
    for name in ["default", "wgsl"] {
        let [front, back, mirrored] = [(0.0, 100.0), (180.0, 100.0), (0.0, -100.0)].map(|(turn, width)| {
            let frame = studio.open(name, "", |preset| {
                stage(preset);
                (preset.models[0].rotation.x, preset.models[0].scale.x) = (turn, width);
            });
            studio.measure(&frame, SIZE, None)
        });
        for other in [back, mirrored] {
            assert!(front.iter().zip(other).all(|(a, b)| a.unwrap().abs_diff_eq(b.unwrap(), 2e-3)), "{name}");
        }
    }
}
