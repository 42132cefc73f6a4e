//! Reading, saving, finding and listing presets.

use std::fs;

use shadelab::files::{Files, builtin};
use shadelab::preset::{Catalog, Selection, load, save};

use super::measure;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let open = |selection: &Selection| selection.open(&Files::default()).unwrap();
    let default = Selection::default();
    measure("open the default preset", 21, || open(&default));
    let named = Selection { preset: Some("phong".into()), paths: Vec::new() };
    measure("open a preset by name", 21, || open(&named));
    let lone = Selection { preset: None, paths: vec![builtin::shaders().join("lighting.frag")] };
    measure("open a fragment shader and find its partner", 21, || open(&lone));
    measure("list the built-ins", 21, || Catalog::scan(&default, &Files::default()));

    for count in [2_000, 20_000] {
        let path = folder.path().join(format!("{count}.toml"));
        let uniforms: String = (0..count).map(|index| format!("u{index} = [{index}, 0.5, 1] # a comment\n")).collect();
        fs::write(&path, format!("version = 1\n[uniforms]\n{uniforms}")).unwrap();
        let read = || load(&path, &Files::default()).unwrap().0;
        measure(&format!("load {count} uniforms"), 5, read);
        let mut preset = read();
        measure(&format!("save {count} uniforms"), 5, || {
            preset.uniforms.pop();
            save(&preset, &path).unwrap();
        });
    }

    let crowded = Selection { preset: None, paths: vec![folder.path().join("crowded")] };
    for index in 0..20_000 {
        let path = crowded.paths[0].join(format!("{}/{index}.{}", index % 500, ["frag", "txt", "png"][index % 3]));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "void main() { gl_FragColor = vec4(1.0); }").unwrap();
    }
    measure("list a folder of 20,000 files", 5, || Catalog::scan(&crowded, &Files::default()));
}
