//! Tells what shader files hold and which belong together, without compiling them.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::glsl::Outline;
use super::text::include::{self, Include};
use super::text::lexer::{self, Language, Token};
use super::{Request, SourceMap, limits};
use crate::files::{self, Files};

/// As extensions or in names. The longer come first.
const VERTEX_WORDS: &[&str] = &["vertexshader", "vertex", "vert", "vsh", "vs"];
const FRAGMENT_WORDS: &[&str] = &["fragmentshader", "fragment", "frag", "fsh", "fs"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileStage {
    Vertex,
    /// A WGSL file with a fragment entry point too, with or without a vertex one.
    Fragment,
    /// No entry point: a file to be included.
    Library,
}

/// Hands `look` the file's tokens: none if it cannot be read.
pub(crate) fn with_tokens<T>(path: &Path, files: &Files, look: impl FnOnce(&[Token]) -> T) -> T {
    let text = include::read(path, files).unwrap_or_default();
    look(&lexer::tokens(&text, SourceMap::FIRST_BYTE, Language::of(path)).collect::<Vec<_>>())
}

/// What a shader file holds, by its name or else its content. `None` if it is not a shader.
pub fn stage_of(path: &Path, files: &Files) -> Option<FileStage> {
    match files::extension(path).as_str() {
        extension if VERTEX_WORDS.contains(&extension) => Some(FileStage::Vertex),
        extension if FRAGMENT_WORDS.contains(&extension) => Some(FileStage::Fragment),
        "glsl" | "wgsl" => Some(with_tokens(path, files, |tokens| stage_by_content(path, tokens))),
        _ => None,
    }
}

fn stage_by_content(path: &Path, tokens: &[Token]) -> FileStage {
    let has = |first, second| tokens.windows(2).any(|pair| pair[0].text == first && pair[1].text == second);
    let mentions = |words: &[&str]| tokens.iter().any(|token| words.contains(&token.text));
    let (name, named) = split_name(path);
    let entries = match Language::of(path) {
        Language::Wgsl => [has("@", "vertex"), has("@", "fragment")],
        Language::Glsl if has("mainImage", "(") => [false, true],
        Language::Glsl if !has("main", "(") => [false, false],
        Language::Glsl => {
            let is_vertex =
                mentions(&["gl_Position"]) || named == Some(FileStage::Vertex) && !mentions(&["gl_FragColor"]);
            [is_vertex, !is_vertex]
        }
    };
    match entries {
        [_, true] => FileStage::Fragment,
        [true, false] => FileStage::Vertex,
        // Named as a stage and nothing else, it is one whose entry point is missing or misspelt.
        [false, false] => named
            .filter(|_| name.is_empty() || mentions(&["gl_FragColor", "gl_Position"]))
            .unwrap_or(FileStage::Library),
    }
}

/// The file's name in lower case without its extension and its word for a stage, and the stage that word names.
fn split_name(path: &Path) -> (String, Option<FileStage>) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let tidy = |name: &str| name.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let is_apart = |rest: &str| !rest.ends_with(char::is_alphabetic);
    for (words, stage) in [(VERTEX_WORDS, FileStage::Vertex), (FRAGMENT_WORDS, FileStage::Fragment)] {
        for word in words {
            // `vs` ends `uvs`, and `vert` starts `vertigo`.
            let before = stem.strip_suffix(word).filter(|rest| word.len() > 3 || is_apart(rest));
            let after =
                || stem.strip_prefix(word).filter(|rest| word.len() > 4 || !rest.starts_with(char::is_alphabetic));
            if let Some(rest) = before.or_else(after) {
                return (tidy(rest), Some(stage));
            }
        }
    }
    (tidy(&stem), None)
}

/// Whether two files' names differ only in the stage that they name.
pub(crate) fn are_namesakes(a: &Path, b: &Path) -> bool {
    split_name(a).0 == split_name(b).0
}

