//! Everything in the window, with no window: each frame takes the news, lays out the panels, draws, and obeys.

mod commands;
mod drawing;
mod keys;
mod panels;
mod resolution;
mod writing;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Ui;
use glam::UVec2;

use super::thumbnails::Thumbnails;
use crate::diagnostic::Diagnostic;
use crate::lab::{Lab, Tile};
use crate::live::{Session, Wake};
use crate::preset::Selection;
use crate::project::{Frame, Tweaks};
use crate::render::{Gpu, Picture, Pipelines};
use crate::shader::Compiler;
use crate::shader::inspect::Probe;
use crate::ui::command::{self, Command};
use crate::ui::compositor::Compositor;
use crate::ui::dialog::Dialog;
use crate::ui::editor::Editor;
use crate::ui::file_dialog::FileDialog;
use crate::ui::inspect::ProbeTable;
use crate::ui::library::Tab;
use crate::ui::settings::Settings;
use crate::ui::stage::Navigator;
use crate::ui::theme;
use commands::Browsing;
use resolution::Resolution;
use writing::Exporting;

/// How often progress is looked at while something loads or exports.
const PROGRESS_RATE: Duration = Duration::from_millis(100);

/// What the window opens on.
#[derive(Clone)]
pub struct Launch {
    pub selection: Selection,
    pub tweaks: Tweaks,
    pub seconds: f32,
    pub samples: Option<u32>,
    pub compiler: Arc<Compiler>,
}

impl Launch {
    pub fn session(&self, wake: Wake) -> Session {
        Session::new(self.selection.clone(), self.tweaks.clone(), self.seconds, self.compiler.clone(), wake)
    }

    fn samples(&self) -> u32 {
        self.samples.unwrap_or(Lab::DEFAULT_SAMPLES)
    }

    /// For a picture that is changing. Antialiasing takes a software driver longer than the picture itself.
    fn quick_samples(&self, gpu: &Gpu) -> u32 {
        if gpu.is_software { self.samples.unwrap_or(1) } else { self.samples() }
    }
}

/// What the last drawing found, for the panels to show.
#[derive(Default)]
struct Findings {
    picture: Option<Picture>,
    diagnostics: Vec<Diagnostic>,
    probes: Vec<Option<Probe>>,
    tiles: Vec<Tile>,
    range: Option<[f32; 2]>,
    cost: Option<Duration>,
}

/// The panels' own state.
#[derive(Default)]
struct Panels {
    editor: Editor,
    settings: Settings,
    probe_table: ProbeTable,
    navigator: Navigator,
    browser: FileDialog<Browsing>,
    dialog: Option<Dialog>,
    is_source_open: bool,
    is_presenting: bool,
    is_help_open: bool,
}

pub struct Workbench {
    pub session: Session,
    pub compositor: Compositor,
    pub lab: Lab,
    launch: Launch,
    wake: Wake,
    thumbnails: Thumbnails,
    panels: Panels,
    tab: Tab,
    language: &'static str,
    findings: Findings,
    resolution: Resolution,
    /// The pixel last clicked, from the top left.
    probed: Option<UVec2>,
    /// The size of the picture that it is a pixel of.
    probed_size: Option<UVec2>,
    message: String,
    /// A changed file whose picture has not been drawn yet, and when the change was noticed.
    reloading: Option<(PathBuf, Instant)>,
    /// Those on standard error already.
    reported: Vec<Diagnostic>,
    /// Of the last save or export, until the next.
    write_error: Option<Diagnostic>,
    exporting: Option<Exporting>,
    has_quit: bool,
}

impl Workbench {
    /// `format` is that of the surface that the compositor will draw to.
    pub fn new(launch: &Launch, session: Session, gpu: Gpu, format: wgpu::TextureFormat, wake: Wake) -> Self {
        let lab = Lab::new(Pipelines::new(gpu.clone()), launch.quick_samples(&gpu));
        session.build_for(lab.renderer.pipelines.clone(), lab.samples());
        Self {
            session,
            lab,
            compositor: Compositor::new(gpu.clone(), format),
            thumbnails: Thumbnails::new(gpu, launch.compiler.clone(), wake.clone()),
            tab: if launch.selection.paths.is_empty() { Tab::Presets } else { Tab::Shaders },
            launch: launch.clone(),
            wake,
            panels: Panels::default(),
            language: theme::system_language(),
            findings: Findings::default(),
            resolution: Resolution::default(),
            probed: None,
            probed_size: None,
            message: String::new(),
            reloading: None,
            reported: Vec::new(),
            write_error: None,
            exporting: None,
            has_quit: false,
        }
    }

