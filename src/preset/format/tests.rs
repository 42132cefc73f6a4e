use std::fs;
use std::path::PathBuf;

use glam::vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::files::builtin;
use crate::preset::*;
use crate::scene::shapes::Shape;
use crate::scene::{Filter, Motion};

const SAMPLE: &str = include_str!("version-1.toml");

/// A preset's file, in a folder of its own.
struct Saved {
    path: PathBuf,
    folder: tempfile::TempDir,
}

impl Saved {
    fn new(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("p.toml");
        fs::write(&path, bytes).unwrap();
        Self { path, folder }
    }

    fn load(&self) -> Preset {
        load(&self.path, &Files::default()).unwrap_or_else(|error| panic!("{error}")).0
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    fn edit(&self, change: impl FnOnce(&mut Preset)) {
        let mut preset = self.load();
        change(&mut preset);
        save(&preset, &self.path).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(self.load(), preset);
    }
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line[line.find("# ")?..].trim_end())).collect()
}

#[test]
fn version_1_keeps_its_meaning() {
    let saved = Saved::new(SAMPLE);
    let (preset, file) = (saved.load(), |name| saved.folder.path().join(name));
    assert_eq!(preset.title.as_ref().unwrap().get("zh"), "全部");
    assert_eq!(preset.group.as_ref().unwrap().get("zh"), "Samples");
    assert_eq!(preset.shader.fragment, Some(file("shaders/a.frag")));
    let pass = &preset.passes[0];
    assert_eq!((pass.size, pass.format, pass.filter), (Some([2048, 1024]), Format::Rgba8, Filter::Nearest));
    assert_eq!(preset.models[0].geometry, Geometry::File(file("models/ring.obj")));
    assert_eq!(preset.models[0].materials["skin.001"].specular, Some(vec3(0.5, 0.5, 0.5)));
    assert_eq!(preset.models[1], Model { geometry: Geometry::Shape(Shape::Torus, Some(12)), ..Model::default() });
    assert_eq!((preset.camera.fov, preset.camera.far), (Some(55.0), Some(1000.0)));
    assert_eq!(preset.lights.as_ref().unwrap()[0].motion.unwrap().phase, vec3(0.0, 90.0, 90.0));
    assert_eq!(preset.view.compare.as_ref().unwrap().preset, Some(builtin::presets().join("default.toml")));
    assert_eq!(preset.uniforms["uPoints"], Value::Numbers(vec![0.2, 0.3, 0.9, 0.6]));
    assert_eq!(preset.uniforms["uShadowMap"], TextureSource::Pass { name: "shadow".into(), output: 1 }.into());
    assert_eq!(preset.request(None).cube_samplers, ["uRoom", "uSky"]);
    assert_eq!(preset.steps[0].text.get("fr"), "Two\nlines.");
    assert_eq!(preset.steps[1].lights, Some(Vec::new()));
}

#[test]
fn mistakes_are_reported_at_their_line() {
    let cases = [
        ("[camera]\npositon = [0, 0, 3]", 3, "the nearest known key is `position`"),
        ("[[lights]]", 2, "the nearest known key is `light`"),
        ("[[step]]\n[[step]]\n[step.view]\nmode = 'term'", 5, "the nearest known value is `terms`"),
        ("[light]\nintensity = 1", 2, "double brackets"),
        ("[[camera]]", 2, "expected a [table]"),
        ("[camera]\nposition = [1, 2, 3, 4]", 3, "expected a list of 3, found a list of 4"),
        ("[camera]\nposition = [\n1,\nnan,\n3]", 5, "finite"),
        ("[camera]\nfar = 1e39", 3, "finite"),
        ("[camera]\nfov = '55'", 3, "expected a number"),
        ("[camera]\nfov = 180", 3, "between 0 and 180"),
        ("[camera]\nnear = 2\nfar = 2", 4, "greater than `near`"),
        ("[camera]\nposition = [1, 2, 3]\ntarget = [1, 2, 3]", 4, "no direction"),
        ("[[model]]\n[[model]]\npath = 'a.obj'\nshape = 'cube'", 3, "not both"),
        ("[[model]]\nshape = 'cube'\ndetail = 0", 4, "from 1 to"),
        ("[[model]]\npath = \"C:\\Users\\me\\a.obj\"", 3, "a backslash starts an escape"),
        ("[[model]]\npath = \"models\\ring.obj\"", 3, "a backslash starts an escape"),
        ("[[model]]\npath = '\\\\server\\a.obj'", 3, "on the network"),
        ("[[pass]]\nname = 'a'", 2, "needs a fragment shader"),
        ("[[pass]]\nname = 'a'\nfragment = 'a.frag'\nsize = [0, 4]", 5, "at least 1 by 1"),
        ("[[pass]]\nname = 'a'\nfragment = 'a.frag'\n[[pass]]\nname = 'a'", 6, "already a pass named `a`"),
        ("[uniforms]\nuMap = { pass = 'shadow' }", 3, "no pass named `shadow`"),
        ("[uniforms]\nuMap = { noise = 4, keyboard = true }", 3, "only one of"),
        ("[uniforms]\nuGain = '0.5'", 3, "without them"),
        ("[uniforms]\nfinish.shine = 2", 3, "\"finish.shine\""),
        ("[uniforms]\nuTint = [1，0，0]", 3, "`，` is not the ASCII"),
        (&format!("[uniforms]\nuDeep = {}", "[".repeat(100_000)), 3, "error"),
    ];
    for (text, line, words) in cases {
        let error = parse(Path::new("p.toml"), &format!("version = 1\n{text}\n")).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.location().map(|at| at.line), Some(line), "{error}");
    }
}

