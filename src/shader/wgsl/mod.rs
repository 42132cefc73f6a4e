//! WGSL: naga parses it, and each entry point becomes a stage of its own.

mod includes;
mod outputs;
mod ports;
mod resources;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use naga::{Module, ShaderStage};

use super::link::{self, Compiled, Varying};
use super::text::lexer::{self, Kind, Language};
use super::{Interface, SourceMap, limits};
use crate::diagnostic::Diagnostic;
use crate::files::Files;

/// A valid file with its includes.
#[derive(Debug)]
pub struct Unit {
    module: Module,
    pub map: SourceMap,
    /// The vertex stage and the fragment stage, each made when first wanted.
    stages: [OnceLock<Result<Arc<Compiled>, Diagnostic>>; 2],
}

impl Unit {
    pub fn load(path: &Path, common: Option<&Path>, files: &Files) -> Result<Self, Diagnostic> {
        let (text, map) = includes::join(path, common, files)?;
        Self::parse(&text, map)
    }

    /// The spans of `text` are those of `map`.
    pub fn parse(text: &str, map: SourceMap) -> Result<Self, Diagnostic> {
        let tokens: Vec<_> = lexer::tokens(text, 0, Language::Wgsl).collect();
        limits::check_tokens(&tokens, &map)?;
        let mut module = naga::front::wgsl::parse_str(text).map_err(|error| explain(&error, &tokens, &map))?;
        limits::check_types(&module, &map)?;
        resources::renumber(&mut module, ShaderStage::Vertex, &map)?;
        link::validate(&module, &map)?;
        Ok(Self { module, map, stages: Default::default() })
    }

    fn entry(&self, stage: ShaderStage) -> Result<&naga::EntryPoint, Diagnostic> {
        let name = if stage == ShaderStage::Vertex { "vertex" } else { "fragment" };
        let missing = || self.map.error(naga::Span::UNDEFINED, format!("there is no `@{name}` function"));
        self.module.entry_points.iter().find(|entry| entry.stage == stage).ok_or_else(missing)
    }

    pub fn has(&self, stage: ShaderStage) -> bool {
        self.entry(stage).is_ok()
    }

    /// A vertex stage's outputs, or a fragment stage's inputs.
    pub fn varyings(&self, stage: ShaderStage) -> Result<Vec<Varying>, Diagnostic> {
        let function = &self.entry(stage)?.function;
        let ports = if stage == ShaderStage::Vertex { ports::results } else { ports::arguments };
        Ok(ports(function, &self.module, &self.map))
    }

    pub fn stage(&self, stage: ShaderStage) -> Result<Arc<Compiled>, Diagnostic> {
        self.stages[usize::from(stage != ShaderStage::Vertex)].get_or_init(|| self.extract(stage).map(Arc::new)).clone()
    }

    fn extract(&self, stage: ShaderStage) -> Result<Compiled, Diagnostic> {
        let (mut module, map) = (self.module.clone(), &self.map);
        module.entry_points = vec![self.entry(stage)?.clone()];
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        resources::renumber(&mut module, stage, map)?;
        let (mut interface, mut warnings) = (Interface::default(), Vec::new());
        resources::reflect(&module, stage, map, &mut interface, &mut warnings)?;
        if stage == ShaderStage::Vertex {
            interface.inputs = ports::inputs(&module, map);
        } else {
            interface.outputs = ports::outputs(&module, map);
            outputs::widen(&mut module);
        }
        Compiled::validate(module, map.clone(), interface, warnings)
    }
}

fn explain(error: &naga::front::wgsl::ParseError, tokens: &[lexer::Token], map: &SourceMap) -> Diagnostic {
    let span = error.labels().next().map(|(span, _)| span).unwrap_or_default();
    let token =
        tokens.iter().find(|token| token.span.to_range().zip(span.to_range()).is_some_and(|(a, b)| a.start == b.start));
    if let Some(stray) = token.filter(|token| token.kind == Kind::Stray && !token.text.is_ascii()) {
        return map.point(lexer::explain_stray(stray.text), span);
    }
    let mut diagnostic = map.error(span, error.message());
    if let Some(unknown) = token.filter(|_| error.message().starts_with("no definition in scope")) {
        diagnostic =
            diagnostic.suggest(unknown.text, tokens.iter().filter(|token| token.is_word()).map(|token| token.text));
    }
    error.notes().fold(diagnostic, Diagnostic::help)
}
