//! Rebuilds `if`, `switch` and loops from blocks and branches, in the shapes that glslang gives them.

use naga::{Block, Statement, SwitchCase, SwitchValue};
use spirv::Op;

use super::Lowered;
use super::function::Body;
use crate::shader::builder::Value;
use crate::shader::glsl::spirv::{Id, Instruction};
use crate::shader::{Scalar, limits};

/// The labels that end the statements being written.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// Reached by running off their end.
    end: Option<Id>,
    breaks: Option<Id>,
    continues: Option<Id>,
    depth: usize,
}

/// What follows a block.
enum Next {
    Block(Id),
    Nothing,
    /// The end of a `do` loop, which is left if this is true.
    BreakIf(Value),
}

impl Body<'_, '_> {
    pub(super) fn lower_blocks(&mut self) -> Lowered<()> {
        let first = self.function.blocks.keys().next();
        self.follow(first.map_or(Next::Nothing, |&label| Next::Block(label)), Exits::default()).map(drop)
    }

    /// Writes blocks until an exit, and returns the condition that ends a `do` loop, if that is what it met.
    fn follow(&mut self, mut next: Next, exits: Exits) -> Lowered<Option<Value>> {
        loop {
            next = match next {
                Next::Nothing => return Ok(None),
                Next::BreakIf(condition) => return Ok(Some(condition)),
                Next::Block(label) if Some(label) == exits.end => Next::Nothing,
                Next::Block(label) if Some(label) == exits.breaks => self.end_with(Statement::Break),
                Next::Block(label) if Some(label) == exits.continues => self.end_with(Statement::Continue),
                Next::Block(label) => self.block(label, exits)?,
            };
        }
    }

    fn end_with(&mut self, statement: Statement) -> Next {
        self.code.push(statement);
        Next::Nothing
    }

    fn nested(&mut self, label: Id, exits: Exits) -> Lowered<(Block, Option<Value>)> {
        if exits.depth > limits::NESTING {
            return Err(self.context.source.map.error(self.code.span, limits::too_deep()));
        }
        let outer = self.code.open();
        let break_if = self.follow(Next::Block(label), Exits { depth: exits.depth + 1, ..exits })?;
        Ok((self.code.close(outer), break_if))
    }

    fn block(&mut self, label: Id, exits: Exits) -> Lowered<Next> {
        let listing = self.context.source.listing;
        let Some((&last, mut steps)) = self.function.blocks[&label].split_last() else { return Ok(Next::Nothing) };
        let merge = steps.last().copied().filter(|step| matches!(step.op, Op::SelectionMerge | Op::LoopMerge));
        steps = &steps[..steps.len() - usize::from(merge.is_some())];
        for &step in steps {
            self.code.span = listing.span(step.token);
            self.step(step)?;
        }
        for (pointer, id) in self.phi_stores.remove(&label).unwrap_or_default() {
            let value = self.value(id)?;
            self.code.store(pointer, value);
        }
        self.code.span = listing.span(merge.unwrap_or(last).token);
        self.leave(label, last, merge.map(|merge| merge.words), exits)
    }

    fn leave(&mut self, label: Id, last: Instruction, merge: Option<&[Id]>, exits: Exits) -> Lowered<Next> {
        let statement = match (last.op, last.words, merge) {
            (Op::Branch, &[target], None) => return Ok(Next::Block(target)),
            (Op::Branch, &[first], Some(&[after, continues, ..])) => {
                let inside = Exits { end: Some(continues), breaks: Some(after), continues: Some(continues), ..exits };
                let (body, _) = self.nested(first, inside)?;
                let (continuing, break_if) =
                    self.nested(continues, Exits { end: Some(label), continues: None, ..inside })?;
                Statement::Loop { body, continuing, break_if }
            }
            (Op::BranchConditional, &[condition, accept, reject, ..], Some(&[after, ..])) => {
                let (condition, inside) = (self.value(condition)?, Exits { end: Some(after), ..exits });
                Statement::If {
                    condition,
                    accept: self.nested(accept, inside)?.0,
                    reject: self.nested(reject, inside)?.0,
                }
            }
            // A loop's own test, before its body or after it.
            (Op::BranchConditional, &[condition, goes_on, ..], None) => {
                let condition = self.value(condition)?;
                if exits.continues.is_none() {
                    return Ok(Next::BreakIf(self.code.not(condition)));
                }
                let mut reject = Block::new();
                reject.push(Statement::Break, self.code.span);
                self.code.push(Statement::If { condition, accept: Block::new(), reject });
                return Ok(Next::Block(goes_on));
            }
            (Op::Switch, &[selector, default, ref cases @ ..], Some(&[after, ..])) => {
                self.switch(selector, default, cases.as_chunks().0, Exits { breaks: Some(after), ..exits })?
            }
            (Op::Return, ..) => Statement::Return { value: None },
            (Op::ReturnValue, &[value], _) => Statement::Return { value: Some(self.value(value)?) },
            (Op::Kill | Op::TerminateInvocation, ..) => Statement::Kill,
            (Op::Unreachable, ..) => return Ok(Next::Nothing),
            _ => return self.unsupported(last),
        };
        self.code.push(statement);
        Ok(merge.map_or(Next::Nothing, |merge| Next::Block(merge[0])))
    }

    fn switch(&mut self, selector: Id, default: Id, cases: &[[u32; 2]], exits: Exits) -> Lowered<Statement> {
        let is_signed = self.shape_of(selector)?.scalar == Scalar::Int;
        let selector = self.value(selector)?;
        let value = |bits: u32| if is_signed { SwitchValue::I32(bits as i32) } else { SwitchValue::U32(bits) };
        let mut labelled: Vec<_> =
            cases.iter().map(|&[bits, label]| (label, value(bits))).chain([(default, SwitchValue::Default)]).collect();
        // Labels are numbered in the order of the source, with the one after the `switch` last.
        labelled.sort_by_key(|&(label, _)| label);
        let mut cases = Vec::new();
        for (index, &(label, value)) in labelled.iter().enumerate() {
            let end = labelled.get(index + 1).map(|next| next.0).filter(|&next| Some(next) != exits.breaks);
            let (body, _) = self.nested(label, Exits { end, ..exits })?;
            let fall_through = end.is_some() && !body.last().is_some_and(Statement::is_terminator);
            cases.push(SwitchCase { value, body, fall_through });
        }
        Ok(Statement::Switch { selector, cases })
    }
}
