//! The files that a preset names, and how its text spells them.

use std::path::{Component, Path, PathBuf};

use super::{Geometry, Model, Preset, Shader, TextureSource, Uniforms, Value, View};
use crate::files::{self, Files, absolute, beside, builtin, folder_of};

/// Stands for the folder that holds the shipped `shaders` and `presets`, wherever shadelab is installed.
const BUILT_IN: &str = "builtin:";
pub(super) const BACKSLASH_HELP: &str =
    r#"in double quotes a backslash starts an escape; write "C:/Users/me/a.obj", or 'C:\Users\me\a.obj'"#;

/// The file that `written` means in the preset at `preset`.
pub(super) fn resolve(preset: &Path, written: &Path) -> PathBuf {
    let written = written.to_string_lossy();
    // Presets travel from Windows, which takes either slash.
    let written = if cfg!(windows) { written.into_owned() } else { written.replace('\\', "/") };
    match written.strip_prefix(BUILT_IN) {
        Some(shipped) => beside(&builtin::shaders(), shipped),
        None => in_any_case(beside(preset, written)),
    }
}

/// Windows and macOS let a preset get a name's letter case wrong, so other systems must too.
fn in_any_case(path: PathBuf) -> PathBuf {
    if builtin::is_embedded(&path) || path.exists() {
        return path;
    }
    let step = |folder: PathBuf, name: Component| {
        let is_it = |entry: &PathBuf| entry.file_name().is_some_and(|other| other.eq_ignore_ascii_case(name));
        Some(folder.join(name))
            .filter(|it| it.exists())
            .or_else(|| Files::default().list(&folder).into_iter().find(is_it))
    };
    path.components().try_fold(PathBuf::new(), step).unwrap_or(path)
}

pub(super) fn is_on_network(written: &str) -> bool {
    files::is_on_network(written.trim_start_matches(BUILT_IN))
}

/// How the preset at `preset` should name `file`, so that it is still found when their folder is moved.
pub(super) fn spell(preset: &Path, file: &Path) -> PathBuf {
    let (preset, file, shipped) = (absolute(preset), absolute(file), builtin::shaders());
    let written = match relative(&shipped, &file).filter(|_| builtin::contains(&file) && !builtin::contains(&preset)) {
        Some(shipped) => Some(format!("{BUILT_IN}{shipped}")),
        None => {
            relative(&preset, &file).map(|path| if path.starts_with(BUILT_IN) { format!("./{path}") } else { path })
        }
    };
    // There is no relative path to another drive, or back out of a symlinked folder.
    written.map(PathBuf::from).filter(|written| absolute(&resolve(&preset, written)) == file).unwrap_or(file)
}

fn relative(from: &Path, to: &Path) -> Option<String> {
    let folder = folder_of(from);
    let shared = folder.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let steps = folder.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    let steps: Option<Vec<_>> = steps.map(|step| step.as_os_str().to_str()).collect();
    Some(steps.filter(|_| shared > 0)?.join("/"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Shader,
    /// The other side of a comparison.
    Preset,
    /// A model or an image.
    Asset,
}

type Visit<'a> = dyn FnMut(&mut PathBuf, Role) + 'a;

impl Preset {
    /// Every path in it, those of steps and comparisons too.
    pub(super) fn visit_paths(&mut self, visit: &mut Visit) {
        shader(&mut self.shader, visit);
        models(&mut self.models, visit);
        view(&mut self.view, visit);
        uniforms(&mut self.uniforms, visit);
        for pass in &mut self.passes {
            shader(&mut pass.shader, visit);
            uniforms(&mut pass.uniforms, visit);
        }
        for step in &mut self.steps {
            step.shader.iter_mut().for_each(|own| shader(own, visit));
            step.models.iter_mut().for_each(|own| models(own, visit));
            step.view.iter_mut().for_each(|own| view(own, visit));
            uniforms(&mut step.uniforms, visit);
        }
    }
}

fn shader(shader: &mut Shader, visit: &mut Visit) {
    let stages = [&mut shader.vertex, &mut shader.fragment, &mut shader.common];
    stages.into_iter().flatten().for_each(|path| visit(path, Role::Shader));
}

fn models(models: &mut [Model], visit: &mut Visit) {
    for model in models {
        if let Geometry::File(path) = &mut model.geometry {
            visit(path, Role::Asset);
        }
    }
}

fn view(view: &mut View, visit: &mut Visit) {
    view.sky.iter_mut().for_each(|sky| source(sky, visit));
    if let Some(compare) = &mut view.compare {
        compare.preset.iter_mut().for_each(|path| visit(path, Role::Preset));
        compare.image.iter_mut().for_each(|path| visit(path, Role::Asset));
        compare.shader.iter_mut().for_each(|other| shader(other, visit));
        uniforms(&mut compare.uniforms, visit);
    }
}

fn uniforms(uniforms: &mut Uniforms, visit: &mut Visit) {
    for value in uniforms.values_mut() {
        if let Value::Texture(texture) = value {
            texture.source.iter_mut().for_each(|given| source(given, visit));
        }
    }
}

fn source(source: &mut TextureSource, visit: &mut Visit) {
    match source {
        TextureSource::Image(path) | TextureSource::Panorama(path) => visit(path, Role::Asset),
        TextureSource::Cube(faces) => faces.iter_mut().for_each(|path| visit(path, Role::Asset)),
        TextureSource::Pass { .. } | TextureSource::Noise(_) | TextureSource::Keyboard => {}
    }
}
