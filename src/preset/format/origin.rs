//! From a key to its line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::{Document, Item};

use crate::diagnostic::Location;

/// The file that a preset was read from, to point messages at its lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub path: Option<PathBuf>,
    text: Arc<str>,
}

impl Origin {
    pub(super) fn new(path: &Path, text: &str) -> Self {
        Self { path: Some(path.to_owned()), text: text.into() }
    }

    /// The file's text when it was read.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of a key such as `["pass", "0", "size"]`, or of the nearest table above it that the file has.
    pub fn locate(&self, keys: &[&str]) -> Option<Location> {
        let path = self.path.as_deref()?;
        let document = Document::parse(self.text()).ok()?;
        let (mut item, mut span) = (document.as_item(), None);
        for key in keys {
            let Some((key_span, child)) = child(item, key) else { break };
            (item, span) = (child, key_span.or(child.span()).or(span));
        }
        Some(Location::in_text(path, &self.text, span?))
    }
}

fn child<'a>(item: &'a Item, key: &str) -> Option<(Option<std::ops::Range<usize>>, &'a Item)> {
    match item.as_table_like() {
        Some(table) => table.get_key_value(key).map(|(key, child)| (key.span(), child)),
        None => Some((None, item.get(key.parse::<usize>().ok()?)?)),
    }
}
