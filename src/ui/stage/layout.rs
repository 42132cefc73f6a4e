//! Where a view's pictures, captions and notes go. Nothing is laid over a picture that can stand beside it.

use egui::emath::GuiRounding;
use egui::{Rect, Vec2, pos2, vec2};
use glam::UVec2;

use crate::preset::{self, Mode, View};

const CAPTION: f32 = 30.0;
const GAP: f32 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// All of one size, on whole pixels.
    pub cells: Vec<Rect>,
    /// Below or beside the pictures: a note, a legend, the equation or the plot.
    pub aside: Rect,
    pixels_per_point: f32,
}

impl Layout {
    pub fn new(view: &View, area: Rect, pixels_per_point: f32) -> Self {
        let footer = |height: f32| area.split_top_bottom_at_y(area.bottom() - height);
        let is_pair = view.compare.as_ref().is_none_or(|compare| compare.layout == preset::Layout::SideBySide);
        let is_difference = view.compare.as_ref().is_some_and(|compare| compare.layout == preset::Layout::Difference);
        let ((pictures, aside), [columns, rows], caption) = match view.mode {
            Mode::Variable if view.variable.name.is_some() => (footer(56.0), [1, 1], CAPTION),
            Mode::Shaded | Mode::Variable => (footer(0.0), [1, 1], 0.0),
            Mode::Terms => {
                let side =
                    |columns: f32| (area.width() / columns).min((area.height() - 34.0) * columns / 4.0 - CAPTION);
                (footer(34.0), if side(4.0) * 1.15 >= side(2.0) { [4, 1] } else { [2, 2] }, CAPTION)
            }
            Mode::Compare => (footer(if is_difference { 34.0 } else { 0.0 }), [1 + usize::from(is_pair), 1], CAPTION),
            Mode::Vectors | Mode::Lobe => (area.split_left_right_at_fraction(0.54), [1, 1], 0.0),
        };
        let pitch = (pictures.size() + Vec2::splat(GAP)) / vec2(columns as f32, rows as f32);
        let size =
            ((pitch - vec2(GAP, GAP + caption)) * pixels_per_point + Vec2::splat(0.01)).floor().max(Vec2::splat(1.0));
        let corner = |index: usize| {
            pictures.min + pitch * vec2((index % columns) as f32, (index / columns) as f32) + vec2(0.0, caption)
        };
        let cells = (0..columns * rows)
            .map(|index| Rect::from_min_size(corner(index).round_to_pixels(pixels_per_point), size / pixels_per_point));
        Self { cells: cells.collect(), aside, pixels_per_point }
    }

    /// Of one cell.
    pub fn pixels(&self) -> UVec2 {
        let size = self.cells[0].size() * self.pixels_per_point;
        UVec2::new(size.x.round() as u32, size.y.round() as u32)
    }

    pub(super) fn caption(&self, cell: usize) -> Rect {
        let cell = self.cells[cell];
        Rect::from_min_max(pos2(cell.left(), cell.top() - CAPTION), cell.right_top())
    }

    /// The largest part of the cell that has the shape of `size`.
    pub(super) fn fit(&self, cell: usize, size: UVec2) -> Rect {
        let (cell, size) = (self.cells[cell], vec2(size.x as f32, size.y as f32));
        let fitted = size * (cell.size() / size).min_elem();
        // A picture drawn at a fraction of the cell's size is off its shape by rounding alone.
        if (cell.size() - fitted).max_elem() < 8.0 { cell } else { Rect::from_center_size(cell.center(), fitted) }
    }
}
