//! The commands. They draw through the same renderer as the window.

mod arguments;
mod check;
mod draw;
pub mod probe_report;
mod progress;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command, Scene};

use crate::app::{self, Launch};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::preset::{self, Selection};
use crate::render::Gpu;
use crate::shader::{self, Compiler};

/// The user's files are at fault. A wrong call exits with 2, through clap.
const FAULT: u8 = 1;

type Outcome = Result<(), Vec<Diagnostic>>;

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == Compiler::WORKER_ARGUMENT) {
        shader::serve_glslang();
        return ExitCode::SUCCESS;
    }
    // With no desktop session, Mesa's layer for choosing among GPUs only prints an error, and takes its time.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(errors) => {
            errors.iter().for_each(Diagnostic::report);
            ExitCode::from(FAULT)
        }
    }
}

fn run(arguments: Arguments) -> Outcome {
    let program =
        std::env::current_exe().map_err(|error| Diagnostic::error(format!("cannot find the program: {error}")))?;
    let compiler = Arc::new(Compiler::new(program));
    match arguments.command {
        None => window(&arguments.scene, compiler),
        Some(Command::Check { paths, json }) => check(&paths, json, &compiler),
        Some(Command::Probe { scene, pixel, json }) => draw::probe(&scene, pixel, json, compiler),
        Some(Command::Export { scene, options }) => draw::export(&scene, &options, compiler),
        Some(Command::Render { scene, output }) => draw::render(&scene, &output, compiler),
        Some(Command::New { folder, preset }) => new(&folder, preset),
        Some(Command::Info) => info(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shadelab", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

/// Unlike `println!`, takes a reader that has gone away (`| head`) calmly.
fn print(text: &str) -> Outcome {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write the output: {error}")).into())
        }
        _ => Ok(()),
    }
}

fn window(scene: &Scene, compiler: Arc<Compiler>) -> Outcome {
    // A broken file opens the window, to be mended there; a name that leads nowhere is a slip of the fingers.
    let missing = scene
        .paths
        .iter()
        .filter(|path| !files::is_folder(path))
        .filter_map(|path| Files::default().open(path, u64::MAX).err());
    let unknown = scene
        .preset
        .as_ref()
        .and_then(|_| scene.selection().open(&Files::default()).err())
        .filter(|error| error.path().is_none());
    let errors: Vec<_> = missing.chain(unknown).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let launch = Launch {
        selection: scene.selection(),
        tweaks: scene.tweaks(),
        seconds: scene.time,
        samples: scene.msaa,
        compiler,
    };
    Ok(app::run(launch, scene.size)?)
}

fn check(paths: &[PathBuf], json: bool, compiler: &Arc<Compiler>) -> Outcome {
    let report = check::run(paths, compiler)?;
    if !json {
        report.diagnostics.iter().for_each(Diagnostic::report);
    }
    print(&if json { report.json() } else { report.table() })?;
    if report.passed() { Ok(()) } else { Err(Vec::new()) }
}

fn new(folder: &Path, name: Option<String>) -> Outcome {
    let files = Files::default();
    let (preset, origin) = Selection { paths: Vec::new(), preset: name }.open(&files)?;
    let copied = preset::copy(&preset, &origin, folder, &files)?;
    print(&format!("Wrote {} and its shaders. Open it with: shadelab {}", copied.preset.display(), folder.display()))
}

fn info() -> Outcome {
    let gpu = Gpu::new()?;
    let wgpu::AdapterInfo { name, device_type, backend, driver, driver_info, .. } = gpu.adapter.get_info();
    let lines = [
        format!("shadelab {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH),
        format!("adapter: {name} ({device_type:?}, {backend})"),
        format!("driver: {driver} {driver_info}"),
        format!("most samples a pixel: {}", gpu.samples(u32::MAX)),
        format!("features in use: {}", gpu.device.features()),
        format!("{:#?}", gpu.limits),
    ];
    print(&lines.join("\n"))
}
