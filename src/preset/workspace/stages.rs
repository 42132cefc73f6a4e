//! Loose shader files as one program.

use std::path::{Path, PathBuf};

use super::kind::Kind;
use super::selection::two_of;
use crate::diagnostic::Diagnostic;
use crate::files::{Files, MIB, absolute, extension, folder_of};
use crate::preset::Shader;
use crate::shader::{FileStage, Request, pair_stages, stage_of};

/// Neighbours searched for a partner, those with the most similar names first.
const NEIGHBOURS: usize = 64;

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
            let fragment = old.fragment.clone().or_else(|| Some(partner(&vertex, files)?.fragment));
            Shader { vertex: Some(vertex), fragment, ..old.clone() }
        }
        (vertex, fragment) => {
            let vertex = vertex.or_else(|| vertex_for(fragment.as_deref()?, old, files));
            Shader { vertex, fragment, ..Shader::default() }
        }
    })
}

/// Its neighbour, else the preset's, provided that it reads varyings and that one has them all.
fn vertex_for(fragment: &Path, old: &Shader, files: &Files) -> Option<PathBuf> {
    let varyings = varyings(fragment, files);
    if varyings.is_empty() {
        return None;
    }
    let has_all = |vertex: &PathBuf| {
        let code = code(vertex, files);
        varyings.iter().all(|varying| words(&code).any(|word| word == varying))
    };
    partner(fragment, files).and_then(|program| program.vertex).or_else(|| old.vertex.clone().filter(has_all))
}

/// The program that `path` makes with the files beside it.
fn partner(path: &Path, files: &Files) -> Option<Request> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut near = files.list(folder_of(path));
    near.retain(|other| Kind::by_name(other) == Some(Kind::Shader));
    near.sort_by_cached_key(|other| strsim::levenshtein(&name(path), &name(other)));
    near.truncate(NEIGHBOURS);
    let has_it =
        |program: &Request| program.vertex.iter().chain([&program.fragment]).any(|it| absolute(it) == absolute(path));
    pair_stages(&near, files).into_iter().find(has_it)
}

/// The names that a fragment shader takes from a vertex shader.
pub fn varyings(fragment: &Path, files: &Files) -> Vec<String> {
    let code = code(fragment, files);
    if extension(fragment) == "wgsl" {
        // They link by location, so the attribute stands in for their names.
        let takes_inputs = !code.contains("@vertex") && code.matches("@location").count() > 1;
        return Vec::from_iter(takes_inputs.then(|| "location".to_owned()));
    }
    let declared = |statement: &str| {
        // Past `layout(...)`. A function's `in` parameter stands before the bracket, and so is left out.
        let declaration = statement.rsplit(')').next()?.split('[').next()?;
        let mut rest = words(declaration).skip_while(|word| !matches!(*word, "varying" | "in"));
        rest.nth(1).map(|second| rest.last().unwrap_or(second).to_owned())
    };
    let lines: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    lines.join(" ").split([';', '{']).filter_map(declared).collect()
}

/// The file's text; nothing if it cannot be read, which is the compiler's to report.
pub fn text(path: &Path, files: &Files) -> String {
    files.read_text(path, 16 * MIB).unwrap_or_default()
}

/// The file's text without its comments.
pub fn code(path: &Path, files: &Files) -> String {
    let text = text(path, files);
    let (mut code, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once('/') {
        code += before;
        let (kept, end) = match after.as_bytes().first() {
            Some(b'/') => ('\n', "\n"),
            Some(b'*') => (' ', "*/"),
            _ => ('/', ""),
        };
        code.push(kept);
        rest = after[end.len().min(1)..].split_once(end).map_or("", |(_, rest)| rest);
    }
    code + rest
}

pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
