//! Joins two stages: varyings by name, and one interface from theirs.

use std::collections::HashMap;
use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Binding, Interpolation, Sampling, ShaderStage};

use super::meaning::{self, Attribute};
use super::text::mention;
use super::{Interface, Placement, Sampler, Shape, Slot, SourceMap, Stage, Uniform, invalid, limits};
use crate::diagnostic::{Diagnostic, Location};

/// Each stage numbers its own bindings, so that an edit to one leaves the other as it was.
pub const BINDINGS_PER_STAGE: u32 = 400;
/// What every device can pass between the stages, beside the position.
const PLENTIFUL_LOCATIONS: u32 = 15;

/// One finished stage, and its share of the interface.
#[derive(Debug)]
pub struct Compiled {
    pub stage: Arc<Stage>,
    pub interface: Interface,
    pub warnings: Vec<Diagnostic>,
}

impl Compiled {
    pub fn validate(
        module: naga::Module,
        map: SourceMap,
        interface: Interface,
        warnings: Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        validate(&module, &map)?;
        limits::check_module(&module, &map)?;
        Ok(Self { stage: Arc::new(Stage { module, map }), interface, warnings })
    }
}

pub fn validate(module: &naga::Module, map: &SourceMap) -> Result<(), Diagnostic> {
    let capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    let validated = Validator::new(ValidationFlags::all(), capabilities).validate(module);
    validated.map(drop).map_err(|error| invalid::explain(&error, module, map))
}

pub fn slot(stage: ShaderStage, index: u32) -> Slot {
    let in_vertex = stage == ShaderStage::Vertex;
    Slot { binding: index + if in_vertex { 0 } else { BINDINGS_PER_STAGE }, in_vertex, in_fragment: !in_vertex }
}

/// For a vertex input or a fragment output.
pub fn location(location: u32) -> Binding {
    Binding::Location { location, interpolation: None, sampling: None, blend_src: None, per_primitive: false }
}

pub fn locations(shape: Shape) -> u32 {
    shape.columns * shape.length.unwrap_or(1)
}

/// What a vertex input is given: by its name, else by the location that the user gave it.
pub fn attribute(name: &str, location: Option<u32>, shape: Shape) -> Option<Attribute> {
    let by_location = match (location, shape.rows) {
        (Some(0), _) => Some(Attribute::Position),
        (Some(1), 3..) => Some(Attribute::Normal),
        (Some(1), 2) | (Some(2), _) => Some(Attribute::TexCoord),
        _ => None,
    };
    meaning::attribute(name).or(by_location).filter(|_| locations(shape) == 1)
}

/// A vertex stage's output or a fragment stage's input.
#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    /// A block's member is `Block.member`.
    pub name: String,
    pub shape: Shape,
    /// If the user gave one.
    pub location: Option<u32>,
    pub interpolation: Interpolation,
    pub sampling: Option<Sampling>,
    /// Written by the vertex stage, or read by the fragment stage.
    pub is_used: bool,
    pub declared: Option<Location>,
}

/// The locations that one stage's varying goes through.
#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub name: String,
    pub locations: std::ops::Range<u32>,
    pub interpolation: Interpolation,
    pub sampling: Option<Sampling>,
}

impl Wire {
    /// Takes `count` locations from `first` on, interpolated as `varying` says.
    pub fn new(varying: &Varying, first: u32, count: u32) -> Self {
        let Varying { interpolation, sampling, .. } = *varying;
        Self { name: varying.name.clone(), locations: first..first + count, interpolation, sampling }
    }

    /// Of the vector with this number, if the wire has so many.
    pub fn binding(&self, part: u32) -> Option<Binding> {
        let (location, interpolation, sampling) =
            (self.locations.clone().nth(part as usize)?, Some(self.interpolation), self.sampling);
        Some(Binding::Location { location, interpolation, sampling, blend_src: None, per_primitive: false })
    }
}

#[derive(Debug, Default)]
pub struct Wiring {
    pub vertex: Vec<Wire>,
    pub fragment: Vec<Wire>,
    pub warnings: Vec<Diagnostic>,
}

/// Connects GLSL stages. Outputs keep their locations whether or not they are read, while there is room.
pub fn connect(outputs: &[Varying], inputs: &[Varying], vertex: &SourceMap) -> Result<Wiring, Vec<Diagnostic>> {
    let sources = inputs.iter().map(|input| source_of(input, outputs, vertex, false));
    let sources = gather(sources)?;
    let has_room = outputs.iter().map(|output| locations(output.shape)).sum::<u32>() <= PLENTIFUL_LOCATIONS;
    let (mut wiring, mut next) = (Wiring::default(), 0);
    for (index, output) in outputs.iter().enumerate() {
        let reader = sources.iter().position(|source| *source == Some(index)).map(|reader| &inputs[reader]);
        let is_read = reader.is_some_and(|reader| reader.is_used);
        if !has_room && !is_read {
            continue;
        }
        let count = locations(output.shape);
        wiring.vertex.push(Wire { name: output.name.clone(), ..Wire::new(reader.unwrap_or(output), next, count) });
        wiring.fragment.extend(reader.map(|reader| Wire::new(reader, next, count.min(locations(reader.shape)))));
        next += count;
        if is_read && !output.is_used {
            let message = format!("`{}` is never written, so the fragment shader reads zero", output.name);
            wiring.warnings.push(Diagnostic::warning(message).at(output.declared.clone()));
        }
    }
    Ok(wiring)
}

