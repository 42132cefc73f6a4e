//! Turns glslang's SPIR-V into a naga module that every back end can write.
//!
//! naga's own SPIR-V reader wants Vulkan's rules: no loose uniforms, combined samplers or matrix varyings. It also
//! misplaces a `default` that is not the last case, and gives loops no span.

mod constants;
mod entry;
mod flow;
mod function;
mod math;
mod operations;
mod places;
mod sampling;
mod uniforms;

use naga::proc::Layouter;
use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, Module, ShaderStage, Span, StructMember, TypeInner};
use rustc_hash::FxHashMap;
use spirv::{Op, StorageClass};

use super::leaves::variable_name;
use super::listing::Listing;
use super::spirv::{Global, Id, Spirv, Type};
use crate::diagnostic::Diagnostic;
use crate::shader::link::{Compiled, Wire};
use crate::shader::{Interface, SourceMap, builder, limits};
pub use entry::varyings;
use uniforms::Uniforms;

type Lowered<T> = Result<T, Diagnostic>;

/// One stage, as glslang left it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub spirv: &'a Spirv<'a>,
    pub listing: &'a Listing,
    pub map: &'a SourceMap,
    pub stage: ShaderStage,
}

/// What the module's functions share. Each thing is made when first asked for.
struct Context<'a> {
    source: Source<'a>,
    layouter: Layouter,
    types: FxHashMap<Id, Handle<naga::Type>>,
    constants: FxHashMap<Id, Option<Handle<naga::Constant>>>,
    privates: FxHashMap<Id, Handle<GlobalVariable>>,
    functions: FxHashMap<Id, Handle<naga::Function>>,
    uniforms: Uniforms,
}

pub fn lower(source: Source, wires: &[Wire]) -> Lowered<Compiled> {
    let mut module = Module::default();
    let mut context = Context {
        source,
        layouter: Layouter::default(),
        types: FxHashMap::default(),
        constants: FxHashMap::default(),
        privates: FxHashMap::default(),
        functions: FxHashMap::default(),
        uniforms: Uniforms::default(),
    };
    let main = context.function(source.spirv.entry, &mut module)?;
    let (mut interface, mut warnings) = (Interface::default(), Vec::new());
    entry::add(&mut context, &mut module, main, wires, &mut interface, &mut warnings)?;
    context.uniforms.finish(source, &mut module, &mut interface, &mut warnings);
    Compiled::validate(module, source.map.clone(), interface, warnings)
}

impl Source<'_> {
    fn unsupported(&self, span: Span, what: &str) -> Diagnostic {
        self.map.error(span, format!("{what} are not supported"))
    }

    fn declaration(&self, global: &Global) -> Span {
        self.listing.span(self.listing.outer("", self.spirv.name((global.id, None))))
    }
}

impl Context<'_> {
    /// naga wants a function after all that it calls.
    fn function(&mut self, id: Id, module: &mut Module) -> Lowered<Handle<naga::Function>> {
        let Source { spirv, listing, .. } = self.source;
        let mut waiting = vec![(id, false)];
        while let Some((id, has_callees)) = waiting.pop() {
            let function = &spirv.functions[&id];
            if has_callees {
                let lowered = function::lower(self, module, function)?;
                let span = listing.span(listing.function(function.head.token));
                self.functions.insert(id, module.functions.append(lowered, span));
            } else if !self.functions.contains_key(&id) {
                let calls = function.instructions().filter(|instruction| instruction.op == Op::FunctionCall);
                waiting.push((id, true));
                waiting.extend(calls.map(|call| (call.words[2], false)));
            }
        }
        Ok(self.functions[&id])
    }

    /// A failure is reported at `span`.
    fn ty(&mut self, id: Id, module: &mut Module, span: Span) -> Lowered<Handle<naga::Type>> {
        if let Some(&known) = self.types.get(&id) {
            return Ok(known);
        }
        let Source { spirv, map, .. } = self.source;
        let extent = spirv.extent(id);
        if extent.depth > limits::NESTING {
            return Err(map.error(span, limits::too_deep()));
        }
        if extent.columns > limits::VARIABLE_BYTES / 4 {
            return Err(map.error(span, limits::too_large()));
        }
        let named = |target| Some(spirv.name(target).to_owned()).filter(|name| !name.is_empty());
        let inner = match spirv.ty(id) {
            Type::Number(shape) => shape.naga(),
            Type::Pointer(to) => TypeInner::Pointer { base: self.ty(to, module, span)?, space: AddressSpace::Function },
            Type::Array { element, length } => {
                let base = self.ty(element, module, span)?;
                let size = length.try_into().map_or(ArraySize::Dynamic, ArraySize::Constant);
                TypeInner::Array { base, size, stride: self.layouter[base].to_stride() }
            }
            Type::Struct(members) => {
                let members = (0..).zip(members).map(|(index, &member)| {
                    let (name, ty) = (named((id, Some(index))), self.ty(member, module, span)?);
                    Ok(StructMember { name, ty, binding: None, offset: 0 })
                });
                builder::structure(members.collect::<Lowered<_>>()?, &self.layouter)
            }
            Type::Unsupported(what) => return Err(self.source.unsupported(span, what)),
            Type::Sampler(_) | Type::Void => return Err(self.source.unsupported(span, "variables that hold samplers")),
        };
        let handle = module.types.insert(naga::Type { name: named((id, None)), inner }, Span::UNDEFINED);
        self.layouter.update(module.to_ctx()).map_err(|_| map.error(span, limits::too_large()))?;
        self.types.insert(id, handle);
        Ok(handle)
    }

    /// Inputs and outputs become private globals too; the entry point copies them in and out.
    fn private(&mut self, global: &Global, module: &mut Module) -> Lowered<Handle<GlobalVariable>> {
        if let Some(&known) = self.privates.get(&global.id) {
            return Ok(known);
        }
        let span = self.source.declaration(global);
        if !matches!(global.class, StorageClass::Private | StorageClass::Input | StorageClass::Output) {
            return Err(self.source.unsupported(span, "storage buffers and counters"));
        }
        let name = Some(variable_name(self.source.spirv, global.id).to_owned()).filter(|name| !name.is_empty());
        let variable = global_variable(name, AddressSpace::Private, None, self.ty(global.ty, module, span)?);
        let handle = module.global_variables.append(variable, span);
        self.privates.insert(global.id, handle);
        Ok(handle)
    }
}

fn global_variable(
    name: Option<String>,
    space: AddressSpace,
    binding: Option<u32>,
    ty: Handle<naga::Type>,
) -> GlobalVariable {
    let binding = binding.map(|binding| naga::ResourceBinding { group: 0, binding });
    GlobalVariable { name, space, binding, ty, init: None, memory_decorations: naga::MemoryDecorations::empty() }
}
