//! A preset as text, with as much as possible of the text that it had.

use std::collections::HashMap;
use std::path::Path;

use toml::Value;
use toml_edit::DocumentMut;

use super::{SIZE_LIMIT, VERSION, parse, patch};
use crate::diagnostic::Diagnostic;
use crate::files::{Files, Text, absolute, write_atomically};
use crate::preset::{Preset, paths};

/// Writes atomically. If the file exists, only changed keys are touched, so its comments stay.
pub fn save(preset: &Preset, path: &Path) -> Result<(), Diagnostic> {
    let bytes = if path.exists() { Files::default().read(path, SIZE_LIMIT)? } else { Vec::new() };
    let text = to_text(preset, path, &Text::decode(&bytes).content)?;
    // TOML is meant to be UTF-8, so a file in an encoding that cannot hold a new name becomes that.
    write_atomically(path, &Text::encode_like(&bytes, &text).unwrap_or_else(|_| text.into_bytes()))
}

/// The text of `preset` for a file at `path`, made by changing `old_text`, which may be blank.
pub fn to_text(preset: &Preset, path: &Path, old_text: &str) -> Result<String, Diagnostic> {
    let blank = format!("version = {VERSION}\n");
    let old_text = if old_text.trim().is_empty() { &blank } else { old_text };
    let not_saved = |error: Diagnostic| error.help("the file was left as it is");
    let failed = |error: &dyn std::error::Error| Diagnostic::error(format!("cannot save: {error}")).in_file(path);

    let mut old = parse(path, old_text).map_err(not_saved)?;
    let mut spellings = HashMap::new();
    old.visit_paths(&mut |written, _| _ = spellings.insert(absolute(&paths::resolve(path, written)), written.clone()));
    let mut new = preset.clone();
    new.visit_paths(&mut |file, _| {
        *file = spellings.get(&absolute(file)).cloned().unwrap_or_else(|| paths::spell(path, file));
    });

    let mut document: DocumentMut = old_text.parse().map_err(|error| failed(&error))?;
    let [old, new] = [old, new].map(|preset| encode(&preset).map_err(|error| failed(&error)));
    patch::document(&mut document, &old?, &new?);
    let text = document.to_string();
    // A file that would not open again must not replace one that does.
    parse(path, &text).map_err(|error| not_saved(Diagnostic::error(error.message).in_file(path)))?;
    if text.len() as u64 > SIZE_LIMIT {
        return Err(not_saved(Diagnostic::error("the preset would be over the limit of 1 MiB").in_file(path)));
    }
    Ok(text)
}

/// The keys that differ from their defaults. Fails on a path that is not Unicode.
pub fn encode(preset: &Preset) -> Result<Value, toml::ser::Error> {
    Value::try_from(preset)
}
