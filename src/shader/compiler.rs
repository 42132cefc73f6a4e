//! Compiles and links the stages of one program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use naga::ShaderStage::{self, Fragment, Vertex};

use super::glsl::{self, Host, Job, Workers};
use super::link::{self, Compiled, Varying};
use super::recent::Recent;
use super::text::lexer::Language;
use super::{Convention, Program, SourceFile, SourceMap, limits, stand_in, wgsl};
use crate::diagnostic::Diagnostic;
use crate::files::{Files, Inputs};

const REMEMBERED_STAGES: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Request {
    /// Left out, the fragment's WGSL file supplies it, or one is generated.
    pub vertex: Option<PathBuf>,
    pub fragment: PathBuf,
    /// Text placed before the fragment shader: Shadertoy's "Common" tab.
    pub common: Option<PathBuf>,
    /// The preset's `fill`, if it says.
    pub fill: Option<bool>,
    /// Whether the user named a model. Without one, a fragment shader that reads no varyings fills the picture.
    pub has_model: bool,
    /// Samplers that the preset gives a cube map: Shadertoy declares its channels to match.
    pub cube_samplers: Vec<String>,
}

impl Request {
    fn job(&self, path: &Path, stage: ShaderStage) -> Job {
        let is_fragment = stage == Fragment;
        Job {
            path: path.to_owned(),
            stage,
            common: self.common.clone().filter(|_| is_fragment),
            cube_samplers: if is_fragment { self.cube_samplers.clone() } else { Vec::new() },
            has_model: self.has_model || self.vertex.is_some(),
            follows_three_js: false,
        }
    }

    fn fills(&self, has_vertex_stage: bool, inputs: &[Varying]) -> bool {
        self.fill.unwrap_or(!has_vertex_stage && !self.has_model && !inputs.iter().any(|input| input.is_used))
    }
}

/// Something built from files, with the state that they were in.
type Built<T> = (Arc<T>, Arc<Inputs>);

/// Shared between threads. Remembers recent stages, so that an unchanged one is not compiled again.
pub struct Compiler {
    workers: Workers,
    glsl: Recent<Job, Built<glsl::Unit>>,
    /// By the file and its common one.
    wgsl: Recent<(PathBuf, Option<PathBuf>), Built<wgsl::Unit>>,
    /// By their text.
    stand_ins: Recent<String, Arc<Compiled>>,
}

struct Stages {
    convention: Convention,
    vertex: Arc<Compiled>,
    fragment: Arc<Compiled>,
    fills: bool,
    warnings: Vec<Diagnostic>,
}

impl Compiler {
    pub const WORKER_ARGUMENT: &str = glsl::ARGUMENT;

    /// Runs glslang in child processes: `program`, started with the one argument [`Compiler::WORKER_ARGUMENT`].
    pub fn new(program: PathBuf) -> Self {
        Self {
            workers: Workers::new(program),
            glsl: Recent::new(REMEMBERED_STAGES),
            wgsl: Recent::new(REMEMBERED_STAGES),
            stand_ins: Recent::new(REMEMBERED_STAGES),
        }
    }

    pub fn compile(&self, request: &Request, files: &Files) -> Result<Program, Vec<Diagnostic>> {
        guarded(&request.fragment, || {
            let language = Language::of(&request.fragment);
            if let Some(vertex) = request.vertex.as_ref().filter(|vertex| Language::of(vertex) != language) {
                let message = format!("this and {} are in different languages", request.fragment.display());
                return Err(Diagnostic::error(message)
                    .in_file(vertex)
                    .help("write both stages in GLSL, or both in WGSL")
                    .into());
            }
            let stages = match language {
                Language::Glsl => self.glsl_stages(request, files)?,
                Language::Wgsl => self.wgsl_stages(request, files)?,
            };
            // A vertex shader that reads nothing of a model makes its own triangles from the vertex's number.
            let fills = stages.fills || request.fill.is_none() && stages.vertex.interface.inputs.is_empty();
            Ok(Stages { fills, ..stages }.into_program()?)
        })
    }

