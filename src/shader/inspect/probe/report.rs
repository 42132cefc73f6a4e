//! Writes a page of the log: [`MARK`], the variables' tallies, the hazards' tallies, the variables' values, zeros to
//! fill it up, what is known about NaN, the shader's first output, and [`MARK`] again.

use naga::{BinaryOperator, Block, Expression, GlobalVariable, Handle, ScalarKind, Statement};

use super::{Detail, Layout};
use crate::shader::inspect::ir::{Code, Outputs, Value};

/// The first shows that a surface was met, and the last that its page is whole.
pub const MARK: u32 = 1;
/// Those that no variable or hazard has.
const OTHER_WORDS: usize = 7;
/// Mesa would unroll the loop for a shorter page.
const LEAST_WORDS: usize = 40;

impl Layout {
    pub(super) fn page_words(&self) -> usize {
        let variables: usize = self.twins.iter().map(|twin| twin.variable.shape.components()).sum();
        LEAST_WORDS.max(self.tallies.len() + variables + self.hazards.len() + OTHER_WORDS)
    }

    pub fn log_words(&self) -> u32 {
        self.page_words() as u32 * self.detail.pages()
    }

    /// Writes the page, if this is the nearest surface at the pixel. It takes one store in a loop, since a software
    /// driver compiles each store as a loop of its own.
    pub fn report(&self, code: &mut Code, outputs: &Outputs, has_one_surface: bool) {
        let words = self.words(code, outputs);
        let page = if self.detail == Detail::History { code.ask("probe_page", &[]) } else { code.uint(0) };
        let body = code.block(|code| {
            let index = code.ask("probe_next", &[]);
            let arguments = [pick(code, &words, index), page, code.uint(words.len() as u32)];
            let is_done = code.ask("probe_put", &arguments);
            code.when(is_done, |code| code.push(Statement::Break));
        });
        let write_page = Statement::Loop { body, continuing: Block::new(), break_if: None };
        let position = code.position();
        let is_here = code.ask("probe_is_here", &[position]);
        code.when(is_here, |code| {
            if has_one_surface && outputs.depth().is_none() {
                return code.push(write_page);
            }
            let depth = outputs.depth().unwrap_or_else(|| code.part(position, 2));
            let is_nearest = code.ask("probe_is_nearest", &[depth]);
            code.when(is_nearest, |code| code.push(write_page));
        });
    }

    fn words(&self, code: &mut Code, outputs: &Outputs) -> Vec<Value> {
        let mut words = vec![code.uint(MARK)];
        let tallies = self.tallies.iter().map(|&(tally, _)| tally).chain(self.hazards.iter().map(|&(.., tally)| tally));
        words.extend(tallies.flat_map(|tally| read(code, tally, 1)));
        for twin in &self.twins {
            words.extend(twin.columns.iter().flat_map(|&column| read(code, column, twin.variable.shape.rows)));
        }
        let mut tail = vec![code.ask(if self.detail == Detail::Values { "probe_suspicion" } else { "probe_nan" }, &[])];
        let colour = outputs.first_colour(code);
        let bits = code.value(Expression::As { expr: colour, kind: ScalarKind::Uint, convert: None });
        tail.extend(code.numbers(bits, 4).into_iter().chain([words[0]]));
        words.resize(self.page_words() - tail.len(), code.uint(0));
        words.extend(tail);
        words
    }
}

fn read(code: &mut Code, global: Handle<GlobalVariable>, rows: u32) -> Vec<Value> {
    let pointer = code.value(Expression::GlobalVariable(global));
    let value = code.load(pointer);
    code.numbers(value, rows)
}

/// `words[index]`, by the index's bits. A software driver takes seconds to compile an array that is indexed.
fn pick(code: &mut Code, words: &[Value], index: Value) -> Value {
    let (mut left, mut bit) = (words.to_vec(), 1);
    while left.len() > 1 {
        let mask = code.uint(bit);
        let masked = code.binary(index, BinaryOperator::And, mask);
        let condition = code.binary(masked, BinaryOperator::Equal, mask);
        let choose = |pair: &[Value]| match *pair {
            [reject, accept] => code.value(Expression::Select { condition, accept, reject }),
            _ => pair[0],
        };
        (left, bit) = (left.chunks(2).map(choose).collect(), bit * 2);
    }
    left[0]
}
