//! The whole message for each mistake in tests/cases/messages.txt, and what `check` reports.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, case, solid};

/// A case is `=== file`, its text, any `+++ other file`s, `---`, and what `check` writes to standard error.
#[test]
fn each_mistake_gets_its_whole_message() {
    let cases = fs::read_to_string(case("messages.txt")).unwrap().replace("\r\n", "\n");
    let wrong = |case: &str| {
        let ((files, expected), folder) = (case.split_once("---\n").unwrap(), Folder::new());
        let files: Vec<_> = files.split("+++ ").map(|file| file.split_once('\n').unwrap()).collect();
        files.iter().for_each(|(name, text)| _ = folder.write(name, text));
        let vertex = files[1..].iter().map(|file| file.0).find(|name| name.ends_with(".vert"));
        let ran = folder.run(&format!("check {} {}", files[0].0, vertex.unwrap_or_default()));
        let is_right = ran.stderr.trim_end().replace('\\', "/") == expected.trim_end()
            && ran.status == Some(expected.contains(": error: ").into());
        (!is_right).then(|| format!("expected:\n{expected}got exit {:?} and:\n{}", ran.status, ran.stderr))
    };
    let wrong: Vec<_> = cases.split("=== ").skip(1).filter_map(wrong).collect();
    assert!(cases.len() > 1000 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_mistakes_in_files_name_their_place() {
    let table = fs::read_to_string(case("errors/expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let (files, words) = row.split_once('\t').unwrap();
        let mut command = std::process::Command::new(crate::support::PROGRAM);
        let ran = crate::support::Ran::of(command.arg("check").args(files.split(' ')).current_dir(case("errors")));
        words.split('\t').fold(ran, |ran, word| ran.expect(1, word));
    }
}

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("a/phongVertex.glsl", "varying vec2 vA;\nvoid main() { gl_Position = vec4(vA = vec2(1), 0, 1); }");
    folder.write("a/phongFragment.glsl", "#include \"../lib.glsl\"\nvoid main() { gl_FragColor = vA.xyxy; }");
    folder.write("a/lone.vs", "void main() { gl_Position = nowhere; }");
    folder.write("lib.glsl", "varying vec2 vA;");
    folder.write("solid.frag", solid([1, 2, 3]));
    folder.write("toy/common.glsl", "const float GREY = 0.5;");
    folder.write("toy/image.glsl", "void mainImage(out vec4 O, vec2 P) { O = vec4(GREY); }");
    folder.write("unused.glsl", "float half_of(float x) { return x / 2.0; }");
    folder.write("Cargo.toml", "[package]");
    folder
}

#[test]
fn a_folder_is_paired_and_every_file_reported() {
    let ran = project().run("check .").expect(1, "lone.vs:1:29: error: `nowhere` is not declared");
    let expected = [
        "error   ./a/lone.vs",
        "ok      ./a/phongFragment.glsl",
        "ok      ./a/phongVertex.glsl",
        "ok      ./lib.glsl",
        "ok      ./solid.frag",
        "ok      ./toy/common.glsl",
        "ok      ./toy/image.glsl",
        "skipped ./unused.glsl",
        "8 checked, 1 with errors\n",
    ];
    assert_eq!(ran.stdout.replace('\\', "/"), expected.join("\n"));
}

#[test]
fn json_holds_the_same() {
    let folder = project();
    folder.write("typo.frag", "uniform vec4 uTint;\nvoid main() { gl_FragColor = uTnit; }");
    let ran = folder.run("check --json solid.frag typo.frag").expect(1, "");
    let error = json!({
        "path": "typo.frag", "line": 2, "column": 30, "length": 5, "severity": "error",
        "message": "`uTnit` is not declared", "help": ["did you mean `uTint`?"],
    });
    let files = json!([{ "path": "solid.frag", "status": "ok" }, { "path": "typo.frag", "status": "error" }]);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((report, ran.stderr.as_str()), (json!({ "ok": false, "files": files, "diagnostics": [error] }), ""));
}

#[test]
fn a_preset_is_checked_with_its_passes_and_steps() {
    let folder = Folder::new();
    folder.write("pass.frag", "void main() { one; }");
    folder.write("step.frag", "void main() { two; }");
    let preset =
        "version = 1\n[[pass]]\nname = 'a'\nfragment = 'pass.frag'\n[[step]]\nshader = { fragment = 'step.frag' }";
    folder.write("lesson.toml", preset);
    folder.run("check lesson.toml").expect(1, "pass.frag:1:15").expect(1, "step.frag:1:15");
}

#[test]
fn more_presets_than_cores_can_load_their_models_at_once() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    (0..200).for_each(|index| _ = folder.write(&format!("{index}.toml"), "version = 1\n[[model]]\npath = 'a.obj'"));
    assert!(folder.run("check .").expect(0, "").stdout.ends_with("200 checked, 0 with errors\n"));
}

#[test]
fn what_is_not_there_fails() {
    let folder = Folder::new();
    folder.run("check absent.frag").expect(1, "absent.frag: error: there is no such file");
    folder.run("check .").expect(1, "the folder holds no shader or preset");
}
