//! The commands, from start to exit, with the driver's cache as a second run finds it.

use std::fs;
use std::process::{Command, Stdio};

use crate::measure;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    for count in [100, 1000] {
        fs::create_dir(folder.path().join(count.to_string())).unwrap();
        for index in 0..count {
            let terms: String =
                (0..100).map(|line| format!("    c += sin(p.xyxy * {index}.{line} + c.yzwx);\n")).collect();
            let text = format!("void mainImage(out vec4 c, vec2 p) {{\n{terms}}}\n");
            fs::write(folder.path().join(format!("{count}/{index}.frag")), text).unwrap();
        }
    }
    for arguments in [
        "render -o a.png",
        "render --size 4096x2304 -o a.png",
        "render --show diffuse -o a.png",
        "render --preset ripples --time 1 -o a.png",
        "probe --pixel 640,360",
        "export --view terms -o a.png",
        "export --view lobe -o a.png",
        "export --turntable --size 640x360 -o a.gif",
        "export --turntable --size 640x360 -o a.png",
        "check 100/0.frag",
        "check 100",
        "check 1000",
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadelab"));
        command.args(arguments.split(' ')).current_dir(folder.path()).stdout(Stdio::null());
        measure(arguments, 3, || assert!(command.output().unwrap().status.success()));
    }
}
