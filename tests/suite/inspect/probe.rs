use glam::UVec2;
use shadelab::shader::inspect::{Detail, Probe};

use super::{Scene, labels, reading};

fn value(probe: &Probe, label: &str) -> Vec<f64> {
    reading(probe, label).value.clone()
}

fn history(probe: &Probe, label: &str) -> Vec<f64> {
    reading(probe, label).history.concat()
}

const GLSL: &str = "
float halve(float x, out float rest) {
    rest = x - 1.0;
    if (x < 4.0) return x;
    float late = x * 0.5;
    return late;
}
void main() {
    float x = gl_FragCoord.x * 0.1;
    float rest;
    float y = halve(gl_FragCoord.x, rest);
    if (gl_FragCoord.x > 12.0) discard;
    float sum = 0.0;
    for (int i = 0; i < 20; i++) {
        float x = float(i) * y;
        sum += x;
    }
    colour = vec4(x, y, sum, rest);
}";

const WGSL: &str = "
fn halve(x: f32, rest: ptr<function, f32>) -> f32 {
    *rest = x - 1.0;
    if x < 4.0 { return x; }
    let late = x * 0.5;
    return late;
}
@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let x = at.x * 0.1;
    var rest: f32;
    let y = halve(at.x, &rest);
    if at.x > 12.0 { discard; }
    var sum = 0.0;
    for (var i = 0; i < 20; i++) {
        let x = f32(i) * y;
        sum += x;
    }
    return vec4f(x, y, sum, rest);
}";

#[test]
fn values_match_the_cpu_through_returns_loops_twins_and_discard() {
    for source in [GLSL, WGSL] {
        let mut scene = Scene::of(source);
        for column in [1, 9] {
            let (probe, at) = (scene.probe(column, 5).unwrap(), column as f32 + 0.5);
            let y = f64::from(if at < 4.0 { at } else { at * 0.5 });
            assert_eq!(value(&probe, "x"), [f64::from(at * 0.1)]);
            assert_eq!(value(&probe, "halve.x"), [f64::from(at)]);
            assert_eq!(value(&probe, "rest"), [f64::from(at - 1.0)]);
            assert_eq!(value(&probe, "halve.rest"), value(&probe, "rest"));
            assert_eq!(reading(&probe, "halve.rest").times, if source == GLSL { 1 } else { 2 });
            assert_eq!(labels(&probe).contains(&"late"), at >= 4.0);
            assert_eq!(value(&probe, "main.x:15"), [19.0 * y]);
            assert_eq!(value(&probe, "sum"), [190.0 * y]);
            assert_eq!(history(&probe, "sum"), [0.0, 0.0, 1.0, 3.0, 6.0, 10.0, 15.0, 21.0].map(|sum| sum * y));
            assert_eq!(history(&probe, "i"), (0..8).map(f64::from).collect::<Vec<_>>());
            assert_eq!((value(&probe, "i"), reading(&probe, "i").times), (vec![20.0], 21));
            let lines = probe.readings.iter().filter_map(|reading| Some(reading.variable.declared.as_ref()?.line));
            assert!(lines.is_sorted());
            assert_eq!(probe.warnings, []);
        }
        assert_eq!(scene.probe(14, 5), None);
    }
}

#[test]
fn each_variable_is_counted_by_itself_around_every_kind_of_jump() {
    let probe = Scene::of(
        "
        void count(int n) {
            int entered = n;
            for (int i = 0; i < n; i++) {
                int each = i;
                if (i == 0) continue;
                int late = i;
                switch (i) { case 1: int one = 1; case 2: int low = i; break; case 3: continue; }
                int switched = i;
                for (int j = 0; j < i; j++) { int inner = j; if (j == 1) break; int unbroken = j; }
                int looped = i;
                while (i == 5) return;
                int stayed = i;
            }
            int finished = n;
        }
        void main() {
            int n = int(gl_FragCoord.w), pair[2];
            count(3 * n); count(9 * n);
            pair[n] = 1;
            colour = vec4(pair[0]);
        }",
    )
    .probe(0, 0)
    .unwrap();
    let names = "entered each late one low switched inner unbroken looped stayed finished pair[0] pair[1]";
    let times: Vec<_> = names.split(' ').map(|label| reading(&probe, label).times).collect();
    assert_eq!(times, [2, 9, 7, 2, 4, 6, 10, 6, 6, 5, 1, 1, 2]);
}

