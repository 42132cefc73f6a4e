//! glTF's materials, with Phong values to match.

use std::path::Path;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::document::{self, Document};
use crate::diagnostic::Diagnostic;
use crate::scene::model::locate::Locator;
use crate::scene::{Filter, Image, ImageSource, Map, Material, Wrap, image};

/// The colour and its map, from either kind of material.
fn base_color(material: &json::Material) -> (Vec4, Option<&Info>) {
    let pbr = &material.pbr_metallic_roughness;
    match glossy(material) {
        Some(glossy) => (glossy.diffuse_factor.0.into(), glossy.diffuse_texture.as_ref()),
        None => (pbr.base_color_factor.0.into(), pbr.base_color_texture.as_ref()),
    }
}

fn glossy(material: &json::Material) -> Option<&json::extensions::material::PbrSpecularGlossiness> {
    material.extensions.as_ref()?.pbr_specular_glossiness.as_ref()
}

/// The set of texture coordinates that all of a material's maps share, and its transform with v counted upward.
pub fn uv_mapping(material: &json::Material) -> (u32, Affine2) {
    let Some(info) = base_color(material).1.or(material.pbr_metallic_roughness.metallic_roughness_texture.as_ref())
    else {
        return (material.normal_texture.as_ref().map_or(0, |normal| normal.tex_coord), Affine2::IDENTITY);
    };
    let Some(given) = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) else {
        return (info.tex_coord, Affine2::IDENTITY);
    };
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let transform =
        Affine2::from_scale_angle_translation(given.scale.0.into(), -given.rotation.0, given.offset.0.into());
    (given.tex_coord.unwrap_or(info.tex_coord), flip * transform * flip)
}

/// The diffuse, specular, normal and metallic-roughness textures.
fn textures(material: &json::Material) -> [Option<Index<json::Texture>>; 4] {
    let index = |info: Option<&Info>| info.map(|info| info.index);
    [
        index(base_color(material).1),
        index(glossy(material).and_then(|glossy| glossy.specular_glossiness_texture.as_ref())),
        material.normal_texture.as_ref().map(|normal| normal.index),
        index(material.pbr_metallic_roughness.metallic_roughness_texture.as_ref()),
    ]
}

pub struct Loader<'a> {
    pub path: &'a Path,
    pub document: &'a Document<'a>,
    pub locator: &'a Locator<'a>,
}

