use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::diagnostic::Diagnostic;
use crate::files::{Files, builtin};
use crate::preset::paths::Role;
use crate::preset::{Camera, Geometry, Preset, TextureSource, Uniforms, load};

const VERTEX: &str = "attribute vec3 position; varying vec3 vPlace; void main() { gl_Position = vec4(position, 1.); }";
const LIT: &str = "varying highp vec3 vPlace;\nvoid main() { gl_FragColor = vec4(vPlace, 1.); }";
const FLAT: &str =
    "// varying vec3 vPlace;\nfloat f(in vec2 p) { return p.x; }\nvoid main() { gl_FragColor = vec4(1); }";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";

struct Workspace(tempfile::TempDir);

impl Workspace {
    fn new(files: &[(&str, &str)]) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            crate::files::write_new(&workspace.path(name), text.as_bytes()).unwrap();
        }
        workspace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn select(&self, names: &[&str]) -> Selection {
        Selection { paths: names.iter().map(|name| self.path(name)).collect(), preset: None }
    }

    fn open(&self, names: &[&str]) -> Result<Preset, Diagnostic> {
        Ok(self.select(names).open(&Files::default())?.0)
    }

    /// The names of the picture's vertex and fragment shaders.
    fn stages(&self, names: &[&str]) -> [String; 2] {
        let shader = self.open(names).unwrap().shader;
        let name = |path: PathBuf| path.strip_prefix(self.0.path()).unwrap().to_string_lossy().replace('\\', "/");
        [shader.vertex, shader.fragment].map(|path| path.map(name).unwrap_or_default())
    }
}

fn toy(header: &str, channels: &[u8]) -> String {
    let reads: String = channels.iter().map(|n| format!("c += texture(iChannel{n}, p);")).collect();
    format!("{header}\nvoid mainImage(out vec4 c, in vec2 p) {{ {reads} }}")
}

/// Each program's name and what it reads, as `Buffer A: iChannel0=Buffer A`.
fn wiring(preset: &Preset) -> Vec<String> {
    let line = |name: &str, uniforms: &Uniforms| {
        uniforms.iter().fold(format!("{name}:"), |line, (channel, value)| match &value.texture().unwrap().source {
            Some(TextureSource::Pass { name, .. }) => format!("{line} {channel}={name}"),
            other => format!("{line} {channel}={other:?}"),
        })
    };
    preset.passes.iter().map(|pass| line(&pass.name, &pass.uniforms)).chain([line("", &preset.uniforms)]).collect()
}

#[test]
fn paths_come_in_any_order_and_letter_case() {
    let workspace = Workspace::new(&[("A.VERT", VERTEX), ("b.Frag", LIT), ("M.OBJ", TRIANGLE), ("i.PNG", "")]);
    let preset = workspace.open(&["i.PNG", "b.Frag", "M.OBJ", "A.VERT"]).unwrap();
    assert_eq!(preset, workspace.open(&["A.VERT", "M.OBJ", "b.Frag", "i.PNG", "b.Frag"]).unwrap());
    assert_eq!(preset.shader.vertex, Some(workspace.path("A.VERT")));
    assert_eq!(preset.models[0].geometry, Geometry::File(workspace.path("M.OBJ")));
    assert_eq!(preset.uniforms.keys().collect::<Vec<_>>(), ["u_tex0", "iChannel0"]);
    assert!(workspace.open(&["i.PNG"]).unwrap().uniforms.contains_key("uSampler"));
}

#[test]
fn a_fragment_shader_takes_its_partner_only_if_it_reads_varyings() {
    let workspace = Workspace::new(&[("a.vert", VERTEX), ("a.frag", LIT), ("b.vert", VERTEX), ("b.frag", FLAT)]);
    assert_eq!(workspace.stages(&["a.frag"]), ["a.vert", "a.frag"]);
    assert_eq!(workspace.stages(&["b.frag"]), ["", "b.frag"]);
    let other = "varying vec2 vUv; void main() { gl_FragColor = vUv.xyxy; }";
    assert_eq!(Workspace::new(&[("a.vert", VERTEX), ("c.frag", other)]).stages(&["c.frag"]), ["", "c.frag"]);
    assert_eq!(workspace.stages(&["a.vert"]), ["a.vert", "a.frag"]);
}