#[test]
fn structs_arrays_matrices_and_globals_are_read() {
    let probe = Scene::of(
        "
        struct Hit { float d; ivec2 cell; };
        float gain = 2.0;
        void main() {
            Hit hit = Hit(0.5, ivec2(-3, gl_FragCoord.x));
            hit.d += gain;
            float w[3];
            for (int i = 0; i < 3; i++) w[i] = float(i + 7);
            mat2 turn = mat2(1, 2, 3, hit.d);
            bool far = hit.d > 1.0;
            uint big = 4000000001u;
            vec3 v = vec3(1);
            v.zx = turn[1];
            colour = vec4(v, far ? w[big % 3u] : 0.0);
        }",
    )
    .probe(2, 2)
    .unwrap();
    assert_eq!((history(&probe, "hit.d"), reading(&probe, "hit.cell").times), (vec![0.5, 2.5], 1));
    assert_eq!(history(&probe, "w[1]"), [0.0, 8.0]);
    assert_eq!(history(&probe, "v"), [1.0, 1.0, 1.0, 2.5, 1.0, 3.0]);
    for (label, wanted) in [
        ("gain", &[2.0][..]),
        ("hit.cell", &[-3.0, 2.0]),
        ("turn", &[1.0, 2.0, 3.0, 2.5]),
        ("far", &[1.0]),
        ("big", &[4_000_000_001.0]),
        ("gl_FragCoord", &[2.5, 13.5, 0.5, 1.0]),
        ("colour", &[2.5, 1.0, 3.0, 9.0]),
    ] {
        assert_eq!(value(&probe, label), wanted, "{label}");
    }
}

#[test]
fn every_let_counts_even_a_constant_or_another_name_for_one() {
    let mut scene = Scene::of(
        "var<private> seed = 3u;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            let first = at.x * 2.0;
            // let second = nothing;
            let second = first;
            let place = at;
            let tint = vec3f(1.0, 0.5, 0.25);
            _ = first + 1.0;
            var held = 5.0;
            let copy = held;
            if at.x > 8.0 {
                let fixed = 4.0;
                return vec4f(fixed);
            }
            return vec4f(tint, second + place.w + f32(seed));
        }",
    );
    let left = scene.probe(1, 0).unwrap();
    assert_eq!(labels(&left), ["seed", "at", "first", "second", "place", "tint", "held", "copy", "return"]);
    assert_eq!([value(&left, "first"), value(&left, "second"), value(&left, "seed")], [[3.0]; 3]);
    assert_eq!([value(&left, "held"), value(&left, "copy")], [[5.0]; 2]);
    assert_eq!(value(&left, "return"), [1.0, 0.5, 0.25, 7.0]);
    assert_eq!(value(&scene.probe(9, 0).unwrap(), "fixed"), [4.0]);
}

#[test]
fn the_first_nan_and_undefined_calls_are_named_with_their_lines() {
    let mut scene = Scene::of(
        "
        void main() {
            float x = gl_FragCoord.x - 8.5;
            float root = 1.0;
            root = sqrt(x);
            float worse = root + pow(x, 2.5);
            colour = vec4(normalize(vec2(x)), worse, 1);
        }",
    );
    let mut warnings = |x| -> Vec<_> {
        let warnings = scene.probe(x, 0).unwrap().warnings.into_iter();
        warnings.map(|warning| format!("{}: {}", warning.location().unwrap().line, warning.message)).collect()
    };
    let negative = "6: `pow` of a negative base: the result differs between GPUs";
    assert_eq!(warnings(2), ["5: `root` is the first variable that went NaN", negative]);
    assert!(warnings(8).contains(&"7: `normalize` of a zero vector: the result differs between GPUs".into()));
    assert_eq!(warnings(12), [""; 0]);
}

