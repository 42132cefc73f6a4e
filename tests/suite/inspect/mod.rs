//! The variable view, the probe and the loop guard, on the GPU.

mod cases;
mod guard;
mod probe;
mod show;
mod widgets;

use std::path::Path;

use glam::UVec2;
use image::RgbaImage;
use shadelab::diagnostic::Diagnostic;
use shadelab::preset::{Mode, Preset, Shown};
use shadelab::project::Frame;
use shadelab::shader::inspect::{Detail, Probe, Reading};

use crate::support::{Folder, Studio, color_at, selection};

const SIZE: UVec2 = UVec2::splat(16);

struct Scene {
    studio: Studio,
    frame: Frame,
}

impl Scene {
    fn open(path: &Path, edit: impl FnOnce(&mut Preset)) -> Self {
        let mut studio = Studio::new();
        Self { frame: studio.frame(&selection(path), edit), studio }
    }

    /// Opens the first of `files`.
    fn of_files(files: &[(&str, &str)], edit: impl FnOnce(&mut Preset)) -> Self {
        let folder = Folder::new();
        let paths: Vec<_> = files.iter().map(|(name, text)| folder.write(name, text)).collect();
        Self::open(&paths[0], edit)
    }

    /// A shader that fills the picture, in WGSL or else in GLSL ES 3.00. The line numbers are those of `source`.
    fn edited(source: &str, edit: impl FnOnce(&mut Preset)) -> Self {
        match source.contains("@fragment") {
            true => Self::of_files(&[("a.wgsl", source)], edit),
            false => {
                let source = source.replacen('\n', "#version 300 es\nprecision highp float; out vec4 colour; ", 1);
                Self::of_files(&[("a.frag", &source)], edit)
            }
        }
    }

    fn of(source: &str) -> Self {
        Self::edited(source, |_| {})
    }

    fn showing(source: &str, name: &str, shown: Shown) -> Self {
        Self::edited(source, |preset| {
            (preset.view.mode, preset.view.variable) = (Mode::Variable, Shown { name: Some(name.into()), ..shown });
        })
    }

    fn draw(&mut self) -> Result<RgbaImage, Diagnostic> {
        self.studio.picture(&self.frame, SIZE)
    }

    /// In the top row.
    fn colours<const N: usize>(&mut self, columns: [u32; N]) -> [[u8; 3]; N] {
        let picture = self.draw().unwrap();
        columns.map(|x| color_at(&picture, x, 0))
    }

    /// With history, once it is seen that the quick probe says the same about all else.
    fn probe(&mut self, x: u32, y: u32) -> Option<Probe> {
        self.draw().unwrap();
        let [quick, full] = [(0, Detail::Values), (1, Detail::History)]
            .map(|(slot, detail)| self.studio.lab.probe(slot, &self.frame, UVec2::new(x, y), detail).unwrap());
        let mut shortened = full.clone();
        shortened.iter_mut().flat_map(|probe| &mut probe.readings).for_each(|reading| reading.history.clear());
        // As text, since a NaN is never equal to itself.
        assert_eq!(format!("{quick:?}"), format!("{shortened:?}"));
        full
    }
}

fn reading<'a>(probe: &'a Probe, label: &str) -> &'a Reading {
    let found = probe.readings.iter().find(|reading| reading.variable.label == label);
    found.unwrap_or_else(|| panic!("no `{label}` among {:?}", labels(probe)))
}

fn labels(probe: &Probe) -> Vec<&str> {
    probe.readings.iter().map(|reading| reading.variable.label.as_str()).collect()
}
