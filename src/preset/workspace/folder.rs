//! Searching a folder, and what it stands for as a PATH.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::kind::Kind;
use super::selection::Sorted;
use super::{shadertoy, stages};
use crate::diagnostic::Diagnostic;
use crate::files::{Files, absolute, folder_of, is_folder};
use crate::preset::format::SIZE_LIMIT;
use crate::shader::pair_stages;

/// A homework keeps its shaders three levels down, in src/shaders/phongShader.
pub const DEPTH: usize = 4;
const MOST_FOLDERS: usize = 200;
const MOST_FILES: usize = 2000;
/// Entries that may cost a look at the disk, to tell whether they are folders.
const MOST_UNKNOWN: usize = 5000;
const SKIPPED: &[&str] = &["node_modules", "target", "build", "__macosx"];

/// The files in `root` and `depth` levels under it, the shallowest first.
pub fn search(root: &Path, depth: usize, files: &Files) -> Sorted {
    let (mut found, mut queue) = (Sorted::default(), VecDeque::from([(root.to_owned(), 0)]));
    let (mut folders, mut known, mut unknown) = (0..MOST_FOLDERS, 0..MOST_FILES, 0..MOST_UNKNOWN);
    while let Some(((folder, level), _)) = queue.pop_front().zip(folders.next()) {
        for path in files.list(&folder) {
            match Kind::by_name(&path) {
                _ if is_skipped(&path) => {}
                Some(Kind::Image) => found.add(Kind::Image, path),
                Some(kind) if known.next().is_some() => found.add(kind, path),
                None if level < depth && unknown.next().is_some() && is_folder(&path) => {
                    queue.push_back((path, level + 1));
                }
                _ => {}
            }
        }
    }
    found
}

/// Hidden, or the output of some other tool.
pub fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with('.') || SKIPPED.contains(&name.as_str())
}

/// Tells a preset, even a broken one, from another program's TOML file.
pub fn is_preset(path: &Path, files: &Files) -> bool {
    let folder = absolute(folder_of(path));
    if folder.ends_with("presets") || folder.ends_with("presets/lessons") {
        return true;
    }
    let text = files.read_text(path, SIZE_LIMIT).unwrap_or_default();
    let mut lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().replace([' ', '\t'], ""));
    let is_version = |line: String| line.strip_prefix("version=").is_some_and(|rest| rest.parse::<u32>().is_ok());
    lines.clone().take_while(|line| !line.starts_with('[')).any(is_version)
        || lines.any(|line| ["[shader]", "[[model]]", "[[step]]"].contains(&line.as_str()))
}

/// Adds from `folder` whatever the other PATHs leave open. Beside a preset, a folder is only a place to look.
pub fn complete(given: &mut Sorted, folder: &Path, files: &Files) -> Result<(), Diagnostic> {
    if !given.presets.is_empty() {
        return Ok(());
    }
    if let Some(preset) = own_preset(folder, files) {
        given.presets.push(preset);
        return Ok(());
    }
    let found = search(folder, DEPTH, files);
    if given.shaders.is_empty() {
        given.shaders = main_program(&found.shaders, folder, files);
    }
    let is_flat = matches!(given.shaders.as_slice(), [only] if !stages::reads_varyings(only, files));
    if given.models.is_empty() && !is_flat {
        // Several would stand inside one another.
        given.models.extend(found.models.into_iter().min_by_key(|path| Reverse(size(path))));
    }
    if given.shaders.is_empty() && given.models.is_empty() && given.images.is_empty() {
        let empty = Diagnostic::error("the folder holds no preset, shader, model or image").in_file(folder);
        given.images.push(found.images.into_iter().next().ok_or(empty)?);
    }
    Ok(())
}

/// Of several, the one named after the folder, else `default` or `preset`, else the first that none compares with.
fn own_preset(folder: &Path, files: &Files) -> Option<PathBuf> {
    let mut presets = files.list(folder);
    if presets.iter().any(|path| path.ends_with("presets")) {
        presets.extend(files.list(&folder.join("presets")));
    }
    presets.retain(|path| Kind::by_name(path) == Some(Kind::Preset) && is_preset(path, files));
    let own_name = absolute(folder).file_name().unwrap_or_default().to_owned();
    let preferred = [own_name, "default".into(), "preset".into()];
    let named = |name| presets.iter().find(|path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)));
    let compares = |path: &&PathBuf| stages::text(path, files).contains(".toml");
    preferred.iter().find_map(named).or_else(|| presets.iter().find(compares)).or(presets.first()).cloned()
}

/// A Shadertoy project's image; else the stages of the shallowest program, and of those the longest, since
/// the ones for light markers and depth maps are short.
fn main_program(shaders: &[PathBuf], folder: &Path, files: &Files) -> Vec<PathBuf> {
    let top: Vec<_> = shaders.iter().filter(|path| folder_of(path) == folder).cloned().collect();
    if let Some(image) = shadertoy::image(&top, files) {
        return vec![image.clone()];
    }
    let rank = |path: &Path| (path.components().count(), Reverse(size(path)));
    let main = pair_stages(shaders, files).into_iter().min_by_key(|program| rank(&program.fragment));
    let stages = main.map(|program| program.vertex.into_iter().chain([program.fragment]).collect());
    // With no program, a half-written shader is still the thing to watch.
    stages.unwrap_or_else(|| top.into_iter().take(1).collect())
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}
