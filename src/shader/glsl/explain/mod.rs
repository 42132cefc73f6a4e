//! Turns glslang's log into a message at the user's own token, with help for the usual mistakes.

mod names;
mod types;

use super::dialect::Prepared;
use super::outline::Outline;
use super::version::Version;
use crate::diagnostic::Diagnostic;
use crate::shader::text::lexer::{Kind, Token};
use crate::shader::text::mention;

/// One line of the log: `ERROR: 0:LINE: 'subject' : reason`.
struct Complaint<'a> {
    shader: &'a Prepared<'a>,
    outline: &'a Outline<'a>,
    /// The index of the token that it is about.
    at: usize,
    subject: &'a str,
    reason: &'a str,
}

/// The first error, and the index of its token.
pub fn log(log: &str, shader: &Prepared, outline: &Outline) -> (Diagnostic, usize) {
    let first = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(log);
    let located = first.strip_prefix("0:").and_then(|rest| {
        let (line, rest) = rest.split_once(": '")?;
        Some((line.parse::<usize>().ok()?.saturating_sub(1), rest.split_once("' : ")?))
    });
    let Some((at, (subject, reason))) = located else {
        let complaint = Complaint { shader, outline, at: shader.tokens.len(), subject: "", reason: first };
        return (complaint.about_linking(log), shader.tokens.len());
    };
    let mut complaint = Complaint { shader, outline, at, subject, reason: reason.trim() };
    complaint.find_subject();
    (complaint.explain(), complaint.at)
}

