//! Comparing two options of a `@choice` uniform, such as two lighting models.

use crate::preset::{Compare, Value};
use crate::project::Frame;
use crate::shader::Uniform;

pub fn against_choice(uniform: &Uniform, option: usize) -> Compare {
    let name = uniform.names().last().unwrap_or_default().to_owned();
    Compare { uniforms: [(name, Value::Numbers(vec![option as f64]))].into(), ..Compare::default() }
}

/// Against the next option of the shader's first choice; if it has none, against the same settings.
pub fn usual_comparison(frame: &Frame) -> Compare {
    let mut uniforms = frame.picture().program.interface.uniforms.iter();
    match uniforms.find(|uniform| uniform.used && uniform.hints.choices.len() > 1) {
        Some(uniform) => against_choice(uniform, (option_in(frame, uniform) + 1) % uniform.hints.choices.len()),
        None => Compare::default(),
    }
}

/// The uniforms with `@link`, each with the factor from this side's option to the other's.
pub fn choice_links(frame: &Frame, compare: &Compare) -> Vec<(String, f64)> {
    let Some((choice, other)) = compared_choice(frame, compare) else { return Vec::new() };
    let steps = other as i32 - option_in(frame, choice) as i32;
    let link = |uniform: &Uniform| Some((uniform.names().last()?.to_owned(), uniform.hints.link?.powi(steps.signum())));
    frame.picture().program.interface.uniforms.iter().filter(|_| steps != 0).filter_map(link).collect()
}

/// If this side was just switched to the other side's option, the other side takes the one that it had.
pub fn keep_sides_apart(before: &Frame, after: &Frame, compare: &mut Compare) {
    let Some((choice, other)) = compared_choice(after, compare) else { return };
    let had = option_in(before, choice);
    if had != other && option_in(after, choice) == other {
        (compare.uniforms, compare.labels) = (against_choice(choice, had).uniforms, None);
        compare.link.values_mut().for_each(|factor| *factor = factor.recip());
    }
}

/// The uniform and the other side's option, if that is all that sets the sides apart.
fn compared_choice<'a>(frame: &'a Frame, compare: &Compare) -> Option<(&'a Uniform, usize)> {
    let (name, value) = compare.uniforms.first().filter(|_| compare.uniforms.len() == 1)?;
    Some((
        frame.uniform(name).filter(|uniform| !uniform.hints.choices.is_empty())?,
        *value.numbers()?.first()? as usize,
    ))
}

fn option_in(frame: &Frame, uniform: &Uniform) -> usize {
    let given = uniform.names().find(|name| frame.preset.uniforms.contains_key(*name)).unwrap_or(&uniform.name);
    frame.numbers(given).and_then(|numbers| numbers.first().copied()).unwrap_or(0.0) as usize
}
