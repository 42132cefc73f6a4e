//! What is kept of a shader's tokens once glslang has read them: where each stood, and which declare names.

use std::collections::HashMap;
use std::ops::Range;

use naga::Span;

use super::outline::{Outline, Scope};
use super::zeroing;
use crate::shader::text::lexer::Token;

#[derive(Debug, Default)]
pub struct Listing {
    spans: Vec<Span>,
    markers: Vec<usize>,
    /// By the name of the struct or block, empty for a global, and their own.
    outer: HashMap<(String, String), usize>,
    /// Locals and parameters, in order.
    inner: HashMap<String, Vec<usize>>,
    /// Each definition's tokens, and its name's.
    functions: Vec<(Range<usize>, usize)>,
}

impl Listing {
    pub fn new(tokens: &[Token], outline: &Outline) -> Self {
        let defined = outline.functions.iter().filter(|function| !function.body.is_empty());
        let mut listing = Self {
            spans: tokens.iter().map(|token| token.span).collect(),
            markers: (0..tokens.len()).filter(|&at| zeroing::is_marker(&tokens[at])).collect(),
            functions: defined.map(|function| (function.signature.start..function.body.end, function.at)).collect(),
            ..Self::default()
        };
        for variable in &outline.variables {
            let name = variable.name.to_owned();
            match variable.scope {
                Scope::Global => _ = listing.outer.insert((String::new(), name), variable.at),
                Scope::Member(owner) => _ = listing.outer.insert((owner.to_owned(), name), variable.at),
                _ => listing.inner.entry(name).or_default().push(variable.at),
            }
        }
        listing
    }

    pub fn span(&self, token: impl Into<Option<usize>>) -> Span {
        token.into().and_then(|token| self.spans.get(token)).copied().unwrap_or_default()
    }

    pub fn is_marker(&self, token: usize) -> bool {
        self.markers.binary_search(&token).is_ok()
    }

    /// The token that declares a global, whose `owner` is empty, or a member.
    pub fn outer(&self, owner: &str, name: &str) -> Option<usize> {
        self.outer.get(&(owner.to_owned(), name.to_owned())).copied()
    }

    /// The last declaration of a local or parameter `name` up to the token `used`, in the same function.
    pub fn inner(&self, name: &str, used: usize) -> Option<usize> {
        let declarations = self.inner.get(name)?;
        let last = declarations[declarations.partition_point(|&at| at <= used).checked_sub(1)?];
        (self.function(last)? == self.function(used)?).then_some(last)
    }

    /// The name's token of the function that holds `token`.
    pub fn function(&self, token: usize) -> Option<usize> {
        let (tokens, name) = self.functions.get(self.functions.partition_point(|(tokens, _)| tokens.end <= token))?;
        tokens.contains(&token).then_some(*name)
    }
}
