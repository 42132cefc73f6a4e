//! A preset as TOML. Text becomes a tree, the tree a [`Preset`], which is then checked; saving patches the text.

mod check;
mod decode;
mod keys;
mod origin;
mod patch;
mod save;
#[cfg(test)]
mod tests;

use std::path::Path;

pub(super) use decode::decode;
pub(super) use keys::{ModelKeys, PassKeys, TextureKeys, is_default};
pub use origin::Origin;
pub use save::save;
pub(super) use save::{encode, to_text};

use super::{Preset, paths};
use crate::diagnostic::{Diagnostic, Location};
use crate::files::{Files, MIB};
use decode::Fault;

/// The newest version of the format. Every earlier one must keep opening.
const VERSION: i64 = 1;
pub(super) const SIZE_LIMIT: u64 = MIB;

/// Reads and checks a preset. Its paths come back joined to the file's folder.
pub fn load(path: &Path, files: &Files) -> Result<(Preset, Origin), Diagnostic> {
    let text = files.read_text(path, SIZE_LIMIT)?;
    let mut preset = parse(path, &text)?;
    preset.visit_paths(&mut |written, _| *written = paths::resolve(path, written));
    Ok((preset, Origin::new(path, &text)))
}

/// The preset in `text`, with its paths as they are written.
fn parse(path: &Path, text: &str) -> Result<Preset, Diagnostic> {
    let mut table: toml::Table = text.parse().map_err(|error| syntax_error(path, text, &error))?;
    let located = |Fault { keys, diagnostic }| {
        let keys: Vec<_> = keys.iter().map(String::as_str).collect();
        Diagnostic::at(diagnostic.in_file(path), Origin::new(path, text).locate(&keys))
    };
    check_version(table.remove("version")).map_err(located)?;
    from_tree(&table.into()).map_err(located)
}

pub(super) fn from_tree(tree: &toml::Value) -> Result<Preset, Fault> {
    let preset = decode(tree).map_err(explain_dotted_name)?;
    check::preset(&preset)?;
    Ok(preset)
}

/// TOML reads `finish.shine = 2` as a table, which for a uniform means a texture.
fn explain_dotted_name(Fault { keys, mut diagnostic }: Fault) -> Fault {
    if let [.., table, name, member] = keys.as_slice()
        && table == "uniforms"
        && diagnostic.message.starts_with("unknown key")
    {
        diagnostic = diagnostic.help(format!("the name of a struct's member needs quotes: \"{name}.{member}\""));
    }
    Fault { keys, diagnostic }
}

fn check_version(version: Option<toml::Value>) -> Result<(), Fault> {
    let diagnostic = match version.map(|version| decode::<i64>(&version)) {
        Some(Ok(1..=VERSION)) => return Ok(()),
        Some(Ok(later)) if later > VERSION => {
            Diagnostic::error(format!("the preset is of version {later}, and this shadelab reads version {VERSION}"))
                .help("update shadelab")
        }
        Some(_) => Diagnostic::error(format!("`version` must be {VERSION}")),
        None => Diagnostic::error("the preset has no `version`")
            .help(format!("write `version = {VERSION}` at the top, before any [table]")),
    };
    Err(Fault::from(diagnostic).under("version"))
}

fn syntax_error(path: &Path, text: &str, error: &toml::de::Error) -> Diagnostic {
    let location = error.span().map(|span| Location::in_text(path, text, span));
    let line = location.as_ref().map_or("", |at| &at.excerpt);
    let code = line.split('#').next().unwrap_or_default();
    let [_, marked, _] = location.as_ref().map(Location::split_excerpt).unwrap_or_default();
    let help = match marked.chars().find(|c| "，＝“”‘’【】［］｛｝：；＃。\u{3000}\u{a0}".contains(*c))
    {
        _ if code.contains('\\') && code.contains('"') => Some(paths::BACKSLASH_HELP.to_owned()),
        Some(wide) => Some(format!("`{wide}` is not the ASCII character that it looks like")),
        None if line.trim_start().starts_with("//") => Some("a comment starts with #".to_owned()),
        None => None,
    };
    let mut diagnostic = Diagnostic::error(error.message()).in_file(path).at(location);
    diagnostic.help.extend(help);
    diagnostic
}
