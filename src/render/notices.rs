//! Where this device does less than the preset asks.

use super::target::why_narrowed;
use super::textures::levels_too_large;
use super::{Gpu, Surface};
use crate::diagnostic::Diagnostic;
use crate::preset::{Format, TextureSource};
use crate::project::{Frame, Texels};

pub fn notices(gpu: &Gpu, frame: &Frame) -> Vec<Diagnostic> {
    let scaled = frame.project.assets.textures.iter().filter_map(|(source, texels)| {
        let (TextureSource::Image(path), Texels::Flat(image)) = (source, &**texels) else { return None };
        let divisor = Some(levels_too_large(gpu, image)).filter(|&levels| levels > 0).map(|levels| 1 << levels)?;
        let (width, height, limit) = (image.width, image.height, gpu.limits.max_texture_dimension_2d);
        let message =
            format!("the image is {width}x{height} and this GPU allows {limit} a side, so it is scaled to 1/{divisor}");
        Some(Diagnostic::warning(message).in_file(path))
    });
    let wide = frame.steps().zip(&frame.preset.passes).filter(|(_, pass)| pass.format == Format::Rgba32f);
    let narrowed = wide.filter_map(|(step, pass)| {
        let why = why_narrowed(gpu, Surface::Pass.attachments(gpu, step).count)?;
        let warning = Diagnostic::warning(format!("this GPU {why}, so the pass `{}` is rgba16f", pass.name));
        Some(warning.at(frame.locate(&["pass", &step.index.to_string(), "format"])))
    });
    scaled.chain(narrowed).collect()
}
