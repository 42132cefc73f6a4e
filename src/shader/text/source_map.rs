//! One numbering for the bytes of all of a stage's files, so that a span alone tells file and place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use naga::Span;

use crate::diagnostic::{Diagnostic, Location};

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: Arc<str>,
}

/// Leads from a module's spans and names back to what the user wrote.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<Arc<Placed>>,
}

#[derive(Debug)]
struct Placed {
    file: SourceFile,
    start: usize,
    line_starts: Vec<usize>,
}

impl SourceMap {
    /// The number of the first file's first byte.
    pub(crate) const FIRST_BYTE: usize = 1;

    /// Returns the number of the file's first byte. One number is left free before each file.
    pub(crate) fn add(&mut self, path: &Path, text: Arc<str>) -> usize {
        let start = self.end() + 1;
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        self.files.push(Arc::new(Placed { file: SourceFile { path: path.to_owned(), text }, start, line_starts }));
        start
    }

    pub(crate) fn end(&self) -> usize {
        self.files.last().map_or(0, |last| last.start + last.file.text.len())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|placed| &placed.file)
    }

    /// The file that `span` starts in, and its offset there.
    pub(crate) fn find(&self, span: Span) -> Option<(&SourceFile, usize)> {
        self.place(span).map(|(placed, offset)| (&placed.file, offset))
    }

    fn place(&self, span: Span) -> Option<(&Placed, usize)> {
        let start = span.to_range()?.start;
        let placed = &self.files[self.files.partition_point(|placed| placed.start <= start).checked_sub(1)?];
        Some((placed, (start - placed.start).min(placed.file.text.len())))
    }

    /// Where a statement, expression or variable of the module was written; `None` for code that we added.
    pub fn locate(&self, span: Span) -> Option<Location> {
        let (placed, offset) = self.place(span)?;
        let line = placed.line_starts.partition_point(|&start| start <= offset);
        let line_start = placed.line_starts[line - 1];
        let bytes = offset - line_start..offset - line_start + span.to_range()?.len();
        let location = Location::in_text(&placed.file.path, &placed.file.text[line_start..], bytes);
        Some(Location { line: line as u32, ..location })
    }

    /// The user's spelling of a variable's or function's name; `None` for one that we or the compiler made.
    pub fn user_name(&self, name: &str) -> Option<String> {
        (!self.files.is_empty()).then(|| name.to_owned())
    }

    /// Points `diagnostic` at `span`, or else at the stage's own file.
    pub(crate) fn point(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        match self.files.first() {
            Some(first) => diagnostic.in_file(&first.file.path).at(self.locate(span)),
            None => diagnostic,
        }
    }

    pub(crate) fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.point(Diagnostic::error(message), span)
    }
}

/// `path:line:column`, for a message that speaks of a second place.
pub fn mention(at: &Location) -> String {
    format!("{}:{}:{}", at.path.display(), at.line, at.column)
}
