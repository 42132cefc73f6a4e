//! Every case in tests/cases against the picture that WebGL or OpenGL drew for it.

use std::fs;
use std::path::{Path, PathBuf};

use glam::UVec2;
use shadelab::preset::{Geometry, Mode, Preset};
use shadelab::project::Moment;

use crate::support::{Studio, case, mismatch, selection};

const SIZE: UVec2 = UVec2::new(96, 64);
/// Mesa and Chromium differ from each other on up to half as many pixels.
const TOLERATED: f32 = 0.005;

fn entries(folder: &str) -> Vec<PathBuf> {
    let entries: Vec<_> = fs::read_dir(case(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!entries.is_empty());
    entries
}

fn with_extension(folder: &str, extension: &'static str) -> impl Iterator<Item = PathBuf> {
    entries(folder).into_iter().filter(move |path| path.extension().is_some_and(|own| own == extension))
}

/// What is wrong, if anything.
fn fault(studio: &mut Studio, path: &Path, expected: &Path, edit: impl FnOnce(&mut Preset)) -> Option<String> {
    let drawn = studio.try_frame(&selection(path), edit).and_then(|frame| {
        studio.lab.restart();
        let frame = studio.lab.play(&frame.at(Moment::at(1.5)), SIZE, None)?;
        Ok(studio.picture(&frame, SIZE)?)
    });
    let problem = match (drawn, image::open(expected)) {
        (Err(errors), _) => errors[0].to_string(),
        (_, Err(error)) => error.to_string(),
        (Ok(drawn), Ok(expected)) => {
            let share = Some(mismatch(&drawn, &expected.into_rgba8())).filter(|share| *share > TOLERATED)?;
            format!("{:.1}% of the pixels differ", share * 100.0)
        }
    };
    Some(format!("{}: {problem}", expected.display()))
}

fn assert_none(faults: impl Iterator<Item = String>) {
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn assert_presets_match(folder: &str) {
    let mut studio = Studio::new();
    assert_none(
        with_extension(folder, "toml")
            .filter_map(|path| fault(&mut studio, &path, &path.with_extension("png"), |_| ())),
    );
}

#[test]
fn glsl_draws_as_in_a_browser() {
    assert_presets_match("glsl");
    let mut studio = Studio::new();
    let lone = with_extension("glsl", "frag").filter(|path| !path.with_extension("toml").exists());
    assert_none(lone.filter_map(|path| fault(&mut studio, &path, &path.with_extension("png"), |_| ())));
}

#[test]
fn scenes_draw_as_in_a_browser() {
    assert_presets_match("scenes");
}

#[test]
fn passes_draw_as_in_opengl() {
    assert_presets_match("passes");
}

#[test]
fn each_spelling_of_a_model_draws_as_the_clean_one() {
    let mut studio = Studio::new();
    assert_none(entries("obj").into_iter().filter_map(|folder| {
        let expected = Some(folder.join("expected.png")).filter(|own| own.exists()).unwrap_or(case("scenes/tile.png"));
        let edit = |preset: &mut Preset| preset.models[0].geometry = Geometry::File(folder.join("tile.obj"));
        fault(&mut studio, &case("scenes/tile.toml"), &expected, edit).map(|fault| format!("{folder:?}: {fault}"))
    }));
}

#[test]
fn shown_variables_draw_as_if_they_were_the_output() {
    let mut studio = Studio::new();
    assert_none(with_extension("inspect", "png").filter_map(|expected| {
        let (scene, variable) = expected.file_stem().unwrap().to_str().unwrap().split_once('.').unwrap();
        let edit = |preset: &mut Preset| {
            (preset.view.mode, preset.view.variable.name) = (Mode::Variable, Some(variable.into()))
        };
        fault(&mut studio, &case(&format!("scenes/{scene}.toml")), &expected, edit)
    }));
}
