use std::sync::Arc;

use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::{Mat4, Vec3, vec3};

use super::*;
use crate::preset::{self, Pass, Value};
use crate::scene::shapes;
use crate::shader::{self, Hints, Scalar, Shape, Slot, Uniform};

const WIDTH: f32 = 280.0;

fn uniform(name: &str, scalar: Scalar, rows: u32, hints: Hints) -> Uniform {
    let shape = Shape { scalar, rows, columns: 1, length: None };
    let (name, placements) = (name.to_owned(), Vec::new());
    Uniform { name, member_name: None, shape, placements, default: None, hints, used: true, declared: None }
}

fn interface() -> Interface {
    let plain = |name, scalar, rows| uniform(name, scalar, rows, Hints::default());
    let choices = Hints { choices: vec!["Phong".into(), "Blinn-Phong".into()], ..Hints::default() };
    let range = Hints { range: Some(field::logarithmic(1.0, 512.0)), ..Hints::default() };
    let uniforms = vec![
        uniform("uModel", Scalar::Int, 1, choices),
        Uniform { default: Some(vec![32.123456]), ..uniform("uExponent", Scalar::Float, 1, range) },
        plain("uFlip", Scalar::Bool, 1),
        plain("uSteps", Scalar::Int, 1),
        plain("uTint", Scalar::Float, 4),
        Uniform {
            shape: Shape { scalar: Scalar::Float, rows: 2, columns: 2, length: None },
            ..plain("uTurn", Scalar::Float, 2)
        },
        Uniform {
            shape: Shape { scalar: Scalar::Float, rows: 1, columns: 1, length: Some(2) },
            ..plain("uWeights", Scalar::Float, 1)
        },
        uniform("uGamma", Scalar::Float, 1, Hints { group: Some("More".into()), ..Hints::default() }),
        Uniform { used: false, ..plain("uUnused", Scalar::Float, 1) },
        plain("uTime", Scalar::Float, 1),
        plain("uKs", Scalar::Float, 3),
        plain("uLightIntensity", Scalar::Float, 1),
    ];
    let texture = shader::Texture {
        name: "uImage".into(),
        slot: Slot { binding: 0, in_vertex: false, in_fragment: true },
        dimension: shader::Dimension::D2,
        texel: shader::Texel::Float,
        tooltip: None,
        declared: None,
    };
    Interface { uniforms, textures: vec![texture], ..Interface::default() }
}

/// The panel over a sphere of radius `size` with Ks 0; with `controls`, a lesson step's.
fn panel(preset: Preset, size: f32, controls: Option<Vec<String>>) -> Harness<'static, Preset> {
    let (interface, mut settings) = (interface(), Settings::default());
    let model = Arc::new(shapes::Shape::Sphere.model(Some(8)));
    let material = crate::scene::Material { specular: Vec3::ZERO, specular_map: None, ..model.materials[0].clone() };
    let matrix = Mat4::from_scale(Vec3::splat(size));
    let (bounds, objects) = (model.bounds.transformed(matrix), [Object { model, matrix, materials: vec![material] }]);
    let (position, target, near, far) = (Vec3::Z * 3.0 * size, Vec3::ZERO, size / 10.0, size * 10.0);
    let (color, intensity) = (Vec3::ONE, 3.0 * size);
    let lights =
        [Light { position, target, directional: false, color, intensity, marker: None, extent: size, near, far }];
    let show = move |ui: &mut Ui, preset: &mut Preset| {
        let inputs = Inputs {
            programs: vec![(None, &interface)],
            objects: &objects,
            bounds,
            camera: Camera { position, target, fov: 150.0, near, far },
            lights: &lights,
            background: Vec3::splat(0.123),
            seconds: 0.0,
            thumbnails: &|_, _| Some(TextureId::default()),
        };
        match &controls {
            Some(names) => step_controls(ui, preset, &inputs, names),
            None => settings.show(ui, preset, &inputs),
        }
    };
    Harness::builder().with_size([WIDTH, 4000.0]).build_ui_state(show, preset)
}

