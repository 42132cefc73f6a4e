//! Fills a program's uniform buffers from the preset and the scene.

use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{Frame, Moment, Step};
use crate::diagnostic::Diagnostic;
use crate::preset::Value;
use crate::scene::{Camera, Light, Material};
use crate::shader::meaning::Meaning;
use crate::shader::{Convention, Placement, Scalar, Shape, Uniform};

/// Takes clip z from -1..1 to 0..1.
pub const HALVE_DEPTH: Mat4 =
    Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, 0.5, 0.0), Vec4::new(0.0, 0.0, 0.5, 1.0));

/// A camera, and the size in pixels of what it draws into.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub camera: Camera,
    pub aspect: f32,
    pub resolution: Vec2,
}

/// What differs from one draw call to the next.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub viewer: Viewer,
    pub matrix: Mat4,
    pub material: &'a Material,
}

/// A value before it is fitted to the uniform's type.
enum Fact {
    Number(f64),
    Vector(Vec4),
    Matrix(Mat4),
}

/// Sorts a program's uniforms once, so that each draw call rewrites only those that the scene supplies.
pub struct Filler<'a> {
    frame: &'a Frame,
    step: Step<'a>,
    /// Each block, with the values that are the same for every draw call.
    constant: Vec<Vec<u8>>,
    from_scene: Vec<(&'a Uniform, Meaning, usize)>,
}

impl<'a> Filler<'a> {
    /// `texture_size` gives the size of a sampler's texture by its name.
    pub fn new(
        frame: &'a Frame,
        step: Step<'a>,
        texture_size: &dyn Fn(&str) -> Option<Vec2>,
    ) -> Result<Self, Diagnostic> {
        let interface = &step.program.interface;
        let mut constant: Vec<_> = interface.blocks.iter().map(|block| vec![0; block.size as usize]).collect();
        let mut from_scene = Vec::new();
        for uniform in interface.uniforms.iter().filter(|uniform| uniform.used) {
            let mut set = |first: usize, numbers: &[f64]| {
                for placement in &uniform.placements {
                    write(&mut constant[placement.block], placement, uniform.shape, first, numbers.iter().copied());
                }
            };
            let size_of = |texture: &str| texture_size(texture).map(|size| [size.x.into(), size.y.into(), 1.0]);
            let components = uniform.shape.components();
            set(0, uniform.default.as_deref().unwrap_or_default());
            let given = given_numbers(frame, step, uniform)?;
            given.iter().for_each(|(element, numbers)| set(*element, numbers));
            match uniform.meaning() {
                _ if !given.is_empty() => {}
                Some((Meaning::ChannelResolution, _)) => (0..4).for_each(|channel| {
                    set(channel, &size_of(&format!("iChannel{channel}")).unwrap_or_default()[..components.min(3)]);
                }),
                Some((meaning, light)) => from_scene.push((uniform, meaning, light)),
                None => {
                    if let Some(size) = uniform.sized_texture().and_then(size_of) {
                        set(0, &size[..components.min(3)]);
                    }
                }
            }
        }
        Ok(Self { frame, step, constant, from_scene })
    }

    /// Appends each block for one draw call, starting at a multiple of `alignment`, and returns their offsets.
    pub fn append(&self, placed: &Placed, bytes: &mut Vec<u8>, alignment: usize) -> Vec<u32> {
        let offsets = self.constant.iter().map(|block| {
            let offset = bytes.len().next_multiple_of(alignment);
            bytes.resize(offset, 0);
            bytes.extend_from_slice(block);
            offset as u32
        });
        let offsets: Vec<_> = offsets.collect();
        let program = self.step.program;
        for &(uniform, meaning, first_light) in &self.from_scene {
            for element in 0..uniform.shape.length.unwrap_or(1) as usize {
                let Some(fact) = self.fact(meaning, first_light + element, uniform.shape, placed) else { break };
                for placement in &uniform.placements {
                    // The quad that fills a target must stay put, whatever matrices its vertex shader applies.
                    let pinned = program.fills && !program.interface.blocks[placement.block].slot.in_fragment;
                    let block = &mut bytes[offsets[placement.block] as usize..];
                    write(block, placement, uniform.shape, element, fact.fitted(uniform.shape, pinned));
                }
            }
        }
        offsets
    }

