//! The text of a model file. It stays bytes, since it can be huge and all but its names is ASCII.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::unreadable;
use crate::diagnostic::{Diagnostic, Location};
use crate::files::{MIB, Text};

pub const MAX_LINE: usize = 16 * MIB as usize;

/// `source` without a BOM, and as UTF-8 if it was UTF-16.
pub fn ascii_compatible(source: impl Read + Send) -> impl Read + Send {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

pub fn decode(bytes: &[u8]) -> String {
    std::str::from_utf8(bytes).map_or_else(|_| Text::decode(bytes).content, str::to_owned)
}

/// The whole of line number `line`.
pub fn locate_line(path: &Path, line: u32, text: &[u8]) -> Location {
    let text = String::from_utf8_lossy(&text[..text.len().min(200)]);
    Location { line, ..Location::in_text(path, &text, text.len() - text.trim_start().len()..text.len()) }
}

pub fn overlong_line(path: &Path, line: u32, text: &[u8]) -> Diagnostic {
    Diagnostic::error(format!("the line is longer than {} MiB, which is the limit", MAX_LINE >> 20))
        .at(locate_line(path, line, text))
}

/// A stream's lines that are not blank, with any line ending.
pub struct Lines<'a> {
    path: &'a Path,
    /// What follows the current line.
    pub source: BufReader<Box<dyn Read + Send + 'a>>,
    pub text: Vec<u8>,
    pub number: u32,
    /// Bytes read as lines.
    pub consumed: usize,
}

impl<'a> Lines<'a> {
    pub fn new(path: &'a Path, source: impl Read + Send + 'a) -> Self {
        let source = BufReader::with_capacity(1 << 16, Box::new(ascii_compatible(source)) as Box<_>);
        Self { path, source, text: Vec::new(), number: 0, consumed: 0 }
    }

    /// Moves to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, Diagnostic> {
        while self.read_line()? {
            if !self.text.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn place(&self) -> Location {
        locate_line(self.path, self.number.max(1), &self.text)
    }

    /// At the end of the stream, the last line stays current.
    fn read_line(&mut self) -> Result<bool, Diagnostic> {
        if self.source.fill_buf().map_err(unreadable)?.is_empty() {
            return Ok(false);
        }
        self.text.clear();
        self.number += 1;
        while self.text.len() < MAX_LINE {
            let buffer = self.source.fill_buf().map_err(unreadable)?;
            let length = memchr::memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
            self.text.extend_from_slice(&buffer[..length]);
            let is_complete = length < buffer.len() || buffer.is_empty();
            self.source.consume(length);
            if is_complete {
                self.consumed += self.text.len() + self.skip(b'\r')? + self.skip(b'\n')?;
                return Ok(true);
            }
        }
        Err(overlong_line(self.path, self.number, &self.text))
    }

    fn skip(&mut self, byte: u8) -> Result<usize, Diagnostic> {
        let count = usize::from(self.source.fill_buf().map_err(unreadable)?.first() == Some(&byte));
        self.source.consume(count);
        Ok(count)
    }
}
