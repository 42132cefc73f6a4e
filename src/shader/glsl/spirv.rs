//! Sorts glslang's SPIR-V into tables. It trusts the words to be well formed.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Dim, ExecutionMode, Op, StorageClass};

use crate::shader::{Scalar, Shape};

pub type Id = u32;
/// Something with an id, or one member or element of it.
pub type Target = (Id, Option<u32>);

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub op: Op,
    pub words: &'a [u32],
    /// The index of the token that it comes from.
    pub token: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Image {
    pub dim: Dim,
    pub is_arrayed: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Type<'a> {
    Void,
    /// Never an array. Doubles count as floats.
    Number(Shape),
    Array {
        element: Id,
        length: u32,
    },
    Struct(&'a [Id]),
    Sampler(Image),
    Pointer(Id),
    /// Says what it is, in the plural.
    Unsupported(&'static str),
}

/// How much a type holds. The counts saturate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// Scalars, vectors and matrix columns.
    pub columns: u32,
    pub samplers: u32,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub id: Id,
    /// What it holds, not the pointer's type.
    pub ty: Id,
    pub class: StorageClass,
    pub initialiser: Option<Id>,
}

#[derive(Debug)]
pub struct Function<'a> {
    pub head: Instruction<'a>,
    pub parameters: Vec<Instruction<'a>>,
    pub blocks: IndexMap<Id, Vec<Instruction<'a>>, rustc_hash::FxBuildHasher>,
}

#[derive(Debug, Default)]
pub struct Spirv<'a> {
    pub entry: Id,
    /// Whether `gl_FragCoord` is declared with another origin.
    pub moves_origin: bool,
    pub constants: FxHashMap<Id, Instruction<'a>>,
    pub globals: IndexMap<Id, Global>,
    pub functions: FxHashMap<Id, Function<'a>>,
    types: FxHashMap<Id, (Type<'a>, Extent)>,
    names: FxHashMap<Target, &'a [u32]>,
    decorations: FxHashMap<(Target, u32), u32>,
    /// Globals that code uses whole, and the members or elements that it picks out of them.
    touched: FxHashSet<Target>,
}

impl<'a> Spirv<'a> {
    pub fn parse(words: &'a [u32]) -> Self {
        let (mut spirv, mut rest, mut token) = (Self::default(), &words[5..], 0);
        let mut current: Option<Function> = None;
        while let Some(&first) = rest.first() {
            let (op, words) = (Op::from_u32(first & 0xffff).unwrap_or(Op::Nop), &rest[1..(first >> 16) as usize]);
            rest = &rest[words.len() + 1..];
            let instruction = Instruction { op, words, token };
            match (op, &mut current) {
                (Op::Line, _) => token = words[1].saturating_sub(1) as usize,
                (Op::Function, _) => {
                    current = Some(Function { head: instruction, parameters: Vec::new(), blocks: IndexMap::default() })
                }
                (Op::FunctionEnd, _) => spirv.functions.extend(current.take().map(|done| (done.head.words[1], done))),
                (Op::FunctionParameter, Some(function)) => function.parameters.push(instruction),
                (Op::Label, Some(function)) => _ = function.blocks.insert(words[0], Vec::new()),
                (_, Some(function)) => {
                    spirv.note_use(instruction);
                    function.blocks.last_mut().into_iter().for_each(|(_, block)| block.push(instruction));
                }
                (_, None) => spirv.declare(instruction),
            }
        }
        spirv
    }

    fn note_use(&mut self, instruction: Instruction) {
        let (id, index) = match (instruction.op, instruction.words) {
            (Op::Load, &[_, _, id, ..]) | (Op::Store, &[id, ..]) | (Op::ExtInst, &[_, _, _, _, id, ..]) => (id, None),
            (Op::AccessChain, &[_, _, id, index, ..]) => (id, Some(index)),
            _ => return,
        };
        if self.globals.contains_key(&id) {
            self.touched.insert((id, index.and_then(|index| self.integer(index))));
        }
    }

    fn declare(&mut self, instruction: Instruction<'a>) {
        match (instruction.op, instruction.words) {
            (Op::EntryPoint, &[_, id, ..]) => self.entry = id,
            (Op::ExecutionMode, &[_, mode]) => {
                self.moves_origin |= [ExecutionMode::OriginUpperLeft, ExecutionMode::PixelCenterInteger]
                    .map(|mode| mode as u32)
                    .contains(&mode);
            }
            (Op::Name, [id, name @ ..]) => _ = self.names.insert((*id, None), name),
            (Op::MemberName, [id, member, name @ ..]) => _ = self.names.insert((*id, Some(*member)), name),
            (Op::Decorate, [id, rest @ ..]) => self.decorate((*id, None), rest),
            (Op::MemberDecorate, [id, member, rest @ ..]) => self.decorate((*id, Some(*member)), rest),
            (
                Op::Constant
                | Op::ConstantTrue
                | Op::ConstantFalse
                | Op::ConstantComposite
                | Op::ConstantNull
                | Op::Undef,
                &[_, id, ..],
            ) => {
                self.constants.insert(id, instruction);
            }
            (Op::Variable, &[pointer, id, class, ref initialiser @ ..]) => {
                let class = StorageClass::from_u32(class).unwrap_or(StorageClass::Generic);
                self.globals.insert(
                    id,
                    Global { id, ty: self.pointee(pointer), class, initialiser: initialiser.first().copied() },
                );
            }
            (op, [id, operands @ ..]) => {
                if let Some(ty) = self.read_type(op, operands) {
                    self.types.insert(*id, (ty, self.measure(ty)));
                }
            }
            _ => {}
        }
    }