    /// The numbers that the scene gives to each uniform that is not an array, by its name in the shader's text.
    pub fn scene_numbers(&self, placed: &Placed) -> HashMap<String, Vec<f64>> {
        let single = self.from_scene.iter().filter(|(uniform, ..)| uniform.shape.length.is_none());
        let numbers = single.filter_map(|&(uniform, meaning, light)| {
            let fact = self.fact(meaning, light, uniform.shape, placed)?;
            Some((uniform.name.clone(), fact.fitted(uniform.shape, false).collect()))
        });
        numbers.collect()
    }

    /// `None` for a light that the scene lacks, which stays zero.
    fn fact(&self, meaning: Meaning, light: usize, shape: Shape, placed: &Placed) -> Option<Fact> {
        let Placed { viewer: Viewer { camera, aspect, resolution }, matrix: model, material } = *placed;
        let Moment { seconds, delta, frame, mouse, .. } = self.frame.moment;
        let clip = |matrix: Mat4| match self.step.program.convention {
            Convention::OpenGl => matrix,
            Convention::WebGpu => HALVE_DEPTH * matrix,
        };
        let projection = || clip(camera.projection(aspect));
        let for_normals = |matrix: Mat4| Fact::Matrix(Mat4::from_mat3(Mat3::from_mat4(matrix).inverse().transpose()));
        let number = |value: f32| Fact::Number(value.into());
        let point = |value: Vec3| Fact::Vector(value.extend(1.0));
        let light = self.frame.lights.get(light);
        let to_light = |light: &Light| light.direction_from(self.frame.bounds.center()).extend(0.0);
        Some(match meaning {
            Meaning::Model => Fact::Matrix(model),
            Meaning::View => Fact::Matrix(camera.view()),
            Meaning::Projection => Fact::Matrix(projection()),
            Meaning::ModelView => Fact::Matrix(camera.view() * model),
            Meaning::ViewProjection => Fact::Matrix(projection() * camera.view()),
            Meaning::ModelViewProjection => Fact::Matrix(projection() * camera.view() * model),
            Meaning::ViewNormal => for_normals(camera.view() * model),
            Meaning::WorldNormal => for_normals(model),
            Meaning::CameraPosition => point(camera.position),
            Meaning::CameraNear => number(camera.near),
            Meaning::CameraFar => number(camera.far),
            Meaning::LightCount => Fact::Number(self.frame.lights.len() as f64),
            Meaning::LightPosition => point(light?.position),
            Meaning::LightColor => point(light?.color),
            Meaning::LightIntensity if shape.rows == 1 => number(light?.intensity),
            Meaning::LightIntensity => point(light?.color * light?.intensity),
            Meaning::ToLight => Fact::Vector(to_light(light?)),
            Meaning::FromLight => Fact::Vector(-to_light(light?)),
            Meaning::LightIsDirectional => Fact::Number(light?.directional.into()),
            Meaning::LightViewProjection => Fact::Matrix(clip(light?.view_projection())),
            Meaning::LightModelViewProjection => Fact::Matrix(clip(light?.view_projection()) * model),
            Meaning::Diffuse => Fact::Vector(material.diffuse.extend(material.opacity)),
            Meaning::Specular => point(material.specular),
            Meaning::Emissive => point(material.emissive),
            Meaning::Shininess => number(material.shininess),
            Meaning::Opacity => number(material.opacity),
            Meaning::Metallic => number(material.metallic),
            Meaning::Roughness => number(material.roughness),
            Meaning::BumpScale => number(material.bump_scale),
            Meaning::HasDiffuseMap => Fact::Number(material.diffuse_map.is_some().into()),
            Meaning::Time => number(seconds),
            Meaning::TimeDelta => number(delta),
            Meaning::Frame => Fact::Number(frame.into()),
            Meaning::FrameRate => number(delta.max(1e-4).recip()),
            Meaning::Date => Fact::Vector(self.frame.moment.toy_date()),
            Meaning::Resolution => point(resolution.extend(1.0)),
            Meaning::Mouse => Fact::Vector((mouse.position * resolution).extend(0.0).extend(0.0)),
            Meaning::ToyMouse => Fact::Vector(mouse.toy(resolution)),
            Meaning::ChannelResolution => return None,
        })
    }
}