#[test]
fn missing_shaders_open_but_unknown_files_do_not() {
    let workspace = Workspace::new(&[("notes.pdf", "%PDF"), ("a.frag", LIT), ("b.frag", LIT), ("empty.glsl", "")]);
    assert_eq!(workspace.stages(&["later.glsl"]), ["", "later.glsl"]);
    assert_eq!(workspace.stages(&["empty.glsl"]), ["", "empty.glsl"]);
    assert!(workspace.open(&["notes.pdf"]).unwrap_err().message.contains("not a kind of file"));
    assert!(workspace.open(&["nowhere"]).unwrap_err().message.contains("no such file"));
    assert!(workspace.open(&["a.frag", "b.frag"]).unwrap_err().message.contains("two fragment shaders"));
}

#[test]
fn paths_beside_a_preset_replace_its_parts() {
    let text = "version = 1\nshader = { vertex = 'x.vert', fragment = 'x.frag' }\ncamera.fov = 9\nlight = []";
    let other = "varying vec2 vUv; void main() { gl_FragColor = vUv.xyxy; }";
    let workspace = Workspace::new(&[("p.toml", text), ("x.vert", VERTEX), ("my/a.frag", LIT), ("my/b.frag", other)]);
    assert_eq!(workspace.stages(&["my/a.frag", "p.toml"]), ["x.vert", "my/a.frag"]);
    assert_eq!(workspace.stages(&["my/b.frag", "p.toml"]), ["", "my/b.frag"]);
    assert_eq!(workspace.open(&["my/a.frag", "p.toml"]).unwrap().camera.fov, Some(9.0));
    let with_model = workspace.open(&["p.toml", "m.obj"]).unwrap();
    assert_eq!((with_model.camera, with_model.lights), (Camera::default(), None));
}

#[test]
fn a_name_finds_the_workspaces_preset_first() {
    let workspace = Workspace::new(&[("presets/phong.toml", "version = 1")]);
    let find = |paths: &[&str], name: &str| {
        let selection = Selection { preset: Some(name.into()), ..workspace.select(paths) };
        selection.open(&Files::default()).map(|(_, origin)| origin.path.unwrap())
    };
    assert_eq!(find(&[""], "phong").unwrap(), workspace.path("presets/phong.toml"));
    assert!(builtin::contains(&find(&[], "Blinn_Phong").unwrap()));
    assert!(find(&[], "lambret").unwrap_err().help[0].starts_with("the nearest are `lambert`"));
}

#[test]
fn a_homework_folder_opens_with_its_main_shader_and_model() {
    let long = format!("{LIT}\n// More to it than the marker's.");
    let workspace = Workspace::new(&[
        ("Cargo.toml", "[package]\nversion = \"1.0.0\""),
        ("src/shaders/lightShader/vertex.glsl", VERTEX),
        ("src/shaders/lightShader/fragment.glsl", FLAT.lines().last().unwrap()),
        ("src/shaders/phongShader/vertex.glsl", VERTEX),
        ("src/shaders/phongShader/fragment.glsl", &long),
        ("assets/floor/floor.obj", "v 0 0 0"),
        ("assets/figure/figure.obj", TRIANGLE),
        ("assets/figure/skin.png", ""),
    ]);
    assert_eq!(workspace.stages(&[""]), ["vertex", "fragment"].map(|it| format!("src/shaders/phongShader/{it}.glsl")));
    let preset = workspace.open(&[""]).unwrap();
    assert_eq!(preset.models[0].geometry, Geometry::File(workspace.path("assets/figure/figure.obj")));
    assert_eq!((preset.models.len(), preset.uniforms.len()), (1, 0));

    fs::write(workspace.path("mine.toml"), "version = 1\norder = 7").unwrap();
    assert_eq!(workspace.open(&[""]).unwrap().order, Some(7));
}

