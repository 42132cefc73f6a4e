//! A run of an OBJ file's statements, read without knowing what came before, so that runs are read in parallel.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};

use super::statement::{Statement, Statements, Words, ends_word, not_a_number, shown};
use crate::diagnostic::{Diagnostic, Location, Place};

/// The lists that a face's corner points into, in the order it gives them.
pub const LISTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

#[derive(Clone, Copy, PartialEq)]
pub enum Index {
    Absent,
    /// Counted from 0 at the start of the file.
    InFile(u32),
    /// Counted from 0 at the start of the block: a negative index in the file.
    InBlock(i32),
}

pub struct Face {
    pub corners: u32,
    /// Where its statement starts in the block's text.
    offset: u32,
    line: u32,
}

/// An entry with a word that is not a number. That is an error only if a face uses it.
pub struct Flaw {
    pub list: usize,
    pub index: usize,
    pub error: Diagnostic,
}

#[derive(Default)]
pub struct Lists {
    pub positions: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// Ends at the last position that has a colour.
    pub colors: Vec<Vec4>,
}

impl Lists {
    #[inline]
    pub fn lengths(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }
}

/// Lines count from 1 at the start of the block.
#[derive(Default)]
pub struct Block {
    text: Vec<u8>,
    pub lines: u32,
    pub lists: Lists,
    pub corners: Vec<[Index; 3]>,
    pub faces: Vec<Face>,
    /// Every other statement that matters, after the number of faces before it.
    pub others: Vec<(usize, Statement<'static>)>,
    pub flaws: Vec<Flaw>,
    /// What stopped the reading.
    pub error: Option<Diagnostic>,
}

impl Block {
    /// More flaws than a file with stray vertices has.
    const MAX_FLAWS: usize = 100;

    pub fn parse(path: &Path, text: Vec<u8>) -> Self {
        let mut block = Self::default();
        let mut statements = Statements { rest: &text, line: 1 };
        let is_unterminated = !matches!(text.last(), Some(b'\n' | b'\r'));
        loop {
            let offset = (text.len() - statements.rest.len()) as u32;
            let Some(statement) = statements.next() else { break };
            let is_last = is_unterminated && statements.rest.is_empty();
            if let Err(error) = block.add(path, &statement, offset, is_last) {
                block.error = Some(error);
                break;
            }
        }
        Self { lines: statements.line - 1, text, ..block }
    }

    /// The place of one of a face's corners.
    pub fn locate(&self, path: &Path, face: &Face, corner: usize) -> Option<Location> {
        let statement = Statements { rest: &self.text[face.offset as usize..], line: face.line }.next()?;
        Some(statement.locate(path, statement.words().nth(corner + 1)?))
    }

    /// `is_last` means that the file ends here without a line ending, as it would if it were cut short.
    #[inline]
    fn add(&mut self, path: &Path, statement: &Statement, offset: u32, is_last: bool) -> Result<(), Diagnostic> {
        let mut words = statement.words();
        let keyword = words.next().unwrap_or_default();
        let at = |word: &[u8]| statement.locate(path, word);
        let list = match keyword {
            b"v" | b"V" => 0,
            b"vt" | b"VT" => 1,
            b"vn" | b"VN" => 2,
            b"f" | b"F" | b"fo" => {
                let start = self.corners.len();
                self.add_corners(words).map_err(|word| not_a_corner(word).at(at(word)))?;
                if is_last && !is_whole(&self.corners[start..]) {
                    return Err(Diagnostic::error("the file ends in the middle of a face").at(at(keyword)));
                }
                self.faces.push(Face { corners: (self.corners.len() - start) as u32, offset, line: statement.line });
                return Ok(());
            }
            _ if statement.text.contains(&0) && !(is_last && keyword.is_empty() && statement.text.len() == 1) => {
                return Err(Diagnostic::error("this is not the text of an OBJ file: it holds zero bytes")
                    .at(at(&statement.text[..0])));
            }
            b"" | b"g" | b"o" => return Ok(()),
            _ => {
                self.others.push((self.faces.len(), statement.clone().into_owned()));
                return Ok(());
            }
        };
        let index = self.lists.lengths()[list];
        let (count, flaw) = self.add_entry(list, words);
        let needed = [3, 1, 3][list];
        match flaw.map(|word| not_a_number(word).at(at(word))) {
            Some(error) if is_last || count < needed || self.flaws.len() == Self::MAX_FLAWS => return Err(error),
            Some(error) => self.flaws.push(Flaw { list, index, error }),
            None if count < needed => {
                let message = format!("a {} needs {needed} numbers; this one has {count}", LISTS[list]);
                return Err(Diagnostic::error(message).at(at(keyword)));
            }
            None => {}
        }
        Ok(())
    }

