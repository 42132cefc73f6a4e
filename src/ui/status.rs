//! The bottom line: what just happened, the clock and the frame's cost.

use std::time::Duration;

use egui::{Align, Label, Layout, ProgressBar, RichText, Slider, Ui};

use super::command::{Command, button};
use crate::live::Clock;

/// The scrub bar grows by this many seconds at a time.
const SCRUB_SPAN: f32 = 30.0;

pub struct Status<'a> {
    pub message: &'a str,
    /// A long job's name and the fraction done.
    pub progress: Option<(String, f32)>,
    pub clock: &'a mut Clock,
    pub is_animated: bool,
    pub frame_cost: Option<Duration>,
    pub language: &'a str,
}

impl Status<'_> {
    pub fn show(self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let theme = if ui.visuals().dark_mode { "Light" } else { "Dark" };
            button(ui, commands, theme, "Change the theme", Command::ToggleTheme);
            let language = if self.language == "zh" { "English" } else { "Chinese" };
            button(ui, commands, language, "The language of titles and lessons", Command::ToggleLanguage);
            let cost = self.frame_cost.map(|cost| format!("drawn in {:.1} ms", cost.as_secs_f64() * 1000.0));
            ui.add_sized([136.0, 20.0], Label::new(RichText::new(cost.unwrap_or_default()).weak()));
            ui.add_enabled_ui(self.is_animated, |ui| clock(ui, self.clock, commands))
                .response
                .on_disabled_hover_text("Nothing in this scene depends on the clock");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| match self.progress {
                Some((name, fraction)) => ui.add(ProgressBar::new(fraction).text(name).desired_width(360.0)),
                None => ui.add(Label::new(self.message).truncate()),
            });
        });
    }
}

/// Laid out from the right.
fn clock(ui: &mut Ui, clock: &mut Clock, commands: &mut Vec<Command>) {
    let seconds = &mut clock.moment.seconds;
    let tenths = (seconds.abs() * 10.0) as u64;
    let sign = if *seconds < 0.0 { "-" } else { "" };
    ui.monospace(format!("{sign}{:02}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10));
    ui.spacing_mut().slider_width = 150.0;
    let end = (*seconds / SCRUB_SPAN).ceil().max(1.0) * SCRUB_SPAN;
    let scrub = ui.add(Slider::new(seconds, 0.0..=end).show_value(false).clamping(egui::SliderClamping::Edits));
    scrub.widget_info(|| egui::WidgetInfo::slider(true, (*seconds).into(), "Clock"));
    clock.is_playing &= !scrub.changed();
    ui.spacing_mut().item_spacing.x = 3.0;
    button(ui, commands, "Step", "One frame on", Command::NextFrame);
    button(ui, commands, if clock.is_playing { "Pause" } else { "Play" }, "Space", Command::PlayOrPause);
    button(ui, commands, "Restart", "Back to zero, with feedback cleared", Command::Restart);
}
