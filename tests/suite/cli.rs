//! The program as it is called: exit statuses, messages, and what it leaves on disk.

use std::fs;

use image::AnimationDecoder;

use crate::support::{Folder, color_at, mismatch};
#[cfg(unix)]
use crate::support::{PROGRAM, Ran};

const TINTED: &str = "precision highp float;\nuniform vec3 uTint;\nvoid main() {\n    vec3 half_tint = uTint * 0.5;\n    gl_FragColor = vec4(uTint, 0.0);\n}\n";

#[test]
fn render_writes_an_opaque_picture_with_the_values_set() {
    let folder = Folder::new();
    folder.write("a.frag", TINTED);
    assert_eq!(folder.run("render a.frag --size 7x5 --set uTint=1,0.2,0 -o a.png").expect(0, "").stderr, "");
    let image = folder.image("a.png");
    assert_eq!((image.dimensions(), image.get_pixel(6, 4).0), ((7, 5), [255, 51, 0, 255]));
    folder.run("render a.frag --size 7x5 --set uTint=[0.8,0.4,0] --show half_tint -o a.png").expect(0, "");
    assert_eq!(color_at(&folder.image("a.png"), 0, 0), [102, 51, 0]);
}

#[test]
fn a_failed_render_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("old.png", "old");
    folder.write("a.frag", TINTED);
    folder.write("broken.frag", "void main() {\n    gl_FragColor = nope;\n}\n");
    folder.write("endless.frag", "precision highp float;\nvoid main() {\n  float x = gl_FragCoord.x;\n  while (x > 0.0) x += 1.0;\n  gl_FragColor = vec4(x);\n}\n");
    for (arguments, message) in [
        ("broken.frag", "broken.frag:2:20: error"),
        ("missing.frag", "missing.frag: error: there is no such file"),
        ("endless.frag --size 8x8", "endless.frag:4:"),
        ("a.frag --set uTint=1,2", "`uTint` is declared as vec3, but is given 2 numbers"),
        ("a.frag --show half_tnit", "half_tint"),
        ("a.frag --size 99999x4", "99999x4 is too large"),
        ("--preset ripples --time 1e9", "for at most 3600 seconds"),
        ("--preset phnog", "`phong`"),
        ("--preset three-terms --step 99", "there is no step 99"),
    ] {
        folder.run(&format!("render {arguments} -o old.png")).expect(1, message);
        assert_eq!(folder.read("old.png"), "old");
    }
    folder.run("render a.frag --size 4x4 -o nowhere/a.png").expect(1, "nowhere/a.png: error: cannot write the file");
}

