//! The command line's grammar.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use glam::UVec2;

use crate::preset::{Selection, Value, parse_assignment};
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
    /// Samples per pixel; 1 turns antialiasing off [default: 4, or 1 in a window without a GPU]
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

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|seconds: &f32| seconds.is_finite()).ok_or("expected a number of seconds")
}

fn samples(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|count| [1, 2, 4, 8, 16].contains(count)).ok_or("expected 1, 2, 4, 8 or 16")
}