#[test]
fn a_shadertoy_folder_is_wired_by_convention_where_that_accounts_for_everything() {
    let (first, both) = (toy("", &[0]), toy("", &[0, 1]));
    let files = [("Image.glsl", &*both), ("Buffer A.glsl", &first), ("buffer_b.glsl", &first), ("Common.glsl", "")];
    let workspace = Workspace::new(&files);
    let preset = workspace.open(&[""]).unwrap();
    let expected =
        ["Buffer A: iChannel0=Buffer A", "buffer_b: iChannel0=Buffer A", ": iChannel0=Buffer A iChannel1=buffer_b"];
    assert_eq!(wiring(&preset), expected);
    assert_eq!(preset.passes[1].shader.common, Some(workspace.path("Common.glsl")));
    assert_eq!(workspace.open(&["Image.glsl"]).unwrap(), preset);

    // By the convention nothing would read buffer B.
    fs::write(workspace.path("Image.glsl"), &first).unwrap();
    let error = workspace.open(&[""]).unwrap_err();
    assert!(error.to_string().contains("such as `// iChannel0: Buffer A`"), "{error}");

    fs::write(workspace.path("Image.glsl"), toy("// iChannel0: Buffer B\n// iChannel3 = keyboard", &[0, 3])).unwrap();
    assert_eq!(wiring(&workspace.open(&[""]).unwrap())[2], ": iChannel0=buffer_b iChannel3=Some(Keyboard)");
}

#[test]
fn the_common_tab_comes_once() {
    let has_common = |header| {
        let workspace = Workspace::new(&[("image.glsl", &toy(header, &[])), ("common.glsl", "")]);
        workspace.open(&[""]).unwrap().shader.common.is_some()
    };
    assert!(has_common("#ifdef OTHER_PLAYER\n#include <common.glsl>\n#endif"));
    assert!(!has_common("#if 0\n#endif\n#include \"common.glsl\""));
}

#[test]
fn channel_directives_bring_their_files() {
    let (main, warp) = (toy("#iChannel1 \"file://fx/warp.glsl\"", &[1]), toy("#iChannel0 \"self\"", &[0]));
    let online = toy("\n#iChannel0 \"https://example.com/a.png\"", &[0]);
    let workspace = Workspace::new(&[("main.glsl", &main), ("fx/warp.glsl", &warp), ("fx/online.glsl", &online)]);
    assert_eq!(wiring(&workspace.open(&[""]).unwrap()), ["warp: iChannel0=warp", ": iChannel1=warp"]);
    assert_eq!(wiring(&workspace.open(&["fx/warp.glsl"]).unwrap()), ["warp: iChannel0=warp", ": uShown=warp"]);
    assert_eq!(wiring(&workspace.open(&["fx/online.glsl"]).unwrap()), [": iChannel0=None"]);
}

#[test]
fn a_dropped_file_replaces_its_own_kind() {
    let workspace = Workspace::new(&[("a.vert", VERTEX), ("a.frag", LIT), ("b.vert", VERTEX), ("b.frag", LIT)]);
    let before = workspace.select(&["a.vert", "a.frag", "a.obj"]);
    let after = |dropped: &[&str]| before.with_dropped(&workspace.select(dropped).paths, &Files::default());
    assert_eq!(after(&["b.vert"]), workspace.select(&["a.frag", "a.obj", "b.vert"]));
    assert_eq!(after(&["b.frag"]), workspace.select(&["a.obj", "b.frag"]));
    assert_eq!(after(&["b.obj", "b.mtl", "b.png"]), workspace.select(&["a.vert", "a.frag", "b.obj"]));
    assert_eq!(after(&["p.toml"]), workspace.select(&["p.toml"]));
}

