//! The entry point: copies inputs into globals, calls `main`, and returns the outputs, one vector to a location.

use naga::{
    BinaryOperator as B, Binding, BuiltIn, Expression, Handle, Interpolation, Module, Sampling, ShaderStage, Span,
};
use spirv::{Decoration, StorageClass};

use super::{Context, Lowered, Source};
use crate::diagnostic::Diagnostic;
use crate::shader::builder::{Builder, Value};
use crate::shader::glsl::leaves::{self, Content, Leaf};
use crate::shader::glsl::spirv::Global;
use crate::shader::link::{self, Varying, Wire};
use crate::shader::{Input, Interface, Output, Scalar, Shape, limits, meaning};

/// Far more than any device has.
const LOCATIONS: u32 = 256;
const COLOUR_TARGETS: u32 = 8;
/// The built-in names that pass from stage to stage in old desktop versions.
const OLD_VARYINGS: &[&str] =
    &["gl_TexCoord", "gl_FogFragCoord", "gl_FrontColor", "gl_FrontSecondaryColor", "gl_Color", "gl_SecondaryColor"];

/// An input or an output.
struct Port {
    global: Global,
    leaf: Leaf,
    shape: Shape,
    is_used: bool,
    location: Option<u32>,
    span: Span,
}

fn ports(source: Source, class: StorageClass) -> Lowered<Vec<Port>> {
    let mut ports = Vec::new();
    for &global in source.spirv.globals.values().filter(|global| global.class == class) {
        let extent = source.spirv.extent(global.ty);
        if extent.columns > LOCATIONS || extent.depth > limits::NESTING {
            return Err(source
                .map
                .error(source.declaration(&global), "this is too large to pass into or out of a stage"));
        }
        let mut next = source.spirv.decoration((global.id, None), Decoration::Location);
        for leaf in leaves::of(&global, source.spirv, source.listing) {
            let Content::Numbers(shape) = leaf.content else { continue };
            let own = leaf.owners[1..].last().and_then(|&member| source.spirv.decoration(member, Decoration::Location));
            let (location, span) = (own.or(next), source.listing.span(leaf.declarations.last().copied()));
            next = location.map(|location| location + link::locations(shape));
            ports.push(Port { global, is_used: leaf.is_touched(source.spirv), leaf, shape, location, span });
        }
    }
    // glslang lists globals by first use, which an edit can change.
    ports.sort_by_key(|port| port.leaf.declarations.first().copied());
    Ok(ports)
}

/// A vertex stage's outputs, or a fragment stage's inputs.
pub fn varyings(source: Source) -> Lowered<Vec<Varying>> {
    let class = if source.stage == ShaderStage::Vertex { StorageClass::Output } else { StorageClass::Input };
    let is_varying =
        |port: &Port| !port.leaf.name.starts_with("gl_") || port.is_used && OLD_VARYINGS.contains(&&*port.leaf.name);
    let varying = |port: Port| {
        let has = |decoration| port.leaf.decoration(source.spirv, decoration).is_some();
        let (interpolation, sampling) = match () {
            _ if has(Decoration::Flat) || port.shape.scalar != Scalar::Float => (Interpolation::Flat, None),
            _ => (
                if has(Decoration::NoPerspective) { Interpolation::Linear } else { Interpolation::Perspective },
                Some(if has(Decoration::Centroid) { Sampling::Centroid } else { Sampling::Center }),
            ),
        };
        let Port { leaf, shape, location, is_used, span, .. } = port;
        Varying {
            name: leaf.name,
            shape,
            location,
            interpolation,
            sampling,
            is_used,
            declared: source.map.locate(span),
        }
    };
    Ok(ports(source, class)?.into_iter().filter(is_varying).map(varying).collect())
}

struct Entry<'c, 'a> {
    context: &'c mut Context<'a>,
    code: Builder<'c>,
    interface: &'c mut Interface,
    warnings: &'c mut Vec<Diagnostic>,
    outputs: Vec<(Value, Handle<naga::Type>, Binding)>,
}

