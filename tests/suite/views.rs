//! The lab's views, against what the formulas say.

use glam::{UVec2, Vec3};
use shadelab::lab::{Exhibit, Sum, against_choice, choice_links};
use shadelab::preset::{self, Compare, Geometry, Layout, MaterialOverride, Mode, Preset, Term, Value};
use shadelab::project::Frame;
use shadelab::scene::shapes::Shape;

use crate::support::{Folder, Studio, case, gpu, mismatch, named, selection};

const SIZE: UVec2 = UVec2::new(96, 64);

/// A white floor under a sun 30 degrees from overhead, in Phong with an exponent of 10.
fn floor(studio: &mut Studio, mode: Mode, edit: impl FnOnce(&mut Preset)) -> Frame {
    studio.frame(&named("default"), |preset| {
        let material = MaterialOverride {
            diffuse: Some(Vec3::splat(0.4)),
            specular: Some(Vec3::splat(0.5)),
            ..Default::default()
        };
        preset.models =
            vec![preset::Model { geometry: Geometry::Shape(Shape::Plane, None), material, ..Default::default() }];
        let (position, target) = (Some(Vec3::new(-1.0, 3.0_f32.sqrt(), 0.0)), Some(Vec3::ZERO));
        preset.lights = Some(vec![preset::Light { position, target, marker: Some(false), ..Default::default() }]);
        preset.camera = preset::Camera { position: Some(Vec3::new(2.0, 2.0, 0.0)), target, ..Default::default() };
        preset.uniforms = [("uModel", 0.0), ("uExponent", 10.0)]
            .map(|(name, value)| (name.to_owned(), Value::Numbers(vec![value])))
            .into();
        (preset.view.mode, preset.view.point) = (mode, target);
        edit(preset);
    })
}

#[test]
fn lobes_follow_the_loaded_shader_on_both_sides() {
    let mut studio = Studio::new();
    let blinn = Compare { uniforms: [("uModel".to_owned(), Value::Numbers(vec![1.0]))].into(), ..Compare::default() };
    let frame = floor(&mut studio, Mode::Lobe, |preset| preset.view.compare = Some(blinn));
    let Exhibit::Lobe { lobes, .. } = studio.lab.exhibit(&frame, SIZE).unwrap() else { panic!() };
    assert_eq!(lobes.len(), 2);
    // In the plane of the light, the half vector is off the normal by half of what the eye is off the mirror direction.
    for (lobe, share) in lobes.iter().zip([1.0, 0.5]) {
        for &(angle, response) in &lobe.polar {
            let expected = 0.5 * ((angle - 30_f32.to_radians()) * share).cos().max(0.0).powi(10);
            assert!(
                (response - expected).abs() < 0.004,
                "{response} at {} degrees, not {expected}",
                angle.to_degrees()
            );
        }
        assert!(lobe.rings[0][0].abs_diff_eq(Vec3::new(0.5, 0.75_f32.sqrt(), 0.0) * 0.5, 0.004));
    }
}

#[test]
fn vectors_and_numbers_agree() {
    let mut studio = Studio::new();
    let frame = floor(&mut studio, Mode::Vectors, |_| ());
    let Exhibit::Vectors { site: Some(site), sample: Some(sample), .. } = studio.lab.exhibit(&frame, SIZE * 8).unwrap()
    else {
        panic!()
    };
    let degrees = [(site.normal, site.light), (site.reflection(), site.view), (site.normal, site.halfway())];
    assert!(
        Vec3::from(degrees.map(|(a, b)| a.angle_between(b).to_degrees())).abs_diff_eq(Vec3::new(30.0, 15.0, 7.5), 0.01)
    );
    assert!((sample.color_of("specular").unwrap().x - 0.5 * 15_f32.to_radians().cos().powi(10)).abs() < 0.005);
}

#[test]
fn terms_are_found_in_anyones_shader_and_solo_leaves_one() {
    let mut studio = Studio::new();
    for scene in ["scenes/course-phong.toml", "scenes/wgsl-blinn.toml"] {
        let frame = studio.frame(&selection(&case(scene)), |preset| {
            (preset.view.mode, preset.view.mute) = (Mode::Terms, vec![Term::Ambient, Term::Specular]);
        });
        let Exhibit::Terms(terms) = studio.lab.exhibit(&frame, SIZE).unwrap() else { panic!() };
        assert!(matches!(terms.sum, Sum::BeforeGamma(gamma) if (gamma - 2.2).abs() < 0.01), "{:?}", terms.sum);
        let [ambient, diffuse, _] = terms.terms.map(|term| term.unwrap().1.read(&gpu()).unwrap());
        let result = terms.result.read(&gpu()).unwrap();
        assert!(mismatch(&result, &diffuse) == 0.0 && mismatch(&result, &ambient) > 0.05, "{scene}");
    }
}

fn errors(studio: &mut Studio, compare: Compare) -> (u8, f32) {
    let frame = floor(studio, Mode::Compare, |preset| {
        preset.view.compare = Some(Compare { layout: Layout::Difference, ..compare })
    });
    let Exhibit::Compare(comparison) = studio.lab.exhibit(&frame, SIZE).unwrap() else { panic!() };
    comparison.difference.map(|difference| (difference.largest, difference.mean)).unwrap()
}

#[test]
fn linking_the_exponents_brings_phong_and_blinn_phong_together() {
    let mut studio = Studio::new();
    let frame = floor(&mut studio, Mode::Shaded, |_| ());
    let mut compare = against_choice(frame.uniform("uModel").unwrap(), 1);
    let (_, apart) = errors(&mut studio, compare.clone());
    compare.link = choice_links(&frame, &compare).into_iter().collect();
    assert_eq!(compare.link["uExponent"], 4.0);
    assert!(errors(&mut studio, compare).1 < apart / 3.0);
}

#[test]
fn a_picture_matches_its_own_render_as_the_model_answer() {
    let (folder, mut studio) = (Folder::new(), Studio::new());
    let frame = floor(&mut studio, Mode::Shaded, |_| ());
    let mut answer = studio.picture(&frame, UVec2::new(50, 70)).unwrap();
    for (error, name) in [(0, "right.png"), (9, "wrong.png")] {
        answer.get_pixel_mut(3, 3)[0] += error;
        answer.save(folder.path(name)).unwrap();
        assert_eq!(errors(&mut studio, Compare { image: Some(folder.path(name)), ..Compare::default() }).0, error);
    }
}