#[test]
fn a_later_version_is_named_before_its_keys_are_read() {
    let message = |text| parse(Path::new("p.toml"), text).unwrap_err().to_string();
    assert!(message("version = 99\nnovelty = 1").starts_with("p.toml:1:1: error: the preset is of version 99"));
    assert!(message("[camera]\nversion = 1").starts_with("p.toml: error: the preset has no `version`"));
}

#[test]
fn a_key_that_is_left_out_is_located_at_its_table() {
    let origin = Origin::new(Path::new("p.toml"), SAMPLE);
    let excerpt = |keys: &[&str]| origin.locate(keys).map(|at| at.excerpt);
    assert_eq!(excerpt(&["pass", "0", "size"]).unwrap(), "size = [2048, 1024]");
    assert_eq!(excerpt(&["model", "1", "scale"]).unwrap(), "[[model]]");
    assert_eq!(excerpt(&["nowhere"]), None);
}

#[test]
fn saving_touches_only_what_changed() {
    let saved = Saved::new(SAMPLE);
    saved.edit(|_| {});
    assert_eq!(saved.text(), SAMPLE);
    saved.edit(|preset| {
        preset.models[0].translation.y = 0.1;
        preset.uniforms["uPoints"] = Value::Numbers(vec![0.2, 0.3, 0.5, 0.6]);
        preset.uniforms["uSteps"] = Value::Numbers(vec![5.0]);
        preset.uniforms.insert("new \"one\"\n".into(), Value::Bool(false));
    });
    let expected = SAMPLE
        .replace("[1.0, 2, 3e0]", "[1.0, 0.1, 3e0]")
        .replace("[0.9, 0.6]", "[0.5, 0.6]")
        .replace("uSteps = 4 #", "uSteps = 5 #")
        .replace("keyboard = true }\n", "keyboard = true }\n\"new \\\"one\\\"\\n\" = false\n");
    assert_eq!(saved.text(), expected);
}

#[test]
fn comments_outlive_their_keys() {
    let saved = Saved::new(SAMPLE);
    saved.edit(|preset| {
        preset.camera.fov = None;
        preset.models.remove(0);
    });
    assert!(saved.text().contains("target = [0, 1, 0]\n# Wide enough for both.\nnear = 1\n"), "{}", saved.text());
    assert!(saved.text().contains("# The second model.\n[[model]]\nshape = \"torus\""), "{}", saved.text());
}

#[test]
fn a_file_from_windows_reads_the_same_and_is_saved_as_it_was() {
    let text = "version = 1\r\n# 相机的视角\r\ntitle = \"光照模型\"\r\norder = 1\r\n";
    let spellings: [fn(&str) -> Vec<u8>; 2] =
        [|text| format!("\u{feff}{text}").into_bytes(), |text| encoding_rs::GBK.encode(text).0.into_owned()];
    for spell in spellings {
        let saved = Saved::new(spell(text));
        assert_eq!(saved.load().title, Some(Words::plain("光照模型")));
        saved.edit(|preset| preset.order = Some(2));
        assert_eq!(fs::read(&saved.path).unwrap(), spell(&text.replace("order = 1", "order = 2")));
    }
}

#[test]
fn saving_elsewhere_keeps_paths_leading_to_the_same_files() {
    let first = Saved::new(SAMPLE);
    let path = first.folder.path().join("deeper/q.toml");
    fs::create_dir(path.parent().unwrap()).unwrap();
    save(&first.load(), &path).unwrap();
    assert_eq!(load(&path, &Files::default()).unwrap().0, first.load());
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains("\"../models/ring.obj\"") && text.contains("\"builtin:presets/default.toml\""), "{text}");
}

#[test]
fn a_path_in_the_wrong_letter_case_finds_its_file_and_keeps_its_spelling() {
    let text = "version = 1\nshader.fragment = 'FX\\Lit.frag'\n";
    let saved = Saved::new(text);
    crate::files::write_new(&saved.folder.path().join("fx/lit.FRAG"), b"found").unwrap();
    assert_eq!(fs::read(saved.load().shader.fragment.unwrap()).unwrap(), b"found");
    saved.edit(|_| {});
    assert_eq!(saved.text(), text);
}