#[test]
fn a_flat_model_is_framed_and_lit_whichever_way_it_faces() {
    let folder = Folder::new();
    folder.write("z.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("x.obj", "v 0 -1 1\nv 0 -1 -1\nv 0 1 0\nf 1 2 3\n");
    let [x, z] = ["x", "z"].map(|name| {
        folder.run(&format!("render {name}.obj --size 64x64 -o a.png")).expect(0, "");
        folder.image("a.png")
    });
    assert!(mismatch(&x, &z) < 0.005 && color_at(&x, 32, 32)[0] > 100);
}

#[test]
fn a_wrong_call_exits_with_2() {
    let folder = Folder::new();
    for arguments in
        ["render", "render --size 0x4 -o a.png", "render --msaa 3 -o a.png", "probe --pixel 1", "check", "--set x"]
    {
        folder.run(arguments).expect(2, "error");
    }
}

#[test]
fn the_window_says_what_it_lacks() {
    let folder = Folder::new();
    folder.run("missing.frag").expect(1, "missing.frag: error: there is no such file");
    #[cfg(target_os = "linux")]
    folder.run("").expect(1, "cannot open a window");
}

#[cfg(target_os = "linux")]
#[test]
fn without_an_adapter_render_says_so_and_check_still_works() {
    let folder = Folder::new();
    folder.write("a.frag", crate::support::solid([1, 2, 3]));
    let without = |arguments| {
        Ran::of(
            folder.command(PROGRAM, arguments).env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json"),
        )
    };
    without("render a.frag -o a.png").expect(1, "no GPU adapter was found");
    without("check a.frag").expect(0, "");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_and_not_waited_on() {
    let folder = Folder::new();
    for (name, key) in
        [("p.frag", "[shader]\nfragment"), ("p.obj", "[[model]]\npath"), ("p.png", "[uniforms]\nuSampler")]
    {
        Ran::of(&mut folder.command("mkfifo", name)).expect(0, "");
        folder.write("a.toml", format!("version = 1\n{key} = '{name}'\n"));
        folder.run("render a.toml -o a.png").expect(1, "a device or a pipe");
    }
}

#[test]
fn a_shader_that_shows_nothing_gets_a_reason() {
    let folder = Folder::new();
    folder.write("a.frag", "precision highp float;\nuniform vec3 uLightPoss;\nuniform sampler2D uMap;\nvarying vec2 vUv;\nvoid main() { gl_FragColor = texture2D(uMap, vUv) * uLightPoss.x; }\n");
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("a.toml", "version = 1\n[shader]\nfragment = 'a.frag'\n[[model]]\npath = 'a.obj'\n[camera]\nposition = [0, 0, 5]\ntarget = [0, 0, 9]\n[uniforms]\nuMpa = 1\n");
    let ran = folder.run("render a.toml --size 16x16 -o a.png");
    let reasons = [
        "a.frag:2:14: warning: nothing sets the uniform `uLightPoss`",
        "did you mean `uLightPos`",
        "nothing sets the texture `uMap`",
        "a.obj: warning: the shader reads",
        "a.toml:10:1: warning: `uMpa` is given a value, but no shader reads it",
        "the model is out of view",
    ];
    reasons.into_iter().fold(ran, |ran, reason| ran.expect(0, reason));
}

#[test]
fn probe_prints_values_and_explains_bad_pixels() {
    let folder = Folder::new();
    folder.write("a.frag", TINTED);
    let json = folder.run("probe a.frag --size 8x8 --set uTint=1,2,3 --pixel 1,1 --json").expect(0, "").stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let found = json["variables"].as_array().unwrap().iter().find(|variable| variable["name"] == "half_tint").unwrap();
    assert_eq!(found["value"], serde_json::json!([0.5, 1.0, 1.5]));
    folder.run("probe a.frag --size 8x8 --pixel 8,0").expect(1, "outside the picture, which is 8x8");
    folder.run("probe --size 64x64 --pixel 0,63").expect(1, "on the background");
}

#[cfg(unix)]
#[test]
fn an_installed_program_has_the_built_ins_and_new_never_overwrites() {
    let folder = Folder::new();
    let installed = folder.path("installed");
    // By another process, so that no child of this one inherits the copy open for writing.
    Ran::of(folder.command("cp", "").arg(PROGRAM).arg(&installed)).expect(0, "");
    let run = |arguments: &str| Ran::of(&mut folder.command(&installed, arguments));
    for name in ["phong", "environment", "shadertoy"] {
        run(&format!("new {name}-copy --preset {name}")).expect(0, "");
        run(&format!("render {name}-copy --size 48x48 -o copy.png")).expect(0, "");
        folder.run(&format!("render --preset {name} --size 48x48 -o original.png")).expect(0, "");
        assert_eq!(mismatch(&folder.image("copy.png"), &folder.image("original.png")), 0.0, "{name}");
    }
    folder.write("phong-copy/phong.toml", "mine");
    run("new phong-copy --preset phong").expect(1, "phong-copy");
    assert_eq!(folder.read("phong-copy/phong.toml"), "mine");
}

#[test]
fn export_writes_views_sequences_and_gifs() {
    let folder = Folder::new();
    folder.run("export --view terms --size 400x300 -o terms.png").expect(0, "");
    folder.run("export --view lobe --size 400x300 -o lobe.png").expect(0, "");
    assert!(mismatch(&folder.image("terms.png"), &folder.image("lobe.png")) > 0.1);

    folder.write("a.frag", "precision highp float;\nuniform float uGrey;\nvoid main() { gl_FragColor = vec4(uGrey, step(gl_FragCoord.y, 8.0), 0, 1); }\n");
    folder.run("export a.frag --sweep uGrey=0.2..1 --frames 3 --size 32x32 -o grey.png").expect(0, "");
    let frames = [0, 1, 2].map(|index| folder.image(&format!("grey-000{index}.png")));
    assert_eq!(frames.each_ref().map(|frame| color_at(frame, 16, 2)), [[51, 0, 0], [153, 0, 0], [255, 0, 0]]);
    assert_eq!(color_at(&frames[0], 16, 30), [51, 255, 0]);
    folder.run("export a.frag --sweep uGray=0..1 -o grey.gif").expect(1, "did you mean `uGrey`");

    folder.run("export --turntable --frames 4 --size 96x96 -o turn.gif").expect(0, "");
    let gif =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(fs::read(folder.path("turn.gif")).unwrap())).unwrap();
    let frames = gif.into_frames().collect_frames().unwrap();
    assert!(frames.len() == 4 && mismatch(frames[0].buffer(), frames[2].buffer()) > 0.05);
}

#[test]
fn version_info_and_completions_print() {
    let folder = Folder::new();
    assert!(folder.run("--version").stdout.contains(env!("CARGO_PKG_VERSION")));
    assert!(folder.run("info").stdout.contains("max_texture_dimension_2d"));
    assert!(folder.run("completions bash").stdout.contains("--preset"));
}