/// WGSL stages are connected by their locations, as written.
pub fn check_locations(outputs: &[Varying], inputs: &[Varying], vertex: &SourceMap) -> Result<(), Vec<Diagnostic>> {
    gather(inputs.iter().map(|input| source_of(input, outputs, vertex, true))).map(drop)
}

fn gather<T>(results: impl Iterator<Item = Result<T, Diagnostic>>) -> Result<Vec<T>, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let values = results.filter_map(|result| result.map_err(|error| errors.push(error)).ok()).collect();
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}

/// The index of the output that feeds `input`. One that is never read needs none.
fn source_of(
    input: &Varying,
    outputs: &[Varying],
    vertex: &SourceMap,
    is_wgsl: bool,
) -> Result<Option<usize>, Diagnostic> {
    let is_built_in = input.name.starts_with("gl_");
    let name = match input.name.as_str() {
        "gl_Color" => "gl_FrontColor",
        "gl_SecondaryColor" => "gl_FrontSecondaryColor",
        name => name,
    };
    let by_location = outputs.iter().position(|output| input.location.is_some() && output.location == input.location);
    let found = by_location.or_else(|| outputs.iter().position(|output| !is_wgsl && output.name == name));
    let error = match found.map(|index| &outputs[index]) {
        Some(output) if is_wgsl && (output.interpolation, output.sampling) != (input.interpolation, input.sampling) => {
            differing(&input.name, "is interpolated differently in the vertex shader".to_owned(), &output.declared)
        }
        Some(output) if output.shape == input.shape || is_built_in => return Ok(found),
        _ if !input.is_used || is_built_in => return Ok(None),
        Some(output) => differing(
            &input.name,
            format!("is a {} here, but a {} in the vertex shader", input.shape, output.shape),
            &output.declared,
        ),
        None => missing(input, outputs, vertex, is_wgsl),
    };
    Err(error.at(input.declared.clone()))
}

fn differing(name: &str, difference: String, other: &Option<Location>) -> Diagnostic {
    let error = Diagnostic::error(format!("`{name}` {difference}"));
    other.iter().fold(error, |error, other| error.help(format!("the vertex shader declares it at {}", mention(other))))
}

fn missing(input: &Varying, outputs: &[Varying], vertex: &SourceMap, is_wgsl: bool) -> Diagnostic {
    let (name, path) =
        (&input.name, vertex.files().next().map(|file| file.path.display().to_string()).unwrap_or_default());
    match input.location.filter(|_| is_wgsl) {
        Some(location) => Diagnostic::error(format!(
            "`{name}` comes from @location({location}), which the vertex shader does not return"
        )),
        None => {
            Diagnostic::error(format!("the fragment shader reads `{name}`, which the vertex shader does not declare"))
                .suggest(name, outputs.iter().map(|output| output.name.as_str()))
                .help(format!("declare it in {path} too, as a {}, and write it there", input.shape))
        }
    }
}

/// One interface from the vertex stage's and the fragment stage's. Uniforms of one name become one.
pub fn merge(vertex: &Interface, fragment: &Interface) -> Result<Interface, Diagnostic> {
    let mut merged = Interface { outputs: fragment.outputs.clone(), ..vertex.clone() };
    merged.blocks.extend(&fragment.blocks);
    merged.textures.extend_from_slice(&fragment.textures);
    let moved =
        |sampler: &Sampler| Sampler { texture: sampler.texture.map(|index| index + vertex.textures.len()), ..*sampler };
    merged.samplers.extend(fragment.samplers.iter().map(moved));
    let by_name: HashMap<_, _> =
        vertex.uniforms.iter().enumerate().map(|(index, uniform)| (&uniform.name, index)).collect();
    for uniform in &fragment.uniforms {
        let placements = uniform
            .placements
            .iter()
            .map(|placement| Placement { block: placement.block + vertex.blocks.len(), ..*placement });
        let uniform = Uniform { placements: placements.collect(), ..uniform.clone() };
        match by_name.get(&uniform.name).map(|&index| &mut merged.uniforms[index]) {
            Some(twin) if twin.shape == uniform.shape => join(twin, uniform),
            Some(twin) if !twin.used => *twin = uniform,
            Some(_) if !uniform.used => {}
            Some(twin) if twin.declared.is_some() => {
                let difference = format!("is a {} here, but a {} in the vertex shader", uniform.shape, twin.shape);
                return Err(differing(&uniform.name, difference, &twin.declared).at(uniform.declared));
            }
            _ => merged.uniforms.push(uniform),
        }
    }
    Ok(merged)
}

/// Where both declarations say something, the fragment stage's wins.
fn join(twin: &mut Uniform, mut uniform: Uniform) {
    uniform.placements.splice(..0, twin.placements.drain(..));
    let (first, second) = (std::mem::take(&mut twin.hints), &mut uniform.hints);
    second.tooltip = second.tooltip.take().or(first.tooltip);
    second.range = second.range.or(first.range);
    second.color |= first.color;
    second.group = second.group.take().or(first.group);
    second.link = second.link.or(first.link);
    if second.choices.is_empty() {
        second.choices = first.choices;
    }
    let (default, declared) = (uniform.default.or(twin.default.take()), uniform.declared.or(twin.declared.take()));
    *twin = Uniform { default, declared, used: uniform.used || twin.used, ..uniform };
}
