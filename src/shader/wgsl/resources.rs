//! Finds a stage's uniforms, textures and samplers.

use std::collections::HashSet;

use naga::{AddressSpace, ArraySize, Expression, Function, GlobalVariable, Handle, ImageClass, Module, ScalarKind};
use naga::{ShaderStage, Span, Statement, Type, TypeInner};

use super::ports::{declared_names, member_spans};
use crate::diagnostic::Diagnostic;
use crate::shader::text::hints;
use crate::shader::{
    Block, Dimension, Hints, Interface, Placement, Sampler, Shape, SourceMap, Texel, Texture, Uniform,
};
use crate::shader::{limits, link};

type Global = Handle<GlobalVariable>;

/// Resources are matched by name, so the user's groups and bindings give way to ours.
pub fn renumber(module: &mut Module, stage: ShaderStage, map: &SourceMap) -> Result<(), Diagnostic> {
    let is_resource = |global: &GlobalVariable| {
        matches!(global.space, AddressSpace::Uniform | AddressSpace::Handle | AddressSpace::Storage { .. })
    };
    for (index, (_, global, span)) in
        (0..).zip(module.global_variables.iter_mut_span().filter(|(_, global, _)| is_resource(global)))
    {
        if index == link::BINDINGS_PER_STAGE {
            return Err(map.error(*span, format!("the shader has more than {index} resources")));
        }
        global.binding = Some(naga::ResourceBinding { group: 0, binding: link::slot(stage, index).binding });
    }
    Ok(())
}

pub fn reflect(
    module: &Module,
    stage: ShaderStage,
    map: &SourceMap,
    interface: &mut Interface,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    if let Some((handle, _)) = module.overrides.iter().find(|(_, constant)| constant.init.is_none()) {
        return Err(map
            .error(module.overrides.get_span(handle), "nothing sets this `override`")
            .help("give it a value, or make it a uniform"));
    }
    let mut resources: Vec<_> =
        (0..).zip(module.global_variables.iter().filter(|(_, global)| global.binding.is_some())).collect();
    resources
        .sort_by_key(|(_, (handle, _))| module.global_variables.get_span(*handle).to_range().map(|bytes| bytes.start));
    let (read, pairs) = (members_read(module), sampled_pairs(module));
    let is_texture = |global: &GlobalVariable| matches!(module.types[global.ty].inner, TypeInner::Image { .. });
    let textures: Vec<_> =
        resources.iter().filter(|(_, (_, global))| is_texture(global)).map(|(_, (handle, _))| *handle).collect();
    for (index, (handle, global)) in resources {
        let (slot, whole, name) = (
            link::slot(stage, index),
            module.global_variables.get_span(handle),
            global.name.clone().unwrap_or_default(),
        );
        let span = declared_names(whole, map).first().copied().unwrap_or(whole);
        match module.types[global.ty].inner {
            ref inner if global.space == AddressSpace::Uniform => {
                let size = inner.try_size(module.to_ctx()).filter(|&size| size <= limits::UNIFORM_BYTES);
                let size = size.ok_or_else(|| {
                    map.error(span, format!("this uniform is larger than {} bytes", limits::UNIFORM_BYTES))
                })?;
                let is_used = |member| read.contains(&(handle, None)) || read.contains(&(handle, member));
                let mut walk = Walk { module, map, interface, warnings, is_used: &is_used, variable: &name };
                walk.visit(global.ty, Part { name: name.clone(), offset: 0, member: None, declarations: vec![span] });
                interface.blocks.push(Block { slot, size: size.next_multiple_of(16) });
            }
            TypeInner::Sampler { comparison } => {
                let texture = textures
                    .iter()
                    .position(|texture| pairs.contains(&[Handed::Global(*texture), Handed::Global(handle)]));
                interface.samplers.push(Sampler { slot, texture, comparison });
            }
            TypeInner::Image { dim, arrayed, class } if let Some(texel) = texel(class) => {
                let (dimension, tooltip, declared) =
                    (Dimension::of_naga(dim, arrayed), hints::tooltip(span, map), map.locate(span));
                interface.textures.push(Texture { name, slot, dimension, texel, tooltip, declared });
            }
            _ => {
                return Err(map.error(span, "storage buffers, and storage or multisampled textures, are not supported"));
            }
        }
    }
    Ok(())
}

fn texel(class: ImageClass) -> Option<Texel> {
    match class {
        ImageClass::Sampled { kind: ScalarKind::Sint, multi: false } => Some(Texel::Int),
        ImageClass::Sampled { kind: ScalarKind::Uint, multi: false } => Some(Texel::Uint),
        ImageClass::Sampled { multi: false, .. } => Some(Texel::Float),
        ImageClass::Depth { multi: false } => Some(Texel::Depth),
        _ => None,
    }
}

/// Callees first.
fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.iter().map(|(_, function)| function).chain(module.entry_points.iter().map(|entry| &entry.function))
}

