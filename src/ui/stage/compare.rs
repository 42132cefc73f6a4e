//! Two sides: next to each other, under a wipe, or as their difference.

use std::path::Path;

use egui::{Color32, Rect, Stroke, pos2};

use super::Stage;
use crate::lab::Comparison;
use crate::preset::{Layout, Preset};
use crate::project::Frame;
use crate::ui::settings::label;

impl Stage<'_> {
    pub(super) fn comparison(&mut self, comparison: &Comparison) -> Vec<Rect> {
        let (labels, colors) = (side_labels(self.frame, self.language), self.palette().sides());
        let compare = self.frame.preset.view.compare.clone().unwrap_or_default();
        match (compare.layout, &comparison.difference) {
            (Layout::SideBySide, _) => Vec::from_iter((0..2).map(|side| {
                self.caption(side, &labels[side], colors[side]);
                self.picture(side, &comparison.sides[side])
            })),
            (Layout::Difference, Some(difference)) => {
                self.caption(0, &format!("Difference: {} against {}", labels[0], labels[1]), self.palette().text);
                let (gain, largest, mean) = (difference.gain, difference.largest, difference.mean);
                self.note(&format!(
                    "Amplified {gain:.0} times.   Largest error {largest} / 255.   Mean error {mean:.2} / 255."
                ));
                vec![self.picture(0, &difference.picture)]
            }
            (Layout::Wipe | Layout::Difference, _) => {
                let rect = self.layout.fit(0, comparison.sides[0].size());
                let x = wipe_x(rect, &self.frame.preset);
                let (parts, captions) =
                    (rect.split_left_right_at_x(x), self.layout.caption(0).split_left_right_at_fraction(0.5));
                for (side, (part, caption)) in [(parts.0, captions.0), (parts.1, captions.1)].into_iter().enumerate() {
                    self.compositor.paint(&self.ui.painter().with_clip_rect(part), &comparison.sides[side], rect);
                    self.pen().fitted(caption, &labels[side], 21.0, colors[side]);
                }
                // Thin and half clear, so that it does not hide the seam that it marks.
                self.ui.painter().vline(x, rect.y_range(), Stroke::new(1.0, Color32::from_white_alpha(110)));
                self.ui.painter().circle(
                    pos2(x, rect.bottom() - 24.0),
                    11.0,
                    Color32::WHITE,
                    Stroke::new(2.0, Color32::BLACK),
                );
                vec![rect]
            }
        }
    }
}

pub(super) fn wipe_x(rect: Rect, preset: &Preset) -> f32 {
    rect.left() + rect.width() * preset.view.compare.as_ref().and_then(|compare| compare.wipe).unwrap_or(0.5)
}

/// The preset's own labels, else what differs between the sides.
pub fn side_labels(frame: &Frame, language: &str) -> [String; 2] {
    let compare = frame.preset.view.compare.clone().unwrap_or_default();
    let file = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let shader = |preset: &Preset| file(&preset.request(None).fragment);
    let title =
        |preset: &Preset| preset.title.as_ref().map_or_else(|| shader(preset), |title| title.get(language).to_owned());
    match (&compare.labels, &compare.image, frame.other_side()) {
        (Some(labels), ..) => labels.each_ref().map(|words| words.get(language).to_owned()),
        (_, Some(image), _) => [title(&frame.preset), file(image)],
        (.., Some(other)) if compare.preset.is_some() => [title(&frame.preset), title(&other.preset)],
        (.., Some(other)) if other.preset.shader != frame.preset.shader => {
            [shader(&frame.preset), shader(&other.preset)]
        }
        (.., Some(other)) => {
            let names = compare.uniforms.keys().chain(compare.link.keys());
            let differing: Vec<_> = names.filter(|name| frame.numbers(name) != other.numbers(name)).collect();
            [frame, &other].map(|side| match differing.is_empty() {
                true => title(&side.preset),
                false => differing.iter().map(|name| setting(side, name)).collect::<Vec<_>>().join(", "),
            })
        }
        (.., None) => [title(&frame.preset), title(&frame.preset)],
    }
}

fn setting(frame: &Frame, name: &str) -> String {
    let numbers = frame.numbers(name).unwrap_or(vec![0.0]);
    let choice = frame.uniform(name).and_then(|uniform| uniform.hints.choices.get(*numbers.first()? as usize));
    choice.cloned().unwrap_or_else(|| format!("{} {}", label(name), super::formula::numbers(&numbers)))
}
