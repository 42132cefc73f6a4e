//! From text to a validated module.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use shadelab::files::{self, Files};
use shadelab::shader::{Compiler, Request};

use crate::measure;

const GLSL: &str = "float shape$(vec3 p, float size) {
    // A rounded box, folded a few times.
    vec3 q = abs(p) - vec3(size, 0.$, 0.25);
    for (int i = 0; i < 3; i++) {
        q.xy = mat2(0.8, 0.6, -0.6, 0.8) * q.xy;
        if (q.x < q.z && size > 0.1) q.xz = q.zx * 1.$;
    }
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - 0.01 * sin(p.z);
}
";
const WGSL: &str = "fn shape$(p: vec3f, size: f32) -> f32 {
    // A rounded box, folded a few times.
    var q = abs(p) - vec3f(size, 0.$, 0.25);
    for (var i = 0; i < 3; i++) {
        q = vec3f(mat2x2f(0.8, 0.6, -0.6, 0.8) * q.xy, q.z);
        if q.x < q.z && size > 0.1 { q = q.zyx * 1.$; }
    }
    return length(max(q, vec3f())) + min(max(q.x, q.y), 0.0) - 0.01 * sin(p.z);
}
";

/// Ten lines for each function and its call, which goes where `main` says CALLS.
fn shader(lines: usize, function: &str, main: &str) -> String {
    let (mut text, mut calls) = (String::new(), String::new());
    for index in 0..lines / 10 {
        text += &function.replace('$', &index.to_string());
        _ = writeln!(calls, "d = min(d, shape{index}(p, d));");
    }
    text + &main.replace("CALLS", &calls)
}

fn compile(compiler: &Compiler, name: &str, text: &str) {
    let files = Files::new(Arc::new(BTreeMap::from([(files::absolute(Path::new(name)), Arc::from(text))])));
    compiler.compile(&Request { fragment: name.into(), ..Request::default() }, &files).unwrap();
}

pub fn run() {
    let start = || Compiler::new(env!("CARGO_BIN_EXE_shadelab").into());
    let compiler = start();
    let dialects = [
        (
            "GLSL ES 1.00",
            "a.frag",
            GLSL,
            "void main() { vec3 p = gl_FragCoord.xyz; float d = 9.0; CALLS gl_FragColor = vec4(d); }",
        ),
        (
            "Shadertoy",
            "a.frag",
            GLSL,
            "void mainImage(out vec4 O, vec2 P) { vec3 p = P.xyy; float d = 9.0; CALLS O = vec4(d); }",
        ),
        (
            "WGSL",
            "a.wgsl",
            WGSL,
            "@fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f { let p = at.xyz; var d = 9.0; CALLS return vec4(d); }",
        ),
    ];
    for (dialect, name, function, main) in dialects {
        for lines in [300, 3000, 30000] {
            let mut text = shader(lines, function, main);
            measure(&format!("{dialect}, {lines} lines, edited"), 3 + 9000 / lines, || {
                text.push(' ');
                compile(&compiler, name, &text);
            });
        }
        let text = shader(300, function, main);
        measure(&format!("{dialect}, 300 lines, unchanged"), 31, || compile(&compiler, name, &text));
        measure(&format!("{dialect}, 300 lines, from a cold start"), 9, || compile(&start(), name, &text));
    }
}
