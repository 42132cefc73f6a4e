//! Every pass's targets in a row. A click enlarges one.

use egui::{Button, Image, RichText, ScrollArea, Ui, vec2};

use super::compositor::{Compositor, UPRIGHT};
use crate::lab::Tile;
use crate::preset::View;

pub const TILE_HEIGHT: f32 = 50.0;

pub fn show(ui: &mut Ui, tiles: &[Tile], view: &mut View, compositor: &mut Compositor) {
    ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding = vec2(3.0, 3.0);
            if ui
                .add(Button::selectable(view.pass.is_none(), "Picture").min_size(vec2(0.0, TILE_HEIGHT + 6.0)))
                .clicked()
            {
                (view.pass, view.output) = (None, 0);
            }
            for tile in tiles {
                let small = tile.picture.size().as_vec2();
                let image =
                    Image::new((compositor.id(&tile.picture), vec2(small.x / small.y, 1.0) * TILE_HEIGHT)).uv(UPRIGHT);
                let is_shown = view.pass.as_ref() == Some(&tile.pass) && view.output == tile.output;
                let has_siblings = tiles.iter().any(|other| other.pass == tile.pass && other.output != tile.output);
                let text = RichText::new(caption(tile, has_siblings)).small();
                if ui.add(Button::selectable(is_shown, (image, text))).clicked() {
                    (view.pass, view.output) =
                        if is_shown { (None, 0) } else { (Some(tile.pass.clone()), tile.output) };
                }
            }
        });
    });
}

/// A pass's size and time are given once, with its first output.
fn caption(tile: &Tile, has_siblings: bool) -> String {
    if tile.output > 0 {
        return tile.output.to_string();
    }
    let time = tile.gpu_time.map(|time| format!("\n{:.2} ms", time.as_secs_f64() * 1000.0)).unwrap_or_default();
    format!("{}{}\n{}×{}{time}", tile.pass, if has_siblings { " 0" } else { "" }, tile.size.x, tile.size.y)
}
