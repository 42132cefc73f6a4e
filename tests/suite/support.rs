//! What the tests share: a scratch folder, the program, and a way to draw in this process.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use glam::UVec2;
use image::RgbaImage;
use shadelab::diagnostic::Diagnostic;
use shadelab::files::Files;
use shadelab::lab::Lab;
use shadelab::preset::{Preset, Selection};
use shadelab::project::{Frame, Loader, Moment};
use shadelab::render::{Gpu, Pipelines};
use shadelab::shader::Compiler;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_shadelab");
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn compiler() -> Arc<Compiler> {
    static COMPILER: LazyLock<Arc<Compiler>> = LazyLock::new(|| Arc::new(Compiler::new(PROGRAM.into())));
    COMPILER.clone()
}

pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
    GPU.clone()
}

pub fn case(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(path)
}

pub fn selection(path: &Path) -> Selection {
    Selection { paths: vec![path.to_owned()], preset: None }
}

pub fn named(preset: &str) -> Selection {
    Selection { paths: Vec::new(), preset: Some(preset.to_owned()) }
}

/// A fragment shader that fills the picture with one colour.
pub fn solid([r, g, b]: [u8; 3]) -> String {
    format!("precision highp float;\nvoid main() {{\n    gl_FragColor = vec4(vec3({r}, {g}, {b}) / 255.0, 1.0);\n}}\n")
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// `program` in this folder, with no display. `arguments` have spaces between them.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(PROGRAM, arguments))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn expect(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "exit {:?}: {}",
            self.status,
            self.stderr
        );
        self
    }
}

pub struct Studio {
    pub loader: Loader,
    pub lab: Lab,
}

impl Studio {
    pub fn new() -> Self {
        Self { loader: Loader::new(compiler()), lab: Lab::new(Pipelines::new(gpu()), 1) }
    }

    pub fn try_frame(
        &mut self,
        selection: &Selection,
        edit: impl FnOnce(&mut Preset),
    ) -> Result<Frame, Vec<Diagnostic>> {
        let (project, preset) = self.loader.open(selection, &Files::default(), |preset| {
            let mut preset = preset.clone();
            edit(&mut preset);
            Ok(preset)
        })?;
        Ok(Frame::new(&project, preset, Moment::at(0.0)).unwrap())
    }

    #[track_caller]
    pub fn frame(&mut self, selection: &Selection, edit: impl FnOnce(&mut Preset)) -> Frame {
        self.try_frame(selection, edit).unwrap_or_else(|errors| panic!("{selection:?}: {}", errors[0]))
    }

    /// As it stands, with no feedback played.
    pub fn picture(&mut self, frame: &Frame, size: UVec2) -> Result<RgbaImage, Diagnostic> {
        self.lab.exhibit(frame, size)?.picture().read(&gpu())
    }
}

pub fn color_at(image: &RgbaImage, x: u32, y: u32) -> [u8; 3] {
    let [r, g, b, _] = image.get_pixel(x, y).0;
    [r, g, b]
}

/// The share of pixels that are more than 3/255 apart.
pub fn mismatch(a: &RgbaImage, b: &RgbaImage) -> f32 {
    assert_eq!(a.dimensions(), b.dimensions());
    let apart = a.pixels().zip(b.pixels()).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 3));
    apart.count() as f32 / a.pixels().len() as f32
}
