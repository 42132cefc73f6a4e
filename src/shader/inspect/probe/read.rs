//! Reads the probe's log.

use super::{HISTORY, Hazard, Layout};
use crate::diagnostic::Diagnostic;
use crate::shader::Scalar;
use crate::shader::inspect::Variable;

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The variables that this pixel reached, in source order.
    pub readings: Vec<Reading>,
    /// The first variable that went NaN, a `pow` of a negative base, a `normalize` of zero.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub variable: Variable,
    /// The last value, column by column.
    pub value: Vec<f64>,
    /// The first values it took, if it took more than one and they were asked for.
    pub history: Vec<Vec<f64>>,
    /// How many values it took.
    pub times: u32,
}

impl Reading {
    /// One of this variable's values as text: `0.5`, `true`, `(1, 2)`, or a matrix column by column.
    /// With `digits`, floats are rounded to about that many; without, they read back exactly.
    pub fn text(&self, value: &[f64], digits: Option<usize>) -> String {
        let shape = self.variable.shape;
        let bracket =
            |items: Vec<String>| if items.len() > 1 { format!("({})", items.join(", ")) } else { items.concat() };
        let column = |column: &[f64]| bracket(column.iter().map(|x| number_text(*x, shape.scalar, digits)).collect());
        bracket(value.chunks(shape.rows as usize).map(column).collect())
    }
}

pub fn number_text(number: f64, scalar: Scalar, digits: Option<usize>) -> String {
    let rounded = |digits: usize| format!("{number:.*e}", digits - 1).parse().unwrap_or(number);
    match scalar {
        Scalar::Bool => (number != 0.0).to_string(),
        Scalar::Int | Scalar::Uint => number.to_string(),
        Scalar::Float => format!("{:?}", digits.map_or(number, rounded) as f32),
    }
}

impl Layout {
    pub fn read(&self, cells: &[[u32; 4]]) -> Option<Probe> {
        let slots: Vec<_> = cells.chunks_exact(self.cells() as usize).collect();
        let tallies = slots.get(HISTORY as usize)?[self.twins.len()..].as_flattened();
        // A slot that was drawn has its tallies too.
        let has_history = slots[0][self.twins.len()..].as_flattened() == tallies;
        let (times, rest) = tallies.split_at(self.variables.len());
        let (hazards_met, rest) = rest.split_at(self.hazards.len());
        let locate = |span| self.stage.map.locate(span);

        let first_nan = rest[0].checked_sub(1).and_then(|write| self.writes.get(write as usize));
        let first_nan = first_nan.map(|&(index, span)| {
            let variable = &self.variables[index];
            let warning = Diagnostic::warning(format!("`{}` is the first variable that went NaN", variable.label));
            warning.at(variable.declared.clone()).at(locate(span))
        });
        let hazards = self.hazards.iter().zip(hazards_met).filter(|(_, met)| **met > 0);
        let hazards = hazards.filter_map(|(&(hazard, span), _)| Some(hazard.warning().at(locate(span)?)));
        let reached = times.iter().enumerate().filter(|(_, times)| **times > 0);
        Some(Probe {
            readings: reached.map(|(index, times)| self.reading(&slots, index, *times, has_history)).collect(),
            warnings: first_nan.into_iter().chain(hazards).collect(),
        })
    }

    fn reading(&self, slots: &[&[[u32; 4]]], index: usize, times: u32, has_history: bool) -> Reading {
        let variable = self.variables[index].clone();
        let shape = variable.shape;
        let value = |slot: u32| -> Vec<f64> {
            let columns = &slots[slot as usize][self.first_cells[index]..][..shape.columns as usize];
            let bits = columns.iter().flat_map(|column| &column[..shape.rows as usize]);
            bits.map(|&bits| match shape.scalar {
                Scalar::Float => f64::from(f32::from_bits(bits)),
                Scalar::Int => f64::from(bits.cast_signed()),
                Scalar::Uint | Scalar::Bool => f64::from(bits),
            })
            .collect()
        };
        let history = if times > 1 && has_history { (0..times.min(HISTORY)).map(value).collect() } else { Vec::new() };
        Reading { value: value(HISTORY), history, times, variable }
    }
}

impl Hazard {
    fn warning(self) -> Diagnostic {
        let (what, help) = match self {
            Self::NegativeBase => ("`pow` of a negative base", "clamp the base first, as in `pow(max(x, 0.0), y)`"),
            Self::ZeroVector => ("`normalize` of a zero vector", "test the vector's length first"),
        };
        Diagnostic::warning(format!("{what}: the result differs between GPUs")).help(help)
    }
}
