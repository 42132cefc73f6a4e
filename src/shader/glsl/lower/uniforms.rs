//! Lays a stage's uniforms out and describes them.
//!
//! All numbers, of blocks too, go into one array of 16-byte slots: one for each scalar, vector or matrix column. That
//! means the same to every back end, which the natural layout of `bool`, `mat2` and `float[]` does not.

use std::ops::Range;

use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, ImageDimension, Module, ShaderStage, Span, TypeInner};
use rustc_hash::FxHashMap;
use spirv::{Decoration, Dim, StorageClass};

use super::places::{self, Place};
use super::{Lowered, Source, global_variable};
use crate::diagnostic::Diagnostic;
use crate::shader::builder::Builder;
use crate::shader::glsl::leaves::{self, Content, Leaf};
use crate::shader::glsl::spirv::{Global, Id, Image};
use crate::shader::text::hints;
use crate::shader::{
    Block, Dimension, Hints, Interface, Placement, Sampler, Scalar, Shape, Slot, Texel, Texture, Uniform,
};
use crate::shader::{limits, link};

type TextureAndSampler = [Handle<GlobalVariable>; 2];

const SLOT_BYTES: u32 = 16;
const SLOTS: u32 = limits::UNIFORM_BYTES / SLOT_BYTES;

#[derive(Default)]
pub struct Uniforms {
    places: FxHashMap<Id, Place>,
    is_read: Vec<bool>,
    buffer: Option<Handle<GlobalVariable>>,
    /// With the texture's and the sampler's globals, once code uses them.
    textures: Vec<(Leaf, Image, Option<TextureAndSampler>)>,
}

pub fn too_many_textures() -> String {
    format!("the stage has more than {} samplers", limits::TEXTURES)
}

impl Uniforms {
    /// Makes room for a uniform when code first mentions it, at `used`.
    pub fn place(&mut self, global: &Global, source: Source, used: Span) -> Lowered<Place> {
        if let Some(place) = self.places.get(&global.id) {
            return Ok(place.clone());
        }
        let (extent, slot, first_texture) =
            (source.spirv.extent(global.ty), self.is_read.len() as u32, self.textures.len());
        let span = Some(source.declaration(global)).filter(Span::is_defined).unwrap_or(used);
        if source.spirv.decoration((global.ty, None), Decoration::BufferBlock).is_some() {
            return Err(source.unsupported(span, "storage buffers"));
        }
        if extent.columns > SLOTS - slot {
            return Err(source.map.error(span, format!("the stage's uniforms hold more than {SLOTS} vectors")));
        }
        if extent.samplers > limits::TEXTURES - first_texture as u32 {
            return Err(source.map.error(span, too_many_textures()));
        }
        if extent.depth > limits::NESTING {
            return Err(source.map.error(span, limits::too_deep()));
        }
        self.is_read.resize((slot + extent.columns) as usize, false);
        for leaf in leaves::of(global, source.spirv, source.listing) {
            if let Content::Sampler(image) = leaf.content {
                self.textures.push((leaf, image, None));
            }
        }
        let place = Place {
            slot,
            shift: None,
            textures: (first_texture..self.textures.len()).map(places::Texture::Global).collect(),
        };
        Ok(self.places.entry(global.id).or_insert(place).clone())
    }

    pub fn mark_read(&mut self, slots: Range<u32>) {
        self.is_read[slots.start as usize..slots.end as usize].fill(true);
    }

    /// Its type is one slot until [`Self::finish`] knows how many there are.
    pub fn buffer(&mut self, code: &mut Builder, stage: ShaderStage) -> Handle<GlobalVariable> {
        *self.buffer.get_or_insert_with(|| {
            let slot = code.ty(Shape::vector(Scalar::Uint, 4));
            let buffer = global_variable(None, AddressSpace::Uniform, Some(link::slot(stage, 0).binding), slot);
            code.module.global_variables.append(buffer, Span::UNDEFINED)
        })
    }

    pub fn texture(&mut self, index: usize, module: &mut Module, stage: ShaderStage) -> [Handle<GlobalVariable>; 2] {
        let (_, image, globals) = &mut self.textures[index];
        *globals.get_or_insert_with(|| {
            let (types, slots) = (handle_types(module, *image), texture_slots(stage, index));
            let handle =
                |which: usize| global_variable(None, AddressSpace::Handle, Some(slots[which].binding), types[which]);
            [0, 1].map(|which| module.global_variables.append(handle(which), Span::UNDEFINED))
        })
    }

