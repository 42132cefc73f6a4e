//! Finds variables that are written equally often, whatever the pixel.

use std::collections::HashMap;

use naga::{Block, Module, Statement};

use super::{Catalog, Moment};
use crate::shader::inspect::ir::children;

impl Catalog {
    /// For each variable, the first that is written in the same stretches of code: itself, or an earlier one.
    pub fn first_in_step(&self, module: &Module) -> Vec<usize> {
        let mut places = vec![Vec::new(); self.variables.len()];
        for id in &self.functions {
            let mut stretches = Stretches::default();
            stretches.walk(&id.of(module).body, Moment::Start);
            for (moment, writes) in &self.writes[id] {
                let stretch = stretches.starts.get(moment).unwrap_or(moment);
                for write in writes {
                    // A write by a computed index may or may not be to this variable.
                    let only_for = (!write.conditions.is_empty()).then_some(write.variable);
                    places[write.variable].push((*id, *stretch, only_for));
                }
            }
        }
        let mut firsts = HashMap::new();
        places.into_iter().enumerate().map(|(index, places)| *firsts.entry(places).or_insert(index)).collect()
    }
}

/// A stretch is a part of a block that, once begun, runs to its end.
#[derive(Default)]
struct Stretches {
    /// For each moment, the one at which its stretch starts.
    starts: HashMap<Moment, Moment>,
    position: usize,
}

/// The ways in which a statement can skip what follows it. A `discard` is none: its pixel is never read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Leaves {
    Nothing,
    Loop,
    Function,
}

impl Stretches {
    fn walk(&mut self, block: &Block, mut start: Moment) -> Leaves {
        let mut furthest = Leaves::Nothing;
        for statement in block {
            let position = self.position;
            self.position += 1;
            self.starts.insert(Moment::Before(position), start);
            let inside = children(statement).into_iter().map(|child| self.walk(child, Moment::Before(self.position)));
            let leaves = match (statement, inside.max()) {
                (Statement::Return { .. }, _) => Leaves::Function,
                (Statement::Break | Statement::Continue, _) => Leaves::Loop,
                (Statement::Loop { .. }, Some(Leaves::Loop)) | (_, None) => Leaves::Nothing,
                (_, Some(leaves)) => leaves,
            };
            if leaves != Leaves::Nothing {
                (start, furthest) = (Moment::After(position), furthest.max(leaves));
            }
            self.starts.insert(Moment::After(position), start);
        }
        furthest
    }
}
