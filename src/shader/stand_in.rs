//! The vertex stage for a fragment shader that comes without one. It is WGSL, which needs no glslang.

use naga::{Binding, Interpolation, Sampling};

use super::link::{self, Varying, Wire};
use super::{Convention, Scalar, Shape};
use crate::diagnostic::Diagnostic;

/// By a part of the name, in lower case and without underscores; the first that fits counts. Each is four floats, or
/// a matrix of three columns.
const SUPPLIED: &[(&[&str], &str)] = &[
    (&["tbn", "tangenttoworld"], "frame"),
    (&["fromlight", "lightspace", "lightcoord", "shadowcoord"], "scene.uLightVP * world"),
    (&["viewnormal", "normalview"], "vec4(normalize(scene.normalMatrix * normal), 0)"),
    (&["normal"], "vec4(world_normal, 0)"),
    (&["bitangent"], "vec4(frame[1], 0)"),
    (&["tangent"], "vec4(frame[0], tangent.w)"),
    (&["uv", "texcoord", "texturecoord"], "vec4(uv, 0, 1)"),
    (&["color", "colour"], "color"),
    (&["viewpos"], "vec4(-(scene.uViewMatrix * world).xyz, 1)"),
    (&["pos", "point"], "world"),
];

/// Each is declared only if what follows it uses its name.
const STEPS: &[(&str, &str)] = &[
    ("world", "scene.uModelMatrix * vec4(position, 1)"),
    ("world_normal", "normalize(scene.uWorldNormalMatrix * normal)"),
    ("along", "normalize((scene.uModelMatrix * vec4(tangent.xyz, 0)).xyz)"),
    ("frame", "mat3x3(along, cross(world_normal, along) * tangent.w, world_normal)"),
];
const UNIFORMS: &[(&str, &str)] = &[
    ("uModelMatrix", "mat4x4f"),
    ("uViewMatrix", "mat4x4f"),
    ("uProjectionMatrix", "mat4x4f"),
    ("uLightVP", "mat4x4f"),
    ("uWorldNormalMatrix", "mat3x3f"),
    ("normalMatrix", "mat3x3f"),
];
const ATTRIBUTES: &[(&str, &str)] =
    &[("position", "vec3f"), ("normal", "vec3f"), ("uv", "vec2f"), ("tangent", "vec4f"), ("color", "vec4f")];

pub struct StandIn {
    pub text: String,
    /// The fragment stage's.
    pub wires: Vec<Wire>,
    pub warnings: Vec<Diagnostic>,
}

pub fn vertex_stage(inputs: &[Varying], convention: Convention, fills: bool) -> StandIn {
    let (mut wires, mut warnings) = (Vec::<Wire>::new(), Vec::new());
    let (mut members, mut body) = (String::new(), String::new());
    for input in inputs {
        let value = supplied(input);
        if value.is_none() && input.is_used {
            warnings.push(unknown(input));
        }
        let first = match convention {
            Convention::WebGpu => input.location.unwrap_or_default(),
            Convention::OpenGl if value.is_none() => continue,
            Convention::OpenGl => wires.last().map_or(0, |wire| wire.locations.end),
        };
        let wire = Wire::new(input, first, link::locations(input.shape));
        for (part, location) in (0..).zip(wire.locations.clone()) {
            members += &format!("{} v{location}: {},\n", attributes(wire.binding(part)), vector_type(input.shape));
            body.extend(value.map(|value| format!("out.v{location} = {};\n", fitted(value, input.shape, part))));
        }
        wires.push(wire);
    }
    let clip = if fills { "vec4(position, 1)" } else { "scene.uProjectionMatrix * (scene.uViewMatrix * world)" };
    body += &format!("let clip = {clip};\n");
    body += match convention {
        Convention::OpenGl => "out.clip = vec4(clip.x, -clip.y, (clip.z + clip.w) / 2, clip.w);\n",
        Convention::WebGpu => "out.clip = clip;\n",
    };
    StandIn { text: complete(&members, body), wires, warnings }
}

fn supplied(input: &Varying) -> Option<&'static str> {
    let name = input.name.rsplit('.').next()?.to_lowercase().replace('_', "");
    let &(_, value) = SUPPLIED.iter().find(|(parts, _)| parts.iter().any(|part| name.contains(part)))?;
    let is_frame = (input.shape.rows, input.shape.columns) == (3, 3);
    let fits = if value == "frame" { is_frame } else { input.shape.columns == 1 && input.shape.rows > 1 };
    (fits && input.shape.scalar == Scalar::Float).then_some(value)
}

fn unknown(input: &Varying) -> Diagnostic {
    Diagnostic::warning(format!("there is no vertex shader to write `{}`, so it is zero", input.name))
        .at(input.declared.clone())
        .help("give the vertex shader too, or use a name with `pos`, `normal`, `uv`, `color` or `tangent` in it")
}

fn fitted(value: &str, shape: Shape, part: u32) -> String {
    match shape.columns {
        1 => format!("({value}).{}", &"xyzw"[..shape.rows as usize]),
        columns => format!("{value}[{}]", part % columns),
    }
}

fn vector_type(shape: Shape) -> String {
    let scalar = match shape.scalar {
        Scalar::Float => "f32",
        Scalar::Int => "i32",
        Scalar::Uint | Scalar::Bool => "u32",
    };
    if shape.rows == 1 { scalar.to_owned() } else { format!("vec{}<{scalar}>", shape.rows) }
}

fn attributes(binding: Option<Binding>) -> String {
    let Some(Binding::Location { location, interpolation, sampling, .. }) = binding else { return String::new() };
    let word = |name: String| name.to_lowercase();
    let sampling = sampling.map(|sampling: Sampling| word(format!(", {sampling:?}"))).unwrap_or_default();
    format!(
        "@location({location}) @interpolate({}{sampling})",
        word(format!("{:?}", interpolation.unwrap_or(Interpolation::Flat)))
    )
}

fn complete(members: &str, mut body: String) -> String {
    let mentions =
        |text: &str, name: &str| text.split(|c: char| c != '_' && !c.is_alphanumeric()).any(|word| word == name);
    for (name, value) in STEPS.iter().rev() {
        if mentions(&body, name) {
            body = format!("let {name} = {value};\n{body}");
        }
    }
    let attributes = ATTRIBUTES.iter().enumerate().filter(|(_, (name, _))| mentions(&body, name));
    let attributes: String =
        attributes.map(|(location, (name, ty))| format!("@location({location}) {name}: {ty}, ")).collect();
    let mut uniforms: String =
        UNIFORMS.iter().filter(|(name, _)| mentions(&body, name)).map(|(name, ty)| format!("{name}: {ty}, ")).collect();
    if !uniforms.is_empty() {
        uniforms = format!("struct Scene {{ {uniforms} }}\n@group(0) @binding(0) var<uniform> scene: Scene;");
    }
    format!(
        "{uniforms}
        struct Out {{ @builtin(position) clip: vec4f, {members} }}
        @vertex fn main({attributes}) -> Out {{ var out: Out; {body} return out; }}"
    )
}
