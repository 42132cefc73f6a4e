//! Two pictures under one camera, and how far they differ.

use glam::UVec2;
use image::RgbaImage;

use super::Lab;
use crate::diagnostic::Diagnostic;
use crate::preset::{Layout, TextureSource};
use crate::project::{Frame, Texels};
use crate::render::{Picture, Plate};

#[derive(Clone, Debug)]
pub struct Comparison {
    pub sides: [Picture; 2],
    /// Only in the layout that shows it.
    pub difference: Option<Difference>,
}

#[derive(Clone, Debug)]
pub struct Difference {
    /// Multiplied by `gain`.
    pub picture: Picture,
    pub gain: f32,
    /// Over every pixel's red, green and blue, in steps of 1/255.
    pub largest: u8,
    pub mean: f32,
}

#[derive(Default)]
pub(super) struct Desk {
    plate: Plate,
    last: Option<([Picture; 2], Difference)>,
}

impl Difference {
    pub const DEFAULT_GAIN: f32 = 8.0;
}

impl Lab {
    pub(super) fn compare(&mut self, frame: &Frame, size: UVec2) -> Result<Comparison, Diagnostic> {
        let compare = frame.preset.view.compare.clone().unwrap_or_default();
        let sides = match answer(frame) {
            // Drawn at the image's size, so that the errors are those of `render` and not of scaling.
            Some(texels) => {
                let image = self.renderer.loaded(texels);
                let image = self.renderer.preview(&mut self.sides[1].plate, &image, image.size());
                [self.shaded(0, frame, image.size())?, image]
            }
            None => [self.shaded(0, frame, size)?, self.shaded(1, frame.other_side().as_ref().unwrap_or(frame), size)?],
        };
        let gain = compare.gain.unwrap_or(Difference::DEFAULT_GAIN);
        let is_wanted = compare.layout == Layout::Difference && sides[0].size() == sides[1].size();
        let difference = is_wanted.then(|| self.difference(&sides, gain)).transpose()?;
        Ok(Comparison { sides, difference })
    }

    /// Runs the passes of the comparison's second side, unless that is an image.
    pub(super) fn run_other_side(&mut self, frame: &Frame, size: UVec2) -> Result<(), Diagnostic> {
        match answer(frame) {
            Some(_) => Ok(()),
            None => self.run_passes(1, frame.other_side().as_ref().unwrap_or(frame), size),
        }
    }

    fn difference(&mut self, sides: &[Picture; 2], gain: f32) -> Result<Difference, Diagnostic> {
        if let Some((_, known)) = self.difference.last.as_ref().filter(|(of, known)| of == sides && known.gain == gain)
        {
            return Ok(known.clone());
        }
        let gpu = self.renderer.gpu();
        let mut image = sides[0].read(gpu)?;
        let (largest, mean) = subtract(&mut image, &sides[1].read(gpu)?, gain);
        let difference = Difference { picture: self.difference.plate.upload(gpu, image), gain, largest, mean };
        self.difference.last = Some((sides.clone(), difference.clone()));
        Ok(difference)
    }
}

/// The image that the picture is compared with, in place of a second side.
fn answer(frame: &Frame) -> Option<&Texels> {
    let path = frame.preset.view.compare.as_ref()?.image.clone()?;
    frame.project.assets.textures.get(&TextureSource::Image(path)).map(AsRef::as_ref)
}

/// Leaves the amplified difference in `image`, and returns the largest and the mean before amplifying.
fn subtract(image: &mut RgbaImage, other: &RgbaImage, gain: f32) -> (u8, f32) {
    let amplified: [u8; 256] = std::array::from_fn(|error| (error as f32 * gain).round() as u8);
    let (mut largest, mut total) = (0, 0_u64);
    for (pixel, other) in image.as_chunks_mut::<4>().0.iter_mut().zip(other.as_chunks::<4>().0) {
        if pixel == other {
            *pixel = [0, 0, 0, 255];
            continue;
        }
        for (channel, other) in pixel[..3].iter_mut().zip(other) {
            let error = channel.abs_diff(*other);
            (largest, total) = (largest.max(error), total + u64::from(error));
            *channel = amplified[usize::from(error)];
        }
    }
    (largest, total as f32 / (image.len() / 4 * 3) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_counted_before_they_are_amplified() {
        let mut image = RgbaImage::from_raw(2, 1, vec![10, 20, 30, 255, 5, 5, 5, 255]).unwrap();
        let other = RgbaImage::from_raw(2, 1, vec![12, 20, 130, 255, 5, 5, 5, 255]).unwrap();
        assert_eq!(subtract(&mut image, &other, 8.0), (100, 17.0));
        assert_eq!(image.into_raw(), [16, 0, 255, 255, 0, 0, 0, 255]);
    }
}