    /// Returns the count of words, and the first that is not a number.
    #[inline]
    fn add_entry<'a>(&mut self, list: usize, mut words: Words<'a>) -> (usize, Option<&'a [u8]>) {
        let (mut numbers, mut count, mut flaw) = ([0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0], 0, None);
        while let Some((slot, number)) = numbers.get_mut(count).zip(words.number()) {
            match number {
                Ok(number) => *slot = number,
                Err(word) => flaw = flaw.or(Some(word)),
            }
            count += 1;
        }
        let [x, y, z, red, green, blue, alpha] = numbers;
        let lists = &mut self.lists;
        match list {
            0 => lists.positions.push(Vec3::new(x, y, z)),
            1 => lists.uvs.push(Vec2::new(x, y)),
            _ => lists.normals.push(Vec3::new(x, y, z)),
        }
        // A lone fourth number is a weight, which only curves use.
        if list == 0 && count >= 6 {
            lists.colors.resize(lists.positions.len() - 1, Vec4::ONE);
            lists.colors.push(Vec4::new(red, green, blue, alpha));
        }
        (count, flaw)
    }

    /// Fails with the word that is not a corner.
    #[inline]
    fn add_corners<'a>(&mut self, mut words: Words<'a>) -> Result<(), &'a [u8]> {
        let lengths = self.lists.lengths();
        while words.advance() {
            match corner(words.0, lengths) {
                Some((corner, rest)) => {
                    self.corners.push(corner);
                    words.0 = rest;
                }
                None => return Err(words.next().unwrap_or_default()),
            }
        }
        Ok(())
    }
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn` from the start of `text`.
#[inline]
fn corner(mut text: &[u8], lengths: [usize; 3]) -> Option<([Index; 3], &[u8])> {
    const TOO_LARGE: u64 = i32::MAX as u64;
    let mut corner = [Index::Absent; 3];
    for (index, length) in corner.iter_mut().zip(lengths) {
        let is_negative = matches!(text, [b'-', ..]);
        if let [b'-' | b'+', rest @ ..] = text {
            text = rest;
        }
        let mut number = 0_u64;
        while let [digit @ b'0'..=b'9', rest @ ..] = text {
            number = (number * 10 + u64::from(digit - b'0')).min(TOO_LARGE);
            text = rest;
        }
        // Some exporters write 0 for an absent texture coordinate or normal.
        *index = match (number, is_negative) {
            (0, true) | (TOO_LARGE, _) => return None,
            (0, false) => Index::Absent,
            (_, true) => Index::InBlock(length as i32 - number as i32),
            (_, false) => Index::InFile(number as u32 - 1),
        };
        let [b'/', rest @ ..] = text else { break };
        text = rest;
    }
    (corner[0] != Index::Absent && text.first().is_none_or(|&next| ends_word(next))).then_some((corner, text))
}

/// Whether a face has enough corners, the last as complete as the first.
fn is_whole(corners: &[[Index; 3]]) -> bool {
    let given = |corner: &[Index; 3]| corner.map(|index| index != Index::Absent);
    matches!(corners, [first, _, .., last] if given(first) == given(last))
}

fn not_a_corner(word: &[u8]) -> Diagnostic {
    Diagnostic::error(format!("`{}` is not a corner of a face", shown(word)))
        .help("a corner is v, v/vt, v//vn or v/vt/vn, in whole numbers counted from 1")
}

/// A block's message, with its line counted from the start of the file.
pub fn after_lines(mut diagnostic: Diagnostic, lines: u32) -> Diagnostic {
    if let Place::Line(location) = &mut diagnostic.place {
        location.line += lines;
    }
    diagnostic
}
