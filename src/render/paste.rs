//! Copies pictures into a target pixel for pixel, by way of the CPU. A software driver would spend longer on compiling
//! and running a shader for that than on the picture itself.

use std::collections::HashMap;

use glam::UVec2;
use wgpu::TextureFormat;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::{Gpu, Picture};

/// Holds the pictures last pasted as the target stores them, by their content and size.
#[derive(Default)]
pub struct Paster(HashMap<(u64, UVec2), wgpu::Buffer>);

impl Paster {
    /// If so, targets must be `COPY_DST` too.
    pub fn suits(gpu: &Gpu, format: TextureFormat) -> bool {
        gpu.is_software && matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm)
    }

    /// Each picture comes with the place of its top left corner.
    pub fn paste(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pictures: &[(Picture, UVec2)],
        target: &wgpu::Texture,
    ) {
        let (mut known, room) = (std::mem::take(&mut self.0), UVec2::new(target.width(), target.height()));
        // A window may have shrunk since its frame was laid out.
        for (picture, corner) in pictures.iter().filter(|(picture, corner)| (corner + picture.size()).cmple(room).all())
        {
            let key = (picture.content, picture.size());
            let stride = (4 * picture.size().x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
            let buffer = known.remove(&key).or_else(|| stage(gpu, picture, stride as usize, target.format()));
            let Some(buffer) = buffer else { continue };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
            let source = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            let destination = wgpu::TexelCopyTextureInfo { origin, ..target.as_image_copy() };
            // `Queue::write_texture` would leave a surface in the wrong Vulkan layout.
            encoder.copy_buffer_to_texture(source, destination, picture.view.texture().size());
            self.0.insert(key, buffer);
        }
    }
}

fn stage(gpu: &Gpu, picture: &Picture, stride: usize, format: TextureFormat) -> Option<wgpu::Buffer> {
    let image = picture.read(gpu).ok()?;
    let mut contents = vec![0; stride * image.height() as usize];
    for (padded, row) in contents.chunks_mut(stride).zip(image.chunks(4 * image.width() as usize)) {
        padded[..row.len()].copy_from_slice(row);
    }
    if format == TextureFormat::Bgra8Unorm {
        contents.as_chunks_mut().0.iter_mut().for_each(|[r, _, b, _]| std::mem::swap(r, b));
    }
    let usage = wgpu::BufferUsages::COPY_SRC;
    gpu.checked(|| gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents: &contents, usage }))
        .ok()
}