fn click(harness: &mut Harness<Preset>, label: &str) {
    harness.get_by_label(label).click();
    harness.run();
}

/// Types into the `index`th number of a field.
fn enter(harness: &mut Harness<Preset>, label: &str, index: usize, text: &str) {
    harness.get_all_by_role_and_label(Role::SpinButton, label).nth(index).unwrap().focus();
    harness.run();
    harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    harness.event(egui::Event::Text(text.into()));
    harness.run();
    harness.key_press(egui::Key::Enter);
    harness.run();
}

fn numbers(harness: &Harness<Preset>, name: &str) -> Vec<f64> {
    harness.state().uniforms[name].numbers().unwrap().to_vec()
}

#[test]
fn looking_changes_nothing_and_everything_fits_at_any_scale() {
    for size in [0.01, 1.0, 10_000.0] {
        let mut harness = panel(Preset::default(), size, None);
        ["More", "Lights", "Models", "Textures", "Camera and background"].iter().for_each(|it| click(&mut harness, it));
        harness.get_by_label_contains("material ").click();
        harness.run();
        assert_eq!(*harness.state(), Preset::default());
        let fields: Vec<_> = harness.get_all_by_role(Role::SpinButton).map(|field| field.rect()).collect();
        assert!(fields.len() > 40 && fields.iter().all(|rect| rect.left() >= 0.0 && rect.right() <= WIDTH));
    }
}

#[test]
fn only_uniforms_that_the_scene_does_not_fill_get_controls() {
    let sliders = |harness: &Harness<Preset>| {
        harness.get_all_by_role(Role::Slider).map(|it| it.accesskit_node().label().unwrap()).collect::<Vec<_>>()
    };
    let mut harness = panel(Preset::default(), 1.0, None);
    assert_eq!(sliders(&harness), ["exponent", "steps", "[0]", "[1]", "intensity"]);
    harness.state_mut().uniforms.insert("uTime".into(), Value::Numbers(vec![2.0]));
    harness.run();
    click(&mut harness, "More");
    assert_eq!(sliders(&harness)[4..], ["time", "intensity", "gamma"]);
}

#[test]
fn each_control_writes_its_own_uniform_and_resets() {
    let mut preset = Preset::default();
    preset.uniforms.insert("uWeights[1]".into(), Value::Numbers(vec![0.5]));
    let mut harness = panel(preset, 1.0, None);
    click(&mut harness, "Blinn-Phong");
    harness.get_by_role_and_label(Role::CheckBox, "flip").click();
    enter(&mut harness, "exponent", 0, "2000");
    enter(&mut harness, "steps", 0, "3");
    enter(&mut harness, "turn", 1, "7");
    enter(&mut harness, "[0]", 0, "0.25");
    enter(&mut harness, "tint", 0, "nan");
    assert_eq!(
        harness.state().uniforms.keys().collect::<Vec<_>>(),
        ["uModel", "uFlip", "uExponent", "uSteps", "uTurn", "uWeights"]
    );
    assert_eq!(harness.state().uniforms["uFlip"], Value::Bool(true));
    assert_eq!(["uModel", "uExponent", "uSteps"].map(|name| numbers(&harness, name)[0]), [1.0, 2000.0, 3.0]);
    assert_eq!(numbers(&harness, "uTurn"), [0.0, 0.0, 7.0, 0.0]);
    assert_eq!(numbers(&harness, "uWeights"), [0.25, 0.5]);
    click(&mut harness, "reset exponent");
    assert!(!harness.state().uniforms.contains_key("uExponent"));
}

#[test]
fn entering_and_leaving_a_number_does_not_round_it() {
    let mut harness = panel(Preset::default(), 1.0, None);
    harness.get_by_role_and_label(Role::SpinButton, "exponent").focus();
    harness.run();
    harness.key_press(egui::Key::Enter);
    harness.run();
    assert_eq!(*harness.state(), Preset::default());
}

