//! Whole frames of the window at 1280x720, panels included, drawn into a texture in place of a screen.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use egui::{Context, Pos2, RawInput, Rect, vec2};
use glam::{UVec2, Vec2};
use shadelab::app::{Launch, Workbench};
use shadelab::lab::usual_comparison;
use shadelab::live::Wake;
use shadelab::preset::{Compare, Layout, Mode, Selection};
use shadelab::render::{Gpu, Plate};
use shadelab::shader::Compiler;
use shadelab::ui::theme;

use crate::measure;

const RUNS: usize = 15;

/// File name and text. `SEED` makes each save new to the driver's cache.
const DIALECTS: &[(&str, &str)] = &[
    (
        "es100.frag",
        "precision highp float;\nvarying vec3 vNormal;\nvoid main() { gl_FragColor = vec4(pow(abs(normalize(vNormal)), vec3(SEED)), 1.0); }",
    ),
    (
        "es300.frag",
        "#version 300 es\nprecision highp float;\nin vec3 vNormal;\nout vec4 c;\nvoid main() { c = vec4(pow(abs(normalize(vNormal)), vec3(SEED)), 1); }",
    ),
    (
        "330.frag",
        "#version 330 core\nin vec3 vNormal;\nout vec4 c;\nvoid main() { c = vec4(pow(abs(normalize(vNormal)), vec3(SEED)), 1); }",
    ),
    ("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(pow(p / iResolution.xy, vec2(SEED)), 0, 1); }"),
    (
        "a.wgsl",
        "@fragment fn f(@location(0) normal: vec3f) -> @location(0) vec4f { return vec4f(pow(abs(normalize(normal)), vec3f(SEED)), 1); }",
    ),
];

struct Window {
    workbench: Workbench,
    context: Context,
    screen: Plate,
    frames: u64,
    woken: Receiver<()>,
}

impl Window {
    fn open(gpu: &Gpu, selection: Selection) -> Self {
        let compiler = Arc::new(Compiler::new(env!("CARGO_BIN_EXE_shadelab").into()));
        let launch = Launch { selection, tweaks: Default::default(), seconds: 0.0, samples: None, compiler };
        let (waker, woken) = mpsc::channel();
        let wake: Wake = Arc::new(move || _ = waker.send(()));
        let workbench =
            Workbench::new(&launch, launch.session(wake.clone()), gpu.clone(), wgpu::TextureFormat::Rgba8Unorm, wake);
        let mut window = Self { workbench, context: Context::default(), screen: Plate::default(), frames: 0, woken };
        theme::install(&window.context);
        window.until(|workbench| !workbench.session.is_loading());
        // Until the list and its thumbnails are done.
        while window.woken.recv_timeout(Duration::from_millis(1500)).is_ok() {
            window.frame();
        }
        window
    }

    fn frame(&mut self) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
        // Time stands still, so that no frame is the antialiased one of a picture at rest.
        let input = RawInput { screen_rect, time: Some(0.0), ..RawInput::default() };
        let output = self.context.run_ui(input, |ui| self.workbench.ui(ui));
        let gpu = self.workbench.lab.renderer.gpu().clone();
        self.frames += 1;
        let draw = |target: &_| self.workbench.compositor.draw(&self.context, output, Some(target));
        self.screen.hold(&gpu, UVec2::new(1280, 720), self.frames, draw);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    /// Draws whenever it is woken, as the real one does, and returns how many frames that took.
    fn until(&mut self, is_done: impl Fn(&Workbench) -> bool) -> u64 {
        let before = self.frames;
        while !is_done(&self.workbench) {
            self.woken.recv().unwrap();
            self.woken.try_iter().count();
            self.frame();
        }
        assert_eq!(self.workbench.session.errors, []);
        self.frames - before
    }

    fn save(&mut self, path: &Path, text: &str) {
        let before = self.workbench.session.project().cloned().unwrap();
        fs::write(path, seeded(text)).unwrap();
        self.until(|workbench| !Arc::ptr_eq(workbench.session.project().unwrap(), &before));
    }

    fn switch(&mut self, selection: Selection) -> u64 {
        self.workbench.session.switch(selection);
        self.until(|workbench| !workbench.session.is_loading())
    }

    fn orbit(&mut self) {
        let mut camera = self.workbench.session.frame().unwrap().camera;
        camera.orbit(Vec2::X * 0.01);
        self.workbench.session.preset.camera.position = Some(camera.position);
        self.frame();
    }
}

fn seeded(text: &str) -> String {
    let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_micros();
    text.replace("SEED", &format!("1.{seed:06}"))
}

fn file(path: PathBuf) -> Selection {
    Selection { paths: vec![path], preset: None }
}

pub fn run() {
    let (gpu, folder) = (Gpu::new().unwrap(), tempfile::tempdir().unwrap());
    views(&gpu);
    let write = |name: &str, text: &str| {
        fs::write(folder.path().join(name), seeded(text)).unwrap();
        folder.path().join(name)
    };
    let mut window = Window::open(&gpu, file(write(DIALECTS[0].0, DIALECTS[0].1)));
    for (name, text) in DIALECTS {
        window.switch(file(write(name, text)));
        measure(&format!("save to frame: {name}"), RUNS, || window.save(&folder.path().join(name), text));
    }
    let included = write("power.glsl", "const highp float POWER = SEED;");
    window.switch(file(write(
        "whole.frag",
        &format!("#include \"power.glsl\"\n{}", DIALECTS[0].1.replace("SEED", "POWER")),
    )));
    measure("save to frame: an include", RUNS, || window.save(&included, "const highp float POWER = SEED;"));

    let preset = |index: usize| {
        write(&format!("{index}.glsl"), DIALECTS[0].1);
        file(write(&format!("{index}.toml"), &format!("version = 1\nshader.fragment = '{index}.glsl'\n")))
    };
    let presets: Vec<_> = (0..RUNS).map(preset).collect();
    for name in ["switch to a new preset, like es100.frag", "switch to one seen before"] {
        let (mut next, mut frames) = (presets.iter().cloned(), 0);
        measure(name, RUNS, || frames += window.switch(next.next().unwrap()));
        println!("    frames a switch: {:.1}", frames as f64 / RUNS as f64);
    }
}

fn views(gpu: &Gpu) {
    let mut window = Window::open(gpu, Selection::default());
    measure("a frame of the panels alone", RUNS, || window.frame());
    let plain = measure("orbiting: shaded", RUNS, || window.orbit());
    let compare = usual_comparison(&window.workbench.session.frame().unwrap());
    for (name, mode, layout) in [
        ("terms", Mode::Terms, None),
        ("compare side by side", Mode::Compare, Some(Layout::SideBySide)),
        ("compare by wipe", Mode::Compare, Some(Layout::Wipe)),
        ("compare by difference", Mode::Compare, Some(Layout::Difference)),
        ("vectors", Mode::Vectors, None),
        ("lobe", Mode::Lobe, None),
    ] {
        let view = &mut window.workbench.session.preset.view;
        (view.mode, view.compare) = (mode, layout.map(|layout| Compare { layout, ..compare.clone() }));
        window.orbit();
        let time = measure(&format!("orbiting: {name}"), RUNS, || window.orbit());
        println!("    times the shaded view: {:.2}", time.div_duration_f64(plain));
    }
}
