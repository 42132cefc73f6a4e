//! Ambient, diffuse and specular, each drawn from the variable that holds it.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use super::Lab;
use crate::diagnostic::Diagnostic;
use crate::preset::{Term, Uniforms, View};
use crate::project::{Frame, Step};
use crate::render::{Canvas, Picture, Shot};
use crate::shader::Program;
use crate::shader::inspect::{self, Detail, Mapping, Probe, Tool, Variable};

#[derive(Clone, Debug)]
pub struct Terms {
    /// In the order of [`Term::ALL`], each with its variable's label; `None` where the shader has no such variable.
    pub terms: [Option<(String, Picture)>; 3],
    pub result: Picture,
    pub sum: Sum,
}

/// How the shader's output relates to the sum of its terms, as measured on the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sum {
    IsOutput,
    /// The output is the sum raised to one over this.
    BeforeGamma(f32),
    Unrelated,
    /// No pixel that was tried tells.
    Unknown,
}

#[derive(Default)]
pub(super) struct Desk {
    canvases: [Canvas; 3],
    measured: Option<Measured>,
}

/// The last answer and what it depends on, so that moving the camera does not measure again.
struct Measured {
    program: Arc<Program>,
    uniforms: Uniforms,
    found: [Option<usize>; 3],
    sum: Sum,
}

pub fn term_name(term: Term) -> &'static str {
    match term {
        Term::Ambient => "ambient",
        Term::Diffuse => "diffuse",
        Term::Specular => "specular",
    }
}

/// The variable that the view assigns to `term`, else the one whose name is most like those in usual use.
pub fn term_variable(variables: &[Variable], view: &View, term: Term) -> Option<usize> {
    if let Some(assigned) = view.terms.get(&term).and_then(|label| inspect::find(variables, label).ok()) {
        return Some(assigned);
    }
    let short_names: &[&str] = match term {
        Term::Ambient => &["la", "ia", "amb"],
        Term::Diffuse => &["ld", "id", "diff", "dif", "lambert"],
        Term::Specular => &["ls", "is", "spec", "spe", "highlight"],
    };
    let rank = |variable: &Variable| {
        let (name, is_color) = (variable.name.to_lowercase(), variable.shape.rows >= 3);
        let is_like = name.contains(term_name(term)) || short_names.contains(&name.as_str());
        (is_like && variable.shape.columns == 1).then_some((is_color, name == term_name(term)))
    };
    let (_, best) =
        variables.iter().filter_map(|variable| Some((rank(variable)?, variable))).max_by_key(|(rank, _)| *rank)?;
    inspect::find(variables, &best.name).ok()
}

impl Probe {
    /// A variable's value as a colour: a scalar is grey.
    pub fn color_of(&self, label: &str) -> Option<Vec3> {
        let value = &self.readings.iter().find(|reading| reading.variable.label == label)?.value;
        Some(Vec3::from_array(std::array::from_fn(|i| value[i.min(value.len() - 1)] as f32)))
    }
}

impl Sum {
    pub fn between(sum: Vec3, output: Vec3) -> Self {
        // Every power of 0 or 1 is the same, so channels near those tell nothing.
        let telling = (0..3).filter(|&i| sum[i] > 0.002 && (sum[i] - 1.0).abs() > 0.05 && output[i] != 1.0);
        let gammas: Vec<_> = telling.map(|i| sum[i].ln() / output[i].ln()).collect();
        match gammas.first() {
            None => Self::Unknown,
            Some(&first) if !gammas.iter().all(|gamma| (gamma - first).abs() < 0.02) => Self::Unrelated,
            Some(first) if (first - 1.0).abs() < 0.02 => Self::IsOutput,
            Some(&first) if (1.0..=4.0).contains(&first) => Self::BeforeGamma(first),
            Some(_) => Self::Unrelated,
        }
    }
}

impl Lab {
    pub(super) fn terms(&mut self, frame: &Frame, size: UVec2) -> Result<Terms, Diagnostic> {
        let result = self.shaded(0, frame, size)?;
        let step = frame.inspected();
        let variables = self.variables(step.program);
        let found = Term::ALL.map(|term| term_variable(&variables, &frame.preset.view, term));
        let sum = self.sum(frame, step, found)?;
        let mut shot = self.shot(0, step);
        if let Sum::BeforeGamma(gamma) = sum {
            shot.settings.exponent = gamma.recip();
        }
        let mut terms = [None, None, None];
        for ((term, canvas), index) in terms.iter_mut().zip(&mut self.terms.canvases).zip(found) {
            let Some(index) = index else { continue };
            let shot = Shot { tool: Tool::Show(index, Mapping::Curved), ..shot.clone() };
            let picture = self.renderer.draw(canvas, frame, step, &self.sides[0].passes, &shot)?;
            *term = Some((variables[index].label.clone(), picture));
        }
        Ok(Terms { terms, result, sum })
    }

    /// The tool that holds the view's muted terms at zero.
    pub(super) fn muting(&mut self, frame: &Frame, step: Step) -> Tool {
        let view = &frame.preset.view;
        let muted = Term::ALL.into_iter().filter(|term| view.mute.contains(term));
        let muted: Vec<_> = muted.filter_map(|term| term_variable(&self.variables(step.program), view, term)).collect();
        if muted.is_empty() { Tool::Plain } else { Tool::Mute(muted) }
    }

    fn sum(&mut self, frame: &Frame, step: Step, found: [Option<usize>; 3]) -> Result<Sum, Diagnostic> {
        if let Some(last) = &self.terms.measured
            && Arc::ptr_eq(&last.program, step.program)
            && (&last.uniforms, last.found) == (&frame.preset.uniforms, found)
        {
            return Ok(last.sum);
        }
        let (variables, size) = (self.variables(step.program), self.sides[0].passes.size_of(step).as_vec2());
        let mut sum = Sum::Unknown;
        for at in [[0.5, 0.5], [0.42, 0.42], [0.58, 0.6], [0.35, 0.55], [0.65, 0.4], [0.5, 0.7], [0.25, 0.5]] {
            let pixel = (Vec2::from(at) * size).as_uvec2();
            let Some(sample) = self.sample(Self::PROBES, frame, step, pixel, Detail::Values)? else { continue };
            let terms = found.iter().flatten().filter_map(|&index| sample.color_of(&variables[index].label));
            sum = Sum::between(terms.sum(), sample.output.truncate());
            if sum != Sum::Unknown {
                break;
            }
        }
        self.terms.measured =
            Some(Measured { program: step.program.clone(), uniforms: frame.preset.uniforms.clone(), found, sum });
        Ok(sum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gamma_is_told_from_the_sum_and_the_output() {
        let sum = Vec3::new(0.2, 0.5, 1.0);
        assert_eq!(Sum::between(sum, sum), Sum::IsOutput);
        assert!(
            matches!(Sum::between(sum, sum.powf(1.0 / 2.2)), Sum::BeforeGamma(gamma) if (gamma - 2.2).abs() < 1e-3)
        );
        assert_eq!(Sum::between(sum, sum * 0.5), Sum::Unrelated);
        assert_eq!(Sum::between(Vec3::ZERO, Vec3::ZERO), Sum::Unknown);
    }
}
