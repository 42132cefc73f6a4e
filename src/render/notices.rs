//! Where this device does less than the preset asks.

use super::Gpu;
use super::target::pass_format;
use super::textures::levels_too_large;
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
    let is_narrowed =
        |format| format == Format::Rgba32f && pass_format(gpu, format) != wgpu::TextureFormat::Rgba32Float;
    let narrowed =
        frame.preset.passes.iter().enumerate().filter(|(_, pass)| is_narrowed(pass.format)).map(|(index, pass)| {
            let message =
                format!("this GPU lacks the feature float32-filterable, so the pass `{}` is rgba16f", pass.name);
            Diagnostic::warning(message).at(frame.locate(&["pass", &index.to_string(), "format"]))
        });
    scaled.chain(narrowed).collect()
}
