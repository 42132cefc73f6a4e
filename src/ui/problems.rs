//! Errors and warnings, beside the picture.

use egui::text::{LayoutJob, TextFormat};
use egui::{CursorIcon, Label, RichText, ScrollArea, Sense, Stroke, TextStyle, Ui};

use super::command::Command;
use crate::diagnostic::{Diagnostic, Location};

const MOST_SHOWN: usize = 50;

/// Warnings take one line each, and errors show their excerpt too.
pub fn show(ui: &mut Ui, diagnostics: &[Diagnostic], commands: &mut Vec<Command>) {
    let height = if diagnostics.iter().any(Diagnostic::is_error) { 150.0 } else { 66.0 };
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        diagnostics.iter().take(MOST_SHOWN).for_each(|diagnostic| one(ui, diagnostic, commands));
    });
}

fn one(ui: &mut Ui, diagnostic: &Diagnostic, commands: &mut Vec<Command>) {
    let color = if diagnostic.is_error() { ui.visuals().error_fg_color } else { ui.visuals().warn_fg_color };
    let file = diagnostic.path().map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
    let place = match (file, diagnostic.location()) {
        (Some(file), Some(at)) => format!("{file}:{}:{}: ", at.line, at.column),
        (Some(file), None) => format!("{file}: "),
        (None, _) => String::new(),
    };
    let mut heading = ui.add(Label::new(RichText::new(place + &diagnostic.message).color(color)).sense(Sense::click()));
    if let Some(path) = diagnostic.path() {
        heading = heading.on_hover_text(path.display().to_string());
    }
    if let Some(at) = diagnostic.location() {
        if diagnostic.is_error() {
            heading |= ui.add(Label::new(excerpt(ui, at)).truncate().sense(Sense::click()));
        }
        if heading.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            commands.push(Command::GoTo(at.clone()));
        }
    }
    for help in &diagnostic.help {
        ui.label(format!("    {help}"));
    }
}

fn excerpt(ui: &Ui, at: &Location) -> LayoutJob {
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), ui.visuals().text_color());
    let color = ui.visuals().error_fg_color;
    let marked =
        TextFormat { underline: Stroke::new(2.0, color), background: color.gamma_multiply(0.25), ..plain.clone() };
    let ([before, place, after], mut job) = (at.split_excerpt(), LayoutJob::default());
    job.append(&format!("{:>5} | {}", at.line, before.trim_start()), 0.0, plain.clone());
    job.append(if place.is_empty() { " " } else { &place }, 0.0, marked);
    job.append(&after, 0.0, plain);
    job
}
