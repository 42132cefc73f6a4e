//! Defines and expands macros.

use std::collections::HashMap;
use std::rc::Rc;

use naga::Span;

use super::{Fault, Texts};
use crate::shader::text::lexer::{self, Kind, Token};
use crate::shader::{SourceMap, limits};

struct Macro<'a> {
    name: Token<'a>,
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
    /// A macro's own name is left alone in its expansion.
    is_expanding: std::cell::Cell<bool>,
}

#[derive(Clone, Copy)]
struct Marked<'a> {
    token: Token<'a>,
    /// It named a macro that was being expanded, and stays as it is for good.
    is_final: bool,
}

/// What is left to read, last first.
enum Item<'a> {
    Token(Marked<'a>),
    EndOf(Rc<Macro<'a>>),
}

pub struct Macros<'a> {
    defined: HashMap<&'a str, Rc<Macro<'a>>>,
    texts: &'a Texts,
    tokens_left: usize,
    in_condition: bool,
}

impl<'a> Macros<'a> {
    pub fn new(texts: &'a Texts) -> Self {
        Self { defined: HashMap::new(), texts, tokens_left: limits::TOKENS, in_condition: false }
    }

    pub fn spend(&mut self, tokens: usize, at: Span) -> Result<(), Fault> {
        let too_many = || (at, format!("macros and includes expand to more than {} tokens", limits::TOKENS));
        self.tokens_left = self.tokens_left.checked_sub(tokens).ok_or_else(too_many)?;
        Ok(())
    }

