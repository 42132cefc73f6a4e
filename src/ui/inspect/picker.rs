//! Chooses the variable to show, and how.

use egui::{Button, ComboBox, DragValue, PopupCloseBehavior, RichText, TextEdit, Ui};

use super::variable_legend;
use crate::preset::Shown;
use crate::shader::inspect::{Variable, find};

/// A longer list gets a filter.
const SHORT_LIST: usize = 12;

/// With the legend. `fitted` is the range that the renderer found for [`Shown::fit`]. Returns whether `shown` changed.
pub fn variable_picker(ui: &mut Ui, shown: &mut Shown, variables: &[Variable], fitted: Option<[f32; 2]>) -> bool {
    let before = shown.clone();
    let found = shown.name.as_deref().map(|label| find(variables, label));
    let chosen = found.as_ref().and_then(|found| found.as_ref().ok()).map(|index| &variables[*index]);
    if let Some(variable) = list(ui, shown.name.as_deref().unwrap_or("Choose"), chosen, variables) {
        shown.name = Some(variable.label.clone());
        shown.channel.take_if(|channel| *channel >= variable.shape.rows);
    }
    if let Some(Err(error)) = &found {
        ui.colored_label(ui.visuals().warn_fg_color, &error.message);
        error.help.iter().for_each(|help| _ = ui.weak(help));
    }
    if let Some(variable) = chosen {
        channels(ui, shown, variable);
        let range = range(ui, shown, fitted);
        variable_legend(ui, shown, variable, range);
    }
    *shown != before
}

fn list<'a>(ui: &mut Ui, title: &str, chosen: Option<&Variable>, variables: &'a [Variable]) -> Option<&'a Variable> {
    let filter_id = ui.scope_id().with("variable filter");
    let mut filter: String = ui.data_mut(|data| data.remove_temp(filter_id)).unwrap_or_default();
    let mut picked = None;
    let rows = |ui: &mut Ui| {
        if variables.len() > SHORT_LIST {
            ui.add(TextEdit::singleline(&mut filter).hint_text("Filter")).request_focus();
        }
        let wanted = filter.to_lowercase();
        let listed: Vec<_> =
            variables.iter().filter(|variable| variable.label.to_lowercase().contains(&wanted)).collect();
        if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            picked = listed.iter().min_by_key(|variable| variable.label.len()).copied();
        }
        for variable in listed {
            let place = RichText::new(whereabouts(variable)).small().weak();
            if ui.add(Button::selectable(chosen == Some(variable), &variable.label).right_text(place)).clicked() {
                picked = Some(variable);
            }
        }
        match picked {
            Some(_) => ui.close(),
            None => _ = ui.data_mut(|data| data.insert_temp(filter_id, filter)),
        }
    };
    ui.horizontal(|ui| {
        let label = ui.label("Show");
        let list =
            ComboBox::from_id_salt("shown variable").selected_text(title).width(ui.available_width()).height(360.0);
        list.truncate()
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show_ui(ui, rows)
            .response
            .labelled_by(label.id);
    });
    picked
}

/// As in `vec3, main, line 12`.
pub fn whereabouts(variable: &Variable) -> String {
    let line = variable.declared.as_ref().map(|at| format!("line {}", at.line));
    [Some(variable.shape.to_string()), variable.function.clone(), line]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

fn channels(ui: &mut Ui, shown: &mut Shown, variable: &Variable) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut shown.signed, "Signed").on_hover_text("Tell negative values from positive ones");
        if variable.shape.rows > 1 {
            ui.selectable_value(&mut shown.channel, None, "All");
            for (channel, name) in (0..variable.shape.rows).zip(["x", "y", "z", "w"]) {
                ui.selectable_value(&mut shown.channel, Some(channel), name);
            }
        }
    });
}

/// Returns the range in use.
fn range(ui: &mut Ui, shown: &mut Shown, fitted: Option<[f32; 2]>) -> [f32; 2] {
    let mut range =
        fitted.filter(|_| shown.fit).or(shown.range).unwrap_or([if shown.signed { -1.0 } else { 0.0 }, 1.0]);
    let speed = (range[1] - range[0]).abs().max(1e-6) / 200.0;
    ui.horizontal(|ui| {
        ui.checkbox(&mut shown.fit, "Fit").on_hover_text("Fit the range to the values in the picture");
        let mut changed = false;
        for (end, name) in range.iter_mut().zip(["from", "to"]) {
            let label = ui.label(name);
            changed |= ui.add(DragValue::new(end).speed(speed).max_decimals(4)).labelled_by(label.id).changed();
        }
        if changed {
            (shown.range, shown.fit) = (Some(range), false);
        }
        if shown.range.is_some() && ui.small_button("Reset").clicked() {
            shown.range = None;
        }
    });
    range
}
