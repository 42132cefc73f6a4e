//! An editable copy of a preset and its shaders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::stem;
use crate::diagnostic::Diagnostic;
use crate::files::{Files, absolute, builtin, folder_of, write_new};
use crate::preset::format::to_text;
use crate::preset::paths::Role;
use crate::preset::{Origin, Preset, load};
use crate::shader::limits::SOURCE_BYTES;
use crate::shader::sources_of;

const MOST_PRESETS: usize = 256;

/// An editable copy of a preset.
#[derive(Clone, Debug, PartialEq)]
pub struct Copied {
    pub preset: PathBuf,
    /// Each original's absolute path, and its copy's.
    pub files: Vec<(PathBuf, PathBuf)>,
}

/// Writes `preset` and every shader it uses, includes too, into `folder`. Never overwrites.
pub fn copy(preset: &Preset, origin: &Origin, folder: &Path, files: &Files) -> Result<Copied, Diagnostic> {
    if builtin::is_embedded(folder) {
        return Err(Diagnostic::error("cannot write among the built-in files").in_file(folder));
    }
    let (presets, shaders) = gather(preset, origin, files)?;
    let mut targets = place_shaders(&shaders, folder);
    for original in presets.keys() {
        let stem = stem(original);
        let name =
            |count| folder.join(if count == 1 { format!("{stem}.toml") } else { format!("{stem}-{count}.toml") });
        let free = (1..).map(name).find(|path| !targets.values().any(|taken| taken == path));
        targets.extend(free.map(|path| (original.clone(), path)));
    }

    let mut contents = Vec::new();
    for shader in &shaders {
        contents.push((&targets[shader], files.read(shader, SOURCE_BYTES)?));
    }
    for (original, (mut preset, origin)) in presets {
        preset.visit_paths(&mut |path, _| targets.get(&absolute(path)).into_iter().for_each(|to| path.clone_from(to)));
        let target = &targets[&original];
        contents.push((target, to_text(&preset, target, origin.text())?.into_bytes()));
    }
    write_all(&contents)?;
    Ok(Copied { preset: targets[shaders.len()].clone(), files: targets.into_iter().collect() })
}

type Presets = IndexMap<PathBuf, (Preset, Origin)>;

/// The preset, those that it is compared with, and the shader files of them all, by absolute path.
fn gather(first: &Preset, origin: &Origin, files: &Files) -> Result<(Presets, BTreeSet<PathBuf>), Diagnostic> {
    let path = absolute(origin.path.as_deref().unwrap_or(Path::new("preset.toml")));
    let (mut presets, mut shaders) = (Presets::from([(path, (first.clone(), origin.clone()))]), BTreeSet::new());
    for index in 0..MOST_PRESETS {
        let Some((_, (preset, _))) = presets.get_index_mut(index) else { return Ok((presets, shaders)) };
        name_default_shaders(preset);
        let mut others = Vec::new();
        preset.visit_paths(&mut |path, role| match role {
            Role::Shader => shaders.extend(sources_of(path, files).iter().map(|path| absolute(path))),
            Role::Preset => others.push(absolute(path)),
            Role::Asset => {}
        });
        for other in others {
            if !presets.contains_key(&other) {
                presets.insert(other.clone(), load(&other, files)?);
            }
        }
    }
    Err(Diagnostic::error(format!("the comparisons lead to over {MOST_PRESETS} presets")))
}

/// A copy is for editing, so it must not go on using the shipped shader.
fn name_default_shaders(preset: &mut Preset) {
    let mut shaders = vec![&mut preset.shader];
    shaders.extend(preset.view.compare.as_mut().and_then(|compare| compare.shader.as_mut()));
    for step in &mut preset.steps {
        shaders.extend(step.shader.as_mut());
        shaders.extend(step.view.as_mut().and_then(|view| view.compare.as_mut()?.shader.as_mut()));
    }
    shaders.into_iter().for_each(|shader| *shader = shader.or_default());
}

/// Keeps their layout under the folder that they share, so that includes still work.
fn place_shaders(shaders: &BTreeSet<PathBuf>, folder: &Path) -> IndexMap<PathBuf, PathBuf> {
    let is_mixed = shaders.iter().any(|path| !builtin::contains(path));
    let place = |path: &PathBuf| {
        let kin = || shaders.iter().filter(|other| builtin::contains(other) == builtin::contains(path));
        let root = folder_of(path).ancestors().find(|root| kin().all(|other| other.starts_with(root)));
        let steps = path.components().skip(root.map_or(0, |root| root.components().count()));
        let inside: PathBuf = steps.filter(|step| matches!(step, std::path::Component::Normal(_))).collect();
        let apart = if is_mixed && builtin::contains(path) { "built-in" } else { "" };
        (path.clone(), folder.join(apart).join(inside))
    };
    shaders.iter().map(place).collect()
}

/// All of the files, or none of them.
fn write_all(contents: &[(&PathBuf, Vec<u8>)]) -> Result<(), Diagnostic> {
    let exists = |path: &Path| path.symlink_metadata().is_ok();
    if let Some((path, _)) = contents.iter().find(|(path, _)| exists(path)) {
        let error = Diagnostic::error("the file already exists, so nothing was written");
        return Err(error.in_file(path).help("choose another folder"));
    }
    let new_folders: BTreeSet<_> =
        contents.iter().flat_map(|(path, _)| folder_of(path).ancestors()).filter(|folder| !exists(folder)).collect();
    for (count, (path, bytes)) in contents.iter().enumerate() {
        if let Err(error) = write_new(path, bytes) {
            // The first failure is the one to report, whatever becomes of these.
            contents[..count].iter().for_each(|(path, _)| _ = fs::remove_file(path));
            new_folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
            return Err(error);
        }
    }
    Ok(())
}
