//! What the colours in the picture mean.

use egui::{Color32, Mesh, Rect, Sense, Ui, vec2};

use super::{DIGITS, paint_swatch};
use crate::preset::Shown;
use crate::shader::Scalar;
use crate::shader::inspect::{Variable, colours, number_text};

/// Room for the key beside the ramp.
const KEY_WIDTH: f32 = 116.0;
const CHANNELS: [Color32; 3] = [Color32::RED, Color32::GREEN, Color32::BLUE];

fn rgb([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// `range` is the one in use, fitted or not.
pub fn variable_legend(ui: &mut Ui, shown: &Shown, variable: &Variable, [low, high]: [f32; 2]) {
    let is_one_number = variable.shape.rows == 1 || shown.channel.is_some();
    let channels = CHANNELS.iter().take(variable.shape.rows as usize);
    let ramps: Vec<_> = match (is_one_number, shown.signed) {
        (true, true) => vec![vec![rgb(colours::NEGATIVE), Color32::BLACK, rgb(colours::POSITIVE)]],
        (true, false) => vec![vec![Color32::BLACK, Color32::WHITE]],
        (false, _) => channels.map(|full| vec![Color32::BLACK, *full]).collect(),
    };
    let row = ui.horizontal(|ui| {
        let (bar, _) = ui.allocate_exact_size(vec2((ui.available_width() - KEY_WIDTH).max(40.0), 15.0), Sense::hover());
        key(ui, rgb(colours::UNREACHED), rgb(colours::UNREACHED_STRIPE), "not reached");
        bar
    });
    let bar = row.inner;
    let height = bar.height() / ramps.len() as f32;
    for (index, stops) in ramps.iter().enumerate() {
        let top = bar.top() + height * index as f32;
        paint_ramp(ui, Rect::from_x_y_ranges(bar.x_range(), top..=top + height), stops);
    }
    paint_swatch(ui, bar, Color32::TRANSPARENT);

    let reach = low.abs().max(high.abs());
    let (low, high) = if shown.signed { (-reach, reach) } else { (low, high) };
    let [low, high] = [low, high].map(|end| number_text(end.into(), Scalar::Float, Some(DIGITS)));
    let names = if variable.shape.rows == 2 { "xy as RG" } else { "xyz as RGB" };
    ui.horizontal(|ui| {
        ui.set_width(bar.width());
        let middle = ui.available_rect_before_wrap().center();
        let between = if !is_one_number {
            names
        } else if shown.signed {
            "0"
        } else {
            ""
        };
        let font = egui::TextStyle::Small.resolve(ui.style());
        ui.painter().text(middle, egui::Align2::CENTER_CENTER, between, font, ui.visuals().text_color());
        ui.label(low);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.label(high));
    });
}

pub fn bad_numbers_legend(ui: &mut Ui) {
    let marks = [
        (colours::NOT_A_NUMBER, "NaN"),
        (colours::INFINITE, "infinite"),
        (colours::NEGATIVE, "negative"),
        (colours::OVER_ONE, "over 1"),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (colour, meaning) in marks {
            key(ui, rgb(colour), rgb(colour).lerp_to_gamma(Color32::BLACK, 0.4), meaning);
        }
    });
}

fn key(ui: &mut Ui, ground: Color32, stripes: Color32, meaning: &str) {
    let (rect, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0, ground);
    for shift in [-7.0, 0.0, 7.0].map(|x| vec2(x, 0.0)) {
        painter.line_segment([rect.left_bottom() + shift, rect.right_top() + shift], (1.5, stripes));
    }
    ui.label(meaning);
}

fn paint_ramp(ui: &Ui, rect: Rect, stops: &[Color32]) {
    let mut mesh = Mesh::default();
    for (index, colour) in (0..).zip(stops) {
        let x = egui::lerp(rect.x_range(), index as f32 / (stops.len() - 1) as f32);
        mesh.colored_vertex(egui::pos2(x, rect.top()), *colour);
        mesh.colored_vertex(egui::pos2(x, rect.bottom()), *colour);
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(mesh);
}
