use shadelab::preset::{Shown, Term};
use shadelab::shader::inspect::colours;

use super::Scene;

const RAMP: &str = "
float twin(float x) { return x; }
void main() {
    float x = (gl_FragCoord.x - 4.5) / 5.0;
    vec2 pair = vec2(x, twin(1.0));
    if (gl_FragCoord.x > 8.0) { float right = 0.2; right *= 2.0; }
    if (gl_FragCoord.x > 15.0) discard;
    colour = vec4(0.5);
}";

fn shown<const N: usize>(name: &str, shown: Shown, columns: [u32; N]) -> [[u8; 3]; N] {
    Scene::showing(RAMP, name, shown).colours(columns)
}

#[test]
fn a_variable_is_drawn_clamped_and_discard_still_discards() {
    assert_eq!(shown("x", Shown::default(), [0, 5, 12, 15]), [[0; 3], [51; 3], [255; 3], [0; 3]]);
    assert_eq!(shown("twin.x", Shown::default(), [0]), [[255; 3]]);
    assert_eq!(shown("pair", Shown::default(), [5]), [[51, 255, 0]]);
}

#[test]
fn pixels_that_never_reached_it_are_hatched() {
    let hatched = shown("right", Shown::default(), [1, 4, 9]);
    assert_eq!(hatched[2], [102; 3]);
    assert!(hatched[..2].contains(&colours::UNREACHED) && hatched[..2].contains(&colours::UNREACHED_STRIPE));
}

#[test]
fn ranges_signs_and_channels_change_the_mapping() {
    assert_eq!(shown("pair", Shown { range: Some([-1.0, 4.0]), ..Shown::default() }, [4]), [[51, 102, 0]]);
    assert_eq!(shown("pair", Shown { channel: Some(0), ..Shown::default() }, [5]), [[51; 3]]);
    assert_eq!(shown("x", Shown { fit: true, ..Shown::default() }, [0, 14]), [[0; 3], [255; 3]]);
    let signed = Shown { signed: true, range: Some([-0.5, 0.5]), ..Shown::default() };
    assert_eq!(shown("x", signed, [0, 4, 9]), [colours::NEGATIVE, [0; 3], colours::POSITIVE]);
}

#[test]
fn an_unknown_variable_gets_the_nearest_names() {
    let error = Scene::showing(RAMP, "piar", Shown::default()).draw().unwrap_err();
    assert_eq!(error.message, "the fragment shader has no variable `piar`");
    assert!(error.help[0].starts_with("the nearest names are `pair`, "), "{error}");
}

#[test]
fn bad_numbers_are_marked_and_good_ones_left() {
    let source = "
        uniform float zero;
        void main() {
            float values[5] = float[](sqrt(zero - 1.0), 1.0 / zero, -0.1, 1.1, 1.0);
            colour = vec4(0.2, values[(int(gl_FragCoord.x) + 3) % 5], 0, 1);
        }";
    let marks = Scene::edited(source, |preset| preset.view.bad_numbers = true).colours([12, 3, 4, 5, 6]);
    assert_eq!(marks, [colours::NOT_A_NUMBER, colours::INFINITE, colours::NEGATIVE, colours::OVER_ONE, [51, 255, 0]]);
}

#[test]
fn a_muted_term_is_zero_however_it_is_held() {
    let wgsl = |body: &str| {
        format!(
            "struct Terms {{ specular: f32 }}\nfn one() -> f32 {{ return 1.0; }}
            @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{ {body} }}"
        )
    };
    for source in [
        "\nvoid main() { float specular = 0.5; specular += 0.5; colour = vec4(specular, 1, 0, 1); }".to_owned(),
        wgsl("let specular = at.w * 2.0; return vec4f(specular, at.w, 0, 1);"),
        wgsl("let specular = one(); return vec4f(specular, 1, 0, 1);"),
        wgsl("let specular = at.ww; return vec4f(specular, 0, 1) * vec4f(1, 0, 1, 1) + vec4f(0, 1, 0, 0);"),
        wgsl("var specular = 1.0; return vec4f(specular, 1, 0, 1);"),
        wgsl("let terms = Terms(one()); return vec4f(terms.specular, 1, 0, 1);"),
    ] {
        let mut scene = Scene::edited(&source, |preset| {
            preset.view.terms.insert(Term::Specular, "specular".into());
            preset.view.mute = vec![Term::Specular];
        });
        assert_eq!((Scene::of(&source).colours([0]), scene.colours([0])), ([[255, 255, 0]], [[0, 255, 0]]), "{source}");
    }
}

#[test]
fn constant_vectors_may_be_made_of_other_vectors() {
    for (globals, body) in [
        ("", "return vec4f(1, vec2f(), 1);"),
        ("", "var red = vec4f(vec3f(1, vec2f()), 1); return red;"),
        ("const NONE = vec2f(); const RED = vec4f(1, NONE, 1);", "return RED + vec4f(NONE, NONE) * at.w;"),
        ("var<private> reds = array(vec4f(), vec4f(1, vec2f(), 1));", "return reds[u32(at.w)];"),
    ] {
        let source =
            format!("{globals} @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{ {body} }}");
        assert_eq!(Scene::of(&source).colours([0]), [[255, 0, 0]], "{source}");
    }
}
