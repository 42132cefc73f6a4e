//! Chooses a texture for each sampler: the preset's, else the material's, else a stand-in.

use glam::{Vec3, Vec4};

use super::passes::Output;
use super::pipeline::can_filter;
use super::textures::{Sampling, Textures};
use super::{Gpu, Picture};
use crate::diagnostic::Diagnostic;
use crate::preset::{TextureSource, Value};
use crate::project::{Frame, Step, Texels};
use crate::scene::{Filter, ImageSource, Map, Material, Wrap};
use crate::shader::meaning::{self, MaterialMap};
use crate::shader::{Dimension, Texel, Texture};

/// The textures and samplers of one draw call, in the interface's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bound {
    pub pictures: Vec<Picture>,
    pub samplings: Vec<Sampling>,
}

pub(super) struct Binder<'a> {
    pub gpu: &'a Gpu,
    pub textures: &'a mut Textures,
    pub frame: &'a Frame,
    pub step: Step<'a>,
    /// Each pass's latest finished output.
    pub outputs: &'a [Output],
}

impl Binder<'_> {
    pub fn bind(&mut self, material: &Material) -> Result<Bound, Diagnostic> {
        let interface = &self.step.program.interface;
        let chosen = interface.textures.iter().map(|texture| self.choose(texture, material));
        let (pictures, samplings): (_, Vec<_>) = chosen.collect::<Result<_, _>>()?;
        let samplings = interface.samplers.iter().map(|sampler| {
            let own = sampler.texture.map_or(sampling(Wrap::Repeat, Filter::Trilinear), |index| samplings[index]);
            let filter = if can_filter(interface, sampler) { own.filter } else { Filter::Nearest };
            Sampling { filter, comparison: sampler.comparison, ..own }
        });
        Ok(Bound { pictures, samplings: samplings.collect() })
    }

    fn choose(&mut self, texture: &Texture, material: &Material) -> Result<(Picture, Sampling), Diagnostic> {
        let given = self.step.texture(&texture.name);
        let (picture, own) = match given.and_then(|given| given.source.as_ref()) {
            Some(source) => self.named(texture, source).map_err(|message| {
                Diagnostic::error(message)
                    .at(self.frame.locate_value(self.step, &texture.name).or(texture.declared.clone()))
            })?,
            None => self.implied(texture, material),
        };
        let wrap = given.and_then(|given| given.wrap).map_or(own.wrap, |wrap| [wrap; 2]);
        Ok((picture, Sampling { wrap, filter: given.and_then(|given| given.filter).unwrap_or(own.filter), ..own }))
    }

    fn named(&mut self, texture: &Texture, source: &TextureSource) -> Result<(Picture, Sampling), String> {
        let is_cube = matches!(source, TextureSource::Cube(_) | TextureSource::Panorama(_));
        let (dimension, kind) =
            if is_cube { (Dimension::Cube, "a cube map") } else { (Dimension::D2, "a flat texture") };
        let takes_depth = texture.texel == Texel::Depth && matches!(source, TextureSource::Pass { .. });
        if texture.dimension != dimension || !(texture.texel == Texel::Float || takes_depth) {
            return Err(format!("`{}` is given {kind}, which does not fit its type", texture.name));
        }
        Ok(match source {
            TextureSource::Pass { name, output } => {
                let index = self.frame.pass_index(name).ok_or_else(|| format!("there is no pass named `{name}`"))?;
                let Output { colors, depth } = &self.outputs[index];
                let picture = match takes_depth {
                    true => {
                        depth.as_ref().ok_or(format!("the depth of `{name}` cannot be read, since it is a WGSL pass"))
                    }
                    false => colors.get(*output as usize).ok_or_else(|| {
                        format!(
                            "the pass `{name}` has no output {output}: its last is {}",
                            colors.len().saturating_sub(1)
                        )
                    }),
                };
                (picture?.clone(), sampling(Wrap::Clamp, self.frame.preset.passes[index].filter))
            }
            TextureSource::Keyboard => {
                (self.textures.keyboard(self.gpu, &self.frame.moment.keyboard), sampling(Wrap::Clamp, Filter::Nearest))
            }
            _ => {
                let texels = self.frame.project.assets.textures.get(source).ok_or("the texture is not loaded")?;
                (self.textures.loaded(self.gpu, texels), sampling(Wrap::Repeat, Filter::Trilinear))
            }
        })
    }

    fn implied(&mut self, texture: &Texture, material: &Material) -> (Picture, Sampling) {
        let (map, color) = match (self.step.value(&texture.name), meaning::material_map(&texture.name)) {
            (Some(Value::Numbers(color)), _) if color.len() >= 3 => {
                (None, Vec4::from_array(std::array::from_fn(|i| color.get(i).map_or(1.0, |&channel| channel as f32))))
            }
            (_, Some(kind)) => material_map(material, kind),
            _ => (None, Vec4::ONE),
        };
        let fitting = map.filter(|_| (texture.dimension, texture.texel) == (Dimension::D2, Texel::Float));
        match fitting.and_then(|map| Some((map, self.texels(map)?))) {
            Some((map, texels)) => (
                self.textures.loaded(self.gpu, &texels),
                Sampling { wrap: map.wrap, filter: map.filter, comparison: false },
            ),
            // Sampled as most maps are, so that a driver need not compile the shader again for it.
            None => (
                self.textures.solid(self.gpu, color, texture.dimension, texture.texel),
                sampling(Wrap::Repeat, Filter::Trilinear),
            ),
        }
    }

    fn texels(&self, map: &Map) -> Option<Texels> {
        match &map.source {
            ImageSource::Ready(image) => Some(Texels::Flat(image.clone())),
            ImageSource::File(path) => self
                .frame
                .project
                .assets
                .textures
                .get(&TextureSource::Image(path.clone()))
                .map(|texels| (**texels).clone()),
        }
    }
}

pub(super) fn sampling(wrap: Wrap, filter: Filter) -> Sampling {
    Sampling { wrap: [wrap; 2], filter, comparison: false }
}

/// The map, and the colour that stands in for it.
fn material_map(material: &Material, kind: MaterialMap) -> (Option<&Map>, Vec4) {
    let (map, color) = match kind {
        MaterialMap::Diffuse => (&material.diffuse_map, material.diffuse),
        MaterialMap::Specular => (&material.specular_map, material.specular),
        MaterialMap::Normal => (&material.normal_map, Vec3::new(0.5, 0.5, 1.0)),
        MaterialMap::Alpha => return (material.alpha_map.as_ref(), Vec4::splat(material.opacity)),
        MaterialMap::MetallicRoughness => {
            (&material.metallic_roughness_map, Vec3::new(1.0, material.roughness, material.metallic))
        }
    };
    (map.as_ref(), color.extend(1.0))
}
