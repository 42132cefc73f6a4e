//! The layout that OBJ and MTL share: lines, words, comments and continued lines.

use std::borrow::Cow;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Location};
use crate::scene::model::text::decode;

/// A line, joined with those that continue it.
#[derive(Clone)]
pub struct Statement<'a> {
    pub text: Cow<'a, [u8]>,
    pub line: u32,
}

impl Statement<'_> {
    #[inline]
    pub fn words(&self) -> Words<'_> {
        Words(&self.text)
    }

    /// What follows the keyword, for names, which may hold spaces and `#`.
    pub fn argument(&self) -> &[u8] {
        let mut words = self.words();
        words.next();
        words.name()
    }

    /// The place of `word`, which is a slice of this statement's text.
    pub fn locate(&self, path: &Path, word: &[u8]) -> Location {
        let start = (word.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize).min(self.text.len());
        let (before, text) = (decode(&self.text[..start]).len(), decode(&self.text));
        Location { line: self.line, ..Location::in_text(path, &text, before..before + decode(word).len()) }
    }

    pub fn into_owned(self) -> Statement<'static> {
        Statement { text: Cow::Owned(self.text.into_owned()), line: self.line }
    }
}

pub struct Statements<'a> {
    pub rest: &'a [u8],
    /// The number of the next line.
    pub line: u32,
}

impl<'a> Statements<'a> {
    #[inline]
    fn next_line(&mut self) -> &'a [u8] {
        let (line, rest) = self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        self.rest = match rest {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => rest,
        };
        self.line += 1;
        line
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    #[inline]
    fn next(&mut self) -> Option<Statement<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let line = self.line;
        let first = self.next_line();
        // Files that were joined end to end have a BOM in the middle.
        let mut last = first.strip_prefix("\u{feff}".as_bytes()).unwrap_or(first);
        let mut joined = Vec::new();
        while let Some(head) = continued(last) {
            joined.extend(head.iter().chain(b" "));
            last = self.next_line();
        }
        let text = if joined.is_empty() { Cow::Borrowed(last) } else { Cow::Owned([&joined, last].concat()) };
        Some(Statement { text, line })
    }
}

/// The line without its final backslash, if that continues it: not in a comment, nor half of a GBK character.
#[inline]
fn continued(line: &[u8]) -> Option<&[u8]> {
    let head = line.trim_ascii_end().strip_suffix(b"\\")?;
    (head.last().is_none_or(u8::is_ascii) && !head.contains(&b'#')).then_some(head)
}

/// The length of the longest start of `text` that is whole statements, whatever follows.
pub fn whole_statements(text: &[u8]) -> Option<usize> {
    // A carriage return at the very end may be half of a line ending.
    let ends = memchr::memrchr2_iter(b'\n', b'\r', text)
        .filter(|&at| text[at] == b'\n' || text.get(at + 1).is_some_and(|&next| next != b'\n'));
    ends.map(|at| at + 1).find(|&end| {
        let line = &text[..end - 1];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        continued(&line[memchr::memrchr2(b'\n', b'\r', line).map_or(0, |at| at + 1)..]).is_none()
    })
}

/// The words of a statement, up to a comment.
#[derive(Clone)]
pub struct Words<'a>(pub &'a [u8]);

#[inline]
pub fn ends_word(byte: u8) -> bool {
    byte <= b' ' || byte == b'#'
}

impl<'a> Words<'a> {
    /// Moves to the next word, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> bool {
        while let [1..=b' ', rest @ ..] = self.0 {
            self.0 = rest;
        }
        self.0.first().is_some_and(|&byte| !ends_word(byte))
    }

    /// The next word as a finite number, or else that word.
    #[inline]
    pub fn number(&mut self) -> Option<Result<f32, &'a [u8]>> {
        if !self.advance() {
            return None;
        }
        match fast_float2::parse_partial::<f32, _>(self.0) {
            Ok((number, length))
                if number.is_finite()
                    && self
                        .0
                        .get(length)
                        .is_none_or(|&next| next <= b' ' || next == b'#' && self.0[length - 1] != b'.') =>
            {
                self.0 = &self.0[length..];
                Some(Ok(number))
            }
            // The whole word, since Windows writes NaN as `1.#IND`.
            _ => {
                let (word, rest) =
                    self.0.split_at(self.0.iter().position(|&byte| byte <= b' ').unwrap_or(self.0.len()));
                self.0 = rest;
                Some(Err(word))
            }
        }
    }

    /// All that is left. Only a `#` that stands alone starts a comment here: 3ds Max writes `Material #25`.
    pub fn name(&self) -> &'a [u8] {
        let blank = |at: usize| self.0.get(at).is_none_or(u8::is_ascii_whitespace);
        let comment = memchr::memchr_iter(b'#', self.0).find(|&at| blank(at.wrapping_sub(1)) && blank(at + 1));
        self.0[..comment.unwrap_or(self.0.len())].trim_ascii()
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        self.advance().then(|| {
            let (word, rest) = self.0.split_at(self.0.iter().position(|&byte| ends_word(byte)).unwrap_or(self.0.len()));
            self.0 = rest;
            word
        })
    }
}

/// `name` without what may have been meant as a comment.
pub fn before_comment(name: &str) -> &str {
    name.split('#').next().unwrap_or(name).trim_end()
}

/// The file names that `name` may stand for. It is too short to tell its encoding by, so the files present decide.
pub fn spellings(name: &[u8]) -> Vec<String> {
    let mut spellings = vec![decode(name)];
    if std::str::from_utf8(name).is_err() {
        let legacy = [encoding_rs::GBK, encoding_rs::SHIFT_JIS, encoding_rs::WINDOWS_1252];
        spellings.extend(legacy.map(|encoding| encoding.decode(name).0.into_owned()));
    }
    spellings.push(before_comment(&spellings[0]).to_owned());
    spellings.dedup();
    spellings
}

pub fn not_a_number(word: &[u8]) -> Diagnostic {
    let error = Diagnostic::error(format!("`{}` is not a number", shown(word)));
    if word.contains(&b',') { error.help("numbers have a decimal point, and spaces between them") } else { error }
}

/// A word, short enough for a message.
pub fn shown(word: &[u8]) -> String {
    decode(&word[..word.len().min(40)]).replace(char::is_control, " ")
}
