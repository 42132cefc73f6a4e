//! The lighting equation at one point: the shader's own lines, with the probed numbers put in.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, vec2};
use glam::Vec3;

use super::Stage;
use super::vectors::{ANGLES, named};
use crate::lab::{Sample, Site, Sum, term_name, term_variable};
use crate::preset::Term;
use crate::project::Frame;
use crate::shader::inspect::Reading;

struct Line {
    text: String,
    color: Color32,
    /// Whether it starts a group, and so is larger and set apart.
    leads: bool,
}

pub(super) fn paint(stage: &Stage, site: &Site, sample: Option<&Sample>) {
    let palette = stage.palette();
    let vectors = named(site, palette);
    let angles = ANGLES.map(|pair| {
        let [(first, from, _), (second, to, color)] = pair.map(|index| vectors[index]);
        let text = format!("{first}·{second} = cos {:.0}° = {:.2}", from.angle_between(to).to_degrees(), from.dot(to));
        Line { text, color, leads: true }
    });
    let mut lines = Vec::from(angles);
    match sample {
        Some(sample) => lines.extend(terms(stage, sample)),
        None => {
            lines.push(Line { text: "The point is hidden from here.".to_owned(), color: palette.text, leads: true })
        }
    }

    let room = stage.layout.aside.shrink2(vec2(12.0, 6.0));
    let lay_out = |size: f32| {
        let mut job = LayoutJob::default();
        job.wrap.max_width = room.width();
        for (index, line) in lines.iter().enumerate() {
            let gap = if line.leads && index >= ANGLES.len() { size * 0.5 } else { 0.0 };
            if gap > 0.0 {
                job.append("\n", 0.0, TextFormat::simple(FontId::proportional(gap), line.color));
            }
            let font = FontId::proportional(if line.leads { size } else { (size * 0.8).round() });
            job.append(&format!("{}\n", line.text), 0.0, TextFormat::simple(font, line.color));
        }
        job.text.pop();
        job.sections.last_mut().into_iter().for_each(|section| section.byte_range.end -= 1);
        stage.ui.painter().layout_job(job)
    };
    let mut sizes = (11..=21_u8).rev().map(|size| lay_out(size.into()));
    let galley = sizes.find(|galley| galley.size().y <= room.height()).unwrap_or_else(|| lay_out(10.0));
    stage.ui.painter().galley(room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, palette.text);
}

fn terms(stage: &Stage, sample: &Sample) -> Vec<Line> {
    let (frame, palette, readings) = (stage.frame, stage.palette(), &sample.probe.readings);
    let variables: Vec<_> = readings.iter().map(|reading| reading.variable.clone()).collect();
    let (mut lines, mut sum) = (Vec::new(), Vec3::ZERO);
    for term in Term::ALL {
        let Some(reading) = term_variable(&variables, &frame.preset.view, term).map(|index| &readings[index]) else {
            continue;
        };
        let color = palette.term(term);
        let is_muted = frame.preset.view.mute.contains(&term);
        sum += sample.color_of(&reading.variable.label).filter(|_| !is_muted).unwrap_or_default();
        let text =
            format!("{} = {}{}", term_name(term), numbers(&reading.value), if is_muted { ", muted" } else { "" });
        lines.push(Line { text, color, leads: true });
        lines.extend(workings(frame, readings, reading).into_iter().map(|text| Line { text, color, leads: false }));
    }
    let shown = |color: Vec3| numbers(&color.as_dvec3().to_array());
    let text =
        match (lines.is_empty() || !frame.preset.view.mute.is_empty(), Sum::between(sum, sample.output.truncate())) {
            (false, Sum::BeforeGamma(gamma)) => {
                format!("sum = {}\nto the power 1/{gamma:.1}: {}", shown(sum), shown(sample.output.truncate()))
            }
            (true, _) if !lines.is_empty() => format!("sum = {}", shown(sum)),
            _ => format!("result = {}", shown(sample.output.truncate())),
        };
    lines.push(Line { text, color: palette.text, leads: true });
    if frame.lights.len() > 1 {
        let text = "Angles are the first light's, workings the last one's.".to_owned();
        lines.push(Line { text, color: palette.text, leads: false });
    }
    lines
}