/// Each global with the member that code picks from it, or with `None` if it may read any.
fn members_read(module: &Module) -> HashSet<(Global, Option<u32>)> {
    let read = |function: &Function, expression: &Expression| {
        let (base, member) = match *expression {
            Expression::AccessIndex { base, index } => (base, Some(index)),
            Expression::Access { base, .. } | Expression::Load { pointer: base } => (base, None),
            _ => return None,
        };
        let Expression::GlobalVariable(global) = function.expressions[base] else { return None };
        let is_struct = matches!(module.types[module.global_variables[global].ty].inner, TypeInner::Struct { .. });
        Some((global, member.filter(|_| is_struct)))
    };
    functions(module)
        .flat_map(|function| function.expressions.iter().filter_map(move |(_, expression)| read(function, expression)))
        .collect()
}

/// A texture or a sampler, as a function knows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handed {
    Global(Global),
    Argument(u32),
}

/// The textures and samplers that the entry point uses together, through any calls.
fn sampled_pairs(module: &Module) -> HashSet<[Handed; 2]> {
    let mut found: Vec<HashSet<[Handed; 2]>> = Vec::new();
    for function in functions(module) {
        let handed = |expression| match function.expressions[expression] {
            Expression::GlobalVariable(global) => Some(Handed::Global(global)),
            Expression::FunctionArgument(index) => Some(Handed::Argument(index)),
            _ => None,
        };
        let sampled = function.expressions.iter().filter_map(|(_, expression)| match *expression {
            Expression::ImageSample { image, sampler, .. } => Some([handed(image)?, handed(sampler)?]),
            _ => None,
        });
        let mut pairs: HashSet<_> = sampled.collect();
        let mut blocks = vec![&function.body];
        while let Some(block) = blocks.pop() {
            blocks.extend(block.iter().flat_map(limits::children));
            for statement in block.iter() {
                let Statement::Call { function, arguments, .. } = statement else { continue };
                let ours = |theirs| {
                    if let Handed::Argument(index) = theirs { handed(arguments[index as usize]) } else { Some(theirs) }
                };
                pairs.extend(
                    found[function.index()].iter().filter_map(|&[image, sampler]| Some([ours(image)?, ours(sampler)?])),
                );
            }
        }
        found.push(pairs);
    }
    found.pop().unwrap_or_default()
}

/// Flattens one uniform variable.
struct Walk<'a> {
    module: &'a Module,
    map: &'a SourceMap,
    interface: &'a mut Interface,
    warnings: &'a mut Vec<Diagnostic>,
    is_used: &'a dyn Fn(Option<u32>) -> bool,
    variable: &'a str,
}

#[derive(Clone)]
struct Part {
    name: String,
    offset: u32,
    /// The variable's own member that it lies in.
    member: Option<u32>,
    declarations: Vec<Span>,
}

impl Walk<'_> {
    fn visit(&mut self, ty: Handle<Type>, part: Part) {
        let module = self.module;
        match module.types[ty].inner {
            TypeInner::Struct { ref members, .. } => {
                for ((index, member), span) in (0..).zip(members).zip(member_spans(ty, module, self.map)) {
                    let name = format!("{}.{}", part.name, member.name.as_deref().unwrap_or_default());
                    let declarations = [&part.declarations[..], &[span]].concat();
                    self.visit(
                        member.ty,
                        Part {
                            name,
                            offset: part.offset + member.offset,
                            member: part.member.or(Some(index)),
                            declarations,
                        },
                    );
                }
            }
            TypeInner::Array { base, size: ArraySize::Constant(length), stride } => {
                match Shape::of_naga(&module.types[base].inner) {
                    Some(shape) => self.add(Shape { length: Some(length.get()), ..shape }, stride, part),
                    None => (0..length.get()).for_each(|index| {
                        self.visit(
                            base,
                            Part {
                                name: format!("{}[{index}]", part.name),
                                offset: part.offset + index * stride,
                                ..part.clone()
                            },
                        );
                    }),
                }
            }
            ref inner => Shape::of_naga(inner).into_iter().for_each(|shape| self.add(shape, 0, part.clone())),
        }
    }

    fn add(&mut self, shape: Shape, array_stride: u32, part: Part) {
        let column_stride = if shape.rows == 2 { 8 } else { 16 };
        let member_name = part.name[self.variable.len()..].strip_prefix('.').map(str::to_owned);
        // A generated stage's variable is no name for the user to see.
        let is_generated = self.map.user_name(self.variable).is_none();
        let mut uniform = Uniform {
            name: member_name.clone().filter(|_| is_generated).unwrap_or(part.name),
            member_name: member_name.filter(|_| !is_generated),
            shape,
            placements: vec![Placement {
                block: self.interface.blocks.len(),
                offset: part.offset,
                array_stride,
                column_stride,
            }],
            default: None,
            hints: Hints::default(),
            used: (self.is_used)(part.member),
            declared: part.declarations.last().and_then(|&span| self.map.locate(span)),
        };
        for span in part.declarations {
            self.warnings.extend(hints::annotate(&mut uniform, span, self.map));
        }
        self.interface.uniforms.push(uniform);
    }
}
