//! GLSL: our preprocessor, glslang's checks, and our lowering of its SPIR-V to naga.

mod dialect;
mod explain;
mod glslang;
mod leaves;
mod listing;
mod lower;
mod outline;
mod preprocess;
mod spirv;
mod version;
mod worker;
mod zeroing;

use std::sync::Arc;

use naga::{ShaderStage, Span};

use super::SourceMap;
use super::link::{Compiled, Varying, Wire};
use super::recent::Recent;
use crate::diagnostic::Diagnostic;
use crate::files::Files;
pub use dialect::{Host, Job};
use listing::Listing;
pub use outline::Outline;
use preprocess::Texts;
use spirv::Spirv;
use version::Version;
pub use worker::{ARGUMENT, Workers, serve_glslang};

/// A stage that glslang has accepted. It is finished once the other stage says where its varyings go.
pub struct Unit {
    pub map: SourceMap,
    pub host: Host,
    pub varyings: Vec<Varying>,
    stage: ShaderStage,
    words: Vec<u32>,
    listing: Listing,
    finished: Recent<Vec<Wire>, Arc<Compiled>>,
}

/// Why glslang refused a shader, and how far it got in the user's code.
struct Refusal {
    error: Diagnostic,
    progress: usize,
    alternative: Option<Version>,
}

impl Unit {
    /// Where a host takes two versions, the shader is read as either; if neither will do, the better fit is reported.
    pub fn load(job: &Job, workers: &Workers, files: &Files) -> Result<Self, Diagnostic> {
        let first = match Self::load_as(job, None, workers, files)? {
            Ok(unit) => return Ok(unit),
            Err(refusal) => refusal,
        };
        match first.alternative.map(|version| Self::load_as(job, Some(version), workers, files)) {
            Some(Ok(Ok(unit))) => Ok(unit),
            Some(Ok(Err(second))) if second.progress > first.progress => Err(second.error),
            _ => Err(first.error),
        }
    }

    fn load_as(
        job: &Job,
        assumed: Option<Version>,
        workers: &Workers,
        files: &Files,
    ) -> Result<Result<Self, Refusal>, Diagnostic> {
        let texts = Texts::new();
        let shader = dialect::prepare(job, assumed, &texts, files)?;
        let answer =
            workers.compile(job.stage, &shader.text()).map_err(|error| shader.map.point(error, Span::UNDEFINED))?;
        let outline = Outline::of(&shader.tokens);
        let words = match answer {
            Ok(words) => words,
            Err(log) => {
                let (error, token) = explain::log(&log, &shader, &outline);
                let progress = shader.tokens.iter().take(token).filter(|token| token.span.is_defined()).count();
                return Ok(Err(Refusal { error, progress, alternative: shader.alternative }));
            }
        };
        let (listing, map, stage) = (Listing::new(&shader.tokens, &outline), shader.map, job.stage);
        let varyings =
            lower::varyings(lower::Source { spirv: &Spirv::parse(&words), listing: &listing, map: &map, stage })?;
        Ok(Ok(Self { map, host: shader.host, varyings, stage, words, listing, finished: Recent::new(2) }))
    }

    pub fn finish(&self, wires: Vec<Wire>) -> Result<Arc<Compiled>, Diagnostic> {
        self.finished.get_or_make(
            wires,
            |_| true,
            |wires| {
                let source = lower::Source {
                    spirv: &Spirv::parse(&self.words),
                    listing: &self.listing,
                    map: &self.map,
                    stage: self.stage,
                };
                lower::lower(source, wires).map(Arc::new)
            },
        )
    }
}
