//! What the command line's options change in a preset.

use crate::diagnostic::Diagnostic;
use crate::preset::{Mode, Preset, Uniforms, View};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tweaks {
    /// From 0.
    pub step: Option<usize>,
    pub uniforms: Uniforms,
    pub show: Option<String>,
    pub pass: Option<String>,
}

impl Preset {
    /// With no view, overlay or muted term.
    pub fn picture_only(&self) -> Self {
        Self {
            view: View { background: self.view.background, sky: self.view.sky.clone(), ..View::default() },
            ..self.clone()
        }
    }
}

impl Tweaks {
    /// The preset at the step, changed by `adjust` and then by the other options.
    pub fn applied(&self, preset: &Preset, adjust: impl FnOnce(&mut Preset)) -> Result<Preset, Diagnostic> {
        let mut preset = match (self.step, preset.steps.len()) {
            (None, _) => preset.clone(),
            (Some(step), count) if step < count => preset.at_step(step),
            (Some(step), count) => {
                return Err(Diagnostic::error(format!("there is no step {}: the preset has {count}", step + 1)));
            }
        };
        adjust(&mut preset);
        preset.uniforms.extend(self.uniforms.clone());
        for pass in &mut preset.passes {
            pass.uniforms.retain(|name, _| !self.uniforms.contains_key(name));
        }
        if let Some(variable) = &self.show {
            (preset.view.mode, preset.view.variable.name) = (Mode::Variable, Some(variable.clone()));
        }
        if let Some(name) = &self.pass {
            let known = preset.passes.iter().map(|pass| pass.name.as_str());
            if !known.clone().any(|known| known == name) {
                return Err(Diagnostic::error(format!("there is no pass named `{name}`")).suggest(name, known));
            }
            preset.view.pass = Some(name.clone());
        }
        Ok(preset)
    }
}
