//! One function: its parameters and variables, and the values that its ids stand for.

use naga::{Expression, FunctionResult, Handle, Module, Statement};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Op, StorageClass};

use super::places::Place;
use super::{Context, Lowered};
use crate::shader::Shape;
use crate::shader::builder::{Builder, Value};
use crate::shader::glsl::spirv::{Function, Id, Instruction, Spirv, Type};

#[derive(Clone)]
pub enum Form {
    /// A value or a pointer.
    Plain(Value),
    /// A uniform, or part of one, that has not been read yet.
    Uniform(Place),
}

pub struct Body<'c, 'a> {
    pub context: &'c mut Context<'a>,
    pub spirv: &'a Spirv<'a>,
    pub function: &'a Function<'a>,
    pub code: Builder<'c>,
    /// Each id's type and what it stands for.
    known: FxHashMap<Id, (Id, Form)>,
    /// For each block, the variables that stand for `OpPhi`s and the ids to store in them on leaving it.
    pub phi_stores: FxHashMap<Id, Vec<(Value, Id)>>,
    /// The zeroing markers that have been carried out.
    pub zeroed: FxHashSet<usize>,
}

pub fn lower<'a>(
    context: &mut Context<'a>,
    module: &mut Module,
    function: &'a Function<'a>,
) -> Lowered<naga::Function> {
    let (spirv, listing) = (context.source.spirv, context.source.listing);
    let (result, id) = (function.head.words[0], function.head.words[1]);
    let code = Builder::new(module);
    let (known, phi_stores, zeroed) = Default::default();
    let mut body = Body { context, spirv, function, code, known, phi_stores, zeroed };
    body.code.span = listing.span(listing.function(function.head.token));
    body.code.function.name = body.code.span.is_defined().then(|| spirv.name((id, None)).to_owned());
    let result = if matches!(spirv.ty(result), Type::Void) { None } else { Some(body.ty(result)?) };
    body.code.function.result = result.map(|ty| FunctionResult { ty, binding: None });
    body.declare_parameters()?;
    body.declare_variables()?;
    body.lower_blocks()?;
    // GLSL lets a function end without `return`.
    if !matches!(body.code.function.body.last(), Some(Statement::Return { .. })) {
        let value = result.map(|ty| body.code.add(Expression::ZeroValue(ty)));
        body.code.push(Statement::Return { value });
    }
    Ok(body.code.finish())
}

impl Body<'_, '_> {
    fn declare_parameters(&mut self) -> Lowered<()> {
        let listing = self.context.source.listing;
        for parameter in &self.function.parameters {
            let (ty, id) = (parameter.words[0], parameter.words[1]);
            let name = self.spirv.name((id, None));
            self.code.span = listing.span(listing.inner(name, self.function.head.token));
            let pointee = self.spirv.pointee(ty);
            if self.spirv.extent(pointee).samplers > 0 {
                let place = self.receive(pointee)?;
                self.define(id, pointee, Form::Uniform(place));
            } else {
                let handle = self.ty(ty)?;
                let value = self.code.argument(self.code.span.is_defined().then(|| name.to_owned()), handle, None);
                self.define(id, ty, Form::Plain(value));
            }
        }
        Ok(())
    }

    /// Each of the user's variables is first stored to where it is declared. glslang's own match no declaration.
    fn declare_variables(&mut self) -> Lowered<()> {
        let listing = self.context.source.listing;
        let mut first_uses = FxHashMap::default();
        for instruction in self.function.instructions() {
            if let (Op::Store, &[id, ..]) | (Op::AccessChain, &[_, _, id, ..]) = (instruction.op, instruction.words) {
                first_uses.entry(id).or_insert(instruction.token);
            }
        }
        let parameters = self.function.parameters.iter().map(|parameter| self.spirv.name((parameter.words[1], None)));
        let mut claimed: FxHashSet<_> =
            parameters.filter_map(|name| listing.inner(name, self.function.head.token)).collect();
        for instruction in
            self.function.instructions().filter(|instruction| matches!(instruction.op, Op::Variable | Op::Phi))
        {
            let (ty, id) = (instruction.words[0], instruction.words[1]);
            let name = self.spirv.name((id, None));
            let declaration =
                first_uses.get(&id).and_then(|&used| listing.inner(name, used)).filter(|&at| claimed.insert(at));
            self.code.span = listing.span(declaration.or(first_uses.get(&id).copied()));
            let handle = self.ty(self.spirv.pointee(ty))?;
            self.code.span = listing.span(declaration);
            let pointer = self.code.local(self.code.span.is_defined().then(|| name.to_owned()), handle);
            self.define(id, ty, Form::Plain(pointer));
            if instruction.op == Op::Phi {
                for &[value, block] in instruction.words[2..].as_chunks().0 {
                    self.phi_stores.entry(block).or_default().push((pointer, value));
                }
            }
        }
        Ok(())
    }

    pub fn define(&mut self, id: Id, ty: Id, form: Form) {
        self.known.insert(id, (ty, form));
    }

    /// The id's type, and what it stands for.
    pub fn look_up(&mut self, id: Id) -> Lowered<(Id, Form)> {
        if let Some(known) = self.known.get(&id) {
            return Ok(known.clone());
        }
        let found = match (self.spirv.constants.get(&id), self.spirv.globals.get(&id)) {
            (Some(constant), _) => (constant.words[0], Form::Plain(self.constant(id)?)),
            (_, Some(global)) if matches!(global.class, StorageClass::UniformConstant | StorageClass::Uniform) => {
                (global.ty, Form::Uniform(self.context.uniforms.place(global, self.context.source, self.code.span)?))
            }
            (_, Some(global)) => {
                let variable = self.context.private(global, self.code.module)?;
                (global.ty, Form::Plain(self.code.add(Expression::GlobalVariable(variable))))
            }
            _ => return Err(self.context.source.unsupported(self.code.span, "specialisation constants")),
        };
        // What has to be emitted is only in scope in this block.
        if !matches!(found.1, Form::Plain(value) if !self.code.function.expressions[value].needs_pre_emit()) {
            self.known.insert(id, found.clone());
        }
        Ok(found)
    }

    pub fn value(&mut self, id: Id) -> Lowered<Value> {
        match self.look_up(id)? {
            (_, Form::Plain(value)) => Ok(value),
            (ty, Form::Uniform(place)) => self.read(ty, &place),
        }
    }

    pub fn values(&mut self, ids: &[Id]) -> Lowered<Vec<Value>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// Of the value with this id, which is a scalar, a vector or a matrix.
    pub fn shape_of(&mut self, id: Id) -> Lowered<Shape> {
        let ty = self.look_up(id)?.0;
        self.shape(ty)
    }

    pub fn shape(&self, ty: Id) -> Lowered<Shape> {
        self.spirv.shape(ty).ok_or_else(|| self.context.source.unsupported(self.code.span, "values of this type"))
    }

    pub fn ty(&mut self, id: Id) -> Lowered<Handle<naga::Type>> {
        self.context.ty(id, self.code.module, self.code.span)
    }

    pub fn unsupported<T>(&self, instruction: Instruction) -> Lowered<T> {
        let source = self.context.source;
        let name = format!("{:?}", instruction.op);
        let what = match name {
            _ if name.contains("Atomic") => "atomic operations",
            _ if name.contains("Group") || name.contains("Subgroup") => "subgroup operations",
            _ => "functions of this kind",
        };
        Err(source.unsupported(self.code.span, what))
    }
}
