//! Passes: orientation, feedback, what is drawn again, and what is refused.

use std::sync::Arc;

use glam::UVec2;
use shadelab::lab::{Exhibit, Lab};
use shadelab::preset::{Compare, Mode, Value};
use shadelab::project::{Frame, Moment};
use shadelab::render::{Picture, Pipelines};
use shadelab::shader::inspect::Detail;

use crate::support::{Folder, Studio, color_at, gpu, mismatch, named, selection};

const SIZE: UVec2 = UVec2::new(8, 8);
const SHOW: &str = "void mainImage(out vec4 O, vec2 P) { O = texture(iChannel0, P / iResolution.xy); }";
const COUNT: &str = "void mainImage(out vec4 O, vec2 P) {\n  vec4 before = texelFetch(iChannel0, ivec2(P), 0);\n  O = before + 1.0 / 255.0;\n}";

/// A preset whose picture shows the pass `a`, with `keys` in its table.
fn one_pass(folder: &Folder, file: &str, text: &str, keys: &str) -> shadelab::preset::Selection {
    folder.write(file, text);
    folder.write("show.frag", SHOW);
    let tables = "[shader]\nfragment = 'show.frag'\n[uniforms]\niChannel0 = { pass = 'a' }";
    selection(
        &folder.write("a.toml", format!("version = 1\n[[pass]]\nname = 'a'\nfragment = '{file}'\n{keys}\n{tables}\n")),
    )
}

fn red_at_frame(studio: &mut Studio, frame: &Frame, number: u32) -> u8 {
    color_at(&studio.picture(&frame.at(Moment { frame: number, ..Moment::at(0.0) }), SIZE).unwrap(), 4, 4)[0]
}

#[test]
fn a_wgsl_pass_is_upright_like_any_texture() {
    let (folder, mut studio) = (Folder::new(), Studio::new());
    let top_is_red =
        "@fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f { return vec4f(step(p.y, 4.0), 0, 0, 1); }";
    let frame = studio.frame(&one_pass(&folder, "a.wgsl", top_is_red, ""), |_| ());
    let image = studio.picture(&frame, SIZE).unwrap();
    assert_eq!([color_at(&image, 0, 0), color_at(&image, 0, 7)], [[255, 0, 0], [0, 0, 0]]);
}

#[test]
fn feedback_moves_with_the_frame_number_and_survives_an_edit() {
    let (folder, mut studio) = (Folder::new(), Studio::new());
    let preset = one_pass(&folder, "a.frag", COUNT, "");
    let frame = studio.frame(&preset, |_| ());
    assert_eq!([0, 1, 2, 2, 2, 3].map(|number| red_at_frame(&mut studio, &frame, number)), [1, 2, 3, 3, 3, 4]);

    folder.write("show.frag", SHOW.replace("O =", "O = 10.0 *"));
    let frame = studio.frame(&preset, |_| ());
    assert_eq!([3, 4].map(|number| red_at_frame(&mut studio, &frame, number)), [40, 50]);
    studio.lab.restart();
    assert_eq!(red_at_frame(&mut studio, &frame, 0), 10);
}

#[test]
fn feedback_is_played_on_both_sides_of_a_comparison() {
    let (folder, mut studio) = (Folder::new(), Studio::new());
    let counting = format!("uniform float uStep; // @default(1)\n{}", COUNT.replace("1.0", "uStep"));
    let frame = studio.frame(&one_pass(&folder, "a.frag", &counting, ""), |preset| {
        let uniforms = [("uStep".to_owned(), Value::Numbers(vec![2.0]))].into();
        (preset.view.mode, preset.view.compare) = (Mode::Compare, Some(Compare { uniforms, ..Compare::default() }));
    });
    let frame = studio.lab.play(&frame.at(Moment::at(0.5)), SIZE, None).unwrap();
    let Exhibit::Compare(comparison) = studio.lab.exhibit(&frame, SIZE).unwrap() else { panic!() };
    let red = |side: Picture| color_at(&side.read(studio.lab.renderer.gpu()).unwrap(), 4, 4)[0];
    assert_eq!(comparison.sides.map(red), [31, 62]);
}

