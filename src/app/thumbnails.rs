//! Small pictures of presets, drawn on a thread and a device of their own so that the window never waits for them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use crate::files::Files;
use crate::lab::Lab;
use crate::live::Wake;
use crate::preset::Selection;
use crate::project::{Frame, Loader, Moment};
use crate::render::{Gpu, Picture, Pipelines, Plate};
use crate::shader::Compiler;
use crate::ui::library::THUMBNAIL;

/// After this long with nothing to draw, the second device and its memory are given back.
const IDLE: Duration = Duration::from_secs(1);
/// Far enough in for feedback to show something.
const SECONDS: f32 = 1.0;

pub(super) struct Thumbnails {
    gpu: Gpu,
    /// `None` while it is awaited, and for a preset that cannot be drawn.
    known: HashMap<PathBuf, Option<Picture>>,
    wanted: Sender<PathBuf>,
    drawn: Receiver<(PathBuf, RgbaImage)>,
}

impl Thumbnails {
    pub fn new(gpu: Gpu, compiler: Arc<Compiler>, wake: Wake) -> Self {
        let ((wanted, requests), (results, drawn)) = (mpsc::channel::<PathBuf>(), mpsc::channel());
        let shared = gpu.clone();
        thread::spawn(move || {
            while let Ok((first, Ok(gpu))) = requests.recv().map(|first| (first, shared.sibling())) {
                let (mut loader, mut lab) = (Loader::new(compiler.clone()), Lab::new(Pipelines::new(gpu), 1));
                for path in std::iter::once(first).chain(std::iter::from_fn(|| requests.recv_timeout(IDLE).ok())) {
                    if let Some(image) = draw(&mut loader, &mut lab, &path) {
                        if results.send((path, image)).is_err() {
                            return;
                        }
                        wake();
                    }
                }
            }
        });
        Self { gpu, known: HashMap::new(), wanted, drawn }
    }

    /// The preset's picture, if it has been drawn. If not, it will be.
    pub fn get(&mut self, path: &Path) -> Option<Picture> {
        for (path, image) in self.drawn.try_iter() {
            self.known.insert(path, Some(Plate::default().upload(&self.gpu, image)));
        }
        let ask = || {
            _ = self.wanted.send(path.to_owned());
            None
        };
        self.known.entry(path.to_owned()).or_insert_with(ask).clone()
    }

    pub fn forget(&mut self, path: &Path) {
        self.known.retain(|known, _| crate::files::absolute(known) != crate::files::absolute(path));
    }
}

fn draw(loader: &mut Loader, lab: &mut Lab, path: &Path) -> Option<RgbaImage> {
    let selection = Selection { paths: vec![path.to_owned()], preset: None };
    let (project, preset) = loader.open(&selection, &Files::default(), |preset| Ok(preset.picture_only())).ok()?;
    let size = UVec2::new(THUMBNAIL.x as u32, THUMBNAIL.y as u32) * 2;
    lab.restart();
    let frame = lab.play(&Frame::new(&project, preset, Moment::at(SECONDS))?, size, None).ok()?;
    lab.exhibit(&frame, size).ok()?.picture().read(lab.renderer.gpu()).ok()
}