#[test]
fn the_middle_of_a_logarithmic_slider_is_the_geometric_mean() {
    let mut harness = panel(Preset::default(), 1.0, None);
    harness.get_by_role_and_label(Role::Slider, "exponent").click();
    harness.run();
    assert!((numbers(&harness, "uExponent")[0] - 512f64.sqrt()).abs() < 1.5);
}

#[test]
fn one_click_gives_a_dull_material_a_highlight() {
    let mut harness = panel(Preset::default(), 1.0, None);
    harness.get_by_label_contains("Ks 0");
    click(&mut harness, "Give it a highlight");
    assert_eq!(harness.state().models[0].material.specular, Some(Vec3::splat(0.5)));

    harness.state_mut().uniforms.insert("uKs".into(), Value::Numbers(vec![1.0; 3]));
    harness.run();
    assert!(harness.query_by_label_contains("Ks 0").is_none());
}

#[test]
fn lights_and_models_are_added_changed_and_removed() {
    let mut harness = panel(Preset::default(), 1.0, None);
    enter(&mut harness, "intensity", 0, "9");
    let first = preset::Light { intensity: Some(9.0), ..Default::default() };
    assert_eq!(harness.state().lights, Some(vec![first]));
    ["Lights", "Add a light", "remove light 1", "Lights", "Models"].iter().for_each(|it| click(&mut harness, it));
    let added = harness.state().lights.as_deref().unwrap();
    assert!(added.len() == 1 && (added[0].position.unwrap().length() - 3.0).abs() < 0.01);

    enter(&mut harness, "scale", 1, "2");
    click(&mut harness, "Add a shape");
    assert_eq!(harness.state().models[0].scale, vec3(1.0, 2.0, 1.0));
    click(&mut harness, "remove model 1");
    assert_eq!(harness.state().models[0].geometry, Geometry::Shape(shapes::Shape::Sphere, None));
}

#[test]
fn a_sampler_takes_a_source_from_its_menu_or_a_file() {
    let passes = vec![Pass::new("blur".into(), Default::default())];
    let mut harness = panel(Preset { passes, ..Preset::default() }, 1.0, None);
    click(&mut harness, "Textures");
    harness.get_by_role_and_label(Role::ComboBox, "uImage").click();
    harness.run();
    click(&mut harness, "keyboard");
    let mut preset = harness.state().clone();
    Wanted::Texture { pass: Some(0), name: "uImage".into(), is_cube: false }.fulfil("a.png".into(), &mut preset);
    assert_eq!(preset.uniforms["uImage"], TextureSource::Keyboard.into());
    assert_eq!(preset.passes[0].uniforms["uImage"], TextureSource::Image("a.png".into()).into());
}

#[test]
fn a_step_shows_only_its_controls() {
    let mut harness = panel(Preset::default(), 1.0, Some(["uGamma", "light", "uNone"].map(String::from).into()));
    assert_eq!(harness.get_all_by_role(Role::Slider).count(), 3);
    harness.get_by_label_contains("No control is named “uNone”");
    enter(&mut harness, "light around", 0, "90");
    assert!(harness.state().lights.as_ref().unwrap()[0].position.unwrap().abs_diff_eq(Vec3::X * 3.0, 1e-5));
}

#[test]
fn names_and_numbers_read_well() {
    let names = ["uSpecularStrength", "u_rim_power", "uUVScale", "up", "uSpots[0].tint", "F0"];
    assert_eq!(names.map(uniforms::label), ["specular strength", "rim power", "UV scale", "up", "spots[0].tint", "F0"]);
    let numbers = [0.0, 0.1, -32.123456, 12345.6, 0.000_012_34, 3e9];
    assert_eq!(numbers.map(field::brief), ["0", "0.1", "-32.12", "12346", "1.23e-5", "3e9"]);
}