    /// Goes on with another device, after the last was lost.
    pub fn move_to(&mut self, gpu: Gpu, format: wgpu::TextureFormat) {
        self.lab = Lab::new(Pipelines::new(gpu.clone()), self.launch.quick_samples(&gpu));
        self.session.build_for(self.lab.renderer.pipelines.clone(), self.lab.samples());
        self.session.clock.moment.frame = 0;
        self.compositor = Compositor::new(gpu.clone(), format);
        self.thumbnails = Thumbnails::new(gpu, self.launch.compiler.clone(), self.wake.clone());
        self.findings = Findings::default();
        self.message = "The GPU was lost, and has been started again".to_owned();
    }

    /// Asks first if there are unsaved edits.
    pub fn quit(&mut self) {
        self.obey_guarded(Command::Quit);
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// The one last drawn.
    pub fn picture(&self) -> Option<&Picture> {
        self.findings.picture.as_ref()
    }

    pub fn title(&self) -> String {
        let preset = &self.session.preset;
        let file =
            self.session.project().map(|project| project.origin.path.clone().unwrap_or(preset.request(None).fragment));
        let name = file.map(|path| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let name = preset.title.as_ref().map(|title| title.get(self.language).to_owned()).or(name);
        let mark = if self.panels.editor.has_unsaved() { "* " } else { "" };
        name.map_or_else(|| "shadelab".to_owned(), |name| format!("{mark}{name} - shadelab"))
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.compositor.begin_pass();
        self.take_news();
        let frame = self.session.frame();
        let is_animated = frame.as_ref().is_some_and(Frame::is_animated);
        if context.current_pass_index() == 0 {
            self.session.clock.tick(is_animated, Instant::now());
        }
        let is_listening = frame.as_ref().is_some_and(keys::is_read);
        if is_listening {
            keys::forward(&context, &mut self.session.clock.moment.keyboard);
        }

        let mut commands = self.opened_files(&context);
        self.panels(ui, frame.as_ref(), &mut commands);
        match self.panels.dialog.as_mut().map(|dialog| dialog.show(&context)) {
            Some(answer) => answer.into_iter().for_each(|answer| self.take_answer(&context, answer)),
            None => commands.extend(command::pressed(&context, !is_listening)),
        }
        self.panels.is_help_open = self.panels.is_help_open && crate::ui::help::show(&context);
        if !commands.is_empty() {
            context.request_repaint();
        }
        commands.into_iter().for_each(|command| self.obey(&context, command));
        self.session.commit(context.input(|input| input.pointer.any_down()));

        self.report();
        if (is_animated && self.session.clock.is_playing) || self.session.is_gliding() {
            context.request_repaint();
        } else if self.session.is_loading() || self.progress().is_some() {
            context.request_repaint_after(PROGRESS_RATE);
        }
    }

    fn take_news(&mut self) {
        let reload = self.session.receive();
        if reload.is_stirred {
            self.panels.editor.files_changed();
        }
        if reload.is_switch {
            self.lab.restart();
            self.session.clock.moment.frame = 0;
            (self.probed, self.panels.probe_table, self.resolution) = Default::default();
            if self.session.step().is_some() {
                self.tab = Tab::Lessons;
            }
        }
        if let Some(cause) = reload.cause {
            self.thumbnails.forget(&cause.0);
            self.reloading = Some(cause);
        }
        self.finish_export();
    }

    /// Errors first.
    fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all: Vec<_> = self.write_error.iter().chain(&self.session.errors).cloned().collect();
        // Warnings about the last good picture would only hide the errors.
        let is_broken = !all.is_empty();
        all.extend(self.findings.diagnostics.iter().filter(|found| found.is_error() || !is_broken).cloned());
        all.sort_by_key(|diagnostic| !diagnostic.is_error());
        all
    }

    fn report(&mut self) {
        let current = self.diagnostics();
        current.iter().filter(|diagnostic| !self.reported.contains(diagnostic)).for_each(Diagnostic::report);
        self.reported = current;
    }

    fn progress(&self) -> Option<(String, f32)> {
        let loading = self
            .session
            .activity()
            .current()
            .map(|(path, fraction)| (format!("Loading {}", file_name(&path)), fraction));
        self.exporting.as_ref().map(Exporting::progress).or(loading)
    }
}

fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
