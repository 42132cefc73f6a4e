//! The texture functions.

use naga::{
    BinaryOperator as B, DerivativeAxis, Expression, ImageQuery, MathFunction as M, SampleLevel, SwizzleComponent,
};
use spirv::{Dim, ImageOperands, Op};

use super::Lowered;
use super::function::{Body, Form};
use crate::shader::builder::{Builder, Value};
use crate::shader::glsl::spirv::{Id, Image, Instruction, Type};
use crate::shader::{Scalar, Shape};

#[derive(Clone, Copy)]
struct Texture {
    kind: Image,
    image: Value,
    sampler: Value,
}

/// Where and how to read a texture.
#[derive(Clone, Copy)]
struct Lookup {
    coordinate: Value,
    layer: Option<Value>,
    level: SampleLevel,
    /// In texels, and constant.
    offset: Option<Value>,
}

impl Body<'_, '_> {
    pub(super) fn use_texture(&mut self, instruction: Instruction) -> Lowered<Value> {
        let (ty, form) = self.look_up(instruction.words[2])?;
        let (Type::Sampler(kind), Form::Uniform(place)) = (self.spirv.ty(ty), form) else {
            self.ty(ty)?;
            return self.unsupported(instruction);
        };
        let value = self.with_textures(&place.textures, instruction.words[0], &|body, pairs| {
            let [image, sampler] = pairs[0];
            body.texture_function(instruction, Texture { kind, image, sampler }).map(Some)
        })?;
        value.map_or_else(|| self.unsupported(instruction), Ok)
    }

    fn texture_function(&mut self, instruction: Instruction, texture: Texture) -> Lowered<Value> {
        let (op, result, operands) = (instruction.op, self.shape(instruction.words[0])?, &instruction.words[3..]);
        let projects = matches!(
            op,
            Op::ImageSampleProjImplicitLod
                | Op::ImageSampleProjExplicitLod
                | Op::ImageSampleProjDrefImplicitLod
                | Op::ImageSampleProjDrefExplicitLod
        );
        let value = match (op, operands) {
            (Op::ImageQuerySize | Op::ImageQuerySizeLod, level) => {
                let level = self.values(level)?.pop();
                return Ok(texture.glsl_size(&mut self.code, level, result));
            }
            (Op::ImageQueryLevels, _) => texture.query(&mut self.code, ImageQuery::NumLevels, Scalar::Int),
            (Op::ImageQuerySamples, _) => self.code.uint(1),
            (Op::ImageQueryLod, &[at]) if texture.kind.dim != Dim::Dim1D && texture.kind.dim != Dim::DimCube => {
                let at = self.value(at)?;
                texture.level_of_detail(&mut self.code, at)
            }
            (Op::ImageFetch, &[at, ref extras @ ..]) => self.fetch(texture, at, extras)?,
            (
                Op::ImageSampleImplicitLod
                | Op::ImageSampleExplicitLod
                | Op::ImageSampleProjImplicitLod
                | Op::ImageSampleProjExplicitLod,
                &[at, ref extras @ ..],
            ) => {
                let (lookup, _) = self.lookup(texture, at, projects, extras)?;
                texture.sample(&mut self.code, lookup, None)
            }
            (Op::ImageGather, &[at, component, ref extras @ ..]) => {
                let (lookup, _) = self.lookup(texture, at, false, extras)?;
                texture.sample(&mut self.code, lookup, self.spirv.integer(component))
            }
            (
                Op::ImageDrefGather
                | Op::ImageSampleDrefImplicitLod
                | Op::ImageSampleDrefExplicitLod
                | Op::ImageSampleProjDrefImplicitLod
                | Op::ImageSampleProjDrefExplicitLod,
                &[at, depth, ref extras @ ..],
            ) => {
                let ((lookup, divisor), depth) = (self.lookup(texture, at, projects, extras)?, self.value(depth)?);
                let depth = divisor.map_or(depth, |divisor| self.code.binary(depth, B::Divide, divisor));
                texture.compare(&mut self.code, lookup, depth, op == Op::ImageDrefGather)
            }
            _ => return self.unsupported(instruction),
        };
        Ok(if result.scalar == Scalar::Float { value } else { self.code.convert(value, result.scalar) })
    }