    pub fn defined_at(&self, name: &str) -> Option<Span> {
        self.defined.get(name).map(|found| found.name.span)
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn predefine(&mut self, definitions: &[impl AsRef<str>]) {
        for definition in definitions {
            let tokens: Vec<_> = lexer::generated(self.texts.alloc_str(definition.as_ref())).collect();
            self.define(&tokens).expect("our own definitions are well formed");
        }
    }

    pub fn forget_predefined(&mut self, definitions: &[String]) {
        definitions.iter().filter_map(|text| lexer::generated(text).next()).for_each(|name| self.undefine(name.text));
    }

    /// `line` is what follows `#define`, and starts with a name.
    pub fn define(&mut self, line: &[Token<'a>]) -> Result<(), Fault> {
        let (name, mut body, mut parameters) = (line[0], &line[1..], None);
        if body.first().is_some_and(|open| open.text == "(" && !open.follows_space) {
            let malformed = || (name.span, "a macro's parameters are names with commas between them".to_owned());
            let close = body.iter().position(|token| token.text == ")").ok_or_else(malformed)?;
            let names = body[1..close].split(|token| token.text == ",").filter(|_| close > 1).map(|part| match part {
                [name] if name.is_word() => Ok(name.text),
                _ => Err(malformed()),
            });
            parameters = Some(names.collect::<Result<_, _>>()?);
            body = &body[close + 1..];
        }
        self.defined
            .insert(name.text, Rc::new(Macro { name, parameters, body: body.to_vec(), is_expanding: false.into() }));
        Ok(())
    }

    pub fn expand(&mut self, tokens: &[Token<'a>], map: &SourceMap) -> Result<Vec<Token<'a>>, Fault> {
        let marked: Vec<_> = tokens.iter().map(|&token| Marked { token, is_final: false }).collect();
        Ok(self.rescan(&marked, map, 0)?.into_iter().map(|marked| marked.token).collect())
    }

    /// Also replaces `defined NAME` by 0 or 1.
    pub fn expand_condition(&mut self, tokens: &[Token<'a>], map: &SourceMap) -> Result<Vec<Token<'a>>, Fault> {
        self.in_condition = true;
        let expanded = self.expand(tokens, map);
        self.in_condition = false;
        expanded
    }

    fn rescan(&mut self, tokens: &[Marked<'a>], map: &SourceMap, depth: usize) -> Result<Vec<Marked<'a>>, Fault> {
        let mut input: Vec<_> = tokens.iter().rev().copied().map(Item::Token).collect();
        let mut output = Vec::with_capacity(tokens.len());
        while let Some(marked @ Marked { token, is_final }) = next(&mut input) {
            if !token.is_word() || is_final {
                output.push(marked);
                continue;
            }
            match self.defined.get(token.text).cloned() {
                None => output.push(Marked { token: self.special(token, &mut input, map)?, is_final }),
                Some(found) if found.is_expanding.get() => output.push(Marked { token, is_final: true }),
                Some(found) if found.parameters.is_some() && !take(&mut input, "(") => output.push(marked),
                Some(_) if depth > limits::NESTING => return Err((token.span, limits::too_deep())),
                Some(found) => {
                    let arguments = arguments(&found, token, &mut input)?;
                    self.spend(arguments.iter().map(Vec::len).sum(), token.span)?;
                    let body = self.substitute(&found, token, &arguments, map, depth)?;
                    found.is_expanding.set(true);
                    input.push(Item::EndOf(found));
                    input.extend(body.into_iter().rev().map(Item::Token));
                }
            }
        }
        Ok(output)
    }

    /// The number that `defined`, `__LINE__` or `__FILE__` stands for; any other word as it is.
    fn special(&self, word: Token<'a>, input: &mut Vec<Item<'a>>, map: &SourceMap) -> Result<Token<'a>, Fault> {
        let value = match word.text {
            "defined" if self.in_condition => {
                let is_bracketed = take(input, "(");
                let name = next(input).filter(|name| name.token.is_word() && (!is_bracketed || take(input, ")")));
                let name = name.ok_or_else(|| (word.span, "write this as `defined(NAME)`".to_owned()))?;
                u32::from(self.defined.contains_key(name.token.text))
            }
            "__LINE__" => map.locate(word.span).map_or(0, |at| at.line),
            "__FILE__" => 0,
            _ => return Ok(word),
        };
        Ok(Token { text: self.texts.alloc_str(&value.to_string()), kind: Kind::Number, ..word })
    }

    fn substitute(
        &mut self,
        found: &Macro<'a>,
        call: Token<'a>,
        arguments: &[Vec<Marked<'a>>],
        map: &SourceMap,
        depth: usize,
    ) -> Result<Vec<Marked<'a>>, Fault> {
        let is_paste = |index: Option<usize>| {
            index.and_then(|index| found.body.get(index)).is_some_and(|token| token.text == "##")
        };
        let mut expanded = vec![None; arguments.len()];
        let (mut body, mut last_was_empty) = (Vec::<Marked>::new(), true);
        for (index, token) in found.body.iter().enumerate().filter(|(_, token)| token.text != "##") {
            let own = [Marked { token: Token { span: call.span, ..*token }, is_final: false }];
            let joins = is_paste(index.checked_sub(1));
            let mut piece = match found.parameters.iter().flatten().position(|name| *name == token.text) {
                None => &own[..],
                Some(which) if joins || is_paste(Some(index + 1)) => &arguments[which],
                Some(which) => match &mut expanded[which] {
                    Some(done) => done,
                    empty => empty.insert(self.rescan(&arguments[which], map, depth + 1)?),
                }
                .as_slice(),
            };
            self.spend(piece.len() + 1, call.span)?;
            let can_join = joins && !last_was_empty;
            last_was_empty = piece.is_empty() && !can_join;
            if can_join
                && let Some(right) = piece.split_off_first()
                && let Some(left) = body.pop()
            {
                let text = [left.token.text, right.token.text].concat();
                self.spend(text.len(), call.span)?;
                let joined = lexer::generated(self.texts.alloc_str(&text));
                body.extend(joined.map(|token| Marked { token: Token { span: call.span, ..token }, is_final: false }));
            }
            body.extend(piece);
        }
        Ok(body)
    }
}

fn next<'a>(input: &mut Vec<Item<'a>>) -> Option<Marked<'a>> {
    loop {
        match input.pop()? {
            Item::Token(marked) => return Some(marked),
            Item::EndOf(finished) => finished.is_expanding.set(false),
        }
    }
}

fn take(input: &mut Vec<Item>, text: &str) -> bool {
    let Some(marked) = next(input) else { return false };
    if marked.token.text != text {
        input.push(Item::Token(marked));
    }
    marked.token.text == text
}

/// Reads up to the parenthesis that closes the call.
fn arguments<'a>(found: &Macro, call: Token, input: &mut Vec<Item<'a>>) -> Result<Vec<Vec<Marked<'a>>>, Fault> {
    let Some(parameters) = &found.parameters else { return Ok(Vec::new()) };
    let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
    loop {
        let marked = next(input).ok_or_else(|| (call.span, format!("the arguments of `{}` have no `)`", call.text)))?;
        match marked.token.text {
            ")" if depth == 0 => break,
            "," if depth == 0 => arguments.push(std::mem::take(&mut current)),
            text => {
                depth += i32::from(text == "(") - i32::from(text == ")");
                current.push(marked);
            }
        }
    }
    if !(parameters.is_empty() && arguments.is_empty() && current.is_empty()) {
        arguments.push(current);
    }
    if arguments.len() != parameters.len() {
        let message =
            format!("the macro is `{}({})`, but it is given {}", call.text, parameters.join(", "), arguments.len());
        return Err((call.span, message + if arguments.len() == 1 { " argument" } else { " arguments" }));
    }
    Ok(arguments)
}
