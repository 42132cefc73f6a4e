//! Reads the probe's log.

use glam::Vec4;

use super::report::MARK;
use super::{Detail, Layout, Twin};
use crate::diagnostic::Diagnostic;
use crate::shader::Scalar;
use crate::shader::inspect::{SOFTWARE_LOOP_LIMIT, Variable};

/// From here on, a product can overflow, and then a NaN is one step away.
const HUGE: f32 = 1e19;

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The variables that this pixel reached, in source order.
    pub readings: Vec<Reading>,
    /// The shader's first output, before it is clamped and rounded.
    pub output: Vec4,
    /// From [`Detail::FirstNan`] on this is certain, and a warning names the variable.
    pub may_have_nan: bool,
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
    let rounded = |digits: usize| {
        // A pixel's 176.5 must not read as 176.0, nor 1234.5 as 1230.0.
        let keeps_tenths = (10f64.powi(digits as i32 - 1)..1e16).contains(&number.abs());
        let text = if keeps_tenths { format!("{number:.1}") } else { format!("{number:.*e}", digits - 1) };
        text.parse().unwrap_or(number)
    };
    match scalar {
        Scalar::Bool => (number != 0.0).to_string(),
        Scalar::Int | Scalar::Uint => number.to_string(),
        Scalar::Float => format!("{:?}", digits.map_or(number, rounded) as f32),
    }
}

impl Layout {
    /// `None` on the background.
    pub fn read(&self, words: &[u32]) -> Result<Option<Probe>, Diagnostic> {
        let pages: Vec<_> = words.chunks_exact(self.page_words()).collect();
        match pages[0] {
            &[MARK, .., nan, r, g, b, a, MARK] => Ok(Some(self.probe(&pages, nan, [r, g, b, a]))),
            page @ [MARK, ..] => {
                let help = format!("this driver allows {SOFTWARE_LOOP_LIMIT} in all, and a probe needs {}", page.len());
                Err(Diagnostic::error("the shader's loops leave too few iterations to probe this pixel").help(help))
            }
            _ => Ok(None),
        }
    }

    fn probe(&self, pages: &[&[u32]], nan: u32, output: [u32; 4]) -> Probe {
        let (tallies, hazards_met) = pages[0][1..].split_at(self.tallies.len());
        let (mut readings, mut start) = (Vec::new(), 1 + self.tallies.len() + self.hazards.len());
        for Twin { variable, tally, .. } in &self.twins {
            let times = tallies[*tally];
            readings.extend((times > 0).then(|| reading(variable, times, pages, start)));
            start += variable.shape.components();
        }

        let output = Vec4::from(output.map(f32::from_bits));
        let has_nan = |reading: &Reading| reading.value.iter().any(|number| number.is_nan());
        let (may_have_nan, first_nan) = match self.detail {
            Detail::Values => (!(-HUGE..HUGE).contains(&f32::from_bits(nan)) || readings.iter().any(has_nan), None),
            _ => (nan > 0, nan.checked_sub(1).and_then(|write| self.first_nan(write as usize))),
        };
        let hazards = self.hazards.iter().zip(hazards_met).filter(|(_, met)| **met > 0);
        let hazards =
            hazards.filter_map(|(&(hazard, span, _), _)| Some(hazard.warning().at(self.stage.map.locate(span)?)));
        Probe { readings, output, may_have_nan, warnings: first_nan.into_iter().chain(hazards).collect() }
    }

    fn first_nan(&self, write: usize) -> Option<Diagnostic> {
        let &(index, span) = self.writes.get(write)?;
        let variable = &self.twins[index].variable;
        let warning = Diagnostic::warning(format!("`{}` is the first variable that went NaN", variable.label));
        Some(warning.at(variable.declared.clone()).at(self.stage.map.locate(span)))
    }
}

/// The variable's words are at `start` in each page.
fn reading(variable: &Variable, times: u32, pages: &[&[u32]], start: usize) -> Reading {
    let value = |page: &&[u32]| -> Vec<f64> {
        let bits = page[start..][..variable.shape.components()].iter();
        bits.map(|&bits| match variable.shape.scalar {
            Scalar::Float => f64::from(f32::from_bits(bits)),
            Scalar::Int => f64::from(bits.cast_signed()),
            Scalar::Uint | Scalar::Bool => f64::from(bits),
        })
        .collect()
    };
    let history = pages[1..].iter().take(times as usize).filter(|_| times > 1).map(value).collect();
    Reading { variable: variable.clone(), value: value(&pages[0]), history, times }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_shows_no_digit_that_the_number_lacks() {
        let texts = [0.12345, 12.345, 176.5, -1234.56, 1.2345e20].map(|x| number_text(x, Scalar::Float, Some(3)));
        assert_eq!(texts, ["0.123", "12.3", "176.5", "-1234.6", "1.23e20"]);
    }
}
