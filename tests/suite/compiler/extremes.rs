//! Shaders at and past the limits.

use super::*;

fn doubling(first: &str, next: impl Fn(usize) -> String) -> String {
    std::iter::once(first.to_owned()).chain((1..=40).map(next)).collect::<Vec<_>>().join("\n")
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let main = |body: String| format!("void main() {{ float x = gl_FragCoord.x; {body} gl_FragColor = vec4(x); }}");
    let macros = doubling("#define M0 x", |n| format!("#define M{n} M{0} M{0}", n - 1)) + "\nM40";
    let calls = doubling("float f0(float x) { return x; }", |n| {
        format!("float f{n}(float x) {{ return f{0}(f{0}(x)); }}", n - 1)
    });
    let structs = doubling("struct S0 { float a; };", |n| format!("struct S{n} {{ S{0} a; S{0} b; }};", n - 1));
    let deep = "the code is nested more than 256 deep";
    let cases = [
        (macros, "macros and includes expand to more than 4000000 tokens"),
        (calls + &main("x = f40(x);".into()), "with its calls written out, this has more than 10000000 operations"),
        (
            structs.replace("S1 a; S1 b;", "S1 a[90000]; S1 b[90000];").lines().take(3).collect::<String>()
                + &main("S2 s;".into()),
            "this variable is larger than 1 MiB",
        ),
        (main(format!("x = {}x;", "(".repeat(100_000))), deep),
        (main("if (x > 0.0) ".repeat(300) + "x++;"), deep),
        (main("if (x > 0.0) x++; else ".repeat(300) + "x--;"), deep),
        (format!("#if {}1", "!".repeat(100_000)), deep),
        (format!("#define F(x) x\n{}{}", "F(".repeat(300), ")".repeat(300)), deep),
        (main(format!("x = x{};", " + x".repeat(100_000))), "the expression chains more than 1000 operations"),
        (
            "uniform vec4 u[5000];".to_owned() + &main("x = u[0].x;".into()),
            "the stage's uniforms hold more than 4096 vectors",
        ),
        (
            "uniform sampler2D u[999];".to_owned() + &main("x = texture2D(u[0], vec2(0)).x;".into()),
            "the stage has more than 128 samplers",
        ),
        (" ".repeat(limits::SOURCE_BYTES as usize + 1), "the file is 9 MiB; the limit is 8 MiB"),
    ];
    cases.iter().for_each(|(text, message)| assert_eq!(refusal("a.frag", text), *message));
    assert_eq!(refusal("a.wgsl", &format!("fn f() {{ if true {{}} {} }}", "else if true {} ".repeat(100_000))), deep);
    assert!(refusal("a.wgsl", &format!("fn f(x: f32) {{ _ = x{}; }}", " + x".repeat(100_000))).contains("chains"));
    assert!(refusal("a.wgsl", &format!("fn f(x: vec2f) {{ _ = x{}; }}", ".xy".repeat(100_000))).contains("chains"));
    let nested: String = (1..300).map(|n| format!("struct S{n} {{ a: S{} }}", n - 1)).collect();
    assert_eq!(refusal("a.wgsl", &(nested + "struct S0 { a: f32 }")), deep);
}

#[test]
fn the_deepest_shader_allowed_draws() {
    let sum = format!("x = x{};", " + x".repeat(limits::CHAIN - 1));
    let chain = "if (x < 0.0) x++; else ".repeat(limits::NESTING - 2);
    let text = format!("void main() {{ float x = gl_FragCoord.x; {chain} {sum} gl_FragColor = vec4(x / 22500.0); }}");
    limits::with_deep_stack(|| drop(compile(&[("a.frag", &text)]))).unwrap();
    assert_eq!(middle_pixel(&[("a.frag", &text)]), [51; 3]);
}