#[test]
fn constant_vectors_can_be_probed() {
    let glsl = "\nvoid main() { vec3 curve = pow(vec3(0.5, 1, 4), 2.0 * gl_FragCoord.www); colour = curve.xyzz; }";
    assert_eq!(value(&Scene::of(glsl).probe(0, 0).unwrap(), "curve"), [0.25, 1.0, 16.0]);
    let wgsl = "@fragment fn main() -> @location(0) vec4f { let black = vec3f(); return vec4f(black, 1.0); }";
    assert_eq!(value(&Scene::of(wgsl).probe(0, 0).unwrap(), "return"), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_probe_sees_the_frame_s_date_rather_than_the_present() {
    let mut scene = Scene::of("\nuniform vec4 u_date; void main() { vec4 date = u_date; colour = date; }");
    scene.frame.moment.date = std::time::UNIX_EPOCH + std::time::Duration::from_secs(400 * 24 * 3600);
    assert_eq!(value(&scene.probe(0, 0).unwrap(), "date")[..2], [1971.0, 1.0]);
}

/// `result` goes NaN on line 2 at pixel 0,0, and no last value shows it.
fn swallowing(expression: &str) -> String {
    format!(
        "\nfloat tamed(float x) {{ float result = {expression}; return x > 0.5 ? result : 1.0; }}
        void main() {{ colour = vec4(tamed(gl_FragCoord.x - 0.5) + tamed(gl_FragCoord.w)); }}"
    )
}

fn names_the_nan(probe: &Probe) -> bool {
    probe.warnings.first().is_some_and(|warning| {
        (&*warning.message, warning.location().unwrap().line) == ("`result` is the first variable that went NaN", 2)
    })
}

#[test]
fn a_nan_that_is_overwritten_is_named_too() {
    for expression in [
        "sqrt(x - 1.0)",
        "x / abs(x)",
        "sin(x) * log(x)",
        "inversesqrt(x - 0.5)",
        "acos(2.0 - x) + acosh(x)",
        "normalize(vec2(x, sin(x))).y",
        "exp(200.0 - 200.0 * x) * sin(x)",
        "fract(exp(80.0 - 80.0 * x) * 1e5)",
        "uintBitsToFloat(0x7fc00000u >> uint(x))",
    ] {
        assert!(names_the_nan(&Scene::of(&swallowing(expression)).probe(0, 0).unwrap()), "{expression}");
    }
}

#[test]
fn with_bad_numbers_on_even_a_nan_from_an_overflow_is_named() {
    let source = swallowing("(3.0 - 2.0 * x) * 3e38 - sin(2.0 - x) * 3e38 * (3.0 - 2.0 * x)");
    let Scene { mut studio, frame } = Scene::edited(&source, |preset| preset.view.bad_numbers = true);
    studio.picture(&frame, super::SIZE).unwrap();
    assert!(names_the_nan(&studio.lab.probe(0, &frame, UVec2::ZERO, Detail::Values).unwrap().unwrap()));
}

#[test]
fn only_a_pixel_that_may_have_a_nan_takes_a_second_drawing_and_only_once() {
    let mut scene = Scene::of(&swallowing("sqrt(x - 1.0)"));
    scene.draw().unwrap();
    let drawings = [5, 5, 0, 0, 5, 5, 0].map(|x| {
        let lab = &mut scene.studio.lab;
        let before = lab.renderer.drawings();
        let probe = lab.probe(0, &scene.frame, UVec2::new(x, 0), Detail::Values).unwrap().unwrap();
        assert_eq!(names_the_nan(&probe), x == 0);
        lab.renderer.drawings() - before
    });
    assert_eq!(drawings, [1, 0, 2, 0, 1, 0, 1]);
}

/// Mesa's software drivers count the probe's own loop with the shader's.
#[test]
fn after_a_long_loop_a_probe_is_whole_or_says_why_not() {
    for count in [65_000, 65_490, 65_520] {
        let mut scene = Scene::of(&format!(
            "\nvoid main() {{ float x = 0.0; for (int i = 0; i < {count}; i++) x += gl_FragCoord.w; colour = vec4(x); }}"
        ));
        scene.draw().unwrap();
        match scene.studio.lab.probe(0, &scene.frame, UVec2::ZERO, Detail::Values) {
            Ok(probe) => assert_eq!(probe.unwrap().output, glam::Vec4::splat(count as f32)),
            Err(error) => assert!(count > 65_000 && error.message.contains("too few iterations"), "{error}"),
        }
    }
}

/// A hundred sheets that cover the picture, at depths 0 to 99 in a scrambled order, in two draws.
fn sheets(body: &str) -> Scene {
    let sheet = |index: u32| format!("v -1 -1 {0}\nv 3 -1 {0}\nv -1 3 {0}\nf -3 -2 -1\n", (index * 37 + 11) % 100);
    let [near, far] = [0..50, 50..100].map(|sheets| sheets.map(sheet).collect::<String>());
    let preset = "version = 1\n[shader]\nvertex = 'a.vert'\nfragment = 'a.frag'\n\
        [[model]]\npath = 'a.obj'\n[[model]]\npath = 'b.obj'";
    let vertex = "#version 330\nin vec3 aPos; flat out float layer;\n\
        void main() { layer = aPos.z; gl_Position = vec4(aPos.xy, aPos.z / 128.0, 1); }";
    let fragment =
        format!("#version 330\nflat in float layer; out vec4 colour;\nvoid main() {{ {body} colour = vec4(1); }}");
    let files = [("a.toml", preset), ("a.vert", vertex), ("a.frag", &fragment), ("a.obj", &near), ("b.obj", &far)];
    Scene::of_files(&files, |_| {})
}

#[test]
fn the_nearest_surface_that_is_not_discarded_wins() {
    for (body, nearest) in [
        ("", 0.0),
        ("if (layer < 70.0) discard;", 70.0),
        ("for (float i = 0.0; i < layer; i++) if (layer < 70.0) discard; if (layer == 0.0) discard;", 70.0),
        ("gl_FragDepth = abs(layer - 42.0) / 128.0;", 42.0),
    ] {
        assert_eq!(value(&sheets(body).probe(3, 7).unwrap(), "layer"), [nearest], "{body}");
    }
}

/// The picture shows the first that was drawn. Only a software driver is sure to run that one first.
#[test]
fn of_surfaces_at_one_depth_a_probe_takes_one_whole() {
    let mut scene = sheets("float twice = 2.0 * layer; gl_FragDepth = layer < 30.0 ? 0.75 : 0.5;");
    scene.draw().unwrap();
    let probe = scene.studio.lab.probe(0, &scene.frame, UVec2::new(3, 7), Detail::Values).unwrap().unwrap();
    let layer = value(&probe, "layer")[0];
    assert_eq!(value(&probe, "twice"), [2.0 * layer]);
    assert!(if scene.studio.lab.renderer.gpu().is_software { layer == 48.0 } else { layer >= 30.0 }, "{layer}");
}

#[test]
fn what_lies_on_the_far_plane_is_background() {
    let mut scene = Scene::of("\nvoid main() { gl_FragDepth = gl_FragCoord.x / 8.0; colour = vec4(1); }");
    assert_eq!(scene.colours([2, 12]), [[255; 3], [0; 3]]);
    assert!(scene.probe(2, 0).is_some() && scene.probe(12, 0).is_none());
}

#[test]
fn of_two_triangles_that_a_vertex_shader_makes_the_nearer_wins() {
    let vertex = "#version 330\nflat out int layer;\nvoid main() { layer = gl_VertexID / 3; int corner = gl_VertexID % 3;\n\
        gl_Position = vec4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0.5 * layer, 1); }";
    let fragment = "#version 330\nflat in int layer; out vec4 colour;\nvoid main() { colour = vec4(layer + 1); }";
    let mut scene = Scene::of_files(&[("a.vert", vertex), ("a.frag", fragment)], |_| {});
    assert!(scene.frame.picture().program.fills);
    assert_eq!(value(&scene.probe(3, 7).unwrap(), "layer"), [0.0]);
}