    /// Compiles a vertex shader that has no fragment shader, and returns its warnings.
    pub fn check_vertex(&self, path: &Path, files: &Files) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        guarded(path, || {
            let compiled = match Language::of(path) {
                Language::Glsl => self.glsl_unit(Request::default().job(path, Vertex), files)?.finish(Vec::new())?,
                Language::Wgsl => self.wgsl_unit(path, None, files)?.stage(Vertex)?,
            };
            Ok(compiled.warnings.clone())
        })
    }

    fn glsl_stages(&self, request: &Request, files: &Files) -> Result<Stages, Vec<Diagnostic>> {
        let vertex = request.vertex.as_ref().map(|path| self.glsl_unit(request.job(path, Vertex), files)).transpose();
        let follows_three_js = matches!(&vertex, Ok(Some(unit)) if unit.host == Host::ThreeJs);
        let fragment = self.glsl_unit(Job { follows_three_js, ..request.job(&request.fragment, Fragment) }, files);
        let (vertex, fragment) = both(vertex, fragment)?;
        let fills = request.fills(vertex.is_some(), &fragment.varyings)
            || fragment.host == Host::Shadertoy && request.fill.is_none();
        let convention = Convention::OpenGl;
        let (vertex, wires, warnings) = match vertex {
            Some(vertex) => {
                let wiring = link::connect(&vertex.varyings, &fragment.varyings, &vertex.map)?;
                (vertex.finish(wiring.vertex)?, wiring.fragment, wiring.warnings)
            }
            None => {
                let stand_in = stand_in::vertex_stage(&fragment.varyings, convention, fills);
                (self.stand_in(stand_in.text)?, stand_in.wires, stand_in.warnings)
            }
        };
        Ok(Stages { convention, vertex, fragment: fragment.finish(wires)?, fills, warnings })
    }

    fn wgsl_stages(&self, request: &Request, files: &Files) -> Result<Stages, Vec<Diagnostic>> {
        let own_file = request.vertex.as_ref().filter(|&path| *path != request.fragment);
        let vertex = own_file.map(|path| self.wgsl_unit(path, None, files)).transpose();
        let (vertex, fragment) = both(vertex, self.wgsl_unit(&request.fragment, request.common.clone(), files))?;
        let vertex = vertex.or_else(|| fragment.has(Vertex).then(|| fragment.clone()));
        let (convention, inputs) = (Convention::WebGpu, fragment.varyings(Fragment)?);
        let fills = request.fills(vertex.is_some(), &inputs);
        let (vertex, warnings) = match vertex {
            Some(vertex) => {
                link::check_locations(&vertex.varyings(Vertex)?, &inputs, &vertex.map)?;
                (vertex.stage(Vertex)?, Vec::new())
            }
            None => {
                let stand_in = stand_in::vertex_stage(&inputs, convention, fills);
                (self.stand_in(stand_in.text)?, stand_in.warnings)
            }
        };
        Ok(Stages { convention, vertex, fragment: fragment.stage(Fragment)?, fills, warnings })
    }

    fn glsl_unit(&self, job: Job, files: &Files) -> Result<Arc<glsl::Unit>, Diagnostic> {
        remembered(&self.glsl, job, files, |job, files| glsl::Unit::load(job, &self.workers, files))
    }

    fn wgsl_unit(&self, path: &Path, common: Option<PathBuf>, files: &Files) -> Result<Arc<wgsl::Unit>, Diagnostic> {
        remembered(&self.wgsl, (path.to_owned(), common), files, |(path, common), files| {
            wgsl::Unit::load(path, common.as_deref(), files)
        })
    }

    fn stand_in(&self, text: String) -> Result<Arc<Compiled>, Diagnostic> {
        self.stand_ins.get_or_make(text, |_| true, |text| wgsl::Unit::parse(text, SourceMap::default())?.stage(Vertex))
    }
}

impl Stages {
    fn into_program(self) -> Result<Program, Diagnostic> {
        let Self { convention, vertex, fragment, fills, warnings: link_warnings } = self;
        let mut warnings = Vec::new();
        for warning in vertex.warnings.iter().chain(&fragment.warnings).chain(&link_warnings) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        let maps = [&vertex.stage.map, &fragment.stage.map];
        let own_files = maps.iter().filter_map(|map| map.files().next());
        let mut sources: Vec<SourceFile> = Vec::new();
        for file in own_files.chain(maps.iter().flat_map(|map| map.files())) {
            if sources.iter().all(|known| known.path != file.path) {
                sources.push(file.clone());
            }
        }
        let interface = link::merge(&vertex.interface, &fragment.interface)?;
        Ok(Program {
            convention,
            vertex: vertex.stage.clone(),
            fragment: fragment.stage.clone(),
            fills,
            interface,
            sources,
            warnings,
        })
    }
}

/// A mistake in a file that both stages include is reported once.
fn both<A, B>(first: Result<A, Diagnostic>, second: Result<B, Diagnostic>) -> Result<(A, B), Vec<Diagnostic>> {
    match (first, second) {
        (Ok(first), Ok(second)) => Ok((first, second)),
        (first, second) => {
            let mut errors: Vec<_> = first.err().into_iter().chain(second.err()).collect();
            errors.dedup();
            Err(errors)
        }
    }
}

/// Builds from `files` unless none of those read last time has changed. Either way they count as read.
fn remembered<K: PartialEq, T>(
    recent: &Recent<K, Built<T>>,
    key: K,
    files: &Files,
    build: impl FnOnce(&K, &Files) -> Result<T, Diagnostic>,
) -> Result<Arc<T>, Diagnostic> {
    let own = files.fresh();
    let make = |key: &K| build(key, &own).map(|built| (Arc::new(built), Arc::new(own.inputs())));
    let found = recent.get_or_make(key, |(_, inputs)| files.unchanged(inputs), make);
    files.depend_on(&found.as_ref().map_or_else(|_| Arc::new(own.inputs()), |(_, inputs)| inputs.clone()));
    found.map(|(built, _)| built)
}

fn guarded<T: Send>(
    path: &Path,
    work: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    limits::with_deep_stack(work).map_err(|error| error.in_file(path))?
}