impl<'a> Complaint<'a> {
    fn text(&self, at: usize) -> &'a str {
        self.shader.tokens.get(at).map_or("", |token| token.text)
    }

    /// glslang often stands at the end of a call or a declaration; its subject is then a little way back.
    fn find_subject(&mut self) {
        let (mut depth, last) = (0, self.at.min(self.shader.tokens.len() - 1));
        for at in (0..=last).rev() {
            depth += i32::from(self.text(at) == ")") - i32::from(self.text(at) == "(");
            if depth <= 0 && self.text(at) == self.subject {
                self.at = at;
                return;
            }
            if depth == 0 && at < last && self.subject == "constructor" && self.text(last) == ")" {
                self.at = at.saturating_sub(1);
                return;
            }
            if at < last && matches!(self.text(at), ";" | "{" | "}") {
                return;
            }
        }
    }

    /// The nearest of the user's own tokens at or before `at`.
    fn token(&self, at: usize) -> Option<&'a Token<'a>> {
        self.shader.tokens.iter().take(at + 1).rfind(|token| token.span.is_defined() || token.spelled.is_defined())
    }

    fn error_at(&self, at: usize, message: impl Into<String>) -> Diagnostic {
        let (map, token) = (&self.shader.map, self.token(at));
        let Some(token) = token else { return map.error(naga::Span::UNDEFINED, message) };
        let error = map.error(if token.span.is_defined() { token.span } else { token.spelled }, message);
        match map.locate(token.spelled).filter(|_| token.span.is_defined() && token.span != token.spelled) {
            Some(definition) => error.help(format!("this comes from a macro, at {}", mention(&definition))),
            None => error,
        }
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.error_at(self.at, message)
    }

    fn explain(&self) -> Diagnostic {
        let (subject, reason, version) = (self.subject, self.reason, self.shader.version);
        let says = |words| reason.contains(words);
        match () {
            _ if says("undeclared identifier") => self.undeclared(),
            _ if says("no matching overloaded function") => self.no_such_function(),
            _ if says("syntax error") => self.syntax(),
            _ if says("no such field") => self.no_such_member(),
            _ if says("redefinition") || says("already has a body") => self.declared_twice(),
            _ if says("Reserved word") => self.reserved(),
            _ if let Some(error) = self.about_types() => error,
            _ if let Some(name) = reason.strip_prefix("function does not return a value: ") => {
                let at = self.outline.definition(name).map_or(self.at, |function| function.at);
                self.error_at(at, format!("`{name}` has no `return`"))
            }
            _ if says("function syntax on variable") => self
                .error(format!("`{subject}` is a variable here, so it cannot be called"))
                .help("rename the variable"),
            _ if says("l-value required") => self.read_only(),
            _ if says("not supported for this version")
                || says("not supported with this profile")
                || says("no longer supported") =>
            {
                self.with_newer_version(self.error(format!("{version} does not have this: {subject}")))
            }
            _ if subject.is_empty() => self.error(tidy(reason)),
            _ => self.error(format!("`{subject}`: {}", tidy(reason))),
        }
    }

    fn with_newer_version(&self, error: Diagnostic) -> Diagnostic {
        match self.shader.version {
            Version::ES_100 => {
                error.help("a shader with no `#version` line is GLSL ES 1.00; `#version 300 es` has more")
            }
            _ => error,
        }
    }

    fn syntax(&self) -> Diagnostic {
        let (found, before) = (self.shader.tokens.get(self.at), self.at.saturating_sub(1));
        let Some(found) =
            found.filter(|found| found.span.is_defined() && !self.reason.contains("unexpected end of file"))
        else {
            let last = self.shader.tokens.iter().rposition(|token| token.span.is_defined()).unwrap_or_default();
            return self.error_at(last, "the file ends too early").help("a `}` or a `;` may be missing");
        };
        let count = |brace| self.shader.tokens[..self.at].iter().filter(|token| token.text == brace).count();
        if found.text == "}" && count("{") == count("}") {
            return self.error("this `}` has no `{`");
        }
        if let Some(error) = self.unknown_type().or_else(|| self.missing_semicolon(found)) {
            return error;
        }
        let error = self.error(format!("unexpected `{}` after `{}`", found.text, self.text(before)));
        let (opened, closed) = (self.in_statement("("), self.in_statement(")"));
        match found.text {
            ";" if opened > closed && self.in_statement("for") == 0 => error.help("a `)` is missing"),
            ")" if opened == closed => error.help("this `)` has no `(`"),
            "{" if self.text(before) == ")" => error.help("if this starts a function, the one before it lacks a `}`"),
            _ if found.is_word()
                && self.reason.contains("expecting")
                && !self.reason.contains("unexpected IDENTIFIER") =>
            {
                error.help(format!("`{}` is a keyword, so it cannot be a name", found.text))
            }
            _ => error,
        }
    }

    /// The tokens from the start of the statement up to the one at fault.
    fn statement_so_far(&self) -> &'a [Token<'a>] {
        let before = &self.shader.tokens[..self.at.min(self.shader.tokens.len())];
        before.rsplit(|token| matches!(token.text, ";" | "{" | "}")).next().unwrap_or_default()
    }

    fn in_statement(&self, text: &str) -> usize {
        self.statement_so_far().iter().filter(|token| token.text == text).count()
    }

    /// A line that could have ended, followed by one that starts afresh.
    fn missing_semicolon(&self, found: &Token) -> Option<Diagnostic> {
        let (map, previous) = (&self.shader.map, self.shader.tokens.get(self.at.checked_sub(1)?)?);
        let (end, next) = (map.locate(previous.span)?, map.locate(found.span)?);
        let could_end = matches!(previous.kind, Kind::Word | Kind::Number)
            || matches!(previous.text, ")" | "]" | "}" | "++" | "--");
        let starts_afresh = found.text == "}" || found.is_word() && (end.line != next.line || end.path != next.path);
        (could_end && starts_afresh && self.in_statement("(") == self.in_statement(")")).then(|| {
            let error = self.error_at(self.at - 1, format!("a `;` is missing after `{}`", previous.text));
            error.help(format!("the next thing is `{}`, at {}", found.text, mention(&next)))
        })
    }

    fn read_only(&self) -> Diagnostic {
        let name = self.reason.split('"').nth(1).map_or("this".to_owned(), |name| format!("`{name}`"));
        let kinds = [("uniform", "a uniform"), ("const", "a constant"), ("shader input", "an input")];
        match kinds.iter().find(|(word, _)| self.reason.contains(&format!("{word})"))) {
            Some((_, kind)) => {
                self.error(format!("{name} is {kind}, so it cannot be changed")).help("copy it into a variable first")
            }
            None => self.error(format!("{name} cannot be assigned to")),
        }
    }

    /// What the linker or the SPIR-V writer says, with no line.
    fn about_linking(&self, log: &str) -> Diagnostic {
        let named =
            log.lines().filter(|line| line.starts_with(' ')).find_map(|line| Some(line.trim().split_once('(')?.0));
        let nowhere = |message: &str| self.shader.map.error(naga::Span::UNDEFINED, message);
        match named {
            _ if log.contains("Missing entry point") => self.missing_main(),
            Some(caller) if log.contains("Recursion detected") => {
                let callee = log.split(" calling ").nth(1).and_then(|rest| rest.split('(').next()).unwrap_or(caller);
                let bodies = self.outline.functions.iter().filter(|function| function.name == caller);
                let call = bodies.flat_map(|function| function.body.clone()).find(|&at| self.text(at) == callee);
                let through = if callee == caller { String::new() } else { format!(" through `{callee}`") };
                self.error_at(
                    call.unwrap_or(self.at),
                    format!("`{caller}` calls itself{through}, and GLSL allows no recursion"),
                )
                .help("write it as a loop")
            }
            Some(name) if log.contains("No function definition") => {
                let prototype =
                    self.outline.functions.iter().find(|function| function.name == name && function.body.is_empty());
                self.error_at(
                    prototype.map_or(self.at, |function| function.at),
                    format!("`{name}` is declared and called, but never defined"),
                )
            }
            _ if log.contains("Missing functionality") => {
                nowhere("the shader uses a built-in function that is not supported")
            }
            _ => nowhere(&tidy(self.reason.rsplit("stage: ").next().unwrap_or_default())),
        }
    }
}

/// One of glslang's own sentences, without the qualifiers that it adds to every type.
fn tidy(reason: &str) -> String {
    let words =
        reason.split_whitespace().filter(|word| !matches!(*word, "temp" | "highp" | "mediump" | "lowp" | "global"));
    let mut text = words.collect::<Vec<_>>().join(" ").trim_end_matches(['.', ':']).to_owned();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    text
}
