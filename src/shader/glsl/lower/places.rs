//! Follows code into uniforms: through arrays, structs and function parameters, to numbers and to textures.

use std::ops::Range;
use std::rc::Rc;

use naga::{BinaryOperator as B, Expression, Statement, SwitchCase, SwitchValue};

use super::function::{Body, Form};
use super::{Lowered, uniforms};
use crate::shader::builder::Value;
use crate::shader::glsl::spirv::{Id, Image, Type};
use crate::shader::{Scalar, Shape, limits};

/// A uniform or a part of one.
#[derive(Clone)]
pub struct Place {
    /// The first slot of its numbers, to which `shift` is added.
    pub slot: u32,
    pub shift: Option<Shift>,
    /// One for each sampler in it.
    pub textures: Vec<Texture>,
}

/// A number of slots that is only known when the shader runs.
#[derive(Clone)]
pub struct Shift {
    slots: Value,
    /// All that it may lead to.
    reach: Range<u32>,
}

#[derive(Clone)]
pub enum Texture {
    /// An index among the stage's textures.
    Global(usize),
    /// A function's texture and sampler parameters.
    Passed([Value; 2]),
    /// WebGPU has no arrays of textures, so each use becomes a `switch`.
    Chosen { index: Value, options: Rc<[Texture]> },
}

/// What to do once the textures are known, each as a texture and a sampler.
pub type WithTextures<'f, 'c, 'a> = dyn Fn(&mut Body<'c, 'a>, &[[Value; 2]]) -> Lowered<Option<Value>> + 'f;

impl<'c, 'a> Body<'c, 'a> {
    /// The member or element `index` of a place that holds `ty`, and its type.
    pub(super) fn enter(&mut self, ty: Id, place: Place, index: Id) -> Lowered<(Id, Place)> {
        if let Some(index) = self.spirv.integer(index) {
            return self.part(ty, &place, index);
        }
        let (element, first) = self.part(ty, &place, 0)?;
        let index = self.value(index)?;
        let index = self.code.bitcast(index, Scalar::Uint);
        let stride = self.code.uint(self.spirv.extent(element).columns);
        let slots = self.code.binary(index, B::Multiply, stride);
        let shift = match place.shift {
            Some(outer) => Shift { slots: self.code.binary(outer.slots, B::Add, slots), reach: outer.reach },
            None => Shift { slots, reach: place.slot..place.slot + self.spirv.extent(ty).columns },
        };
        let count = first.textures.len();
        let chosen = |which| Texture::Chosen {
            index,
            options: place.textures.iter().skip(which).step_by(count).cloned().collect(),
        };
        Ok((element, Place { slot: place.slot, shift: Some(shift), textures: (0..count).map(chosen).collect() }))
    }

    fn part(&self, ty: Id, place: &Place, index: u32) -> Lowered<(Id, Place)> {
        let extent = |ty| self.spirv.extent(ty);
        let (part, slots, samplers) = match self.spirv.ty(ty) {
            Type::Array { element, .. } => (element, index * extent(element).columns, index * extent(element).samplers),
            Type::Struct(members) => {
                let before = members[..index as usize].iter().map(|&member| extent(member));
                let (slots, samplers) = before.fold((0, 0), |sum, one| (sum.0 + one.columns, sum.1 + one.samplers));
                (members[index as usize], slots, samplers)
            }
            Type::Unsupported(what) => return Err(self.context.source.unsupported(self.code.span, what)),
            _ => return Err(self.context.source.unsupported(self.code.span, "values of this type")),
        };
        let textures = place.textures[samplers as usize..][..extent(part).samplers as usize].to_vec();
        Ok((part, Place { slot: place.slot + slots, shift: place.shift.clone(), textures }))
    }

    /// The value of a place that holds no samplers.
    pub(super) fn read(&mut self, ty: Id, place: &Place) -> Lowered<Value> {
        let handle = self.ty(ty)?;
        let count = match self.spirv.ty(ty) {
            Type::Number(shape) => {
                self.mark_read(ty, place);
                let columns: Vec<_> = (0..shape.columns).map(|column| self.read_column(place, column, shape)).collect();
                return Ok(if let [only] = columns[..] { only } else { self.code.compose(shape, columns) });
            }
            Type::Array { length, .. } => length,
            Type::Struct(members) => members.len() as u32,
            _ => 0,
        };
        let parts = (0..count).map(|index| self.part(ty, place, index).and_then(|(ty, part)| self.read(ty, &part)));
        let components = parts.collect::<Lowered<_>>()?;
        Ok(self.code.add(Expression::Compose { ty: handle, components }))
    }

    fn mark_read(&mut self, ty: Id, place: &Place) {
        let own = place.slot..place.slot + self.spirv.extent(ty).columns;
        self.context.uniforms.mark_read(place.shift.as_ref().map_or(own, |shift| shift.reach.clone()));
    }

    fn slot(&mut self, place: &Place, column: u32) -> Value {
        let slot = self.code.uint(place.slot + column);
        place.shift.as_ref().map_or(slot, |shift| self.code.binary(shift.slots, B::Add, slot))
    }

