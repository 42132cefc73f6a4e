//! The variable view, the probe, the loop guard and the source pane.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use glam::UVec2;
use shadelab::files::{Files, MIB, builtin};
use shadelab::lab::Lab;
use shadelab::preset::{Mode, Selection};
use shadelab::project::{Frame, Loader, Moment};
use shadelab::render::{Gpu, Pipelines};
use shadelab::shader::Compiler;
use shadelab::shader::inspect::Detail;
use shadelab::ui::editor::{Editor, Input};

use crate::{measure, report, time};

const SIZE: UVec2 = UVec2::new(1280, 720);
const RUNS: usize = 7;

/// `STEPS` is constant or not, which decides whether the guard is needed, and `SEED` defeats the driver's cache.
const MARCHER: &str = "
float world(vec3 p) {
    float d = length(p) - 1.0, size = 0.2;
    for (int i = 0; i < 4; i++) { d += size * sin(p.x * 2.0) * sin(p.y * 2.0) * sin(p.z * SEED); p *= 2.1; size *= 0.4; }
    return d;
}
void mainImage(out vec4 colour, in vec2 pixel) {
    vec3 p = vec3(0, 0, -3), ray = normalize(vec3((pixel - 0.5 * iResolution.xy) / iResolution.y, 1));
    for (int i = 0; i < STEPS; i++) { float d = world(p); if (d < 1e-4 || p.z > 9.0) break; p += 0.3 * d * ray; }
    vec2 e = vec2(1e-3, 0);
    vec3 n = normalize(vec3(world(p + e.xyy), world(p + e.yxy), world(p + e.yyx)) - world(p));
    colour = vec4(0.5 + 0.5 * n, 1);
}";
const ENDLESS: &str = "void mainImage(out vec4 c, in vec2 p) { while (p.x > 0.0) p.y = sin(p.y + SEED); c = p.xyxy; }";

struct Bench {
    lab: Lab,
    loader: Loader,
    path: PathBuf,
    /// The shader itself, or a preset that names it.
    opened: PathBuf,
    seed: u128,
}

impl Bench {
    /// Saves a shader that the driver has never seen, and loads it.
    fn load(&mut self, source: &str) -> Frame {
        self.seed += 1;
        fs::write(&self.path, source.replace("SEED", &format!("2.{:06}", self.seed % 1_000_000))).unwrap();
        let selection = Selection { paths: vec![self.opened.clone()], preset: None };
        let (project, preset) = self.loader.open(&selection, &Files::default(), |preset| Ok(preset.clone())).unwrap();
        Frame::new(&project, preset, Moment::at(0.0)).unwrap()
    }

    /// The steps take turns, so that a machine whose speed drifts does not favour one.
    fn tools(&mut self, name: &str, source: &str, variable: &str) {
        let round = |_| {
            let start = Instant::now();
            let frame = self.load(source);
            self.lab.exhibit(&frame, SIZE).unwrap();
            let (reload, mut shown) = (start.elapsed(), frame.clone());
            (shown.preset.view.mode, shown.preset.view.variable.name) = (Mode::Variable, Some(variable.into()));
            let show = time(|| self.lab.exhibit(&shown, SIZE).unwrap());
            let mut probe = |pixel, detail| time(|| self.lab.probe(0, &frame, pixel, detail).unwrap().unwrap());
            let (first, next) = (SIZE / 2, SIZE / 2 + 1);
            [reload, show, probe(first, Detail::Values), probe(next, Detail::Values), probe(next, Detail::History)]
        };
        let rounds: Vec<_> = (0..3 * RUNS).map(round).collect();
        let steps = ["reload and draw", "show a variable", "first probe", "move the probe", "unfold first values"];
        for (index, step) in steps.iter().enumerate() {
            report(&format!("{name}: {step}"), rounds.iter().map(|round| round[index]).collect());
        }
    }

    fn frames(&mut self, name: &str, source: &str) {
        let frame = self.load(source);
        let mut size = SIZE;
        measure(name, RUNS, || {
            // An unchanged picture would not be drawn again.
            size.y ^= 1;
            self.lab.exhibit(&frame, size).is_ok()
        });
    }
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let compiler = Arc::new(Compiler::new(env!("CARGO_BIN_EXE_shadelab").into()));
    let mut bench = Bench {
        lab: Lab::new(Pipelines::new(Gpu::new().unwrap()), 1),
        loader: Loader::new(compiler),
        path: folder.path().join("a.frag"),
        opened: folder.path().join("a.frag"),
        seed: std::time::UNIX_EPOCH.elapsed().unwrap().as_millis(),
    };
    let phong = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/scenes/course-phong.frag"));
    let phong = phong.unwrap().replace("vFacing", "vNormal").replace("vPoint", "vFragPos").replace("2.2", "SEED");
    bench.tools("Phong", &phong, "diffuse");
    bench.tools("ray marcher", &MARCHER.replace("STEPS", "200"), "n");
    bench.frames("ray marcher at 1280x720, with no guard", &MARCHER.replace("STEPS", "200"));
    bench.frames("ray marcher at 1280x720, guarded", &MARCHER.replace("STEPS", "200 + iFrame"));
    bench.frames("an endless loop at 1280x720", ENDLESS);

    let copy = folder.path().join("default");
    assert!(Command::new(env!("CARGO_BIN_EXE_shadelab")).arg("new").arg(&copy).output().unwrap().status.success());
    (bench.path, bench.opened) = (copy.join("lighting.frag"), copy.join("default.toml"));
    let lighting = fs::read_to_string(&bench.path).unwrap().replace("uAmbient * kd", "uAmbient * kd / SEED");
    assert!(lighting.contains("SEED"));
    bench.tools("default preset", &lighting, "linear");
}

pub fn run_editor() {
    let folder = tempfile::tempdir().unwrap();
    let shader = Files::default().read_text(&builtin::shaders().join("lighting.frag"), MIB).unwrap();
    for lines in [300, 3000, 30_000] {
        let paths = [folder.path().join(format!("{lines}.frag"))];
        let text = shader.lines().cycle().take(lines).enumerate().map(|(number, line)| format!("{line} // {number}\n"));
        fs::write(&paths[0], text.collect::<String>()).unwrap();
        let (context, mut editor) = (egui::Context::default(), Editor::default());
        let mut frame = |events: Vec<egui::Event>| {
            let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(760.0, 260.0)));
            let output = context.run_ui(egui::RawInput { events, screen_rect, ..Default::default() }, |ui| {
                editor.show(ui, Input { paths: &paths, ..Input::default() });
            });
            context.tessellate(output.shapes, 1.0)
        };
        measure(&format!("{lines} lines: open"), 1, || frame(Vec::new()));
        let (pos, button, modifiers) = (egui::pos2(300.0, 100.0), egui::PointerButton::Primary, egui::Modifiers::NONE);
        for pressed in [true, false] {
            frame(vec![egui::Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        measure(&format!("{lines} lines: a still frame"), 21, || frame(Vec::new()));
        measure(&format!("{lines} lines: a key"), 21, || frame(vec![egui::Event::Text("x".into())]));
        assert!(editor.has_unsaved());
    }
}
