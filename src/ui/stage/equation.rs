//! The lighting equation at one point: the shader's own lines, with the probed numbers put in.

use std::collections::HashMap;

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, vec2};
use glam::Vec3;

use super::Stage;
use super::formula::{decided, last_assignment, numbers, power_in, substituted, tidy, words};
use super::vectors::{angles, named};
use crate::lab::{Site, Sum, term_name, term_variable};
use crate::preset::Term;
use crate::project::Frame;
use crate::shader::inspect::{Probe, Reading};

struct Line {
    text: String,
    color: Color32,
    /// Whether it starts a group, and so is larger and set apart.
    leads: bool,
}

pub(super) fn paint(stage: &Stage, site: &Site, sample: Option<&Probe>) {
    let palette = stage.palette();
    let vectors = named(site, palette);
    let angles = angles(&stage.frame.preset.view);
    let cosines = angles.iter().map(|pair| {
        let [(first, from, _), (second, to, color)] = pair.map(|index| vectors[index]);
        let text = format!("{first}·{second} = cos {:.0}° = {:.2}", from.angle_between(to).to_degrees(), from.dot(to));
        Line { text, color, leads: true }
    });
    let mut lines = Vec::from_iter(cosines);
    match sample {
        Some(sample) => lines.extend(terms(stage, site, sample)),
        None => {
            lines.push(Line { text: "The point is hidden from here.".to_owned(), color: palette.text, leads: true })
        }
    }

    let room = stage.layout.aside.shrink2(vec2(12.0, 6.0));
    let lay_out = |size: f32| {
        let mut job = LayoutJob::default();
        job.wrap.max_width = room.width();
        for (index, line) in lines.iter().enumerate() {
            let gap = if line.leads && index >= angles.len() { size * 0.5 } else { 0.0 };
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

fn terms(stage: &Stage, site: &Site, sample: &Probe) -> Vec<Line> {
    let (frame, palette, readings) = (stage.frame, stage.palette(), &sample.readings);
    let uniforms = site.uniforms(frame);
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
        lines.extend(workings(frame, &uniforms, readings, reading).into_iter().map(|text| Line {
            text,
            color,
            leads: false,
        }));
    }
    let shown = |color: Vec3| numbers(&color.as_dvec3().to_array());
    let text =
        match (lines.is_empty() || !frame.preset.view.mute.is_empty(), Sum::between(sum, sample.output.truncate())) {
            (false, Sum::BeforeGamma(gamma)) => {
                format!("sum = {}\ngamma {gamma:.1}: {}", shown(sum), shown(sample.output.truncate()))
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
fn workings(
    frame: &Frame,
    uniforms: &HashMap<String, Vec<f64>>,
    readings: &[Reading],
    reading: &Reading,
) -> Vec<String> {
    let neighbour = |name: &str| {
        let alike = |other: &&Reading| other.variable.name == name;
        let is_near = |other: &&Reading| other.variable.function == reading.variable.function;
        readings.iter().filter(alike).find(is_near).or_else(|| readings.iter().find(alike))
    };
    let value = |name: &str| {
        neighbour(name)
            .map(|other| other.value.clone())
            .or_else(|| uniforms.get(name).cloned())
            .or_else(|| frame.numbers(name))
    };
    let formula_of = |reading: &Reading| {
        let at = reading.variable.declared.as_ref()?;
        let source = frame.picture().program.sources.iter().find(|source| source.path == at.path)?;
        last_assignment(source.text.lines().skip(at.line as usize - 1), &reading.variable.name)
            .map(|formula| decided(&formula, value))
    };
    let Some(formula) = formula_of(reading) else { return Vec::new() };
    let mut lines = vec![tidy(&formula), tidy(&substituted(&formula, value))];
    for factor in words(&formula).filter_map(neighbour).filter(|factor| factor.variable != reading.variable) {
        if let Some(power) = formula_of(factor).as_deref().and_then(power_in) {
            lines.push(format!("{}: {}", factor.variable.name, tidy(power)));
            lines.push(format!("{} = {}", tidy(&substituted(power, value)), numbers(&factor.value)));
        }
    }
    lines.dedup();
    lines
}