    fn decorate(&mut self, target: Target, words: &[u32]) {
        self.decorations.insert((target, words[0]), words.get(1).copied().unwrap_or(0));
    }

    fn read_type(&self, op: Op, operands: &'a [u32]) -> Option<Type<'a>> {
        let scalar = |scalar| Type::Number(Shape::vector(scalar, 1));
        let grown =
            |of, grow: &dyn Fn(Shape) -> Shape| self.shape(of).map_or(self.ty(of), |shape| Type::Number(grow(shape)));
        Some(match (op, operands) {
            (Op::TypeVoid, _) => Type::Void,
            (Op::TypeBool, _) => scalar(Scalar::Bool),
            (Op::TypeInt, &[32, is_signed]) => scalar(if is_signed == 1 { Scalar::Int } else { Scalar::Uint }),
            (Op::TypeFloat, &[32 | 64]) => scalar(Scalar::Float),
            (Op::TypeInt | Op::TypeFloat, _) => Type::Unsupported("numbers of this width"),
            (Op::TypeVector, &[of, rows]) => grown(of, &|shape| Shape { rows, ..shape }),
            (Op::TypeMatrix, &[of, columns]) => grown(of, &|shape| Shape { columns, ..shape }),
            (Op::TypeArray, &[element, length]) => Type::Array { element, length: self.integer(length)? },
            (Op::TypeRuntimeArray, _) => Type::Unsupported("storage buffers"),
            (Op::TypeStruct, members) => Type::Struct(members),
            (Op::TypeImage, &[_, dim, _, arrayed, _, 1, ..]) => match Dim::from_u32(dim)? {
                Dim::DimBuffer => Type::Unsupported("buffer textures"),
                dim => Type::Sampler(Image { dim, is_arrayed: arrayed == 1 }),
            },
            (Op::TypeImage, _) => Type::Unsupported("storage images"),
            (Op::TypeSampledImage, &[image]) => self.ty(image),
            (Op::TypePointer, &[_, to]) => Type::Pointer(to),
            _ => return None,
        })
    }

    fn measure(&self, ty: Type) -> Extent {
        let add = |sum: Extent, (part, times): (Id, u32)| {
            let part = self.extent(part);
            Extent {
                columns: sum.columns.saturating_add(part.columns.saturating_mul(times)),
                samplers: sum.samplers.saturating_add(part.samplers.saturating_mul(times)),
                depth: sum.depth.max(part.depth + 1),
            }
        };
        match ty {
            Type::Number(shape) => Extent { columns: shape.columns, ..Extent::default() },
            Type::Sampler(_) => Extent { samplers: 1, ..Extent::default() },
            Type::Array { element, length } => add(Extent::default(), (element, length)),
            Type::Struct(members) => members.iter().map(|&member| (member, 1)).fold(Extent::default(), add),
            // It counts as something, so that an array of very many is not walked.
            Type::Unsupported(_) => Extent { columns: 1, ..Extent::default() },
            Type::Void | Type::Pointer(_) => Extent::default(),
        }
    }

    pub fn ty(&self, id: Id) -> Type<'a> {
        self.types.get(&id).map_or(Type::Unsupported("values of this type"), |found| found.0)
    }

    pub fn extent(&self, ty: Id) -> Extent {
        self.types.get(&ty).map(|found| found.1).unwrap_or_default()
    }

    pub fn shape(&self, ty: Id) -> Option<Shape> {
        if let Type::Number(shape) = self.ty(ty) { Some(shape) } else { None }
    }

    /// What a pointer type points to; any other type as it is.
    pub fn pointee(&self, ty: Id) -> Id {
        if let Type::Pointer(to) = self.ty(ty) { to } else { ty }
    }

    /// Empty if it has none. A function's is without its parameters' types.
    pub fn name(&self, target: Target) -> &'a str {
        let bytes = bytemuck::cast_slice(self.names.get(&target).copied().unwrap_or_default());
        str::from_utf8(bytes).unwrap_or_default().split(['\0', '(']).next().unwrap_or_default()
    }

    pub fn decoration(&self, target: Target, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(target, decoration as u32)).copied()
    }

    /// Whether code can reach that member or element of a global or, with `None`, any of it.
    pub fn is_touched(&self, (id, index): Target) -> bool {
        match index {
            Some(_) => self.touched.contains(&(id, index)) || self.touched.contains(&(id, None)),
            None => self.touched.iter().any(|touched| touched.0 == id),
        }
    }

    /// The bits of an integer constant.
    pub fn integer(&self, id: Id) -> Option<u32> {
        self.constants.get(&id).filter(|constant| constant.op == Op::Constant).map(|constant| constant.words[2])
    }

    /// A constant's numbers, in order.
    pub fn numbers(&self, id: Id) -> Vec<f64> {
        let Some(constant) = self.constants.get(&id) else { return Vec::new() };
        let scalar = self.shape(constant.words[0]).map(|shape| shape.scalar);
        vec![match (constant.op, scalar, &constant.words[2..]) {
            (Op::ConstantComposite, _, parts) => return parts.iter().flat_map(|&part| self.numbers(part)).collect(),
            (Op::ConstantTrue, ..) => 1.0,
            (_, Some(Scalar::Float), &[bits]) => f32::from_bits(bits).into(),
            (_, Some(Scalar::Float), &[low, high]) => f64::from_bits(u64::from(high) << 32 | u64::from(low)),
            (_, Some(Scalar::Int), &[bits]) => (bits as i32).into(),
            (_, _, &[bits]) => bits.into(),
            _ => 0.0,
        }]
    }
}

impl<'a> Function<'a> {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.blocks.values().flatten()
    }
}
