//! The shipped shaders and presets: the live files in a checkout, embedded copies anywhere else.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::absolute;

/// The folder that embedded files seem to be in. Windows allows no real one of this name.
const EMBEDDED: &str = "<built-in>";
static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");
static PRESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/presets");

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = std::env::current_exe().unwrap_or_default();
    let checkout = program.ancestors().skip(1).find(|folder| folder.ends_with("target")).and_then(Path::parent);
    let is_ours = |folder: &&Path| folder.join("presets/default.toml").is_file() && folder.join("shaders").is_dir();
    checkout.filter(is_ours).unwrap_or(Path::new(EMBEDDED)).to_owned()
});

pub fn shaders() -> PathBuf {
    ROOT.join("shaders")
}

pub fn presets() -> PathBuf {
    ROOT.join("presets")
}

/// Whether `path` is shipped with shadelab, embedded or not.
pub fn contains(path: &Path) -> bool {
    let path = absolute(path);
    path.starts_with(shaders()) || path.starts_with(presets())
}

/// Whether `path` exists only inside the program, so that it can be neither watched nor written.
pub fn is_embedded(path: &Path) -> bool {
    path.starts_with(EMBEDDED)
}

pub(super) fn read(path: &Path) -> Option<&'static [u8]> {
    let (top, rest) = split(path)?;
    Some(top.get_file(rest)?.contents())
}

pub(super) fn list(folder: &Path) -> Option<Vec<PathBuf>> {
    let (top, rest) = split(folder)?;
    let found = if rest.as_os_str().is_empty() { top } else { top.get_dir(rest)? };
    Some(found.entries().iter().filter_map(|entry| Some(folder.join(entry.path().file_name()?))).collect())
}

fn split(path: &Path) -> Option<(&'static Dir<'static>, PathBuf)> {
    let path = absolute(path);
    [("shaders", &SHADERS), ("presets", &PRESETS)]
        .into_iter()
        .find_map(|(name, top)| Some((top, path.strip_prefix(Path::new(EMBEDDED).join(name)).ok()?.to_owned())))
}
