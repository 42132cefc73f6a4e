use shadelab::shader::inspect::{Detail, Device, Tool, instrument};

use super::{SIZE, Scene};

fn stopped_at(mut scene: Scene) -> (String, u32) {
    let error = scene.draw().unwrap_err();
    assert_eq!(error.message, "this loop does not end, so it was stopped");
    assert_eq!(scene.studio.lab.probe(0, &scene.frame, SIZE / 2, Detail::Values).unwrap_err(), error);
    let at = error.location().unwrap();
    (at.path.extension().unwrap().to_string_lossy().into(), at.line)
}

/// `body` starts on line 3, with `x` above 0 and `n` unknown to the compiler.
fn glsl(body: &str) -> Scene {
    Scene::of(&format!(
        "\nvoid main() {{ float x = gl_FragCoord.x; int n = int(gl_FragCoord.w);\n{body}\ncolour = vec4(x); }}"
    ))
}

#[test]
fn the_endless_loop_is_the_one_reported() {
    for (body, line) in [
        ("while (x > 0.0) x = abs(x) + 1.0;", 3),
        ("do { x++; continue; } while (x > 0.0);", 3),
        ("for (int i = 0; i < 4; i++)\nfor (int j = 0; j < 4; i++) x++;", 4),
        ("while (x > 0.0)\nfor (int j = 0; j < 5000 * n; j++) x++;", 3),
        ("while (x > 0.0)\nwhile (x > 0.0)\nwhile (x > 0.0) x++;", 5),
        ("for (int j = 0; j < 9000 * n; j++) x++;\nfor (;;) x++;\nfor (int j = 0; j < n; j++) x++;", 4),
        ("for (uint i = 3u; i >= 0u; i -= 1u) x++;", 3),
        ("for (float t = 1e8; t < 100000064.0; t += 1.0) x++;", 3),
        ("for (float a = 0.0; a < 8.0; a *= 2.0) x++;", 3),
        ("for (float a = 1.0; a < 8.0; a *= 0.5) x++;", 3),
        ("for (int i = 0; i < 9; i++) { x++; i = n; }", 3),
        ("while (x > 0.0) x++;\ndiscard;", 3),
    ] {
        assert_eq!(stopped_at(glsl(body)), ("frag".into(), line), "{body}");
    }
}

#[test]
fn wgsl_and_vertex_loops_are_stopped_too() {
    let wgsl = "fn spin(x: f32) -> f32 {\nvar y = x;\nloop { continuing { y += 1.0; break if y < 0.0; } }\nreturn y; }
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(spin(at.x)); }";
    assert_eq!(stopped_at(Scene::of(wgsl)), ("wgsl".into(), 3));

    let vertex = "attribute vec3 aPos; varying float v;\nfloat spin() {\nfor (;;) if (aPos.x > 1e9) return 1.0; }
        void main() { v = spin(); gl_Position = vec4(aPos, 1); }";
    let preset = "version = 1\n[shader]\nvertex = 'a.vert'\nfragment = 'a.frag'";
    let fragment = "varying highp float v; void main() { gl_FragColor = vec4(v); }";
    let scene = Scene::of_files(&[("a.toml", preset), ("a.vert", vertex), ("a.frag", fragment)], |_| {});
    assert_eq!(stopped_at(scene), ("vert".into(), 3));
}

/// Mesa's software drivers cut loops short by themselves, somewhere among these counts.
#[test]
fn a_long_loop_finishes_or_says_that_it_did_not() {
    for count in [60_000, 65_530, 65_535, 65_540, 100_000, 300_000] {
        for bound in [format!("{count}"), format!("{count} * n")] {
            let body =
                format!("x = 0.0; for (int i = 0; i < {bound}; i++) x += gl_FragCoord.w; x = float(x == {count}.0);");
            match glsl(&body).draw() {
                Ok(picture) => assert!(picture.pixels().all(|pixel| pixel.0 == [255; 4]), "{bound}"),
                Err(error) => assert!(count > 60_000 && error.location().unwrap().line == 3, "{bound}: {error}"),
            }
        }
    }
}

#[test]
fn a_discarded_pixel_is_not_blamed_for_the_loop_that_it_would_have_entered() {
    let body = "if (x < 5.0) discard;\nfloat step = max(x - 5.0, 0.0); for (x = 0.0; x < 1.0; x += step) {}";
    assert_eq!(glsl(body).colours([4, 5]), [[0; 3], [255; 3]]);
    assert_eq!(glsl("for (;;) { if (x < 5.0) discard; if (x > 5.0) break; }").colours([4, 5]), [[0; 3], [255; 3]]);
}

#[test]
fn derivatives_after_a_guarded_loop_are_right_along_a_triangle_s_edge() {
    let body =
        "x = 0.0; for (int i = 0; i < 2 * n; i++) x += gl_FragCoord.x + gl_FragCoord.y; x = dFdx(x) * dFdy(x) / 20.0;";
    assert!(glsl(body).draw().unwrap().pixels().all(|pixel| pixel.0 == [51, 51, 51, 255]));
}

#[test]
fn loops_that_provably_end_cost_nothing() {
    let device = Device { vertex_stage_can_write: true, is_software: true };
    let has_log = |scene: Scene| instrument(scene.frame.picture().program, &Tool::Plain, device).unwrap().log_words > 0;
    let counting =
        "for (int i = 0; i < 100; i++) for (float t = 1.0; t >= 0.0; t -= 0.125) { if (x > 9.0) break; x++; }";
    let wgsl = "const N = 8u; @fragment fn main() -> @location(0) vec4f {
        var x = 0.0; for (var i = 0u; i < N; i++) { for (var j = 0; j <= 4; j += 2) { x += 1.0; } } return vec4f(x); }";
    assert!(!has_log(glsl(counting)) && !has_log(Scene::of(wgsl)));
    assert!(!has_log(glsl("for (float a = 0.2; a < 8.0; a += a) for (float b = 1.0; b <= 9.0; b *= 1.4) x++;")));
    assert!(has_log(glsl("for (int i = 0; i < n; i++) x++;")));
    assert!(has_log(glsl("for (int i = 0; i < 300; i++) for (int j = 0; j < 300; j++) x++;")));
}
