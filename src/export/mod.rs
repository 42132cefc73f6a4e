//! A view with its labels, as one image or as an animation.

mod animation;
mod sheet;

use std::path::PathBuf;

use glam::UVec2;
use image::codecs::gif::{GifEncoder, Repeat};

pub use animation::Animation;

use crate::diagnostic::Diagnostic;
use crate::files;
use crate::lab::Lab;
use crate::project::Frame;
use sheet::Sheet;

/// GIF counts in hundredths of a second, of which this is a whole number.
pub const FRAMES_A_SECOND: u32 = 25;
pub const MOST_FRAMES: u32 = 3000;

#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    /// An animation is one file if this is a `.gif`, else a numbered file for each frame.
    pub path: PathBuf,
    pub size: UVec2,
    pub animation: Option<Animation>,
    pub frames: u32,
    pub language: String,
    pub theme: egui::Theme,
}

impl Export {
    pub const DEFAULT_FRAMES: u32 = 75;

    /// Every file that it will write.
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.animation.is_none() || self.is_gif() {
            return vec![self.path.clone()];
        }
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = self.path.extension().map_or("png".into(), |extension| extension.to_string_lossy());
        (0..self.frames).map(|index| self.path.with_file_name(format!("{stem}-{index:04}.{extension}"))).collect()
    }

    /// Tells `progress` the fraction done before each frame.
    pub fn run(&self, lab: &mut Lab, frame: &Frame, progress: impl Fn(f32)) -> Result<(), Diagnostic> {
        let mut sheet = Sheet::new(lab, self)?;
        let Some(animation) = &self.animation else { return files::write_image(&self.path, sheet.draw(frame)?) };
        let unwritable =
            |error: image::ImageError| Diagnostic::error(format!("cannot make the GIF: {error}")).in_file(&self.path);
        let (paths, mut bytes) = (self.paths(), Vec::new());
        let mut gif = GifEncoder::new_with_speed(&mut bytes, 20);
        gif.set_repeat(Repeat::Infinite).map_err(unwritable)?;
        for index in 0..self.frames {
            progress(index as f32 / self.frames as f32);
            let image = sheet.draw(&animation.frame(frame, index, self.frames)?)?;
            if self.is_gif() {
                let delay = image::Delay::from_numer_denom_ms(1000, FRAMES_A_SECOND);
                gif.encode_frame(image::Frame::from_parts(image, 0, 0, delay)).map_err(unwritable)?;
            } else {
                files::write_image(&paths[index as usize], image)?;
            }
        }
        drop(gif);
        if self.is_gif() { files::write_atomically(&self.path, &bytes) } else { Ok(()) }
    }

    fn is_gif(&self) -> bool {
        files::extension(&self.path) == "gif"
    }
}
