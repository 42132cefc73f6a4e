//! Loose shader files as one program.

use std::path::{Path, PathBuf};

use super::kind::Kind;
use super::selection::two_of;
use crate::diagnostic::Diagnostic;
use crate::files::{Files, extension, folder_of};
use crate::preset::Shader;
use crate::shader::limits::SOURCE_BYTES;
use crate::shader::{FileStage, Request, are_namesakes, pair_stages, stage_of, varyings, with_tokens};

/// Neighbours searched for a partner when no name tells it.
const NEIGHBOURS: usize = 256;

/// The `[shader]` table after `paths` replace its stages.
pub fn choose(paths: &[PathBuf], old: &Shader, files: &Files) -> Result<Shader, Diagnostic> {
    let stages: Vec<_> = paths.iter().map(|path| (path, stage_of(path, files))).collect();
    let only = |stage, kind| {
        let mut found = stages.iter().filter(|(_, other)| *other == Some(stage)).map(|(path, _)| (*path).clone());
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => Err(two_of(kind, &first, &second)),
            (first, _) => Ok(first),
        }
    };
    let mut vertex = only(FileStage::Vertex, "vertex shaders")?;
    let mut fragment = only(FileStage::Fragment, "fragment shaders")?;
    // A missing or half-written file has no stage yet. It takes a free one, so that the compiler reports it.
    for (path, _) in stages.iter().filter(|(_, stage)| matches!(stage, None | Some(FileStage::Library))) {
        if fragment.is_none() {
            fragment = Some((*path).clone());
        } else if vertex.is_none() && !files.is_file(path) {
            vertex = Some((*path).clone());
        }
    }
    Ok(match (vertex, fragment) {
        (Some(vertex), None) => {
            let fragment = old.fragment.clone().or_else(|| partner(&vertex, FileStage::Fragment, files));
            Shader { vertex: Some(vertex), fragment, ..old.clone() }
        }
        (vertex, fragment) => {
            let vertex = vertex.or_else(|| vertex_for(fragment.as_deref()?, old, files));
            Shader { vertex, fragment, ..Shader::default() }
        }
    })
}

/// If it reads varyings: its namesake, else a neighbour that has them all, else the preset's if that does.
fn vertex_for(fragment: &Path, old: &Shader, files: &Files) -> Option<PathBuf> {
    let has_own = is_wgsl(fragment) && words(fragment, files).windows(2).any(|pair| pair == ["@", "vertex"]);
    if has_own || !reads_varyings(fragment, files) {
        return None;
    }
    let inputs = varyings(fragment, "in", files);
    let has_all = |vertex: &PathBuf| !is_wgsl(fragment) && varyings(vertex, "out", files).is_superset(&inputs);
    let neighbour = partner(fragment, FileStage::Vertex, files);
    neighbour
        .filter(|vertex| are_namesakes(vertex, fragment) || has_all(vertex))
        .or_else(|| old.vertex.clone().filter(has_all))
}

/// The neighbour of the `wanted` stage that goes with `path`. This runs on every save, so it reads as few as it can.
fn partner(path: &Path, wanted: FileStage, files: &Files) -> Option<PathBuf> {
    let mut near = files.list(folder_of(path));
    near.retain(|other| Kind::by_name(other) == Some(Kind::Shader) && is_wgsl(other) == is_wgsl(path));
    let is_wanted = |other: &PathBuf| stage_of(other, files) == Some(wanted);
    let mut candidates: Vec<_> = near.iter().filter(|it| are_namesakes(it, path) && is_wanted(it)).cloned().collect();
    if candidates.is_empty() {
        candidates.extend(near.into_iter().take(NEIGHBOURS).filter(is_wanted));
    }
    candidates.push(path.to_owned());
    pair_stages(&candidates, files).into_iter().find_map(|Request { vertex, fragment, .. }| match wanted {
        FileStage::Vertex => vertex,
        _ => vertex.and(Some(fragment)),
    })
}

fn is_wgsl(path: &Path) -> bool {
    extension(path) == "wgsl"
}

pub fn reads_varyings(fragment: &Path, files: &Files) -> bool {
    match is_wgsl(fragment) {
        // One location is its output's.
        true => words(fragment, files).iter().filter(|word| *word == "location").count() > 1,
        false => !varyings(fragment, "in", files).is_empty(),
    }
}

/// The file's text; nothing if it cannot be read, which is the compiler's to report.
pub fn text(path: &Path, files: &Files) -> String {
    files.read_text(path, SOURCE_BYTES).unwrap_or_default()
}

/// The file's tokens, without its comments.
pub fn words(path: &Path, files: &Files) -> Vec<String> {
    with_tokens(path, files, |tokens| tokens.iter().map(|token| token.text.to_owned()).collect())
}
