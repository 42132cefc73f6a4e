//! What must hold for every preset and every lesson step.

use std::collections::HashSet;

use glam::{UVec2, Vec3};
use shadelab::files::Files;
use shadelab::lab::{Exhibit, term_name};
use shadelab::preset::{Catalog, Selection, Term, Words};
use shadelab::project::{Frame, Moment, advice};
use shadelab::render::Picture;
use shadelab::shader::inspect;

use super::Studio;

const SIZE: UVec2 = UVec2::new(96, 72);
/// The controls that a step can name beside uniforms.
const SCENE_CONTROLS: [&str; 4] = ["intensity", "light", "detail", "scale"];

fn catalog() -> Catalog {
    Catalog::scan(&Selection::default(), &Files::default())
}

fn is_bilingual(words: &Words) -> bool {
    words.0.keys().eq(["en", "zh"]) && words.0.values().all(|text| !text.is_empty())
}

fn is_declared(frame: &Frame, name: &str) -> bool {
    frame.steps().map(|step| &step.program.interface).any(|interface| {
        interface.uniforms.iter().any(|uniform| uniform.used && uniform.names().any(|own| own == name))
            || interface.textures.iter().any(|texture| texture.name == name)
    })
}

impl Studio {
    /// Draws the frame's own view, which must raise no warning and have something in it.
    fn assert_shows_something(&mut self, what: &str, frame: &Frame) {
        self.lab.restart();
        let frame = self.lab.play(frame, SIZE, None).unwrap();
        let exhibit = self.lab.exhibit(&frame, SIZE).unwrap_or_else(|error| panic!("{what}: {error:#?}"));
        assert_eq!([advice(&frame), self.lab.warnings(&frame)].concat(), [], "{what}");

        let read = |picture: &Picture| picture.read(self.lab.renderer.gpu()).unwrap();
        let (picture, is_complete) = match &exhibit {
            Exhibit::Shaded(picture) | Exhibit::Variable { picture, .. } => (picture, true),
            Exhibit::Terms(terms) => (&terms.result, terms.terms.iter().all(Option::is_some)),
            Exhibit::Compare(both) => (&both.sides[0], read(&both.sides[0]) != read(&both.sides[1])),
            Exhibit::Vectors { picture, sample, .. } => (picture, sample.is_some()),
            Exhibit::Lobe { picture, lobes, .. } => (picture, lobes.first().is_some_and(|lobe| lobe.peak() > 0.0)),
        };
        assert!(is_complete, "{what}: its view lacks a part");
        assert!(read(picture).pixels().collect::<HashSet<_>>().len() > 1, "{what} is blank");
    }
}

#[test]
fn every_preset_draws_without_a_warning_and_its_terms_sum_to_its_result() {
    let (mut studio, mut summed) = (Studio::new(), 0);
    for entry in catalog().presets {
        let (frame, name) = (studio.open(&entry.name, "", |_| ()), &entry.name);
        assert!(is_bilingual(&entry.title) && entry.group.as_ref().is_some_and(is_bilingual), "{name}");
        studio.assert_shows_something(name, &frame);

        let output = studio.measure(&frame, SIZE, None);
        assert!(output.iter().flatten().all(|color| color.is_finite()), "{name} gives NaN");
        let variables = studio.lab.variables(frame.picture().program);
        if Term::ALL.iter().any(|&term| inspect::find(&variables, term_name(term)).is_err()) {
            continue;
        }
        let [ambient, diffuse, specular] = Term::ALL.map(|term| studio.measure(&frame, SIZE, Some(term_name(term))));
        let gamma = if name == "games101-hw3" { 1.0 } else { 2.2 };
        for (pixel, color) in output.iter().enumerate().filter_map(|(pixel, color)| Some((pixel, (*color)?))) {
            let sum: Vec3 = [&ambient, &diffuse, &specular].map(|term| term[pixel].unwrap()).iter().sum();
            assert!(sum.powf(1.0 / gamma).abs_diff_eq(color, 1e-3), "{name}: {sum} became {color}");
        }
        summed += 1;
    }
    assert!(summed >= 30, "only {summed} presets have the three terms");
}

#[test]
fn every_lesson_step_draws_and_names_only_what_its_shaders_have() {
    let (mut studio, lessons) = (Studio::new(), catalog().lessons);
    assert!(lessons.len() >= 14);
    for entry in lessons {
        let lesson = studio.open(&entry.name, "", |_| ());
        for (index, step) in lesson.preset.steps.iter().enumerate() {
            let what = format!("{}, step {}", entry.name, index + 1);
            let frame = Frame::new(&lesson.project, lesson.preset.at_step(index), Moment::at(0.1)).unwrap();
            studio.assert_shows_something(&what, &frame);

            assert!(is_bilingual(&step.title) && is_bilingual(&step.text), "{what}");
            let compared =
                frame.preset.view.compare.iter().flat_map(|other| other.uniforms.keys().chain(other.link.keys()));
            let controls = step.controls.iter().filter(|name| !SCENE_CONTROLS.contains(&name.as_str()));
            for name in controls.chain(step.uniforms.keys()).chain(compared) {
                assert!(is_declared(&frame, name), "{what}: no shader reads {name}");
            }
        }
    }
}

#[test]
fn the_default_shader_gives_no_nan_at_the_ends_of_its_settings() {
    let mut studio = Studio::new();
    for name in ["default", "wgsl"] {
        for (settings, scale) in [("uExponent=0 uModel=0", 1.0), ("uFalloff=2", 1e-5), ("uAmbient=-1", 1e6)] {
            let frame = studio.open(name, settings, |preset| {
                (preset.camera, preset.lights) = Default::default();
                preset.models[0].scale = Vec3::splat(scale);
            });
            let drawn: Vec<_> = studio.measure(&frame, SIZE, None).into_iter().flatten().collect();
            assert!(!drawn.is_empty() && drawn.iter().all(|color| color.is_finite()), "{name}, {settings}");
        }
    }
}
