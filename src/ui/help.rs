//! The list of shortcuts.

use egui::{Context, Grid, Id, Modal, Ui};

use super::command::SHORTCUTS;

const MOUSE: &[(&str, &str)] = &[
    ("Drag", "Orbit"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Click", "Probe a pixel, or choose the point"),
    ("Alt+click", "Probe a shader that reads iMouse"),
    ("Drag a light or L", "Move the light"),
    ("Drop files", "Open them"),
];

/// Returns whether it stays open.
pub fn show(context: &Context) -> bool {
    let mut rows: Vec<(String, &str)> = Vec::new();
    for (shortcut, _, meaning) in SHORTCUTS {
        match rows.last_mut().filter(|(_, last)| last == meaning) {
            Some((keys, _)) => *keys += &format!(", {}", context.format_shortcut(shortcut)),
            None => rows.push((context.format_shortcut(shortcut).replace("Questionmark", "?"), meaning)),
        }
    }
    rows.extend(MOUSE.iter().map(|&(action, meaning)| (action.to_owned(), meaning)));
    let modal = Modal::new(Id::unique("help")).show(context, |ui| {
        ui.heading("Shortcuts");
        ui.horizontal_top(|ui| rows.chunks(rows.len().div_ceil(2)).for_each(|half| column(ui, half)));
        ui.button("Close").clicked()
    });
    !(modal.inner || modal.should_close())
}

fn column(ui: &mut Ui, rows: &[(String, &str)]) {
    Grid::new(&rows[0].0).striped(true).spacing([22.0, 5.0]).show(ui, |ui| {
        for (keys, meaning) in rows {
            ui.strong(keys);
            ui.label(*meaning);
            ui.end_row();
        }
    });
}
