//! `#include` for WGSL. Declarations may come in any order, so each file is added once, at the end.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::shader::SourceMap;
use crate::shader::text::include::{self, Include};
use crate::shader::text::lexer::{self, Language};

struct Joiner<'a> {
    files: &'a Files,
    text: String,
    map: SourceMap,
    chain: Vec<PathBuf>,
    added: HashSet<PathBuf>,
}

/// One text whose byte offsets are the map's spans.
pub fn join(path: &Path, common: Option<&Path>, files: &Files) -> Result<(String, SourceMap), Diagnostic> {
    let mut joiner =
        Joiner { files, text: String::new(), map: SourceMap::default(), chain: Vec::new(), added: HashSet::new() };
    for path in std::iter::once(path).chain(common) {
        if !joiner.added.contains(&files::absolute(path)) {
            joiner.add(path, include::read(path, files)?)?;
        }
    }
    Ok((joiner.text, joiner.map))
}

impl Joiner<'_> {
    fn add(&mut self, path: &Path, text: Arc<str>) -> Result<(), Diagnostic> {
        let start = self.map.add(path, text.clone());
        self.text.extend(["\n", &text]);
        self.added.insert(files::absolute(path));
        self.chain.push(path.to_owned());
        let tokens: Vec<_> = lexer::tokens(&text, start, Language::Wgsl).collect();
        for line in lexer::lines(&tokens).filter(|line| line[0].starts_directive()) {
            match line.get(1).map(|name| name.text) {
                Some("include") => self.include(&Include::parse(line, path, &self.map, self.files)?)?,
                Some("pragma") => {}
                _ => return Err(self.map.error(line[0].span, "the only directive that WGSL has here is `#include`")),
            }
            let bytes = naga::Span::total_span(line.iter().map(|token| token.span)).to_range().unwrap_or_default();
            self.text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
        }
        self.chain.pop();
        Ok(())
    }

    fn include(&mut self, include: &Include) -> Result<(), Diagnostic> {
        include.check_chain(&self.chain, &self.map)?;
        if self.added.contains(&files::absolute(&include.path)) {
            return Ok(());
        }
        self.add(&include.path, include.read(&self.map, self.files)?)
    }
}