    pub fn finish(
        self,
        source: Source,
        module: &mut Module,
        interface: &mut Interface,
        warnings: &mut Vec<Diagnostic>,
    ) {
        if let Some((buffer, length)) = self.buffer.zip(std::num::NonZero::new(self.is_read.len() as u32)) {
            let base = module.global_variables[buffer].ty;
            let inner = TypeInner::Array { base, size: ArraySize::Constant(length), stride: SLOT_BYTES };
            module.global_variables[buffer].ty = module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED);
            interface.blocks.push(Block { slot: link::slot(source.stage, 0), size: length.get() * SLOT_BYTES });
        }
        let is_uniform = |global: &&Global| {
            let extent = source.spirv.extent(global.ty);
            let fits =
                extent.columns <= SLOTS && extent.samplers <= limits::TEXTURES && extent.depth <= limits::NESTING;
            fits && matches!(global.class, StorageClass::UniformConstant | StorageClass::Uniform)
        };
        let mut globals: Vec<_> = source.spirv.globals.values().filter(is_uniform).collect();
        let first_leaf = |global: &&Global| leaves::of(global, source.spirv, source.listing).into_iter().next();
        globals.sort_by_cached_key(|global| first_leaf(global).and_then(|leaf| leaf.declarations.first().copied()));
        interface.uniforms.extend(globals.into_iter().flat_map(|global| self.describe(global, source, warnings)));
        self.describe_textures(source, interface);
    }

    fn describe(&self, global: &Global, source: Source, warnings: &mut Vec<Diagnostic>) -> Vec<Uniform> {
        let Source { spirv, listing, map, .. } = source;
        let mut slot = self.places.get(&global.id).filter(|_| self.buffer.is_some()).map(|place| place.slot);
        let mut initial = match global.initialiser {
            None if spirv.name((global.id, None)) == "gl_DepthRange" => Some(vec![0.0, 1.0, 1.0].into_iter()),
            initialiser => initialiser.map(|id| spirv.numbers(id).into_iter()),
        };
        let block = leaves::block_name(spirv, global.ty).map(|block| format!("{block}."));
        let mut described = Vec::new();
        for leaf in leaves::of(global, spirv, listing) {
            let Content::Numbers(shape) = leaf.content else { continue };
            let slots = slot.map(|first| first..first + shape.columns * shape.length.unwrap_or(1));
            slot = slots.as_ref().map(|slots| slots.end);
            let placement = |slots: &Range<u32>| Placement {
                block: 0,
                offset: slots.start * SLOT_BYTES,
                array_stride: shape.columns * SLOT_BYTES,
                column_stride: SLOT_BYTES,
            };
            let mut uniform = Uniform {
                member_name: block.as_ref().and_then(|block| leaf.name.strip_prefix(block)).map(str::to_owned),
                name: leaf.name,
                shape,
                placements: slots.iter().map(placement).collect(),
                default: initial
                    .as_mut()
                    .map(|numbers| numbers.chain(std::iter::repeat(0.0)).take(shape.count()).collect()),
                hints: Hints::default(),
                used: slots.is_some_and(|slots| slots.into_iter().any(|slot| self.is_read[slot as usize])),
                declared: map.locate(listing.span(leaf.declarations.last().copied())),
            };
            for &declaration in &leaf.declarations {
                warnings.extend(hints::annotate(&mut uniform, listing.span(declaration), map));
            }
            if uniform.used || uniform.declared.is_some() {
                described.push(uniform);
            }
        }
        described
    }

    fn describe_textures(self, source: Source, interface: &mut Interface) {
        let mut used: Vec<_> =
            self.textures.into_iter().enumerate().filter(|(_, texture)| texture.2.is_some()).collect();
        used.sort_by_key(|(_, texture)| texture.0.declarations.first().copied());
        for (index, (leaf, image, _)) in used {
            let ([slot, sampler], span) =
                (texture_slots(source.stage, index), source.listing.span(leaf.declarations.last().copied()));
            interface.samplers.push(Sampler {
                slot: sampler,
                texture: Some(interface.textures.len()),
                comparison: false,
            });
            let (tooltip, declared) = (hints::tooltip(span, source.map), source.map.locate(span));
            let dimension = Dimension::of_naga(dimension(image), image.is_arrayed);
            interface.textures.push(Texture {
                name: leaf.name,
                slot,
                dimension,
                texel: Texel::Float,
                tooltip,
                declared,
            });
        }
    }
}

fn texture_slots(stage: ShaderStage, index: usize) -> [Slot; 2] {
    [1, 2].map(|offset| link::slot(stage, 2 * index as u32 + offset))
}

/// Lines and rectangles are given ordinary images.
fn dimension(image: Image) -> ImageDimension {
    match image.dim {
        Dim::Dim3D => ImageDimension::D3,
        Dim::DimCube => ImageDimension::Cube,
        _ => ImageDimension::D2,
    }
}

/// Every texture holds floats, as images and passes do. Shadow and integer samplers convert what they read.
pub fn handle_types(module: &mut Module, image: Image) -> [Handle<naga::Type>; 2] {
    let class = naga::ImageClass::Sampled { kind: naga::ScalarKind::Float, multi: false };
    [
        TypeInner::Image { dim: dimension(image), arrayed: image.is_arrayed, class },
        TypeInner::Sampler { comparison: false },
    ]
    .map(|inner| module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED))
}
