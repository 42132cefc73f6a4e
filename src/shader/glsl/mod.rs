//! GLSL: our preprocessor, glslang's checks, and our lowering of its SPIR-V to naga.

mod chunks;
mod dialect;
mod explain;
mod glslang;
mod leaves;
mod listing;
mod lower;
mod outline;
mod preprocess;
mod spirv;
mod subroutines;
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
    choices: subroutines::Choices,
    finished: Recent<Vec<Wire>, Arc<Compiled>>,
}

/// Why glslang refused a shader, how far it got in the user's code, and how else the shader could be read.
struct Refusal {
    error: Diagnostic,
    progress: usize,
    /// A Shadertoy channel that was given a direction.
    cube: Option<String>,
    alternative: Option<Version>,
}

impl Unit {
    /// A host may take two versions, and a Shadertoy channel may be a cube map. Each reading is tried in turn, and if
    /// none will do, the one that got furthest is reported.
    pub fn load(job: &Job, workers: &Workers, files: &Files) -> Result<Self, Diagnostic> {
        let (mut job, mut assumed) = (job.clone(), None);
        let mut best = match Self::load_as(&job, assumed, workers, files)? {
            Ok(unit) => return Ok(unit),
            Err(refusal) => refusal,
        };
        loop {
            let mut next = job.clone();
            match (best.cube.take(), best.alternative.filter(|_| assumed.is_none())) {
                (Some(channel), _) => next.cube_samplers.push(channel),
                (None, Some(version)) => assumed = Some(version),
                (None, None) => return Err(best.error),
            }
            match Self::load_as(&next, assumed, workers, files) {
                Ok(Ok(unit)) => return Ok(unit),
                Ok(Err(refusal)) if refusal.progress > best.progress => (job, best) = (next, refusal),
                _ => {}
            }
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
                let call = shader.tokens.get(token..token + 3).filter(|call| call[0].text.starts_with("texture"));
                let cube =
                    call.map(|call| call[2].text).filter(|name| dialect::CHANNELS.contains(name)).map(str::to_owned);
                return Ok(Err(Refusal { error, progress, cube, alternative: shader.alternative }));
            }
        };
        let (listing, map, stage) = (Listing::new(&shader.tokens, &outline), shader.map, job.stage);
        let varyings =
            lower::varyings(lower::Source { spirv: &Spirv::parse(&words), listing: &listing, map: &map, stage })?;
        Ok(Ok(Self {
            map,
            host: shader.host,
            varyings,
            stage,
            words,
            listing,
            choices: shader.choices,
            finished: Recent::new(2),
        }))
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
                let mut compiled = lower::lower(source, wires)?;
                for uniform in &mut compiled.interface.uniforms {
                    uniform.hints.choices.extend(self.choices.get(&uniform.name).into_iter().flatten().cloned());
                }
                Ok(Arc::new(compiled))
            },
        )
    }
}