    fn read_column(&mut self, place: &Place, column: u32, shape: Shape) -> Value {
        let buffer = self.context.uniforms.buffer(&mut self.code, self.context.source.stage);
        let (base, index) = (self.code.add(Expression::GlobalVariable(buffer)), self.slot(place, column));
        let pointer = self.code.add(Expression::Access { base, index });
        let words = self.code.load(pointer);
        let words = if shape.rows == 4 { words } else { self.code.first(words, shape.rows) };
        if shape.scalar == Scalar::Bool {
            self.code.convert(words, Scalar::Bool)
        } else {
            self.code.bitcast(words, shape.scalar)
        }
    }

    /// Declares the parameters that stand for one with samplers in it: a slot, and each texture and sampler.
    pub(super) fn receive(&mut self, ty: Id) -> Lowered<Place> {
        let extent = self.spirv.extent(ty);
        if extent.samplers > limits::TEXTURES || extent.depth > limits::NESTING {
            return Err(self.context.source.map.error(self.code.span, uniforms::too_many_textures()));
        }
        let shift = (extent.columns > 0).then(|| {
            let uint = self.code.ty(Shape::vector(Scalar::Uint, 1));
            Shift { slots: self.code.argument(None, uint, None), reach: 0..0 }
        });
        let passed = |image| {
            Texture::Passed(
                uniforms::handle_types(self.code.module, image).map(|ty| self.code.argument(None, ty, None)),
            )
        };
        let images = images(self.spirv, ty);
        Ok(Place { slot: 0, shift, textures: images.into_iter().map(passed).collect() })
    }

    pub(super) fn call(&mut self, result: Id, function: Id, ids: &[Id]) -> Lowered<Option<Value>> {
        // Each argument's own value, and how many textures follow it.
        let (mut arguments, mut textures) = (Vec::new(), Vec::new());
        for &id in ids {
            arguments.push(match self.look_up(id)? {
                (_, Form::Plain(value)) => (Some(value), 0),
                (ty, Form::Uniform(place)) => {
                    self.mark_read(ty, &place);
                    textures.extend_from_slice(&place.textures);
                    ((self.spirv.extent(ty).columns > 0).then(|| self.slot(&place, 0)), place.textures.len())
                }
            });
        }
        let function = self.context.functions[&function];
        self.with_textures(&textures, result, &|body, pairs| {
            let mut handles = pairs.as_flattened().iter().copied();
            let mut values = Vec::new();
            for &(value, textures) in &arguments {
                values.extend(value.into_iter().chain(handles.by_ref().take(2 * textures)));
            }
            Ok(body.code.call(function, values))
        })
    }

    /// Runs `action`, which gives a value of the type `result`, once for each way that `textures` can be chosen.
    pub(super) fn with_textures(
        &mut self,
        textures: &[Texture],
        result: Id,
        action: &WithTextures<'_, 'c, 'a>,
    ) -> Lowered<Option<Value>> {
        let mut pairs = Vec::new();
        for texture in textures {
            pairs.push(match *texture {
                Texture::Passed(pair) => pair,
                Texture::Global(index) => {
                    let globals = self.context.uniforms.texture(index, self.code.module, self.context.source.stage);
                    globals.map(|global| self.code.add(Expression::GlobalVariable(global)))
                }
                Texture::Chosen { index, ref options } => {
                    return self.choose(textures, index, options.len(), result, action);
                }
            });
        }
        action(self, &pairs)
    }

    fn choose(
        &mut self,
        textures: &[Texture],
        selector: Value,
        count: usize,
        result: Id,
        action: &WithTextures<'_, 'c, 'a>,
    ) -> Lowered<Option<Value>> {
        if self.code.function.expressions.len() > limits::TOKENS {
            return Err(self
                .context
                .source
                .map
                .error(self.code.span, "there are too many ways to choose these samplers"));
        }
        let ty = if matches!(self.spirv.ty(result), Type::Void) { None } else { Some(self.ty(result)?) };
        let (answer, mut cases) = (ty.map(|ty| self.code.local(None, ty)), Vec::new());
        for option in 0..count {
            let settle = |texture: &Texture| match texture {
                Texture::Chosen { index, options } if *index == selector => options[option].clone(),
                other => other.clone(),
            };
            let outer = self.code.open();
            let value = self.with_textures(&textures.iter().map(settle).collect::<Vec<_>>(), result, action)?;
            if let Some((answer, value)) = answer.zip(value) {
                self.code.store(answer, value);
            }
            let value = if option + 1 == count { SwitchValue::Default } else { SwitchValue::U32(option as u32) };
            cases.push(SwitchCase { value, body: self.code.close(outer), fall_through: false });
        }
        self.code.push(Statement::Switch { selector, cases });
        Ok(answer.map(|answer| self.code.load(answer)))
    }
}

fn images(spirv: &crate::shader::glsl::spirv::Spirv, ty: Id) -> Vec<Image> {
    match spirv.ty(ty) {
        _ if spirv.extent(ty).samplers == 0 => Vec::new(),
        Type::Sampler(image) => vec![image],
        Type::Array { element, length } => images(spirv, element).repeat(length as usize),
        Type::Struct(members) => members.iter().flat_map(|&member| images(spirv, member)).collect(),
        _ => Vec::new(),
    }
}
