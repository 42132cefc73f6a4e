//! Errors and warnings as data: a file, a place in it, a cause and help.

use std::fmt;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// Characters of a line shown on either side of the marked place.
const EXCERPT_REACH: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A place in a user's file. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Location {
    pub path: PathBuf,
    pub line: u32,
    pub column: u32,
    /// Characters marked, at least 1.
    pub length: u32,
    /// The whole line, without its ending.
    pub excerpt: String,
}

impl Location {
    /// The place of a byte range of `text`, cut to the line where it starts.
    pub fn in_text(path: &Path, text: &str, bytes: Range<usize>) -> Self {
        let start = text.floor_char_boundary(bytes.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(bytes.end.clamp(start, line_end));
        Self {
            path: path.to_owned(),
            line: text[..start].bytes().filter(|&byte| byte == b'\n').count() as u32 + 1,
            column: text[line_start..start].chars().count() as u32 + 1,
            length: text[start..end].chars().count().max(1) as u32,
            excerpt: text[line_start..line_end].trim_end_matches('\r').to_owned(),
        }
    }

    /// The excerpt before, at and after the marked place, shortened if the line is very long.
    pub fn split_excerpt(&self) -> [String; 3] {
        let start = self.column.saturating_sub(1) as usize;
        let skipped = start.saturating_sub(EXCERPT_REACH);
        let mut rest = self.excerpt.chars().skip(skipped).map(|c| if c.is_control() { ' ' } else { c });
        [start - skipped, (self.length as usize).min(EXCERPT_REACH), EXCERPT_REACH]
            .map(|count| rest.by_ref().take(count).collect())
    }
}

/// What a message is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Nowhere,
    File(PathBuf),
    Line(Box<Location>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    pub help: Vec<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, place: Place::Nowhere, message: message.into(), help: Vec::new() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn in_file(self, path: &Path) -> Self {
        Self { place: Place::File(path.to_owned()), ..self }
    }

    /// Points at `location`; `None` keeps the place it had.
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        match location.into() {
            Some(location) => Self { place: Place::Line(Box::new(location)), ..self },
            None => self,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    /// Adds "did you mean" if one of `known` is close to `name`.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let close = |other: &&str| spelling_distance(name, other) <= name.chars().count().div_ceil(3);
        match by_nearness(name, known).first().copied().filter(close) {
            Some(nearest) => self.help(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    /// Writes it to standard error. Unlike `eprintln!`, takes a closed one calmly.
    pub fn report(&self) {
        _ = writeln!(std::io::stderr(), "{self}");
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::Nowhere => None,
            Place::File(path) => Some(path),
            Place::Line(location) => Some(&location.path),
        }
    }

    pub fn location(&self) -> Option<&Location> {
        match &self.place {
            Place::Line(location) => Some(location),
            _ => None,
        }
    }
}

/// `known` without repeats and without `name` itself, the nearest in spelling first.
pub fn by_nearness<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut known: Vec<_> = known.into_iter().filter(|other| *other != name).collect();
    known.sort_unstable();
    known.dedup();
    known.sort_by_cached_key(|other| spelling_distance(name, other));
    known
}

/// Letters added, dropped, changed or swapped, whatever their case.
pub fn spelling_distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase())
}

impl fmt::Display for Diagnostic {
    /// The first line is `path:line:column: severity: message`, which editors' problem matchers read.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::Nowhere => {}
            Place::File(path) => write!(f, "{}: ", path.display())?,
            Place::Line(at) => write!(f, "{}:{}:{}: ", at.path.display(), at.line, at.column)?,
        }
        write!(f, "{}: {}", if self.is_error() { "error" } else { "warning" }, self.message)?;
        if let Some(at) = self.location() {
            let [before, marked, after] = at.split_excerpt();
            write!(f, "\n{:>5} | {before}{marked}{after}", at.line)?;
            write!(f, "\n      | {}{}", " ".repeat(before.width()), "^".repeat(marked.width().max(1)))?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\n      = help: {help}"))
    }
}

impl std::error::Error for Diagnostic {}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carets_stand_under_the_place_after_wide_characters() {
        let text = "first\r\n/* 法线 */ nromal;\r\n";
        let start = text.find("nromal").unwrap();
        let error = Diagnostic::error("unknown name")
            .at(Location::in_text(Path::new("a.frag"), text, start..start + 6))
            .suggest("nromal", ["position", "normal"]);
        let expected = [
            "a.frag:2:10: error: unknown name",
            "    2 | /* 法线 */ nromal;",
            "      |            ^^^^^^",
            "      = help: did you mean `normal`?",
        ];
        assert_eq!(error.to_string(), expected.join("\n"));
    }

    #[test]
    fn a_range_past_the_end_points_at_the_end() {
        let at = Location::in_text(Path::new("a"), "ab\nc", 90..99);
        assert_eq!((at.line, at.column, at.length), (2, 2, 1));
    }
}