#[test]
fn the_catalog_lists_the_workspace_first_and_notices_new_shaders() {
    let workspace = Workspace::new(&[
        ("broken.toml", "version = 1\ncamera ="),
        ("talk.toml", "version = 1\ntitle = 'A talk'\n[[step]]"),
        ("other.toml", "[tool]\nversion = 1"),
        ("a.vert", VERTEX),
        ("a.frag", LIT),
    ]);
    let files = Files::default();
    let catalog = Catalog::scan(&workspace.select(&[""]), &files);
    assert_eq!((&*catalog.presets[0].name, catalog.lessons[0].title.get("en")), ("broken", "A talk"));
    assert!(builtin::contains(&catalog.presets[1].path) && builtin::contains(&catalog.lessons[1].path));
    assert_eq!(catalog.shaders[0].files(), [workspace.path("a.vert"), workspace.path("a.frag")]);
    fs::write(workspace.path("new.frag"), FLAT).unwrap();
    assert!(!files.unchanged(&files.inputs()));
}

fn copy_of(path: &Path, folder: &Path) -> Result<Copied, Diagnostic> {
    let (preset, origin) = load(path, &Files::default())?;
    copy(&preset, &origin, folder, &Files::default())
}

#[test]
fn a_copy_keeps_comments_and_includes_and_refers_to_models() {
    let text = "version = 1\n[shader]\nfragment = \"../src/fx/a.frag\" # mine\n[[model]]\npath = \"m.obj\"\n";
    let shader = format!("#include \"../lib/x.glsl\"\n{LIT}");
    let workspace = Workspace::new(&[("p/a.toml", text), ("src/fx/a.frag", &shader), ("src/lib/x.glsl", "// x")]);
    let copied = copy_of(&workspace.path("p/a.toml"), &workspace.path("out")).unwrap();
    let expected = text.replace("../src/fx/a.frag", "fx/a.frag").replace("m.obj", "../p/m.obj");
    assert_eq!(fs::read_to_string(copied.preset).unwrap(), expected);
    assert_eq!(fs::read_to_string(workspace.path("out/lib/x.glsl")).unwrap(), "// x");
    assert_eq!(copied.files.len(), 3);

    // One file in the way stops them all, whether it is found before or while writing.
    for (folder, in_the_way) in [("taken", "taken/a.toml"), ("blocked", "blocked/lib")] {
        crate::files::write_new(&workspace.path(in_the_way), b"mine").unwrap();
        assert!(copy_of(&workspace.path("p/a.toml"), &workspace.path(folder)).is_err());
        assert_eq!(Files::default().list(&workspace.path(folder)), [workspace.path(in_the_way)]);
    }
}

#[test]
fn every_shipped_preset_is_found_by_name_and_copies_whole() {
    let (workspace, files) = (Workspace::new(&[]), Files::default());
    let catalog = Catalog::scan(&Selection::default(), &files);
    assert!(catalog.presets.len() >= 20 && catalog.lessons.len() >= 8);
    for entry in catalog.presets.iter().chain(&catalog.lessons) {
        assert_eq!(catalog::find(&entry.name, &Selection::default(), &files).unwrap(), entry.path);
        let folder = workspace.path(&entry.name);
        let copied = copy_of(&entry.path, &folder).unwrap_or_else(|error| panic!("{error}"));
        let (mut preset, origin) = Selection { paths: vec![folder.clone()], preset: None }.open(&files).unwrap();
        assert_eq!(origin.path, Some(copied.preset));
        assert!(preset.shader.fragment.is_some());
        preset.visit_paths(&mut |path, role| {
            assert!(path.is_file() && (role == Role::Asset || path.starts_with(&folder)))
        });
    }
}
