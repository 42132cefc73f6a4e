//! What there is to open.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::{DEPTH, is_preset, search};
use super::selection::Sorted;
use super::{Selection, stem};
use crate::diagnostic::{Diagnostic, by_nearness};
use crate::files::{Files, absolute, builtin, folder_of, is_folder};
use crate::preset::{Words, load};
use crate::shader::{Request, pair_stages};

/// The presets, lessons and shaders to offer: the workspace's, then the built-in ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub presets: Vec<Entry>,
    pub lessons: Vec<Entry>,
    pub shaders: Vec<ShaderEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShaderEntry {
    /// The fragment shader's file name, with its folder if another has that name too.
    pub name: String,
    pub vertex: Option<PathBuf>,
    pub fragment: PathBuf,
}

impl ShaderEntry {
    pub fn files(&self) -> Vec<PathBuf> {
        self.vertex.iter().chain([&self.fragment]).cloned().collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// What `--preset` takes: the file's stem, with `lessons/` before it if a preset has that stem too.
    pub name: String,
    pub title: Words,
    /// The heading it is listed under.
    pub group: Option<Words>,
    pub path: PathBuf,
}

impl Catalog {
    pub fn scan(selection: &Selection, files: &Files) -> Self {
        let found = everything(selection, files);
        let mut listed: Vec<_> =
            named(found.presets, files).map(|(name, path)| Listed::read(name, path, files)).collect();
        listed.sort_by_key(|listed| (builtin::contains(&listed.entry.path), listed.order.unwrap_or(i32::MAX)));
        let (lessons, presets): (Vec<_>, Vec<_>) = listed.into_iter().partition(|listed| listed.is_lesson);
        let [presets, lessons] = [presets, lessons].map(|list| list.into_iter().map(|listed| listed.entry).collect());

        Self { presets, lessons, shaders: programs(&found.shaders, files) }
    }
}

fn programs(shaders: &[PathBuf], files: &Files) -> Vec<ShaderEntry> {
    let mut requests = pair_stages(shaders, files);
    requests.sort_by_cached_key(|request| builtin::contains(&request.fragment));
    let file_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut counts = HashMap::<_, usize>::new();
    requests.iter().for_each(|request| *counts.entry(file_name(&request.fragment)).or_default() += 1);
    let entry = |Request { vertex, fragment, .. }| {
        let name = file_name(&fragment);
        let folder = file_name(folder_of(&absolute(&fragment)));
        ShaderEntry { name: if counts[&name] > 1 { format!("{folder}/{name}") } else { name }, vertex, fragment }
    };
    requests.into_iter().map(entry).collect()
}

struct Listed {
    entry: Entry,
    order: Option<i32>,
    is_lesson: bool,
}

impl Listed {
    /// A broken preset is listed by its name, so that opening it shows what is wrong.
    fn read(name: String, path: PathBuf, files: &Files) -> Self {
        let preset = load(&path, files).map(|(preset, _)| preset).ok();
        let is_lesson = preset.as_ref().map_or(folder_of(&path).ends_with("lessons"), |it| !it.steps.is_empty());
        let preset = preset.unwrap_or_default();
        let title = preset.title.unwrap_or_else(|| Words::plain(stem(&path)));
        Self { entry: Entry { name, title, group: preset.group, path }, order: preset.order, is_lesson }
    }
}

/// The file that `--preset` means.
pub(super) fn find(name: &str, selection: &Selection, files: &Files) -> Result<PathBuf, Diagnostic> {
    // Unwatched: the one preset is watched when it is read, and the rest of the workspace is no part of it.
    let files = files.fresh();
    let known: Vec<_> = named(everything(selection, &files).presets, &files).collect();
    let plain = |name: &str| name.to_lowercase().trim_end_matches(".toml").replace(['_', ' '], "-").replace('\\', "/");
    let by_name = known.iter().find(|(other, _)| other == name);
    let loosely =
        || known.iter().find(|(other, path)| [plain(other), plain(&with_folder(path))].contains(&plain(name)));
    by_name.or_else(loosely).map(|(_, path)| path.clone()).ok_or_else(|| {
        let nearest = by_nearness(name, known.iter().map(|(name, _)| name.as_str()));
        let nearest = nearest.into_iter().take(3).collect::<Vec<_>>().join("`, `");
        Diagnostic::error(format!("there is no preset named `{name}`")).help(format!("the nearest are `{nearest}`"))
    })
}

fn named(paths: Vec<PathBuf>, files: &Files) -> impl Iterator<Item = (String, PathBuf)> {
    let mut taken = HashSet::new();
    paths.into_iter().filter(|path| is_preset(path, files)).map(move |path| {
        let is_second = !taken.insert((stem(&path), builtin::contains(&path)));
        (if is_second { with_folder(&path) } else { stem(&path) }, path)
    })
}

fn with_folder(path: &Path) -> String {
    format!("{}/{}", stem(folder_of(&absolute(path))), stem(path))
}

/// Each file once, the workspace's first. The working folder may be huge, so only its top is searched.
fn everything(selection: &Selection, files: &Files) -> Sorted {
    let opened = selection.paths.iter().map(|path| match is_folder(path) {
        true => (path.clone(), DEPTH),
        false => (folder_of(path).to_owned(), 0),
    });
    let usual = [("presets".into(), DEPTH), ("shaders".into(), DEPTH), (PathBuf::new(), 0)];
    let shipped = [(builtin::presets(), DEPTH), (builtin::shaders(), DEPTH)];
    let (mut all, mut roots, mut seen) = (Sorted::default(), HashSet::new(), HashSet::new());
    for (root, depth) in opened.chain(usual).chain(shipped) {
        if roots.insert((absolute(&root), depth)) {
            let found = search(&root, depth, files);
            all.presets.extend(found.presets.into_iter().filter(|path| seen.insert(absolute(path))));
            all.shaders.extend(found.shaders.into_iter().filter(|path| seen.insert(absolute(path))));
        }
    }
    all
}
