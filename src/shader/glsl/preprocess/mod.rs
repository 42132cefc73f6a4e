//! GLSL's preprocessor, with `#include`. It is ours so that every token keeps its file, line and column.

mod condition;
mod macros;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use naga::Span;
use typed_arena::Arena;

use super::chunks;
use super::version::Version;
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::shader::SourceMap;
use crate::shader::text::include::{self, Include};
use crate::shader::text::lexer::{self, Language, Token};
use macros::Macros;

const DIRECTIVES: &[&str] =
    &["define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "include", "version", "extension", "pragma"];

/// The text that tokens borrow.
pub type Texts = Arena<u8>;

/// A mistake that is given its file and line later.
type Fault = (Span, String);

pub struct Preprocessor<'a> {
    pub map: SourceMap,
    pub tokens: Vec<Token<'a>>,
    /// What `#version` says.
    pub version: Option<Version>,
    /// The names that `#extension` turns on.
    pub extensions: Vec<Token<'a>>,
    /// Whether it includes one of three.js's chunks.
    pub has_chunks: bool,
    files: &'a Files,
    texts: &'a Texts,
    macros: Macros<'a>,
    /// Read, but not yet expanded: a macro's arguments may go on over several lines.
    pending: Vec<Token<'a>>,
    chain: Vec<PathBuf>,
    /// By absolute path.
    lexed: HashMap<PathBuf, Rc<[Token<'a>]>>,
    only_once: HashSet<PathBuf>,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    span: Span,
    is_active: bool,
    /// No later branch can be chosen.
    is_settled: bool,
    has_else: bool,
}

impl<'a> Preprocessor<'a> {
    /// `assumed` holds until a `#version` line says otherwise.
    pub fn new(assumed: Version, texts: &'a Texts, files: &'a Files) -> Self {
        let mut macros = Macros::new(texts);
        macros.predefine(&assumed.macros());
        Self {
            map: SourceMap::default(),
            tokens: Vec::new(),
            version: None,
            extensions: Vec::new(),
            has_chunks: false,
            files,
            texts,
            macros,
            pending: Vec::new(),
            chain: Vec::new(),
            lexed: HashMap::new(),
            only_once: HashSet::new(),
        }
    }

    /// Each is what would follow `#define`.
    pub fn predefine(&mut self, definitions: &[impl AsRef<str>]) {
        self.macros.predefine(definitions);
    }

    pub fn defined_at(&self, name: &str) -> Option<Span> {
        self.macros.defined_at(name)
    }

    /// Reads the stage's own file, after the one that is to stand `before` it.
    pub fn read(&mut self, path: &Path, before: Option<&Path>) -> Result<(), Diagnostic> {
        let tokens = self.lex(path, include::read(path, self.files)?);
        if let Some(before) = before {
            let tokens = self.lex(before, include::read(before, self.files)?);
            self.run(before, &tokens)?;
            self.only_once.insert(files::absolute(before));
        }
        self.run(path, &tokens)?;
        self.flush()
    }

    /// Adds code of ours that the user's macros apply to. Its mistakes are reported at `blame`.
    pub fn append(&mut self, text: &'a str, blame: Span) -> Result<(), Diagnostic> {
        self.pending.extend(lexer::generated(text).map(|token| Token { spelled: blame, ..token }));
        self.flush()
    }

    fn lex(&mut self, path: &Path, text: std::sync::Arc<str>) -> Rc<[Token<'a>]> {
        let kept = self.texts.alloc_str(&text);
        let tokens: Rc<[_]> = lexer::tokens(kept, self.map.add(path, text), Language::Glsl).collect();
        self.lexed.insert(files::absolute(path), tokens.clone());
        tokens
    }

    fn fail(&self, (span, message): Fault) -> Diagnostic {
        self.map.error(span, message)
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        let expanded = self.macros.expand(&self.pending, &self.map).map_err(|fault| self.fail(fault))?;
        self.pending.clear();
        self.tokens.extend(expanded);
        Ok(())
    }

    fn run(&mut self, path: &Path, tokens: &[Token<'a>]) -> Result<(), Diagnostic> {
        self.chain.push(path.to_owned());
        let mut open: Vec<Conditional> = Vec::new();
        for line in lexer::lines(tokens) {
            self.macros.spend(line.len(), line[0].span).map_err(|fault| self.fail(fault))?;
            let is_active = open.last().is_none_or(|last| last.is_active);
            match line.get(1).map(|name| name.text) {
                _ if !line[0].starts_directive() && is_active => self.pending.extend(line),
                _ if !line[0].starts_directive() => {}
                Some("if" | "ifdef" | "ifndef" | "elif" | "else" | "endif") => {
                    self.branch(line, &mut open, is_active).map_err(|fault| self.fail(fault))?;
                }
                Some(_) if is_active => self.directive(line, path)?,
                _ => {}
            }
        }
        self.chain.pop();
        open.last().map_or(Ok(()), |last| Err(self.map.error(last.span, "this has no `#endif`")))
    }

    fn branch(&mut self, line: &[Token<'a>], open: &mut Vec<Conditional>, is_active: bool) -> Result<(), Fault> {
        let name = line[1];
        if name.text.starts_with("if") {
            open.push(Conditional { span: name.span, is_active: false, is_settled: !is_active, has_else: false });
        }
        let last = open.last_mut().ok_or_else(|| (name.span, format!("this `#{}` has no `#if`", name.text)))?;
        if name.text == "endif" {
            open.pop();
            return Ok(());
        }
        if last.has_else {
            return Err((name.span, format!("this `#{}` comes after the `#else`", name.text)));
        }
        last.has_else = name.text == "else";
        last.is_active = !last.is_settled
            && match name.text {
                "else" => true,
                "if" | "elif" => condition::holds(&self.macros.expand_condition(&line[2..], &self.map)?, name.span)?,
                _ => self.defined_at(macro_name(line)?).is_some() == (name.text == "ifdef"),
            };
        last.is_settled |= last.is_active;
        Ok(())
    }

    fn directive(&mut self, line: &[Token<'a>], path: &Path) -> Result<(), Diagnostic> {
        let (name, rest) = (line[1], &line[2..]);
        match name.text {
            "define" | "undef" => {
                self.flush()?;
                let defined = macro_name(line).map_err(|fault| self.fail(fault))?;
                self.macros.undefine(defined);
                if name.text == "define" {
                    self.macros.define(rest).map_err(|fault| self.fail(fault))?;
                }
            }
            "include" => self.include(line, path)?,
            "version" => self.set_version(line)?,
            "extension" => match rest {
                [_, _, behaviour] if behaviour.text == "disable" => {}
                [extension, colon, _] if extension.is_word() && colon.text == ":" => self.extensions.push(*extension),
                _ => return Err(self.map.error(name.span, "write this as `#extension NAME : enable`")),
            },
            "pragma" if lexer::spell(rest) == "once" => _ = self.only_once.insert(files::absolute(path)),
            // Messages give the file's real lines, whatever `#line` says.
            "pragma" | "line" => {}
            "error" => return Err(self.map.error(name.span, format!("#error {}", lexer::spell(rest)))),
            // The wiring lines of editors that imitate Shadertoy.
            wiring if wiring.starts_with("iChannel") || wiring == "iKeyboard" => {}
            other => {
                let error = self.map.error(name.span, format!("there is no directive `#{other}`"));
                return Err(error.suggest(other, DIRECTIVES.iter().copied()));
            }
        }
        Ok(())
    }

    fn set_version(&mut self, line: &[Token]) -> Result<(), Diagnostic> {
        let span = Span::total_span(line.iter().map(|token| token.span));
        let version = Version::parse(&line[2..]).map_err(|error| self.map.point(error, span))?;
        if self.version.is_none() {
            self.version = Some(version);
            self.macros.forget_predefined(&Version::ES_100.macros());
            self.macros.predefine(&version.macros());
        }
        Ok(())
    }

    fn include(&mut self, line: &[Token], from: &Path) -> Result<(), Diagnostic> {
        let include = Include::parse(line, from, &self.map, self.files)?;
        let chunk = chunks::text(&include.name).filter(|_| line[2].text == "<" && !self.files.is_file(&include.path));
        if let Some(chunk) = chunk {
            self.has_chunks = true;
            let placed = |token| Token { span: include.span, spelled: include.span, ..token };
            return self.run(&include.path, &lexer::generated(chunk).map(placed).collect::<Vec<_>>());
        }
        let path = files::absolute(&include.path);
        let tokens = match self.lexed.get(&path) {
            Some(tokens) if self.only_once.contains(&path) || self.is_guarded(tokens) => return Ok(()),
            Some(tokens) => tokens.clone(),
            None => self.lex(&include.path, include.read(&self.map, self.files)?),
        };
        include.check_chain(&self.chain, &self.map)?;
        self.run(&include.path, &tokens)
    }

    /// Whether the file is being read and has defined its own guard, so that coming back to it is no cycle.
    fn is_guarded(&self, tokens: &[Token]) -> bool {
        let mut lines = lexer::lines(tokens);
        let guard = match lines.next() {
            Some([_, directive, guard]) if directive.text == "ifndef" => guard.text,
            _ => return false,
        };
        let mut depth = 1;
        let closes = |line: &[Token]| {
            match line.get(1).filter(|_| line[0].starts_directive()).map_or("", |name| name.text) {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" => depth -= 1,
                "else" | "elif" if depth == 1 => return true,
                _ => {}
            }
            depth == 0
        };
        self.defined_at(guard).is_some() && lines.any(closes) && lines.next().is_none()
    }
}

fn macro_name<'a>(line: &[Token<'a>]) -> Result<&'a str, Fault> {
    let name = line.get(2).filter(|name| name.is_word());
    name.map(|name| name.text).ok_or_else(|| (line[1].span, format!("`#{}` needs a name", line[1].text)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::sync::Arc;

    use super::*;

    fn run(text: &str) -> String {
        let path = Path::new("a.frag");
        let files = Files::new(Arc::new(BTreeMap::from([(files::absolute(path), Arc::from(text))])));
        let texts = Texts::new();
        let mut preprocessor = Preprocessor::new(Version::ES_100, &texts, &files);
        match preprocessor.read(path, None) {
            Ok(()) => preprocessor.tokens.iter().map(|token| token.text).collect::<Vec<_>>().join(" "),
            Err(error) => error.message,
        }
    }

    #[test]
    fn macros_expand_as_in_c() {
        assert_eq!(run("#define A A + B\n#define B A\nA"), "A + A");
        assert_eq!(run("#define F(x) (x)\n#define G F\nG(F(1)) F"), "( ( 1 ) ) F");
        assert_eq!(run("#define F (x)\nF"), "( x )");
        assert_eq!(run("#define N 3\n#define J(a, b) a ## b b\nJ(vec, N) J(, 2)"), "vecN 3 2 2");
        assert_eq!(run("#define F(a, b) b a\nF((1, 2),\n#if 0\nx\n#else\ny\n#endif\n)"), "y ( 1 , 2 )");
        assert_eq!(run("#define E() \\\n 1\nE()\n#undef E\nE() __LINE__"), "1 E ( ) 5");
    }

    #[test]
    fn conditions_follow_precedence_and_skip_what_they_need_not_read() {
        assert_eq!(run("#if 1 + 2 * 3 == 7 && !defined X && 0x10 >> 1 == 010\nyes\n#endif"), "yes");
        assert_eq!(run("#if 0 && 1 / 0\na\n#elif defined(GL_ES)\nb\n#elif 1 / 0\nc\n#endif"), "b");
        assert_eq!(run("#if 0\n#if (\n#include \"absent\"\n；\n#endif\n#endif"), "");
        assert_eq!(run("#version 330\n#ifndef GL_ES\n__VERSION__\n#endif"), "330");
    }
}
