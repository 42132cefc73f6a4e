//! Compiles and links the stages of one program.

use std::path::{Path, PathBuf};

use super::Program;
use crate::diagnostic::Diagnostic;
use crate::files::Files;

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

/// Shared between threads. Remembers recent stages, so that an unchanged one is not compiled again.
pub struct Compiler {}

impl Compiler {
    /// Runs glslang in child processes: `program`, started with the one argument [`Compiler::WORKER_ARGUMENT`].
    pub fn new(_program: PathBuf) -> Self {
        todo!()
    }

    pub const WORKER_ARGUMENT: &str = "--glslang-worker";

    /// Starts building glslang's tables and returns at once, so that it overlaps with the GPU's start.
    pub fn warm_up(&self) {
        todo!()
    }

    pub fn compile(&self, _request: &Request, _files: &Files) -> Result<Program, Vec<Diagnostic>> {
        todo!()
    }
}

/// The child process's whole life: answers on standard output until standard input closes.
pub fn serve_glslang() {
    todo!()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileStage {
    Vertex,
    /// A WGSL file with a fragment entry point too, with or without a vertex one.
    Fragment,
    /// No entry point: a file to be included.
    Library,
}

/// What a shader file holds, by its name or else its content. `None` if it is not a shader.
pub fn stage_of(_path: &Path, _files: &Files) -> Option<FileStage> {
    todo!()
}

/// The programs among `paths`: each fragment shader, with the vertex shader that belongs to it.
pub fn pair_stages(_paths: &[PathBuf], _files: &Files) -> Vec<Request> {
    todo!()
}
