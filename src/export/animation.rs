//! What changes from one exported frame to the next.

use std::time::Duration;

use glam::Quat;

use super::FRAMES_A_SECOND;
use crate::diagnostic::Diagnostic;
use crate::preset::{Preset, Value};
use crate::project::{Frame, Moment};

#[derive(Clone, Debug, PartialEq)]
pub enum Animation {
    /// Only the clock runs.
    Clock,
    /// The camera goes once around its target, while the clock runs.
    Turntable,
    /// A uniform, or the first light's `intensity`, goes from one value to another while the clock stands.
    Sweep { name: String, from: f64, to: f64 },
}

impl Animation {
    const INTENSITY: &str = "intensity";

    /// What a sweep can change, each with the range that its slider has.
    pub fn sweeps(frame: &Frame) -> Vec<Self> {
        let uniforms = frame.picture().program.interface.uniforms.iter();
        let numbers =
            uniforms.filter(|uniform| uniform.used && uniform.shape.count() == 1 && uniform.meaning().is_none());
        let numbers = numbers.filter(|uniform| uniform.hints.choices.is_empty()).map(|uniform| {
            let (from, to) = uniform.hints.range.map_or((0.0, 1.0), |range| (range.min, range.max));
            Self::Sweep { name: uniform.names().last().unwrap_or_default().to_owned(), from, to }
        });
        let light = frame.lights.first().map(|light| f64::from(light.intensity) * 2.0);
        numbers.chain(light.map(|to| Self::Sweep { name: Self::INTENSITY.to_owned(), from: 0.0, to })).collect()
    }

    /// Frame `index` of `count`.
    pub(super) fn frame(&self, start: &Frame, index: u32, count: u32) -> Result<Frame, Diagnostic> {
        let mut preset = start.preset.clone();
        let mut seconds = start.moment.seconds + index as f32 / FRAMES_A_SECOND as f32;
        match self {
            Self::Clock => {}
            Self::Turntable => {
                let (camera, turn) = (start.camera, index as f32 / count as f32 * std::f32::consts::TAU);
                preset.camera.position =
                    Some(camera.target + Quat::from_rotation_y(turn) * (camera.position - camera.target));
            }
            Self::Sweep { name, from, to } => {
                sweep(start, &mut preset, name, [*from, *to], f64::from(index) / f64::from(count.max(2) - 1))?;
                seconds = start.moment.seconds;
            }
        }
        let date = start.moment.date + Duration::try_from_secs_f32(seconds - start.moment.seconds).unwrap_or_default();
        let moment = Moment { seconds, date, frame: start.moment.frame.wrapping_add(index), ..start.moment.clone() };
        Ok(Frame::new(&start.project, preset, moment).expect("only numbers changed"))
    }
}

fn sweep(frame: &Frame, preset: &mut Preset, name: &str, [from, to]: [f64; 2], amount: f64) -> Result<(), Diagnostic> {
    let uniform = frame.uniform(name);
    let is_logarithmic = uniform.and_then(|uniform| uniform.hints.range).is_some_and(|range| range.logarithmic);
    let value =
        if is_logarithmic && from * to > 0.0 { from * (to / from).powf(amount) } else { from + (to - from) * amount };
    match (uniform, name) {
        (Some(_), _) => _ = preset.uniforms.insert(name.to_owned(), Value::Numbers(vec![value])),
        (None, Animation::INTENSITY) => {
            let lights = preset.lights.get_or_insert_with(|| vec![Default::default()]);
            lights.iter_mut().take(1).for_each(|light| light.intensity = Some(value as f32));
        }
        (None, _) => {
            let known = frame.picture().program.interface.uniforms.iter().flat_map(|uniform| uniform.names());
            let error = Diagnostic::error(format!("there is no uniform named `{name}` to sweep"));
            return Err(error.suggest(name, known.chain([Animation::INTENSITY])));
        }
    }
    Ok(())
}
