//! Images on the GPU, stand-ins for missing ones, and samplers.

use std::collections::HashMap;

use glam::{UVec2, Vec4};
use half::f16;
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use super::resident::{Resident, serial};
use super::target::Plate;
use super::{Gpu, Picture};
use crate::project::{Keyboard, Texels};
use crate::scene::image::CubeMap;
use crate::scene::{Filter, Image, Pixels, Wrap};
use crate::shader::{Dimension, Texel};

/// Dragging a material's colour makes a new stand-in every frame, so they cannot all be kept.
const MOST_SOLIDS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sampling {
    pub wrap: [Wrap; 2],
    pub filter: Filter,
    pub comparison: bool,
}

#[derive(Default)]
pub(super) struct Textures {
    images: Resident<Image, (), Picture>,
    cubes: Resident<CubeMap, (), Picture>,
    solids: HashMap<([u16; 4], Dimension, Texel), Picture>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    keyboard: Plate,
}

impl Textures {
    pub fn loaded(&mut self, gpu: &Gpu, texels: &Texels) -> Picture {
        match texels {
            Texels::Flat(image) => {
                self.images.get_or_make(image, (), || upload(gpu, std::slice::from_ref(&**image), Dimension::D2))
            }
            Texels::Cube(cube) => self.cubes.get_or_make(cube, (), || upload(gpu, &cube.0, Dimension::Cube)),
        }
    }

    /// One texel of `color`, of whatever kind the shader declared. A depth texture is as far as can be.
    pub fn solid(&mut self, gpu: &Gpu, color: Vec4, dimension: Dimension, texel: Texel) -> Picture {
        let bits = color.to_array().map(|channel| f16::from_f32(channel).to_bits());
        self.solids.entry((bits, dimension, texel)).or_insert_with(|| solid(gpu, bits, dimension, texel)).clone()
    }

    pub fn keyboard(&mut self, gpu: &Gpu, keyboard: &Keyboard) -> Picture {
        let texels = || keyboard.0.as_flattened().iter().map(|&on| [u8::from(on) * 255; 4]).collect::<Vec<_>>();
        self.keyboard.hold(gpu, UVec2::new(256, 3), super::canvas::fingerprint(keyboard), |view| {
            write_level(gpu, view.texture(), 0, 0, texels().as_flattened());
        })
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
        self.samplers.entry(sampling).or_insert_with(|| sampler(gpu, sampling)).clone()
    }

    pub fn forget_dropped(&mut self) {
        self.images.forget_dropped();
        self.cubes.forget_dropped();
        if self.solids.len() > MOST_SOLIDS {
            self.solids.clear();
        }
    }
}

pub(super) fn descriptor(size: UVec2, format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    }
}

pub(super) fn view_dimension(dimension: Dimension) -> TextureViewDimension {
    match dimension {
        Dimension::D1 => TextureViewDimension::D1,
        Dimension::D2 => TextureViewDimension::D2,
        Dimension::D2Array => TextureViewDimension::D2Array,
        Dimension::D3 => TextureViewDimension::D3,
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::CubeArray => TextureViewDimension::CubeArray,
    }
}

/// How many of the image's largest mipmaps the device cannot hold.
pub(super) fn levels_too_large(gpu: &Gpu, image: &Image) -> usize {
    let side = image.width.max(image.height);
    (0..image.levels.len()).take_while(|&level| side >> level > gpu.limits.max_texture_dimension_2d).count()
}

pub(super) fn write_level(gpu: &Gpu, texture: &wgpu::Texture, level: u32, layer: u32, bytes: &[u8]) {
    let size = texture.size().mip_level_size(level, wgpu::TextureDimension::D2);
    let origin = wgpu::Origin3d { z: layer, ..wgpu::Origin3d::ZERO };
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level: level, origin, ..texture.as_image_copy() },
        bytes,
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes.len() as u32 / size.height), ..Default::default() },
        wgpu::Extent3d { depth_or_array_layers: 1, ..size },
    );
}

fn upload(gpu: &Gpu, layers: &[Image], dimension: Dimension) -> Picture {
    let first = &layers[0];
    let skipped = levels_too_large(gpu, first);
    let format = match first.levels[0] {
        Pixels::Rgba8(_) => TextureFormat::Rgba8Unorm,
        Pixels::Rgba16Float(_) => TextureFormat::Rgba16Float,
    };
    let mut descriptor = descriptor((UVec2::new(first.width, first.height) >> skipped as u32).max(UVec2::ONE), format);
    descriptor.size.depth_or_array_layers = layers.len() as u32;
    descriptor.mip_level_count = (first.levels.len() - skipped) as u32;
    let texture = gpu.device.create_texture(&descriptor);
    for (layer, image) in (0..).zip(layers) {
        for (level, pixels) in (0..).zip(&image.levels[skipped..]) {
            let bytes = match pixels {
                Pixels::Rgba8(texels) => texels.as_flattened(),
                Pixels::Rgba16Float(texels) => bytemuck::cast_slice(texels),
            };
            write_level(gpu, &texture, level, layer, bytes);
        }
    }
    picture(&texture, dimension)
}

fn solid(gpu: &Gpu, bits: [u16; 4], dimension: Dimension, texel: Texel) -> Picture {
    let (format, bits) = match texel {
        Texel::Float => (TextureFormat::Rgba16Float, bits),
        Texel::Int => (TextureFormat::Rgba16Sint, [0; 4]),
        Texel::Uint => (TextureFormat::Rgba16Uint, [0; 4]),
        // Of the depth formats, only this one can be written to by a copy.
        Texel::Depth => (TextureFormat::Depth16Unorm, [u16::MAX; 4]),
    };
    let mut descriptor = descriptor(UVec2::ONE, format);
    descriptor.dimension = view_dimension(dimension).compatible_texture_dimension();
    if matches!(dimension, Dimension::Cube | Dimension::CubeArray) {
        descriptor.size.depth_or_array_layers = 6;
    }
    let (order, texels) = (wgpu::util::TextureDataOrder::LayerMajor, [bits; 6]);
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, order, bytemuck::cast_slice(&texels));
    picture(&texture, dimension)
}

fn picture(texture: &wgpu::Texture, dimension: Dimension) -> Picture {
    let descriptor = wgpu::TextureViewDescriptor { dimension: Some(view_dimension(dimension)), ..Default::default() };
    Picture { view: texture.create_view(&descriptor), content: serial() }
}

fn sampler(gpu: &Gpu, Sampling { wrap, filter, comparison }: Sampling) -> wgpu::Sampler {
    let [u, v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    let within_level = if filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
    let (mipmap_filter, lod_max_clamp) = match filter {
        Filter::Trilinear => (wgpu::MipmapFilterMode::Linear, 32.0),
        Filter::Nearest | Filter::Linear => (wgpu::MipmapFilterMode::Nearest, 0.0),
    };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: u,
        address_mode_v: v,
        address_mode_w: u,
        mag_filter: within_level,
        min_filter: within_level,
        mipmap_filter,
        lod_max_clamp,
        compare: comparison.then_some(wgpu::CompareFunction::LessEqual),
        ..Default::default()
    })
}