impl Fact {
    /// One element's numbers, column by column.
    fn fitted(&self, shape: Shape, identity: bool) -> impl Iterator<Item = f64> {
        (0..shape.components()).map(move |index| {
            let (column, row) = (index / shape.rows as usize, index % shape.rows as usize);
            match self {
                Self::Number(number) => *number,
                Self::Vector(vector) => vector[row].into(),
                Self::Matrix(_) if identity => (column == row).into(),
                Self::Matrix(matrix) => matrix.col(column)[row].into(),
            }
        })
    }
}

/// What the preset gives `uniform`, as a whole or by element, with the element that each list starts at.
pub(super) fn given_numbers(
    frame: &Frame,
    step: Step,
    uniform: &Uniform,
) -> Result<Vec<(usize, Vec<f64>)>, Diagnostic> {
    let keys = frame.preset.uniforms.keys().chain(step.pass.into_iter().flat_map(|pass| pass.uniforms.keys()));
    let mut given = Vec::new();
    for (key, element) in keys.filter_map(|key| Some((key, uniform.element_named(key)?))) {
        let wrong = |what: &str| {
            let error = Diagnostic::error(format!("`{key}` is declared as {}, but is given {what}", uniform.shape));
            error.at(frame.locate_value(step, key).or(uniform.declared.clone()))
        };
        let numbers = match step.value(key) {
            Some(Value::Bool(on)) => vec![f64::from(*on)],
            Some(Value::Numbers(numbers)) => numbers.clone(),
            _ => return Err(wrong("a texture")),
        };
        let (count, components) = (numbers.len(), uniform.shape.components());
        if count % components != 0 || element * components + count > uniform.shape.count() {
            return Err(wrong(&format!("{count} number{}", if count == 1 { "" } else { "s" })));
        }
        given.push((element, numbers));
    }
    Ok(given)
}

/// Writes `numbers` from the start of element `first` on.
fn write(block: &mut [u8], placement: &Placement, shape: Shape, first: usize, numbers: impl Iterator<Item = f64>) {
    let (rows, components) = (shape.rows as usize, shape.components());
    for (index, number) in (first * components..shape.count()).zip(numbers) {
        let at = placement.offset as usize
            + index / components * placement.array_stride as usize
            + index % components / rows * placement.column_stride as usize
            + index % rows * 4;
        block[at..at + 4].copy_from_slice(&match shape.scalar {
            Scalar::Float => (number as f32).to_le_bytes(),
            Scalar::Int => (number as i32).to_le_bytes(),
            Scalar::Uint => (number as u32).to_le_bytes(),
            Scalar::Bool => u32::from(number != 0.0).to_le_bytes(),
        });
    }
}

impl Uniform {
    /// The element that a preset's key starts at: 0 for the bare name, 2 for `name[2]`.
    pub fn element_named(&self, key: &str) -> Option<usize> {
        self.names().find_map(|name| match key.strip_prefix(name)? {
            "" => Some(0),
            rest => rest.strip_prefix('[')?.strip_suffix(']')?.parse::<u16>().ok().map(usize::from),
        })
    }

    /// `u_tex0` for `u_tex0Resolution`.
    pub fn sized_texture(&self) -> Option<&str> {
        self.names().last()?.strip_suffix("Resolution").filter(|_| self.shape.rows > 1)
    }
}
