//! One variable in place of the shader's output.

use glam::UVec2;

use super::{Exhibit, Lab};
use crate::diagnostic::Diagnostic;
use crate::preset::Shown;
use crate::project::{Frame, Step};
use crate::render::{Shot, Surface};
use crate::shader::inspect::{self, Mapping, Settings, Tool, Variable};

/// The range is fitted to a picture about this many pixels a side.
const FITTING_SIDE: u32 = 192;

impl Lab {
    pub(super) fn variable(&mut self, frame: &Frame, size: UVec2) -> Result<Exhibit, Diagnostic> {
        let (shown, step) = (&frame.preset.view.variable, frame.inspected());
        let Some(name) = &shown.name else { return Ok(Exhibit::Shaded(self.shaded(0, frame, size)?)) };
        let variables = self.variables(step.program);
        let index = inspect::find(&variables, name)?;
        let variable = variables[index].clone();
        self.run_passes(0, frame, size)?;

        let fitted = shown.fit.then(|| self.fitted_range(frame, step, index, &variable)).transpose()?.flatten();
        let range = fitted.or(shown.range).unwrap_or([if shown.signed { -1.0 } else { 0.0 }, 1.0]);
        let mapping = match shown {
            Shown { signed: true, .. } => Mapping::Signed,
            Shown { range: None, fit: false, channel: None, .. } => Mapping::Clamped,
            _ => Mapping::Linear,
        };
        let mut shot = Shot { tool: Tool::Show(index, mapping), ..self.shot(0, step) };
        let channel = shown.channel.map_or(0, |channel| channel + 1);
        shot.settings = Settings { range, channel, ..shot.settings };
        Ok(Exhibit::Variable { picture: self.draw(0, frame, step, &shot)?, variable, range })
    }

    fn fitted_range(
        &mut self,
        frame: &Frame,
        step: Step,
        index: usize,
        variable: &Variable,
    ) -> Result<Option<[f32; 2]>, Diagnostic> {
        let passes = &self.sides[0].passes;
        // A shader that fills the picture works in its pixels, so its values may depend on the size.
        let full = passes.size_of(step);
        let size = if step.program.fills { full } else { full.min(UVec2::splat(FITTING_SIDE)) };
        let picture = self.renderer.draw(&mut self.fitting, frame, step, passes, &Shot::raw(size, index))?;
        let pixels = picture.read_numbers(self.renderer.gpu())?;
        Ok(range_of(&pixels, &frame.preset.view.variable, variable.shape.components()))
    }
}

impl Shot {
    /// The variable's own numbers.
    pub(super) fn raw(size: UVec2, variable: usize) -> Self {
        Self { tool: Tool::Show(variable, Mapping::Raw), ..Self::new(size, Surface::Numbers) }
    }
}

fn range_of(pixels: &[[f32; 4]], shown: &Shown, components: usize) -> Option<[f32; 2]> {
    let channels =
        shown.channel.map_or(0..components.min(3), |channel| channel.min(3) as usize..channel.min(3) as usize + 1);
    let values = pixels.iter().flat_map(|pixel| &pixel[channels.clone()]);
    let values = values.filter(|value| value.is_finite() && **value != Surface::UNTOUCHED);
    let [low, high] = values.map(|&value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    let reach = low.abs().max(high.abs());
    Some(match shown.signed {
        true if reach > 0.0 => [-reach, reach],
        false if low < high => [low, high],
        _ => [low.min(0.0), high.max(1.0)],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fitted_range_leaves_out_the_background_and_bad_numbers() {
        let pixels =
            [[Surface::UNTOUCHED; 4], [2.0, -3.0, 9.0, 1.0], [f32::NAN, 0.5, 9.0, 1.0], [f32::INFINITY, 1.0, 9.0, 1.0]];
        assert_eq!(range_of(&pixels, &Shown::default(), 2), Some([-3.0, 2.0]));
        assert_eq!(range_of(&pixels, &Shown { channel: Some(1), ..Shown::default() }, 2), Some([-3.0, 1.0]));
        assert_eq!(range_of(&pixels, &Shown { signed: true, ..Shown::default() }, 2), Some([-3.0, 3.0]));
        assert_eq!(range_of(&pixels[..1], &Shown::default(), 2), None);
    }
}