/// What the shader assigns to the variable, as written and with numbers; then likewise any power that goes into it.
fn workings(frame: &Frame, readings: &[Reading], reading: &Reading) -> Vec<String> {
    let neighbour = |name: &str| {
        let alike = |other: &&Reading| other.variable.name == name;
        let is_near = |other: &&Reading| other.variable.function == reading.variable.function;
        readings.iter().filter(alike).find(is_near).or_else(|| readings.iter().find(alike))
    };
    let value = |name: &str| neighbour(name).map(|other| other.value.clone()).or_else(|| frame.numbers(name));
    let formula_of = |reading: &Reading| {
        let at = reading.variable.declared.as_ref()?;
        let source = frame.picture().program.sources.iter().find(|source| source.path == at.path)?;
        last_assignment(source.text.lines().skip(at.line as usize - 1), &reading.variable.name)
    };
    let Some(formula) = formula_of(reading) else { return Vec::new() };
    let mut lines = vec![tidy(&formula), tidy(&substituted(&formula, value))];
    for factor in words(&formula).filter_map(neighbour).filter(|factor| factor.variable != reading.variable) {
        if let Some(power) = formula_of(factor).as_deref().and_then(power_in) {
            lines.push(format!(
                "{} = {} = {}",
                factor.variable.name,
                tidy(&substituted(power, value)),
                numbers(&factor.value)
            ));
        }
    }
    lines.dedup();
    lines
}

/// The right side of the last assignment to `name` in `lines`, up to the end of their function.
fn last_assignment<'a>(lines: impl Iterator<Item = &'a str>, name: &str) -> Option<String> {
    let code = lines.take_while(|line| !line.starts_with('}')).map(|line| line.split("//").next().unwrap_or_default());
    let code = code.collect::<Vec<_>>().join(" ");
    code.rsplit([';', '{', '}']).find_map(|statement| {
        let (left, right) = statement.split_once('=').filter(|(_, right)| !right.starts_with('='))?;
        let target = words(left.split(':').next()?).filter(|word| is_name(word)).last()?;
        let is_scaled = left.ends_with(['*', '/', '-', '<', '>', '!']);
        (target == name && !is_scaled).then(|| right.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}

/// The first call in `formula` of a function with "pow" in its name.
fn power_in(formula: &str) -> Option<&str> {
    let name = words(formula).find(|word| is_name(word) && word.to_lowercase().contains("pow"))?;
    let call = &formula[formula.find(name)?..];
    let mut depth = 0;
    let end = call.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ')' && depth == 0
    })?;
    Some(&call[..=end])
}

fn is_name(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

/// Names with their members, numbers, and each other character alone.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
    let mut rest = code;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let end =
            if is_word(first) { rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

fn substituted(formula: &str, value: impl Fn(&str) -> Option<Vec<f64>>) -> String {
    let known = |word: &str| value(word).filter(|numbers| is_name(word) && numbers.len() <= 4);
    words(formula).map(|word| known(word).map_or_else(|| word.to_owned(), |value| numbers(&value))).collect()
}

fn tidy(formula: &str) -> String {
    formula.replace('*', "×")
}

/// Short enough to read from afar: two significant digits at least, and a grey as one number.
pub(super) fn numbers(values: &[f64]) -> String {
    let short = |value: &f64| match value.abs() {
        size if size.fract() == 0.0 || size >= 20.0 => format!("{value:.0}"),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    };
    let mut texts: Vec<_> = values.iter().map(short).collect();
    if texts.iter().all(|text| *text == texts[0]) {
        texts.pop().unwrap_or_default()
    } else {
        format!("({})", texts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_assignment_is_found_in_glsl_and_wgsl() {
        let glsl = "vec3 diffuse = vec3(0.0);\n for (int i = 0; i < 2; i++) {\n diffuse += light *\n  kd; // a = b\n }\n}\nvec3 diffuse = 1;";
        assert_eq!(last_assignment(glsl.lines(), "diffuse").as_deref(), Some("light * kd"));
        let wgsl = "let diffuse: vec3f = kd * max(nDotL, 0.0);\nlet other = diffuse;";
        assert_eq!(last_assignment(wgsl.lines(), "diffuse").as_deref(), Some("kd * max(nDotL, 0.0)"));
    }

    #[test]
    fn numbers_replace_whole_names_only() {
        let value = |name: &str| match name {
            "n" => Some(vec![0.0, 0.6, 0.8]),
            "light" => Some(vec![0.05; 3]),
            _ => None,
        };
        assert_eq!(substituted("light * min(n, light.x)", value), "0.050 * min((0, 0.60, 0.80), light.x)");
        assert_eq!(power_in("a > 0.0 ? pow(max(a, 0.0), e) : 0.0"), Some("pow(max(a, 0.0), e)"));
    }
}