#[test]
fn a_failed_save_leaves_the_file() {
    let half_written = Saved::new("version = 1\n[camera]\nfov = ");
    assert_eq!(save(&Preset::default(), &half_written.path).unwrap_err().location().unwrap().line, 3);
    assert_eq!(half_written.text(), "version = 1\n[camera]\nfov = ");

    let (sound, mut preset) = (Saved::new(SAMPLE), Preset::default());
    preset.camera.fov = Some(f32::NAN);
    assert!(save(&preset, &sound.path).is_err());
    assert_eq!(sound.text(), SAMPLE);
}

/// One of the changes that can be made to any preset.
fn change(preset: &mut Preset, which: u8, text: &str, number: f32) {
    let (vector, words) = (vec3(number, 1.0, -number), Words::plain(text));
    let index = |length: usize| text.len() % length.max(1);
    let file =
        std::env::temp_dir().join(format!("a{}.png", text.replace(|c: char| c.is_control() || "/\\".contains(c), "")));
    let short = number.to_string().parse().unwrap();
    let lights = preset.lights.clone().unwrap_or_default();
    match which {
        0 => preset.title = Some(words),
        1 => preset.title = None,
        2 => _ = preset.uniforms.insert(text.into(), Value::Numbers(vec![short; 1 + index(4)])),
        3 => _ = preset.uniforms.insert("uTile".into(), TextureSource::Image(file).into()),
        4 => _ = preset.uniforms.shift_remove_index(index(preset.uniforms.len())),
        5 => preset.uniforms.values_mut().for_each(|value| *value = Value::Numbers(vec![short])),
        6 => preset.models.insert(index(preset.models.len()), Model { scale: vector, ..Model::default() }),
        7 if !preset.models.is_empty() => _ = preset.models.remove(index(preset.models.len())),
        8 => {
            preset.models.iter_mut().for_each(|it| it.materials.entry(text.into()).or_default().diffuse = Some(vector))
        }
        9 => preset
            .models
            .iter_mut()
            .for_each(|it| *it = Model { geometry: Geometry::File(file.clone()), ..Model::default() }),
        10 => preset.lights = None,
        11 => preset.lights = Some(Vec::new()),
        12 => {
            let motion = Some(Motion { sway: vector, ..Motion::default() });
            preset.lights = Some([lights, vec![Light { motion, ..Light::default() }]].concat());
        }
        13 => preset.camera = Camera { position: Some(vector), ..Camera::default() },
        14 => preset.view = View::default(),
        15 => {
            preset.view.compare.get_or_insert_default().labels =
                Some([words, Words([(text.into(), text.into())].into())])
        }
        16 => preset.steps.push(Step { text: words, camera: Some(Camera::default()), ..Step::default() }),
        17 => preset.steps.iter_mut().for_each(|step| (step.lights, step.text) = (Some(lights.clone()), words.clone())),
        18 => preset.steps.reverse(),
        19 => preset.steps.iter_mut().for_each(|step| step.view = Some(preset.view.clone())),
        20 => preset.models.iter_mut().for_each(|it| it.materials.values_mut().for_each(|it| *it = Default::default())),
        _ => *preset = Preset::default(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_saved_preset_loads_equal_and_keeps_its_comments(
        saves in prop::collection::vec(prop::collection::vec((0..22u8, "(?s).{0,6}|[\"'\\\\\n\r#.=]{1,4}", prop::num::f32::NORMAL), 1..5), 1..4),
    ) {
        let saved = Saved::new(SAMPLE);
        for changes in saves {
            saved.edit(|preset| changes.iter().for_each(|(which, text, number)| change(preset, *which, text, *number)));
        }
        let text = saved.text();
        prop_assert!(comments(SAMPLE).iter().all(|comment| comments(&text).contains(comment)), "{text}");
    }

    #[test]
    fn any_text_gives_a_preset_or_a_message(edits in prop::collection::vec((0..SAMPLE.len(), 0..40usize, ".{0,3}|[]\\[{}=\",.0-9\n-]{0,3}"), 1..4)) {
        let mut text = SAMPLE.to_owned();
        for (start, length, inserted) in edits {
            text.replace_range(text.floor_char_boundary(start)..text.floor_char_boundary(start + length), &inserted);
        }
        match parse(Path::new("p.toml"), &text) {
            Ok(preset) => prop_assert_eq!(from_tree(&encode(&preset).unwrap()).unwrap(), preset),
            Err(error) => prop_assert!(error.location().is_some() || error.message.contains("version"), "{error}"),
        }
    }
}