    /// The optional operands of an instruction, each after its kind.
    fn extras(&mut self, words: &[u32]) -> Lowered<Vec<(ImageOperands, Vec<Value>)>> {
        let Some((&mask, mut ids)) = words.split_first() else { return Ok(Vec::new()) };
        let mut extras = Vec::new();
        for kind in
            ImageOperands::from_bits_truncate(mask).iter().filter(|&kind| kind.bits() <= ImageOperands::SAMPLE.bits())
        {
            if kind == ImageOperands::CONST_OFFSETS {
                return Err(self.context.source.unsupported(self.code.span, "gathers with four offsets"));
            }
            let count = if kind == ImageOperands::GRAD { 2 } else { 1 };
            extras.push((kind, self.values(ids.split_off(..count).unwrap_or_default())?));
        }
        Ok(extras)
    }

    /// Splits a GLSL coordinate into the position, and the layer or divisor that follows it.
    fn split(&mut self, texture: Texture, at: Id, has_more: bool) -> Lowered<(Value, Option<Value>)> {
        let (rows, at, axes) = (self.shape_of(at)?.rows, self.value(at)?, texture.axes());
        Ok((if rows == axes { at } else { self.code.first(at, axes) }, has_more.then(|| self.code.index(at, axes))))
    }

    /// Also returns the divisor, if it `projects`.
    fn lookup(&mut self, texture: Texture, at: Id, projects: bool, extras: &[u32]) -> Lowered<(Lookup, Option<Value>)> {
        let ((mut at, more), extras) =
            (self.split(texture, at, projects || texture.kind.is_arrayed)?, self.extras(extras)?);
        let code = &mut self.code;
        let (divisor, layer) = if projects { (more, None) } else { (None, more) };
        if let Some(divisor) = divisor {
            let divisor = code.splat(divisor, texture.axes());
            at = code.binary(at, B::Divide, divisor);
        }
        let layer = layer.map(|layer| code.math(M::Round, &[layer])).map(|layer| code.convert(layer, Scalar::Int));
        let mut lookup =
            Lookup { coordinate: texture.normalised(code, at), layer, level: SampleLevel::Auto, offset: None };
        for (kind, values) in extras {
            match (kind, &values[..]) {
                (ImageOperands::BIAS, &[bias]) => lookup.level = SampleLevel::Bias(bias),
                (ImageOperands::LOD, &[level]) => lookup.level = SampleLevel::Exact(level),
                (ImageOperands::GRAD, &[x, y]) => {
                    lookup.level =
                        SampleLevel::Gradient { x: texture.normalised(code, x), y: texture.normalised(code, y) };
                }
                (ImageOperands::CONST_OFFSET, &[offset]) if texture.axes() > 1 => lookup.offset = Some(offset),
                (ImageOperands::CONST_OFFSET | ImageOperands::OFFSET, &[offset]) => {
                    let texels = texture.on_plane(code, offset, Scalar::Int);
                    let (texels, size) = (code.convert(texels, Scalar::Float), texture.size(code, None, Scalar::Float));
                    let shift = code.binary(texels, B::Divide, size);
                    lookup.coordinate = code.binary(lookup.coordinate, B::Add, shift);
                }
                _ => {}
            }
        }
        Ok((lookup, divisor))
    }

    /// Outside the texture it gives zero, as WebGL promises and Shadertoy's buffers rely on.
    fn fetch(&mut self, texture: Texture, at: Id, extras: &[u32]) -> Lowered<Value> {
        let ((mut at, array_index), extras) = (self.split(texture, at, texture.kind.is_arrayed)?, self.extras(extras)?);
        let code = &mut self.code;
        let mut level = Some(code.zero(Shape::vector(Scalar::Int, 1)));
        for (kind, values) in extras {
            match kind {
                ImageOperands::LOD => level = Some(values[0]),
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => at = code.binary(at, B::Add, values[0]),
                _ => {}
            }
        }
        let coordinate = texture.on_plane(code, at, Scalar::Int);
        let texel =
            code.add(Expression::ImageLoad { image: texture.image, coordinate, array_index, sample: None, level });
        let (unsigned, size) = (code.bitcast(coordinate, Scalar::Uint), texture.size(code, level, Scalar::Uint));
        let argument = code.binary(unsigned, B::Less, size);
        let is_inside = code.add(Expression::Relational { fun: naga::RelationalFunction::All, argument });
        let zero = code.zero(Shape::floats(4));
        Ok(code.select(is_inside, texel, zero))
    }
}

