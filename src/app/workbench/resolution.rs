//! How finely the picture is drawn: roughly while that keeps the window quick, and in full once all is still.

use std::sync::{Arc, Weak};
use std::time::Duration;

use egui::Context;
use glam::UVec2;

use crate::preset::Preset;
use crate::project::{Frame, Project};

/// A picture that takes longer than this is drawn smaller while the user interacts.
const BUDGET: Duration = Duration::from_millis(40);
/// How long after the last change it is drawn in full.
const REST: Duration = Duration::from_millis(300);
const LARGEST_DIVISOR: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fineness {
    pub size: UVec2,
    /// Whether there is time for antialiasing even on a software driver.
    pub is_at_rest: bool,
}

#[derive(Default)]
pub(super) struct Resolution {
    /// Seconds a pixel, in the last two drawings. The smaller counts, since a driver may compile in one of them.
    costs: [f32; 2],
    last: Option<(Weak<Project>, Preset, UVec2)>,
    /// When the user last did something that makes the picture change, and when it last changed for any reason.
    interacted: Option<f64>,
    changed: f64,
    /// The size at which feedback began.
    held: Option<UVec2>,
}

impl Resolution {
    pub fn choose(
        &mut self,
        context: &Context,
        frame: &Frame,
        full: UVec2,
        is_playing: bool,
        is_probing: bool,
    ) -> Fineness {
        let (now, has_input) = context.input(|input| (input.time, !input.events.is_empty()));
        let last = self.last.replace((Arc::downgrade(&frame.project), frame.preset.clone(), full));
        let is_same_build = last
            .as_ref()
            .is_some_and(|(project, _, size)| project.as_ptr() == Arc::as_ptr(&frame.project) && *size == full);
        let is_edited = last.is_some_and(|(_, preset, _)| preset != frame.preset);
        let is_moving = is_playing && frame.is_animated();
        if is_edited || (has_input && is_moving) {
            self.interacted = Some(now);
        }
        if is_edited || !is_same_build || is_moving {
            self.changed = now;
        }
        let is_recent = |time: f64| now - time < REST.as_secs_f64();
        if is_recent(self.changed) {
            context.request_repaint_after(REST);
        }

        let cost = self.costs[0].min(self.costs[1]) * full.as_vec2().element_product();
        let is_at_rest = !is_recent(self.changed);
        // A new size would wipe what has been fed back, so the size stays until that starts again anyway.
        self.held = frame.has_feedback().then(|| self.held.filter(|_| frame.moment.frame > 0).unwrap_or(full));
        let divisor = if self.interacted.is_some_and(is_recent) && !is_probing { divisor(cost) } else { 1 };
        Fineness { size: self.held.unwrap_or((full / divisor).max(UVec2::ONE)), is_at_rest }
    }

    pub fn note(&mut self, cost: Duration, size: UVec2) {
        self.costs = [cost.as_secs_f32() / size.as_vec2().element_product(), self.costs[0]];
    }
}

fn divisor(seconds_in_full: f32) -> u32 {
    (seconds_in_full / BUDGET.as_secs_f32()).sqrt().ceil().clamp(1.0, LARGEST_DIVISOR) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_picture_is_divided_and_only_as_far_as_the_budget_needs() {
        assert_eq!([0.0, 0.03, 0.1, 0.6, 99.0].map(divisor), [1, 1, 2, 4, 8]);
    }
}
