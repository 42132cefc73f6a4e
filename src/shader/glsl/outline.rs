//! Finds the declarations among preprocessed tokens. It checks nothing: glslang does.

use std::ops::Range;

use super::zeroing;
use crate::shader::text::lexer::Token;

const QUALIFIERS: &[&str] = &[
    "const",
    "uniform",
    "attribute",
    "varying",
    "in",
    "out",
    "inout",
    "highp",
    "mediump",
    "lowp",
    "invariant",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "layout",
];
/// Older versions leave these free as names.
const LATER_QUALIFIERS: &[&str] = &["sample", "precise", "buffer", "readonly", "writeonly", "coherent", "restrict"];
const STATEMENTS: &[&str] = &["return", "else", "do", "case", "precision"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope<'a> {
    Global,
    /// Of the struct or block with this name.
    Member(&'a str),
    /// Of the function whose body opens at this token.
    Parameter(Option<usize>),
    Local,
    /// In the first part of a `for`, where no statement can follow.
    LoopHead,
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    /// The index of its name's token.
    pub at: usize,
    pub scope: Scope<'a>,
    pub qualifiers: Vec<&'a str>,
    pub type_name: &'a str,
    /// With qualifiers; `None` if the type is defined on the spot.
    pub type_tokens: Option<Range<usize>>,
    pub dimensions: usize,
    pub has_initialiser: bool,
    /// The index of the `,`, `;` or `)` after it.
    pub end: usize,
}

#[derive(Clone, Debug)]
pub struct Function<'a> {
    pub name: &'a str,
    /// The index of its name's token.
    pub at: usize,
    /// From the result's type to the closing parenthesis.
    pub signature: Range<usize>,
    /// Empty for a prototype.
    pub body: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Outline<'a> {
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
}

impl<'a> Outline<'a> {
    /// The brackets in `tokens` must be within [`crate::shader::limits::NESTING`].
    pub fn of(tokens: &[Token<'a>]) -> Self {
        let mut scanner = Scanner { tokens, at: 0, outline: Self::default() };
        scanner.declarations(Scope::Global);
        scanner.outline
    }

    pub fn definition(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.name == name && !function.body.is_empty())
    }

    pub fn globals(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.variables.iter().filter(|variable| variable.scope == Scope::Global)
    }
}

struct Scanner<'t, 'a> {
    tokens: &'t [Token<'a>],
    at: usize,
    outline: Outline<'a>,
}

impl<'a> Scanner<'_, 'a> {
    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).map_or("", |token| token.text)
    }

    fn is_word(&self, ahead: usize) -> bool {
        self.tokens.get(self.at + ahead).is_some_and(Token::is_word)
    }

    fn take(&mut self, text: &str) -> bool {
        let found = self.peek(0) == text;
        self.at += usize::from(found);
        found
    }

    fn word(&mut self) -> Option<&'a str> {
        let word = self.is_word(0).then(|| self.peek(0))?;
        self.at += 1;
        Some(word)
    }

    /// Moves to the next of `stops` outside brackets, or to the bracket that closes ours.
    fn skip_to(&mut self, stops: &[&str]) {
        let mut depth = 0;
        loop {
            match self.peek(0) {
                "" => return,
                text if depth == 0 && (stops.contains(&text) || matches!(text, ")" | "]" | "}")) => return,
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
    }

    /// Skips bracketed groups that start with `open`, and counts them.
    fn groups(&mut self, open: &str) -> usize {
        let mut count = 0;
        while self.take(open) {
            self.skip_to(&[]);
            self.at += 1;
            count += 1;
        }
        count
    }

    /// Reads to the end of the file, or past the brace that ends a struct.
    fn declarations(&mut self, scope: Scope<'a>) {
        while self.at < self.tokens.len() && !(self.take("}") && scope != Scope::Global) {
            let start = self.at;
            self.declaration(scope);
            self.at += usize::from(self.at == start);
        }
    }

    fn declaration(&mut self, scope: Scope<'a>) -> Option<()> {
        let start = self.at;
        let mut qualifiers = Vec::new();
        while QUALIFIERS.contains(&self.peek(0))
            || LATER_QUALIFIERS.contains(&self.peek(0)) && self.is_word(1) && self.is_word(2)
        {
            qualifiers.extend(self.word());
            if qualifiers.last() == Some(&"layout") {
                self.groups("(");
            }
        }
        let is_struct = self.take("struct");
        let type_name = if is_struct { self.word().unwrap_or("") } else { self.word()? };
        if STATEMENTS.contains(&type_name) {
            self.at += if type_name == "precision" { 2 } else { 0 };
            return None;
        }
        let defines_type = (is_struct || !qualifiers.is_empty()) && self.take("{");
        if defines_type {
            self.declarations(Scope::Member(type_name));
        }
        let type_dimensions = self.groups("[");
        let type_tokens = (!defines_type).then_some(start..self.at);
        loop {
            let (at, name) = (self.at, self.word()?);
            if scope == Scope::Global && self.take("(") {
                self.function(name, at, start);
                return Some(());
            }
            let dimensions = type_dimensions + self.groups("[");
            let has_initialiser = self.take("=");
            if has_initialiser {
                self.skip_to(&[",", ";"]);
            }
            let (qualifiers, type_tokens, end) = (qualifiers.clone(), type_tokens.clone(), self.at);
            let variable =
                Variable { name, at, scope, qualifiers, type_name, type_tokens, dimensions, has_initialiser, end };
            self.outline.variables.push(variable);
            if matches!(scope, Scope::Parameter(_)) || !self.take(",") {
                return Some(());
            }
        }
    }

    fn function(&mut self, name: &'a str, at: usize, start: usize) {
        let first = self.at;
        self.skip_to(&[]);
        let after = (self.at + 1).min(self.tokens.len());
        let body = (self.peek(1) == "{").then_some(after);
        self.at = first;
        while self.at < after {
            self.declaration(Scope::Parameter(body));
            self.skip_to(&[","]);
            self.at += 1;
        }
        self.at = after;
        if body.is_some() {
            self.body();
        }
        self.outline.functions.push(Function {
            name,
            at,
            signature: start..after,
            body: after..self.at.min(self.tokens.len()),
        });
    }

    fn body(&mut self) {
        let mut depth = 0;
        while self.at < self.tokens.len() {
            let (text, previous) = (self.peek(0), self.tokens[self.at - 1].text);
            self.at += 1;
            depth += i32::from(text == "{") - i32::from(text == "}");
            match text {
                "}" if depth == 0 => return,
                "{" | "}" | ";" | ":" => _ = self.declaration(Scope::Local),
                _ if zeroing::is_marker(&self.tokens[self.at - 1]) => _ = self.declaration(Scope::Local),
                "(" if previous == "for" => _ = self.declaration(Scope::LoopHead),
                _ => {}
            }
        }
    }
}
