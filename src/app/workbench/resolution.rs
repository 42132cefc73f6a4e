//! The size that the picture is drawn at, which is not always that of its place in the window.

use std::time::Duration;

use egui::Context;
use glam::UVec2;

use crate::preset::Preset;
use crate::project::Frame;

/// A picture that takes longer than this is drawn smaller while the user interacts.
const BUDGET: Duration = Duration::from_millis(40);
/// How long after the last interaction it is drawn in full again.
const REST: Duration = Duration::from_millis(300);
const LARGEST_DIVISOR: f32 = 8.0;

#[derive(Default)]
pub(super) struct Resolution {
    /// Seconds a pixel, in the last two drawings. The smaller counts, since a driver may compile in one of them.
    costs: [f32; 2],
    last_preset: Option<Preset>,
    busy_until: f64,
    /// The size at which feedback began.
    held: Option<UVec2>,
    pub probed_size: Option<UVec2>,
}

impl Resolution {
    pub fn choose(&mut self, context: &Context, frame: &Frame, full: UVec2, is_probing: bool) -> UVec2 {
        if frame.has_feedback() {
            // A new size would wipe what has been fed back, so the size stays until that starts again anyway.
            self.held.take_if(|_| frame.moment.frame == 0);
            return *self.held.get_or_insert(full);
        }
        self.held = None;
        let (now, has_input) = context.input(|input| (input.time, !input.events.is_empty()));
        let is_edited = self.last_preset.replace(frame.preset.clone()).is_some_and(|last| last != frame.preset);
        if is_edited || (has_input && frame.is_animated()) {
            self.busy_until = now + REST.as_secs_f64();
        }
        let divisor = divisor(self.costs[0].min(self.costs[1]), full);
        if now >= self.busy_until || is_probing || divisor == 1 {
            return full;
        }
        context.request_repaint_after(REST);
        (full / divisor).max(UVec2::ONE)
    }

    pub fn note(&mut self, cost: Duration, size: UVec2) {
        self.costs = [cost.as_secs_f32() / size.as_vec2().element_product(), self.costs[0]];
    }
}

fn divisor(seconds_a_pixel: f32, full: UVec2) -> u32 {
    let excess = seconds_a_pixel * full.as_vec2().element_product() / BUDGET.as_secs_f32();
    excess.sqrt().ceil().clamp(1.0, LARGEST_DIVISOR) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_picture_is_divided_and_only_as_far_as_the_budget_needs() {
        let full = UVec2::new(1000, 1000);
        assert_eq!([0.0, 30e-9, 100e-9, 600e-9, 1.0].map(|cost| divisor(cost, full)), [1, 1, 2, 4, 8]);
    }
}