/// The programs among `paths`: each fragment shader, with the vertex shader that belongs to it.
///
/// That is the only one if just two are given, else the one of the same name, else one beside it that declares all of
/// its varyings.
pub fn pair_stages(paths: &[PathBuf], files: &Files) -> Vec<Request> {
    let stages: Vec<_> = paths.iter().map(|path| (path, stage_of(path, files))).collect();
    let of =
        |wanted| stages.iter().filter(|(_, stage)| *stage == Some(wanted)).map(|(path, _)| *path).collect::<Vec<_>>();
    let (vertices, fragments) = (of(FileStage::Vertex), of(FileStage::Fragment));
    let family = |path: &Path| (files::absolute(files::folder_of(path)), Language::of(path) == Language::Wgsl);
    let name = |path: &Path| {
        if files::extension(path).ends_with("sl") {
            split_name(path).0
        } else {
            path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
        }
    };
    let by_name: HashMap<_, _> = vertices.iter().map(|&path| ((family(path), name(path)), path)).collect();
    let by_bare_name: HashMap<_, _> = vertices.iter().map(|&path| ((family(path), split_name(path).0), path)).collect();
    let outputs = LazyCell::new(|| {
        vertices.iter().map(|&path| (path, family(path), varyings(path, "out", files))).collect::<Vec<_>>()
    });
    let by_varyings = |fragment: &Path| {
        let (inputs, own, name) = (
            Some(varyings(fragment, "in", files)).filter(|inputs| !inputs.is_empty())?,
            family(fragment),
            name(fragment),
        );
        let fitting = outputs.iter().filter(|(_, family, outputs)| *family == own && outputs.is_superset(&inputs));
        let shared_start =
            |path: &Path| split_name(path).0.chars().zip(name.chars()).take_while(|(a, b)| a == b).count();
        fitting.map(|(path, ..)| *path).rev().max_by_key(|path| shared_start(path))
    };
    let vertex_for = |fragment: &Path| match (&vertices[..], &fragments[..]) {
        (&[only], [_]) => Some(only),
        ([], _) => None,
        _ => {
            let named = by_name
                .get(&(family(fragment), name(fragment)))
                .or(by_bare_name.get(&(family(fragment), split_name(fragment).0)));
            named.copied().or_else(|| by_varyings(fragment))
        }
    };
    fragments
        .iter()
        .map(|&fragment| Request {
            vertex: vertex_for(fragment).cloned(),
            fragment: fragment.clone(),
            ..Request::default()
        })
        .collect()
}

/// The names of a GLSL file's varyings and blocks that go in that `direction`, under any `#if` and in its includes too.
pub(crate) fn varyings(path: &Path, direction: &str, files: &Files) -> HashSet<String> {
    let declared = |tokens: &[Token]| {
        let code: Vec<_> = lexer::lines(tokens).filter(|line| !line[0].starts_directive()).flatten().copied().collect();
        let outline =
            limits::check_tokens(&code, &SourceMap::default()).map(|()| Outline::of(&code)).unwrap_or_default();
        let passed = outline
            .globals()
            .filter(|global| global.qualifiers.iter().any(|&word| word == "varying" || word == direction));
        passed
            .map(|global| if global.type_tokens.is_some() { global.name } else { global.type_name }.to_owned())
            .collect::<Vec<_>>()
    };
    sources_of(path, files).iter().flat_map(|path| with_tokens(path, files, declared)).collect()
}

/// `path`, then every readable file that it includes, under any `#if`.
pub fn sources_of(path: &Path, files: &Files) -> Vec<PathBuf> {
    let (mut sources, mut seen, mut next) = (vec![path.to_owned()], HashSet::from([files::absolute(path)]), 0);
    while let Some(from) = sources.get(next).cloned() {
        with_tokens(&from, files, |tokens| {
            let lines = lexer::lines(tokens)
                .filter(|line| line[0].starts_directive() && line.get(1).is_some_and(|name| name.text == "include"));
            let paths = lines
                .filter_map(|line| Include::parse(line, &from, &SourceMap::default(), files).ok())
                .map(|include| include.path);
            sources.extend(paths.filter(|path| files.is_file(path) && seen.insert(files::absolute(path))));
        });
        next += 1;
    }
    sources
}
