//! Takes a global apart into the pieces that OpenGL gives a name each.

use spirv::Decoration;

use super::dialect::PREFIX;
use super::listing::Listing;
use super::spirv::{Global, Id, Image, Spirv, Target, Type};
use crate::shader::Shape;

#[derive(Clone, Copy, Debug)]
pub enum Content {
    Numbers(Shape),
    Sampler(Image),
}

#[derive(Clone, Debug)]
pub struct Leaf {
    /// As in `uSpots[0].tint`. A block goes by its own name, not its variable's.
    pub name: String,
    pub content: Content,
    /// The members and elements that lead to it.
    pub path: Vec<u32>,
    /// The variable, then each struct member on the way.
    pub owners: Vec<Target>,
    /// The tokens that declare those.
    pub declarations: Vec<usize>,
}

impl Leaf {
    pub fn decoration(&self, spirv: &Spirv, decoration: Decoration) -> Option<u32> {
        self.owners.iter().rev().find_map(|&owner| spirv.decoration(owner, decoration))
    }

    pub fn is_touched(&self, spirv: &Spirv) -> bool {
        spirv.is_touched((self.owners[0].0, self.path.first().copied().filter(|_| self.owners.len() > 1)))
    }
}

/// The variable's name as the user knows it.
pub fn variable_name<'a>(spirv: &Spirv<'a>, id: Id) -> &'a str {
    let name = spirv.name((id, None));
    name.strip_prefix(PREFIX).unwrap_or(name)
}

/// The name of the interface block that `ty` is, or is an array of.
pub fn block_name<'a>(spirv: &Spirv<'a>, ty: Id) -> Option<&'a str> {
    match spirv.ty(ty) {
        Type::Array { element, .. } => block_name(spirv, element),
        _ => spirv.decoration((ty, None), Decoration::Block).map(|_| spirv.name((ty, None))),
    }
}

/// In the order of the members. The caller has seen that they are not too many.
pub fn of(global: &Global, spirv: &Spirv, listing: &Listing) -> Vec<Leaf> {
    let variable = variable_name(spirv, global.id);
    let name = block_name(spirv, global.ty).filter(|_| !variable.is_empty()).unwrap_or(variable).to_owned();
    let declarations = listing.outer("", variable).into_iter().collect();
    let root = Leaf {
        name,
        content: Content::Numbers(Shape::floats(1)),
        path: Vec::new(),
        owners: vec![(global.id, None)],
        declarations,
    };
    let (mut leaves, mut waiting) = (Vec::new(), vec![(global.ty, root)]);
    while let Some((ty, leaf)) = waiting.pop() {
        let part = |index, name| Leaf { name, path: [&leaf.path[..], &[index]].concat(), ..leaf.clone() };
        match spirv.ty(ty) {
            Type::Number(shape) => leaves.push(Leaf { content: Content::Numbers(shape), ..leaf }),
            Type::Sampler(image) => leaves.push(Leaf { content: Content::Sampler(image), ..leaf }),
            Type::Array { element, length } => match spirv.shape(element) {
                Some(shape) => {
                    leaves.push(Leaf { content: Content::Numbers(Shape { length: Some(length), ..shape }), ..leaf })
                }
                None => waiting
                    .extend((0..length).rev().map(|index| (element, part(index, format!("{}[{index}]", leaf.name))))),
            },
            Type::Struct(members) => {
                waiting.extend((0..members.len() as u32).zip(members).rev().map(|(index, &member)| {
                    let name = spirv.name((ty, Some(index)));
                    let mut part = part(
                        index,
                        if leaf.name.is_empty() { name.to_owned() } else { format!("{}.{name}", leaf.name) },
                    );
                    part.owners.push((ty, Some(index)));
                    part.declarations.extend(listing.outer(spirv.name((ty, None)), name));
                    (member, part)
                }))
            }
            Type::Void | Type::Pointer(_) | Type::Unsupported(_) => {}
        }
    }
    leaves
}