impl Texture {
    /// Numbers in a GLSL position, without the layer.
    fn axes(self) -> u32 {
        match self.kind.dim {
            Dim::Dim1D => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    fn query(self, code: &mut Builder, query: ImageQuery, scalar: Scalar) -> Value {
        let answer = code.add(Expression::ImageQuery { image: self.image, query });
        code.convert(answer, scalar)
    }

    fn size(self, code: &mut Builder, level: Option<Value>, scalar: Scalar) -> Value {
        self.query(code, ImageQuery::Size { level }, scalar)
    }

    fn glsl_size(self, code: &mut Builder, level: Option<Value>, result: Shape) -> Value {
        let size = self.size(code, level, Scalar::Int);
        let size = if self.axes() == 1 { code.index(size, 0) } else { size };
        if !self.kind.is_arrayed {
            return size;
        }
        let layers = self.query(code, ImageQuery::NumLayers, Scalar::Int);
        code.compose(result, vec![size, layers])
    }

    /// A position on a line gets a y of 0.
    fn on_plane(self, code: &mut Builder, at: Value, scalar: Scalar) -> Value {
        if self.axes() > 1 {
            return at;
        }
        let zero = code.zero(Shape::vector(scalar, 1));
        code.compose(Shape::vector(scalar, 2), vec![at, zero])
    }

    /// A rectangle is addressed in texels.
    fn normalised(self, code: &mut Builder, at: Value) -> Value {
        if self.kind.dim != Dim::DimRect {
            return self.on_plane(code, at, Scalar::Float);
        }
        let size = self.size(code, None, Scalar::Float);
        code.binary(at, B::Divide, size)
    }

    fn sample(self, code: &mut Builder, lookup: Lookup, gather: Option<u32>) -> Value {
        code.add(Expression::ImageSample {
            image: self.image,
            sampler: self.sampler,
            gather: gather.map(SwizzleComponent::from_index),
            coordinate: lookup.coordinate,
            array_index: lookup.layer,
            offset: lookup.offset,
            level: if gather.is_some() { SampleLevel::Zero } else { lookup.level },
            depth_ref: None,
            clamp_to_edge: false,
        })
    }

    /// The share of the four nearest texels whose red is at least `depth`, or with `each` the four answers.
    fn compare(self, code: &mut Builder, lookup: Lookup, depth: Value, each: bool) -> Value {
        let (stored, depth) = (self.sample(code, lookup, Some(0)), code.splat(depth, 4));
        let passes = code.math(M::Step, &[depth, stored]);
        if each {
            return passes;
        }
        let half = code.float(0.5);
        let (mut across, mut up) = (half, half);
        if self.kind.dim != Dim::DimCube {
            let (size, halves) = (self.size(code, None, Scalar::Float), code.splat(half, 2));
            let texels = code.binary(lookup.coordinate, B::Multiply, size);
            let from_centre = code.binary(texels, B::Subtract, halves);
            let weights = code.math(M::Fract, &[from_centre]);
            (across, up) = (code.index(weights, 0), code.index(weights, 1));
        }
        // A gather goes clockwise from the upper left texel.
        let (left, right, across) =
            (code.swizzle(passes, &[3, 0]), code.swizzle(passes, &[2, 1]), code.splat(across, 2));
        let rows = code.math(M::Mix, &[left, right, across]);
        let (lower, upper) = (code.index(rows, 0), code.index(rows, 1));
        code.math(M::Mix, &[lower, upper, up])
    }

    /// `textureQueryLod`: the mipmap level that would be read, and the one that the derivatives ask for.
    fn level_of_detail(self, code: &mut Builder, at: Value) -> Value {
        let size = self.size(code, None, Scalar::Float);
        let expr = code.binary(at, B::Multiply, size);
        let steps = [DerivativeAxis::X, DerivativeAxis::Y].map(|axis| {
            let step = code.add(Expression::Derivative { axis, ctrl: naga::DerivativeControl::None, expr });
            code.math(M::Length, &[step])
        });
        let longest = code.math(M::Max, &steps);
        let wanted = code.math(M::Log2, &[longest]);
        let (zero, one, levels) =
            (code.float(0.0), code.float(1.0), self.query(code, ImageQuery::NumLevels, Scalar::Float));
        let last = code.binary(levels, B::Subtract, one);
        let read = code.math(M::Clamp, &[wanted, zero, last]);
        code.compose(Shape::floats(2), vec![read, wanted])
    }
}
