//! Textures to draw into, and reading them back.

use glam::UVec2;
use image::RgbaImage;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::Gpu;
use super::resident::serial;
use crate::diagnostic::Diagnostic;
use crate::preset::Format;

pub(super) const PICTURE: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// The part of a target that a pipeline is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attachments {
    pub format: TextureFormat,
    pub count: u32,
    pub samples: u32,
    /// Alpha stays 1 whatever is drawn.
    pub opaque: bool,
}

impl Attachments {
    /// Bytes of GPU memory for a target of this size, depth included.
    pub fn bytes(self, size: UVec2) -> u64 {
        let texel = self.format.block_copy_size(None).unwrap_or(16) * self.count + 4;
        size.as_u64vec2().element_product().saturating_mul(u64::from(texel * self.samples))
    }
}

/// Where 32-bit floats will not do, 16-bit ones stand in; [`super::notices`] says so.
pub(super) fn pass_format(gpu: &Gpu, format: Format, outputs: u32) -> TextureFormat {
    match format {
        Format::Rgba8 => PICTURE,
        Format::Rgba32f if why_narrowed(gpu, outputs).is_none() => TextureFormat::Rgba32Float,
        Format::Rgba32f | Format::Rgba16f => TextureFormat::Rgba16Float,
    }
}

/// Apple's GPUs, for one, allow only four outputs of 32-bit floats.
pub(super) fn why_narrowed(gpu: &Gpu, outputs: u32) -> Option<String> {
    let most_bytes = gpu.limits.max_color_attachment_bytes_per_sample;
    match gpu.has(wgpu::Features::FLOAT32_FILTERABLE) {
        false => Some("lacks the feature float32-filterable".to_owned()),
        true => (outputs > most_bytes / 16).then(|| format!("writes at most {most_bytes} bytes a pixel")),
    }
}

/// A texture, and a number that changes whenever its content does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub view: TextureView,
    pub content: u64,
}

impl Picture {
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.view.texture().width(), self.view.texture().height())
    }

    /// An 8-bit picture, top row first.
    pub fn read(&self, gpu: &Gpu) -> Result<RgbaImage, Diagnostic> {
        let size = self.size();
        RgbaImage::from_raw(size.x, size.y, self.read_rows(gpu)?)
            .ok_or_else(|| Diagnostic::error("the picture is not in an 8-bit format"))
    }

    /// A picture drawn on [`super::Surface::Numbers`], top row first.
    pub fn read_numbers(&self, gpu: &Gpu) -> Result<Vec<[f32; 4]>, Diagnostic> {
        Ok(bytemuck::pod_collect_to_vec(&self.read_rows(gpu)?))
    }

    fn read_rows(&self, gpu: &Gpu) -> Result<Vec<u8>, Diagnostic> {
        let (texture, size) = (self.view.texture(), self.size());
        let row = size.x * texture.format().block_copy_size(None).unwrap_or(4);
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.checked(|| {
            let buffer = gpu.buffer(u64::from(stride) * u64::from(size.y), wgpu::BufferUsages::MAP_READ);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            gpu.submit(|encoder| encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size()));
            buffer
        })?;
        gpu.read(&buffer, |bytes| {
            bytes.chunks(stride as usize).rev().map(|padded| &padded[..row as usize]).collect::<Vec<_>>().concat()
        })
    }
}

/// A reusable 8-bit texture that is filled by copying rather than by the user's shader.
#[derive(Debug, Default)]
pub struct Plate(Option<Picture>);

impl Plate {
    /// The picture, at this size, after `fill` has given it this content; `fill` is skipped if it has it already.
    pub fn hold(&mut self, gpu: &Gpu, size: UVec2, content: u64, fill: impl FnOnce(&TextureView)) -> Picture {
        self.0.take_if(|picture| picture.size() != size);
        let picture =
            self.0.get_or_insert_with(|| Picture { view: attachment(gpu, size, PICTURE, 1), content: !content });
        if std::mem::replace(&mut picture.content, content) != content {
            fill(&picture.view);
        }
        picture.clone()
    }

    pub fn upload(&mut self, gpu: &Gpu, mut image: RgbaImage) -> Picture {
        image::imageops::flip_vertical_in_place(&mut image);
        self.hold(gpu, image.dimensions().into(), serial(), |view| {
            super::textures::write_level(gpu, view.texture(), 0, 0, &image);
        })
    }
}

pub(super) struct Target {
    pub size: UVec2,
    pub attachments: Attachments,
    pub is_top_down: bool,
    pub colors: Vec<TextureView>,
    pub depth: TextureView,
    multisampled: Option<TextureView>,
    /// What a WGSL program draws into, top row first, before it is turned over into `colors`.
    pub top_down: Vec<TextureView>,
}

impl Target {
    pub fn new(gpu: &Gpu, size: UVec2, attachments: Attachments, is_top_down: bool) -> Result<Self, Diagnostic> {
        gpu.check_size(size)?;
        let Attachments { format, count, samples, .. } = attachments;
        let colors = |count| (0..count).map(|_| attachment(gpu, size, format, 1)).collect();
        gpu.checked(|| Self {
            size,
            attachments,
            is_top_down,
            colors: colors(count),
            depth: attachment(gpu, size, DEPTH, samples),
            multisampled: (samples > 1).then(|| attachment(gpu, size, format, samples)),
            top_down: colors(if is_top_down { count } else { 0 }),
        })
    }

    /// Samples are resolved by the last of a drawing's passes.
    pub fn color_attachments(
        &self,
        load: wgpu::LoadOp<wgpu::Color>,
        is_last: bool,
    ) -> Vec<Option<wgpu::RenderPassColorAttachment<'_>>> {
        let views = if self.is_top_down { &self.top_down } else { &self.colors };
        let attach = |view| match &self.multisampled {
            Some(samples) if !is_last => color_attachment(samples, load),
            Some(samples) => wgpu::RenderPassColorAttachment {
                resolve_target: Some(view),
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Discard },
                ..color_attachment(samples, load)
            },
            None => color_attachment(view, load),
        };
        views.iter().map(|view| Some(attach(view))).collect()
    }
}

pub fn color_attachment(view: &TextureView, load: wgpu::LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn attachment(gpu: &Gpu, size: UVec2, format: TextureFormat, samples: u32) -> TextureView {
    let readable = match format {
        _ if samples > 1 => TextureUsages::empty(),
        DEPTH => TextureUsages::TEXTURE_BINDING,
        _ => TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
    };
    let descriptor = wgpu::TextureDescriptor {
        sample_count: samples,
        usage: TextureUsages::RENDER_ATTACHMENT | readable,
        ..super::textures::descriptor(size, format)
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}