pub fn add(
    context: &mut Context,
    module: &mut Module,
    main: Handle<naga::Function>,
    wires: &[Wire],
    interface: &mut Interface,
    warnings: &mut Vec<Diagnostic>,
) -> Lowered<()> {
    let source = context.source;
    let wire = |port: &Port| wires.iter().find(|wire| wire.name == port.leaf.name);
    let (inputs, outputs) = (ports(source, StorageClass::Input)?, ports(source, StorageClass::Output)?);
    let mut entry = Entry { context, code: Builder::new(module), interface, warnings, outputs: Vec::new() };
    for port in &inputs {
        match (source.stage, wire(port)) {
            (ShaderStage::Fragment, Some(wire)) => entry.receive(port, |part| wire.binding(part))?,
            _ if port.is_used => entry.input(port)?,
            _ => {}
        }
    }
    entry.code.call(main, Vec::new());
    if source.stage == ShaderStage::Vertex {
        entry.position(outputs.iter().find(|port| port.leaf.name == "gl_Position" && port.is_used))?;
        outputs
            .iter()
            .filter_map(|port| Some((port, wire(port)?)))
            .try_for_each(|(port, wire)| entry.send(port, wire))?;
    } else {
        entry.colours(&outputs)?;
    }
    entry.code.return_bound(std::mem::take(&mut entry.outputs));
    let function = entry.code.finish();
    module.entry_points.push(naga::EntryPoint {
        name: "main".to_owned(),
        stage: source.stage,
        early_depth_test: None,
        workgroup_size: [0; 3],
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });
    Ok(())
}

impl Entry<'_, '_> {
    /// A pointer to the vector that takes the port's location number `part`.
    fn pointer(&mut self, port: &Port, part: u32) -> Lowered<Value> {
        let global = self.context.private(&port.global, self.code.module)?;
        let (global, Shape { columns, length, .. }) = (self.code.add(Expression::GlobalVariable(global)), port.shape);
        let within = length.map(|_| part / columns).into_iter().chain((columns > 1).then_some(part % columns));
        Ok(self.code.path(global, &port.leaf.path.iter().copied().chain(within).collect::<Vec<_>>()))
    }

    fn receive(&mut self, port: &Port, binding: impl Fn(u32) -> Option<Binding>) -> Lowered<()> {
        let ty = self.code.ty(Shape::vector(port.shape.scalar, port.shape.rows));
        for (part, binding) in (0..link::locations(port.shape)).map_while(|part| Some((part, binding(part)?))) {
            let (pointer, value) = (self.pointer(port, part)?, self.code.argument(None, ty, Some(binding)));
            self.code.store(pointer, value);
        }
        Ok(())
    }

    /// A built-in variable or a vertex attribute. One that triangles drawn once have no use for stays zero.
    fn input(&mut self, port: &Port) -> Lowered<()> {
        let source = self.context.source;
        let built_in = match port.leaf.name.as_str() {
            "gl_FragCoord" if source.spirv.moves_origin => {
                return Err(source.unsupported(port.span, "`origin_upper_left` and `pixel_center_integer`"));
            }
            "gl_FragCoord" => BuiltIn::Position { invariant: false },
            "gl_FrontFacing" => BuiltIn::FrontFacing,
            "gl_VertexID" => BuiltIn::VertexIndex,
            "gl_InstanceID" => BuiltIn::InstanceIndex,
            "gl_SampleID" => BuiltIn::SampleIndex,
            name if source.stage == ShaderStage::Vertex
                && (!name.starts_with("gl_") || meaning::attribute(name).is_some()) =>
            {
                return self.attribute(port);
            }
            name @ ("gl_PointCoord" | "gl_PrimitiveID") => {
                self.warnings
                    .push(source.map.point(Diagnostic::warning(format!("`{name}` is always zero here")), port.span));
                return Ok(());
            }
            _ => return Ok(()),
        };
        let is_index = port.shape.scalar == Scalar::Int;
        let ty = self.code.ty(if is_index { Shape::vector(Scalar::Uint, 1) } else { port.shape });
        let (pointer, value) = (self.pointer(port, 0)?, self.code.argument(None, ty, Some(Binding::BuiltIn(built_in))));
        let value = if is_index { self.code.bitcast(value, Scalar::Int) } else { value };
        self.code.store(pointer, value);
        Ok(())
    }

    fn attribute(&mut self, port: &Port) -> Lowered<()> {
        let (first, count) = (self.interface.inputs.len() as u32, link::locations(port.shape));
        self.interface.inputs.extend((first..first + count).map(|location| Input {
            name: port.leaf.name.clone(),
            location,
            scalar: port.shape.scalar,
            attribute: link::attribute(&port.leaf.name, port.location, port.shape),
            declared: self.context.source.map.locate(port.span),
        }));
        self.receive(port, |part| Some(link::location(first + part)))
    }

