//! The PATHs and `--preset`, as one preset.

use std::path::{Path, PathBuf};

use super::channels::{CHANNELS, channel_name};
use super::kind::Kind;
use super::{catalog, folder, shadertoy, stages};
use crate::diagnostic::Diagnostic;
use crate::files::{Files, absolute, builtin};
use crate::preset::{Camera, Geometry, Model, Origin, Preset, TextureSource, Value, load};
use crate::shader::{FileStage, stage_of};

/// What the user asked to see: the PATHs and `--preset`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub paths: Vec<PathBuf>,
    pub preset: Option<String>,
}

/// Files by kind, each once.
#[derive(Default)]
pub(super) struct Sorted {
    pub presets: Vec<PathBuf>,
    pub shaders: Vec<PathBuf>,
    pub models: Vec<PathBuf>,
    pub images: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

impl Sorted {
    pub fn add(&mut self, kind: Kind, path: PathBuf) {
        match kind {
            Kind::Preset => self.presets.push(path),
            Kind::Shader => self.shaders.push(path),
            Kind::Model => self.models.push(path),
            Kind::Image => self.images.push(path),
            Kind::Folder => self.folders.push(path),
        }
    }
}

impl Selection {
    /// The preset that these paths stand for. Called again on every reload. Shader files are not compiled here.
    pub fn open(&self, files: &Files) -> Result<(Preset, Origin), Diagnostic> {
        let mut given = self.sorted(files)?;
        given.presets.extend(self.preset.as_ref().map(|name| catalog::find(name, self, files)).transpose()?);
        if self.paths.is_empty() && self.preset.is_none() {
            given.presets.push(builtin::presets().join("default.toml"));
        }
        for path in std::mem::take(&mut given.folders) {
            folder::complete(&mut given, &path, files)?;
        }
        let (mut preset, origin) = match given.presets.as_slice() {
            [] => Default::default(),
            [only] => load(only, files)?,
            [first, second, ..] => return Err(two_of("presets", first, second)),
        };
        if !given.shaders.is_empty() && !shadertoy::wire(&mut preset, &given.shaders, files)? {
            preset.shader = stages::choose(&given.shaders, &preset.shader, files)?;
        }
        replace_models(&mut preset, given.models);
        add_images(&mut preset, given.images, given.shaders.is_empty());
        Ok((preset, origin))
    }

    /// The selection after `dropped` files land on the window: each replaces what there was of its kind.
    pub fn with_dropped(&self, dropped: &[PathBuf], files: &Files) -> Self {
        let kind = |path: &Path| Kind::of(path, files).ok();
        let is_vertex = |path: &Path| stage_of(path, files) == Some(FileStage::Vertex);
        // A model is often dragged in with its materials, which it finds by itself.
        let has_known = dropped.iter().any(|path| kind(path).is_some());
        let has_materials = dropped.iter().any(|path| ["mtl", "bin"].contains(&&*crate::files::extension(path)));
        let is_wanted = |path: &&PathBuf| match kind(path) {
            Some(Kind::Image) => !has_materials,
            other => other.is_some() || !has_known,
        };
        let dropped: Vec<_> = dropped.iter().filter(is_wanted).cloned().collect();
        if dropped.iter().any(|path| matches!(kind(path), Some(Kind::Preset | Kind::Folder))) {
            return Self { paths: dropped, preset: None };
        }
        let replaces = |new: &Path, old: &Path| match kind(old) {
            None => true,
            Some(Kind::Shader) if is_vertex(new) => is_vertex(old),
            old => old == kind(new),
        };
        let kept = self.paths.iter().filter(|old| !dropped.iter().any(|new| replaces(new, old)));
        Self { paths: kept.chain(&dropped).cloned().collect(), preset: self.preset.clone() }
    }

    fn sorted(&self, files: &Files) -> Result<Sorted, Diagnostic> {
        let (mut sorted, mut seen) = (Sorted::default(), std::collections::HashSet::new());
        for path in &self.paths {
            let kind = Kind::of(path, files)?;
            // One image may well feed two channels.
            if seen.insert(absolute(path)) || kind == Kind::Image {
                sorted.add(kind, path.clone());
            }
        }
        Ok(sorted)
    }
}

pub(super) fn two_of(kind: &str, first: &Path, second: &Path) -> Diagnostic {
    Diagnostic::error(format!("there are two {kind}, this and {}; give one", first.display())).in_file(second)
}

/// What was placed for the old models goes too, so that the new ones are framed and lit.
fn replace_models(preset: &mut Preset, paths: Vec<PathBuf>) {
    if paths.is_empty() {
        return;
    }
    preset.models =
        paths.into_iter().map(|path| Model { geometry: Geometry::File(path), ..Model::default() }).collect();
    (preset.camera, preset.lights, preset.view.point) = (Camera::default(), None, None);
    for step in &mut preset.steps {
        (step.models, step.camera, step.lights) = (None, None, None);
        step.view.iter_mut().for_each(|view| view.point = None);
    }
}

/// With no shader of the user's to read it, the first image paints the model.
fn add_images(preset: &mut Preset, paths: Vec<PathBuf>, paints: bool) {
    for (index, path) in paths.into_iter().enumerate() {
        let image = Value::from(TextureSource::Image(path));
        if paints && index == 0 {
            preset.uniforms.insert("uSampler".into(), image.clone());
            preset.uniforms.insert("uTextureSample".into(), Value::Numbers(vec![1.0]));
        }
        preset.uniforms.insert(format!("u_tex{index}"), image.clone());
        // A channel that reads a pass keeps it.
        let channel = channel_name(index);
        let source = preset.uniforms.get(&channel).and_then(|value| value.texture()?.source.as_ref());
        if index < CHANNELS && !matches!(source, Some(TextureSource::Pass { .. })) {
            preset.uniforms.insert(channel, image);
        }
    }
}
