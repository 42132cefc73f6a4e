//! The scene's time, which stands still while nothing depends on it.

use std::time::{Instant, SystemTime};

use crate::project::Moment;

/// A stall, such as a dragged window, does not make the scene jump further than this.
const LONGEST_STEP: f32 = 0.5;

#[derive(Clone, Debug)]
pub struct Clock {
    pub moment: Moment,
    pub is_playing: bool,
    last_tick: Option<Instant>,
}

impl Clock {
    pub fn new(seconds: f32) -> Self {
        Self { moment: Moment::at(seconds), is_playing: true, last_tick: None }
    }

    /// Moves on by the time since the last call, if it is playing and the scene is animated.
    pub fn tick(&mut self, is_animated: bool, now: Instant) {
        let last = std::mem::replace(&mut self.last_tick, (is_animated && self.is_playing).then_some(now));
        if let Some((last, now)) = last.zip(self.last_tick) {
            self.advance((now - last).as_secs_f32().min(LONGEST_STEP));
        }
    }

    /// Pauses, one frame on.
    pub fn step(&mut self) {
        self.is_playing = false;
        self.advance(1.0 / Moment::FRAME_RATE);
    }

    pub fn restart(&mut self) {
        (self.moment.seconds, self.moment.frame, self.last_tick) = (0.0, 0, None);
    }

    fn advance(&mut self, delta: f32) {
        (self.moment.delta, self.moment.date) = (delta, SystemTime::now());
        self.moment.seconds += delta;
        self.moment.frame = self.moment.frame.wrapping_add(1);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn time_spent_paused_or_still_does_not_count() {
        let (mut clock, start) = (Clock::new(1.0), Instant::now());
        for (quarter, is_animated, is_playing) in
            [(0, true, true), (1, true, true), (2, true, false), (3, false, true), (8, true, true), (9, true, true)]
        {
            clock.is_playing = is_playing;
            clock.tick(is_animated, start + Duration::from_millis(250) * quarter);
        }
        assert_eq!((clock.moment.seconds, clock.moment.frame), (1.5, 2));
    }
}
