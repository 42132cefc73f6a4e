//! The command line's grammar.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use glam::UVec2;

use crate::export::{Animation, Export, MOST_FRAMES};
use crate::preset::{Mode, Selection, Value, parse_assignment};
use crate::project::Tweaks;

/// A hot-reloading shader playground and lighting lab for GLSL and WGSL.
///
/// With no command, opens the window and watches every file in use.
#[derive(Parser)]
#[command(name = "shadelab", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub scene: Scene,
}

#[derive(Subcommand)]
pub enum Command {
    /// Draw the picture without a window or a display
    Render {
        #[command(flatten)]
        scene: Scene,
        /// The image to write: PNG, or another format by its extension
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Compile and link without a GPU
    Check {
        /// Shaders, presets or folders
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        /// Print the results as JSON, for editors
        #[arg(long)]
        json: bool,
    },
    /// Print every variable's value at one pixel
    Probe {
        #[command(flatten)]
        scene: Scene,
        /// Counted from the top left
        #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true)]
        pixel: UVec2,
        /// Print JSON in place of a table
        #[arg(long)]
        json: bool,
    },
    /// Draw a view with its labels, as an image or an animation
    Export {
        #[command(flatten)]
        scene: Scene,
        #[command(flatten)]
        options: ExportOptions,
    },
    /// Write an editable copy of a preset and its shaders
    New {
        folder: PathBuf,
        /// The preset to copy, if not the default one
        #[arg(long, value_name = "NAME")]
        preset: Option<String>,
    },
    /// Print the GPU adapter and its limits, for bug reports
    Info,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Scene {
    /// Presets, shaders, models, images or folders, in any order
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A built-in or workspace preset or lesson
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
    /// The lesson's step, from 1
    #[arg(long, value_name = "N")]
    pub step: Option<NonZeroUsize>,
    /// The window's or the picture's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// The clock
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds, allow_negative_numbers = true)]
    pub time: f32,
    /// Samples per pixel; 1 turns antialiasing off [default: 4]
    #[arg(long, value_name = "N", value_parser = samples)]
    pub msaa: Option<u32>,
    /// A uniform's value; may repeat
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub set: Vec<(String, Value)>,
    /// Draw that variable of the fragment shader in place of its output
    #[arg(long, value_name = "VARIABLE")]
    pub show: Option<String>,
    /// Draw, show or probe that pass in place of the picture
    #[arg(long, value_name = "NAME")]
    pub pass: Option<String>,
}

#[derive(Args)]
pub struct ExportOptions {
    /// An image. For an animation, a .gif, or an image whose name gets each frame's number
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// In place of the preset's own view
    #[arg(long, value_name = "VIEW", value_parser = PossibleValuesParser::new(VIEWS.map(|(name, _)| name)).map(view))]
    pub view: Option<Mode>,
    /// Take the camera once around its target
    #[arg(long, group = "motion")]
    turntable: bool,
    /// Take a uniform, or the first light's `intensity`, from one value to another
    #[arg(long, group = "motion", value_name = "NAME=FROM..TO", value_parser = sweep)]
    sweep: Option<Animation>,
    /// How many frames, at 25 a second; alone, it lets the clock run [default: 75]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(MOST_FRAMES)))]
    frames: Option<u32>,
    /// The language of labels that a lesson gives in several
    #[arg(long, value_name = "CODE", default_value = "en")]
    language: String,
    /// Labels on a light ground
    #[arg(long)]
    light: bool,
}

const VIEWS: [(&str, Mode); 5] = [
    ("shaded", Mode::Shaded),
    ("terms", Mode::Terms),
    ("compare", Mode::Compare),
    ("vectors", Mode::Vectors),
    ("lobe", Mode::Lobe),
];

impl ExportOptions {
    pub fn export(&self, size: UVec2) -> Export {
        Export {
            path: self.output.clone(),
            size,
            animation: self
                .sweep
                .clone()
                .or(self.turntable.then_some(Animation::Turntable))
                .or(self.frames.map(|_| Animation::Clock)),
            frames: self.frames.unwrap_or(Export::DEFAULT_FRAMES),
            language: self.language.clone(),
            theme: if self.light { egui::Theme::Light } else { egui::Theme::Dark },
        }
    }
}

impl Scene {
    pub fn selection(&self) -> Selection {
        Selection { paths: self.paths.clone(), preset: self.preset.clone() }
    }

    pub fn tweaks(&self) -> Tweaks {
        Tweaks {
            step: self.step.map(|step| step.get() - 1),
            uniforms: self.set.iter().cloned().collect(),
            show: self.show.clone(),
            pass: self.pass.clone(),
        }
    }

    pub fn picture_size(&self) -> UVec2 {
        self.size.unwrap_or(UVec2::new(1280, 720))
    }
}

fn pair(text: &str, separators: &[char]) -> Option<UVec2> {
    let (x, y) = text.split_once(separators)?;
    Some(UVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    pair(text, &['x', 'X', '×'])
        .filter(|size| size.min_element() > 0)
        .ok_or("expected a width and a height, such as 1280x720")
}

fn pixel(text: &str) -> Result<UVec2, &'static str> {
    pair(text, &[',']).ok_or("expected a column and a row, such as 640,360")
}

fn view(name: String) -> Mode {
    VIEWS.into_iter().find(|(known, _)| *known == name).map(|(_, mode)| mode).unwrap_or_default()
}

fn sweep(text: &str) -> Result<Animation, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let parsed = text.split_once('=').and_then(|(name, range)| {
        let (from, to) = range.split_once("..")?;
        Some(Animation::Sweep { name: name.trim().to_owned(), from: number(from)?, to: number(to)? })
    });
    parsed.ok_or("expected a name and a range, such as uExponent=1..256")
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|seconds: &f32| seconds.is_finite()).ok_or("expected a number of seconds")
}

fn samples(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|count| [1, 2, 4, 8, 16].contains(count)).ok_or("expected 1, 2, 4, 8 or 16")
}
