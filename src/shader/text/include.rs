//! Finds and reads the files that `#include` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use naga::Span;

use super::SourceMap;
use super::lexer::{Kind, Token, spell};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::shader::limits;

pub fn read(path: &Path, files: &Files) -> Result<Arc<str>, Diagnostic> {
    files.read_text(path, limits::SOURCE_BYTES).map(Arc::from)
}

/// One `#include` line.
pub struct Include {
    pub path: PathBuf,
    pub name: String,
    pub span: Span,
}

impl Include {
    /// `line` starts with `#` and `include`, and stands in the file `from`.
    pub fn parse(line: &[Token], from: &Path, map: &SourceMap, files: &Files) -> Result<Self, Diagnostic> {
        let span = Span::total_span(line.iter().skip(2).map(|token| token.span));
        let name = match &line[2..] {
            [name, ..] if name.kind == Kind::Quoted => name.text.trim_matches('"').to_owned(),
            [open, name @ .., close] if open.text == "<" && close.text == ">" => spell(name),
            _ => return Err(map.error(line[1].span, "`#include` needs a file's name in quotes")),
        };
        if files::is_on_network(&name) {
            return Err(map.error(span, "a file on the network cannot be included"));
        }
        Ok(Self { path: find(from, &name.replace('\\', "/"), files), name, span })
    }

    pub fn read(&self, map: &SourceMap, files: &Files) -> Result<Arc<str>, Diagnostic> {
        let text = read(&self.path, files).map_err(|error| {
            map.error(self.span, format!("cannot include `{}`: {}", self.name, error.message))
                .help(format!("it was looked for at {}", self.path.display()))
        })?;
        if (map.end() + text.len()) as u64 > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES / files::MIB;
            return Err(map.error(self.span, format!("the shader and its includes come to more than {limit} MiB")));
        }
        Ok(text)
    }

    /// `chain` holds the files being read, the outermost first.
    pub fn check_chain(&self, chain: &[PathBuf], map: &SourceMap) -> Result<(), Diagnostic> {
        let path = files::absolute(&self.path);
        if chain.iter().any(|open| files::absolute(open) == path) {
            let names: Vec<_> = chain.iter().chain([&self.path]).map(|path| path.display().to_string()).collect();
            return Err(map.error(self.span, format!("the includes form a cycle: {}", names.join(" -> "))));
        }
        if chain.len() > limits::INCLUDE_DEPTH {
            return Err(map.error(self.span, format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH)));
        }
        Ok(())
    }
}

/// The file beside `from`. Letter case may differ, as it may on Windows and macOS.
fn find(from: &Path, name: &str, files: &Files) -> PathBuf {
    let exact = files::beside(from, name);
    if files.is_file(&exact) {
        return exact;
    }
    let found = Path::new(name).iter().fold(files::folder_of(from).to_owned(), |folder, part| {
        let is_same = |entry: &PathBuf| entry.file_name().is_some_and(|name| name.eq_ignore_ascii_case(part));
        files.list(&folder).into_iter().find(is_same).unwrap_or_else(|| folder.join(part))
    });
    if files.is_file(&found) { found } else { exact }
}
