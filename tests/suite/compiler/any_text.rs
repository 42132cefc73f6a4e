//! Any text gives a module or a message.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn assert_module_or_message(name: &str, text: &str) {
    match try_compile(&[(name, text), ("b", "float b;")]) {
        Ok(program) => assert_every_back_end_writes(&program),
        Err(errors) => {
            let is_ours = errors[0].message.contains("crashed") || errors[0].message.contains("fault in shadelab");
            assert!(errors[0].path().is_some() && !is_ours, "{}", errors[0]);
        }
    }
}

fn samples() -> Vec<String> {
    let files = Files::default();
    let paths = [files.list(&case("glsl")), files.list(&case("scenes"))].concat();
    let is_shader = |path: &&PathBuf| ["frag", "wgsl"].contains(&files::extension(path).as_str());
    paths.iter().filter(is_shader).map(|path| files.read_text(path, files::MIB).unwrap()).collect()
}

const PIECES: &str = "\n#define |\n#if |\n#else\n|\n#endif\n|\n#include \"b\"\n|\n#version 400\n|##|\\\n|/*|*/|// |@range(|@default(|@choice(|\
    (|)|{|}|[|]|;|,|=|?|:|.|\n| a | b |1|1.0|defined | struct | uniform | out | float | vec2 | for | subroutine | void main()|；|\"|\0";

fn piece() -> impl Strategy<Value = &'static str> {
    prop::sample::select(PIECES.split('|').collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_a_module_or_a_message(pieces in prop::collection::vec(piece(), 0..40), noise in "\\PC{0,8}") {
        for name in ["a.frag", "a.wgsl"] {
            assert_module_or_message(name, &pieces.concat());
            assert_module_or_message(name, &format!("uniform vec2 a; // {}{noise}\nvoid main() {{ gl_FragColor = a.xyxy; }}", pieces.concat()));
        }
    }

    #[test]
    fn so_does_a_shader_half_way_through_an_edit(text in prop::sample::select(samples()), at in 0.0..1.0, cut in 0..12usize, typed in piece()) {
        let start = text.floor_char_boundary((at * text.len() as f64) as usize);
        let rest = &text[text.floor_char_boundary(start + cut)..];
        let name = if text.contains("@fragment") { "a.wgsl" } else { "a.frag" };
        [[typed, rest], ["", rest], ["", ""]].iter().for_each(|end| assert_module_or_message(name, &(text[..start].to_owned() + &end.concat())));
    }

    #[test]
    fn comments_and_blank_lines_move_an_error_exactly(before in prop::collection::vec("(// \\PC{0,9}[a-z]|/\\* [一-龥]{0,4} \\*/|)\n", 0..9)) {
        let errors = try_compile(&[("a.frag", &(before.concat() + "void mainImage(out vec4 O, vec2 P) { O = nope; }"))]).unwrap_err();
        let at = errors[0].location().unwrap();
        prop_assert_eq!((at.line as usize, at.column), (before.len() + 1, 42));
    }
}
