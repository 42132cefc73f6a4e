//! The controls of the variable view, the legends, and the probe's table.

mod legend;
mod picker;
mod table;

use egui::{Color32, Rect, StrokeKind, Ui};

pub use legend::{bad_numbers_legend, variable_legend};
pub use picker::variable_picker;
pub use table::{ProbeEvent, ProbeTable};

use crate::shader::Scalar;
use crate::shader::inspect::Reading;

/// Significant digits shown. A tooltip has the exact value.
pub const DIGITS: usize = 3;

/// The colour that the variable view draws for a value of three or four floats.
pub fn swatch_colour(reading: &Reading) -> Option<Color32> {
    let shape = reading.variable.shape;
    let channel = |index: usize| (reading.value[index] * 255.0).round() as u8;
    (shape.scalar == Scalar::Float && shape.columns == 1 && shape.rows >= 3)
        .then(|| Color32::from_rgb(channel(0), channel(1), channel(2)))
}

/// For probed names and values. egui's own link colour is too pale to read on white.
pub fn accent(ui: &Ui) -> Color32 {
    if ui.visuals().dark_mode { Color32::from_rgb(110, 180, 255) } else { Color32::from_rgb(0, 95, 175) }
}

pub fn paint_swatch(ui: &Ui, rect: Rect, colour: Color32) {
    ui.painter().rect(rect, 2, colour, (1.0, ui.visuals().weak_text_color()), StrokeKind::Inside);
}
