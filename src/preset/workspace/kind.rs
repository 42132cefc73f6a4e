//! What a PATH is.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::files::{Files, extension, is_folder};
use crate::scene::{image, model};
use crate::shader::stage_of;

const SHADER_EXTENSIONS: &[&str] =
    &["wgsl", "glsl", "vert", "frag", "vs", "fs", "vsh", "fsh", "vertexshader", "fragmentshader"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Preset,
    Shader,
    Model,
    Image,
    Folder,
}

const EXTENSIONS: [(Kind, &str, &[&str]); 4] = [
    (Kind::Preset, "presets", &["toml"]),
    (Kind::Shader, "shaders", SHADER_EXTENSIONS),
    (Kind::Model, "models", model::EXTENSIONS),
    (Kind::Image, "images", image::EXTENSIONS),
];

impl Kind {
    /// By the extension alone, which costs no look at the disk.
    pub fn by_name(path: &Path) -> Option<Self> {
        let extension = extension(path);
        EXTENSIONS.iter().find(|(.., known)| known.contains(&extension.as_str())).map(|&(kind, ..)| kind)
    }

    pub fn of(path: &Path, files: &Files) -> Result<Self, Diagnostic> {
        let as_shader = || stage_of(path, files).map(|_| Self::Shader);
        let kind = is_folder(path).then_some(Self::Folder).or_else(|| Self::by_name(path)).or_else(as_shader);
        kind.ok_or_else(|| files.open(path, u64::MAX).err().unwrap_or_else(|| unknown(path)))
    }
}

fn unknown(path: &Path) -> Diagnostic {
    let error = Diagnostic::error("this is not a kind of file that shadelab opens").in_file(path);
    match extension(path).as_str() {
        "mtl" => error.help("open the .obj file that uses these materials"),
        "fbx" | "blend" | "dae" | "3ds" | "max" | "pmx" | "pmd" => error.help("export the model as glTF or OBJ"),
        _ => EXTENSIONS
            .iter()
            .fold(error, |error, (_, name, known)| error.help(format!("{name}: .{}", known.join(" .")))),
    }
}