    fn send(&mut self, port: &Port, wire: &Wire) -> Lowered<()> {
        let ty = self.code.ty(Shape::vector(port.shape.scalar, port.shape.rows));
        for (part, binding) in (0..).map_while(|part| Some((part, wire.binding(part)?))) {
            let pointer = self.pointer(port, part)?;
            self.outputs.push((self.code.load(pointer), ty, binding));
        }
        Ok(())
    }

    /// From OpenGL's clip space: see [`crate::shader::Convention::OpenGl`].
    fn position(&mut self, port: Option<&Port>) -> Lowered<()> {
        let clip = match port {
            Some(port) => self.pointer(port, 0).map(|pointer| self.code.load(pointer))?,
            None => {
                self.warn_unwritten("gl_Position", Span::UNDEFINED);
                self.code.zero(Shape::floats(4))
            }
        };
        let code = &mut self.code;
        let ([x, y, z, w], half) = ([0, 1, 2, 3].map(|axis| code.index(clip, axis)), code.float(0.5));
        let (y, sum) =
            (code.add(Expression::Unary { op: naga::UnaryOperator::Negate, expr: y }), code.binary(z, B::Add, w));
        let z = code.binary(sum, B::Multiply, half);
        let binding = Binding::BuiltIn(BuiltIn::Position { invariant: false });
        self.outputs.push((code.compose(Shape::floats(4), vec![x, y, z, w]), code.ty(Shape::floats(4)), binding));
        Ok(())
    }

    fn warn_unwritten(&mut self, name: &str, span: Span) {
        let warning = Diagnostic::warning(format!("`{name}` is never written, so nothing shows"));
        self.warnings.push(self.context.source.map.point(warning, span));
    }

    fn colours(&mut self, ports: &[Port]) -> Lowered<()> {
        let source = self.context.source;
        let is_colour = |port: &&Port| {
            !port.leaf.name.starts_with("gl_") || matches!(&*port.leaf.name, "gl_FragColor" | "gl_FragData")
        };
        let mut colours: Vec<_> = ports.iter().filter(is_colour).collect();
        colours.sort_by_key(|port| port.location.is_none());
        let mut taken = Vec::new();
        for port in &colours {
            let count = port.shape.length.unwrap_or(1);
            let is_free = |first: &u32| (*first..first + count).all(|location| !taken.contains(&location));
            let first = port.location.or_else(|| (0..).find(is_free)).unwrap_or_default();
            taken.extend(first..first + count);
            let is_written = |part: &u32| source.spirv.is_touched((port.global.id, port.shape.length.map(|_| *part)));
            (0..count).filter(is_written).try_for_each(|part| self.colour(port, part, first + part))?;
        }
        self.interface.outputs.sort_by_key(|output| output.location);
        if let Some(depth) = ports.iter().find(|port| port.is_used && port.leaf.name.starts_with("gl_FragDepth")) {
            let pointer = self.pointer(depth, 0)?;
            self.outputs.push((
                self.code.load(pointer),
                self.code.ty(Shape::floats(1)),
                Binding::BuiltIn(BuiltIn::FragDepth),
            ));
        } else if self.outputs.is_empty() {
            let (name, span) =
                colours.first().map_or(("gl_FragColor", Span::UNDEFINED), |port| (&port.leaf.name, port.span));
            self.warn_unwritten(name, span);
        }
        Ok(())
    }

    fn colour(&mut self, port: &Port, part: u32, location: u32) -> Lowered<()> {
        if location >= COLOUR_TARGETS {
            return Err(self
                .context
                .source
                .map
                .error(port.span, format!("a shader has at most {COLOUR_TARGETS} outputs")));
        }
        let pointer = self.pointer(port, part)?;
        let value = self.code.load(pointer);
        self.outputs.push((
            self.code.widen(value, port.shape),
            self.code.ty(Shape::floats(4)),
            link::location(location),
        ));
        let name = &port.leaf.name;
        let name = if port.shape.length.is_some() { format!("{name}[{part}]") } else { name.clone() };
        self.interface.outputs.push(Output { name, location });
        Ok(())
    }
}
