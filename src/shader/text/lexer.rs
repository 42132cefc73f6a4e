//! Splits GLSL or WGSL into tokens. Any text will do: what fits no rule is a stray token.

use naga::Span;

use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Wgsl,
}

impl Language {
    pub fn of(path: &std::path::Path) -> Self {
        if crate::files::extension(path) == "wgsl" { Self::Wgsl } else { Self::Glsl }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Symbol,
    /// In double quotes, which only `#include` takes.
    Quoted,
    Comment,
    /// A character that neither language has, or the start of a comment that never ends.
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// Where it stands in the user's code: for the body of a macro, where the macro is used.
    pub span: Span,
    /// Where its text is written.
    pub spelled: Span,
    pub starts_line: bool,
    pub follows_space: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn starts_directive(&self) -> bool {
        self.starts_line && self.text == "#"
    }
}

const OPERATORS: &[&str] = &[
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##",
];

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    start: Option<usize>,
    language: Language,
    starts_line: bool,
}

/// The tokens of a file whose first byte has the number `start` in its source map, without comments.
pub fn tokens(text: &str, start: usize, language: Language) -> impl Iterator<Item = Token<'_>> {
    Lexer::new(text, Some(start), language).filter(|token| token.kind != Kind::Comment)
}

/// Tokens that stand nowhere in the user's files.
pub fn generated(text: &str) -> Lexer<'_> {
    Lexer::new(text, None, Language::Glsl)
}

/// Splits before every line's first token.
pub fn lines<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|_, next| !next.starts_line)
}

/// The tokens as they were written, with single spaces.
pub fn spell(tokens: &[Token]) -> String {
    let pieces = tokens.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, token.text]);
    pieces.collect::<String>().trim_start().to_owned()
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, start: Option<usize>, language: Language) -> Self {
        Self { text, at: 0, start, language, starts_line: true }
    }

    fn skip_space(&mut self) {
        loop {
            self.at += match self.text.as_bytes()[self.at..] {
                [b'\\', b'\n', ..] => 2,
                [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => 1,
                [b'\n', ..] => {
                    self.starts_line = true;
                    1
                }
                _ => return,
            };
        }
    }

    fn measure(&self, rest: &str) -> Option<(Kind, usize)> {
        let in_word =
            |c: char| c == '_' || c.is_ascii_alphanumeric() || self.language == Language::Wgsl && c.is_alphanumeric();
        let first = rest.chars().next()?;
        Some(match rest.as_bytes() {
            [b'/', b'/', ..] => (Kind::Comment, self.line_comment(rest)),
            [b'/', b'*', ..] => self.block_comment(rest).map_or((Kind::Stray, 2), |length| (Kind::Comment, length)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(rest.as_bytes())),
            [b'"', ..] => match rest[1..].find(['"', '\n']).filter(|&end| rest[1 + end..].starts_with('"')) {
                Some(end) => (Kind::Quoted, end + 2),
                None => (Kind::Stray, 1),
            },
            _ if in_word(first) => (Kind::Word, rest.find(|c| !in_word(c)).unwrap_or(rest.len())),
            [b'(' | b')' | b',' | b';' | b'.', ..] => (Kind::Symbol, 1),
            _ if "+-*/%<>=!&|^~?:[]{}#".contains(first) => (
                Kind::Symbol,
                OPERATORS.iter().find(|operator| rest.starts_with(**operator)).map_or(1, |found| found.len()),
            ),
            _ => (Kind::Stray, first.len_utf8()),
        })
    }

    fn line_comment(&self, rest: &str) -> usize {
        let is_continued = |end: usize| self.language == Language::Glsl && rest[..end].ends_with('\\');
        rest.match_indices('\n').map(|(end, _)| end).find(|&end| !is_continued(end)).unwrap_or(rest.len())
    }

    fn block_comment(&self, rest: &str) -> Option<usize> {
        let (mut depth, mut at) = (1, 2);
        while depth > 0 {
            match rest.as_bytes().get(at..at + 2)? {
                b"*/" => (depth, at) = (depth - 1, at + 2),
                b"/*" if self.language == Language::Wgsl => (depth, at) = (depth + 1, at + 2),
                _ => at += 1,
            }
        }
        Some(at)
    }
}

fn number(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut may_have_point = true;
    let continues = |&at: &usize| match bytes[at] {
        b'.' => std::mem::take(&mut may_have_point),
        b'+' | b'-' => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
        other => other.is_ascii_alphanumeric() || other == b'_',
    };
    (0..bytes.len()).take_while(continues).count()
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let before = self.at;
        self.skip_space();
        let (at, rest) = (self.at, &self.text[self.at..]);
        let (kind, length) = self.measure(rest)?;
        let text = &rest[..length];
        self.at = if text == "/*" { self.text.len() } else { at + length };
        let span = self.start.map_or(Span::UNDEFINED, |start| Span::from(start + at..start + at + length));
        let follows_space = at > before || self.text[..at].ends_with("*/");
        let starts_line = self.starts_line;
        self.starts_line &= kind == Kind::Comment;
        Some(Token { text, kind, span, spelled: span, starts_line, follows_space })
    }
}

/// The error for a token that may not stand in code, as those copied from a PDF or typed with an input method.
pub fn explain_stray(text: &str) -> Diagnostic {
    let stray = text.chars().next().unwrap_or_default();
    let code = format!("U+{:04X}", u32::from(stray));
    let look_alike = match stray {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(stray) - 0xfee0),
        '。' => Some('.'),
        '、' => Some(','),
        '【' => Some('['),
        '】' => Some(']'),
        '《' => Some('<'),
        '》' => Some('>'),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '×' | '∗' | '·' => Some('*'),
        '\u{37e}' => Some(';'),
        _ => None,
    };
    let has_no_width =
        matches!(stray, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}');
    match look_alike {
        _ if text == "/*" => Diagnostic::error("this comment is never closed").help("end it with `*/`"),
        Some(plain) => Diagnostic::error(format!("`{stray}` ({code}) only looks like `{plain}`"))
            .help(format!("type `{plain}` here, with the input method set to English")),
        None if stray.is_whitespace() || stray.is_control() || has_no_width => {
            Diagnostic::error(format!("there is an invisible character here ({code})"))
                .help("replace it with an ordinary space; text copied from a PDF or a web page often has them")
        }
        None => Diagnostic::error(format!("`{stray}` may only stand in a comment")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, language: Language) -> Vec<&str> {
        tokens(text, 1, language).map(|token| token.text).collect()
    }

    #[test]
    fn numbers_and_operators_are_as_long_as_they_can_be() {
        let expected = ["1.e-3", "+", ".5f", "<<=", "0xE", "+", "1u", "++", "+", "a", ".", "x"];
        assert_eq!(split("1.e-3+.5f<<=0xE+1u+++a.x", Language::Glsl), expected);
    }

    #[test]
    fn comments_end_by_each_language_s_rules() {
        assert_eq!(split("a /* /* */ b // \\\n c\nd", Language::Glsl), ["a", "b", "d"]);
        assert_eq!(split("a /* /* */ b */ // \\\n c", Language::Wgsl), ["a", "c"]);
    }
}