#[test]
fn a_pass_can_be_shown_and_probed() {
    let (folder, mut studio) = (Folder::new(), Studio::new());
    let frame = studio.frame(&one_pass(&folder, "a.frag", COUNT, "size = [4, 2]"), |preset| {
        (preset.view.pass, preset.view.mode, preset.view.variable.name) =
            (Some("a".into()), Mode::Variable, Some("before".into()));
    });
    let frame = studio.lab.play(&frame.at(Moment::at(0.5)), SIZE, None).unwrap();
    let image = studio.picture(&frame, SIZE).unwrap();
    assert_eq!((image.dimensions(), color_at(&image, 3, 1)), ((4, 2), [30; 3]));
    let sample = studio.lab.probe(0, &frame, UVec2::new(3, 1), Detail::Values).unwrap().unwrap();
    assert!((sample.output.x * 255.0 - 31.0).abs() < 1e-3);
}

#[test]
fn only_what_changed_is_drawn_again_and_nothing_new_is_allocated() {
    let mut studio = Studio::new();
    let mut frame = studio.frame(&named("hard-shadows"), |_| ());
    let mut draw = |frame: &Frame| {
        let before = studio.lab.renderer.drawings();
        let view = studio.lab.exhibit(frame, SIZE).unwrap().picture().view.clone();
        (studio.lab.renderer.drawings() - before, view)
    };
    let (count, target) = draw(&frame);
    assert_eq!((count, draw(&frame)), (2, (0, target.clone())));
    frame.camera.position.x += 1.0;
    assert_eq!(draw(&frame), (1, target), "the shadow map does not depend on the camera");
}

#[test]
fn five_float_outputs_draw_at_half_precision_under_apple_s_limit() {
    let (mut studio, mut small) = (Studio::new(), gpu());
    let (frame, size) = (studio.frame(&named("games202-hw3"), |_| ()), UVec2::new(96, 64));
    let full = studio.picture(&frame, size).unwrap();
    assert_eq!(studio.lab.warnings(&frame), []);

    Arc::make_mut(&mut small.limits).max_color_attachment_bytes_per_sample = 64;
    studio.lab = Lab::new(Pipelines::new(small), 1);
    assert!(mismatch(&studio.picture(&frame, size).unwrap(), &full) < 0.05);
    let warnings: Vec<_> = studio.lab.warnings(&frame).into_iter().map(|warning| warning.message).collect();
    assert_eq!(warnings, ["this GPU writes at most 64 bytes a pixel, so the pass `gbuffer` is rgba16f"]);
}

#[test]
fn the_keyboard_texture_has_a_row_for_held_pressed_and_toggled() {
    let (folder, mut studio) = (Folder::new(), Studio::new());
    folder.write("a.frag", "void mainImage(out vec4 O, vec2 P) { for (int i = 0; i < 3; i++) O[i] = texelFetch(iChannel0, ivec2(65, i), 0).x; }");
    let preset =
        folder.write("a.toml", "version = 1\nshader.fragment = 'a.frag'\nuniforms.iChannel0 = { keyboard = true }\n");
    let mut frame = studio.frame(&selection(&preset), |_| ());
    frame.moment.keyboard.set(65, true);
    frame.moment.keyboard.end_frame();
    assert_eq!(color_at(&studio.picture(&frame, SIZE).unwrap(), 0, 0), [255, 0, 255]);
}

#[test]
fn what_cannot_be_drawn_is_an_error_at_its_line() {
    let folder = Folder::new();
    one_pass(&folder, "a.frag", COUNT, "size = [40000, 4]");
    folder.run("render a.toml -o a.png").expect(1, "a.toml:5:").expect(1, "40000");
    one_pass(&folder, "a.frag", COUNT, "size = [8000, 8000]");
    folder
        .run("render a.toml -o a.png")
        .expect(1, "a.toml:5:1: error: the pass `a` brings the targets to 2441 MiB; the limit is 2048 MiB");
    one_pass(&folder, "a.frag", COUNT, "uniforms.iChannel0 = { pass = 'a', output = 2 }");
    folder.run("render a.toml -o a.png").expect(1, "a.toml:5:").expect(1, "the pass `a` has no output 2");
}