impl Loader<'_> {
    /// `used` has None for primitives that name no material; they get `unnamed`.
    pub fn load(
        &self,
        used: &[Option<&json::Material>],
        unnamed: &Material,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Material>, Diagnostic> {
        let mut images = IndexSet::new();
        for texture in used.iter().flatten().flat_map(|material| textures(material)).flatten() {
            images.extend(self.image_of(texture)?);
        }
        let sources = self.load_images(&images, warnings)?;
        let map = |texture| {
            let source = self.image_of(texture)?.and_then(|image| sources[images.get_index_of(&image)?].clone());
            source.map(|source| self.sampled(source, texture)).transpose()
        };
        let convert = |given: &json::Material| {
            let [diffuse_map, specular_map, normal_map, metallic_roughness_map] =
                textures(given).map(|texture| texture.map_or(Ok(None), map));
            self.fold_into_maps(
                given,
                Material {
                    diffuse_map: diffuse_map?,
                    specular_map: specular_map?,
                    normal_map: normal_map?,
                    metallic_roughness_map: metallic_roughness_map?,
                    ..values(given)
                },
            )
        };
        used.iter().map(|given| given.map_or_else(|| Ok(unnamed.clone()), convert)).collect()
    }

    /// A texture may have no image, which the gltf crate gives as the largest index.
    fn image_of(&self, texture: Index<json::Texture>) -> Result<Option<Index<json::Image>>, Diagnostic> {
        Ok(Some(self.document.get(texture)?.source).filter(|image| image.value() != u32::MAX as usize))
    }

    /// Finds outside images, None where one is missing, and decodes embedded ones in parallel.
    fn load_images(
        &self,
        images: &IndexSet<Index<json::Image>>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Option<ImageSource>>, Diagnostic> {
        let document = self.document;
        let embedded: Vec<_> =
            Vec::from_iter(images).into_par_iter().map(|&index| decode_embedded(document, index)).collect();
        let source = |(&index, embedded): (&Index<json::Image>, Result<Option<Image>, Diagnostic>)| {
            Ok(match (embedded?, &document.get(index)?.uri) {
                (Some(image), _) => Some(image.into()),
                (None, uri) => {
                    let found =
                        self.locator.find_texture(self.path, &document::spellings(uri.as_deref().unwrap_or_default()));
                    found.map(ImageSource::File).map_err(|warning| warnings.push(warning)).ok()
                }
            })
        };
        images.iter().zip(embedded).map(source).collect()
    }

    fn sampled(&self, source: ImageSource, texture: Index<json::Texture>) -> Result<Map, Diagnostic> {
        let Some(sampler) = self.document.get(texture)?.sampler else { return Ok(source.into()) };
        let sampler = self.document.get(sampler)?;
        let wrap = |mode: Checked<WrappingMode>| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let filter = match (sampler.mag_filter, sampler.min_filter) {
            (Some(Valid(MagFilter::Nearest)), _) => Filter::Nearest,
            (_, Some(Valid(json::texture::MinFilter::Linear))) => Filter::Linear,
            _ => Filter::Trilinear,
        };
        Ok(Map { source, wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap), filter })
    }

    /// Shaders take the diffuse map in place of the colour, and opacity from the alpha map. glTF multiplies them.
    fn fold_into_maps(&self, given: &json::Material, mut material: Material) -> Result<Material, Diagnostic> {
        let (is_tinted, is_opaque) = (material.diffuse != Vec3::ONE, given.alpha_mode == Valid(AlphaMode::Opaque));
        let Some(map) = material.diffuse_map.as_mut().filter(|_| is_tinted || !is_opaque) else { return Ok(material) };
        let image = match &map.source {
            ImageSource::File(path) => image::load(path, self.locator.files)?.into(),
            ImageSource::Ready(image) => image.clone(),
        };
        // The map is stored gamma-encoded, and the factor is linear.
        let tint = material.diffuse.powf(1.0 / 2.2).extend(1.0);
        map.source =
            if is_tinted { image.mapped(|color| color * tint).into() } else { ImageSource::Ready(image.clone()) };
        if !is_opaque {
            // Shaders cut out at one half, so a mask's own cutoff is moved there.
            let gain = if given.alpha_mode == Valid(AlphaMode::Mask) {
                0.5 / given.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0).max(0.001)
            } else {
                1.0
            };
            material.alpha_map =
                Some(Map { source: image.mapped(|color| Vec4::splat(color.w * gain)).into(), ..map.clone() });
        }
        Ok(material)
    }
}

fn decode_embedded(document: &Document, index: Index<json::Image>) -> Result<Option<Image>, Diagnostic> {
    let given = document.get(index)?;
    let decoded = match (given.buffer_view, given.uri.as_deref().and_then(document::data)) {
        (Some(view), _) => image::decode(document.view(view)?),
        (None, Some(bytes)) => image::decode(&bytes?),
        (None, None) => return Ok(None),
    };
    decoded.map(Some).map_err(|error| Diagnostic { message: format!("image {index}: {}", error.message), ..error })
}

/// The material without its maps.
fn values(given: &json::Material) -> Material {
    let (color, pbr) = (base_color(given).0, &given.pbr_metallic_roughness);
    let (metallic, roughness) = glossy(given)
        .map_or((pbr.metallic_factor.0, pbr.roughness_factor.0), |glossy| (0.0, 1.0 - glossy.glossiness_factor.0));
    // With a map the factors are only upper bounds, so Phong gets a middling surface.
    let (typical_metallic, typical_roughness) =
        if pbr.metallic_roughness_texture.is_some() { (0.0, roughness / 2.0) } else { (metallic, roughness) };
    // Phong's highlight does not dim as it widens, so its colour has to.
    let highlight =
        Vec3::splat(0.5).lerp(color.truncate(), typical_metallic) * (1.0 - 0.85 * typical_roughness.clamp(0.0, 1.0));
    Material {
        name: given.name.clone().unwrap_or_else(|| "unnamed".to_owned()),
        diffuse: color.truncate(),
        specular: glossy(given).map_or(highlight, |glossy| glossy.specular_factor.0.into()),
        // A factor that scales an emissive map would light up the whole surface without it.
        emissive: if given.emissive_texture.is_some() { Vec3::ZERO } else { given.emissive_factor.0.into() },
        shininess: Material::shininess_for(typical_roughness),
        opacity: if given.alpha_mode == Valid(AlphaMode::Opaque) { 1.0 } else { color.w },
        metallic,
        roughness,
        bump_scale: given.normal_texture.as_ref().map_or(1.0, |normal| normal.scale),
        ..Material::default()
    }
}
