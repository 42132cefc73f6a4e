//! What shaders can know of the present: the clock, the mouse and the keys.

use std::time::SystemTime;

use glam::{Vec2, Vec4};

#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub seconds: f32,
    pub delta: f32,
    pub frame: u32,
    /// Held like the seconds, so that every drawing of one frame, and a probe, sees the same.
    pub date: SystemTime,
    pub mouse: Mouse,
    pub keyboard: Keyboard,
}

impl Moment {
    /// The rate at which feedback is played without a window, and stepped in one.
    pub const FRAME_RATE: f32 = 60.0;

    pub fn at(seconds: f32) -> Self {
        Self {
            seconds,
            delta: 1.0 / Self::FRAME_RATE,
            frame: 0,
            date: SystemTime::now(),
            mouse: Mouse::default(),
            keyboard: Keyboard::default(),
        }
    }

    /// Year, month from 0, day from 1 and seconds since midnight, as Shadertoy has them.
    pub(super) fn toy_date(&self) -> Vec4 {
        let now = jiff::ZonedDateTime::try_from(self.date).unwrap_or_default();
        let seconds = now.time().duration_since(jiff::civil::Time::midnight()).as_secs_f32();
        Vec4::new(now.year().into(), (now.month() - 1).into(), now.day().into(), seconds)
    }
}

/// Positions are fractions of the picture, from its bottom left, so that they suit a target of any size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mouse {
    pub position: Vec2,
    /// Where it last was with the button held.
    pub drag: Vec2,
    pub click: Vec2,
    pub held: bool,
    pub just_clicked: bool,
}

impl Mouse {
    /// Shadertoy's `iMouse`.
    pub(super) fn toy(&self, size: Vec2) -> Vec4 {
        let sign = |on: bool| if on { 1.0 } else { -1.0 };
        let (drag, click) = (self.drag * size, self.click * size);
        Vec4::new(drag.x, drag.y, click.x * sign(self.held), click.y * sign(self.just_clicked))
    }
}

/// Shadertoy's rows of 256 keys by JavaScript key code: held, just pressed, and toggled by each press.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Keyboard(pub [[bool; 256]; 3]);

impl Default for Keyboard {
    fn default() -> Self {
        Self([[false; 256]; 3])
    }
}

impl Keyboard {
    pub fn set(&mut self, code: u8, down: bool) {
        let [held, pressed, toggled] = self.0.each_mut().map(|row| &mut row[usize::from(code)]);
        if down && !*held {
            (*pressed, *toggled) = (true, !*toggled);
        }
        *held = down;
    }

    pub fn end_frame(&mut self) {
        self.0[1].fill(false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_click_is_signed_as_on_shadertoy() {
        let (drag, click, size) = (Vec2::new(0.5, 0.25), Vec2::new(0.1, 0.2), Vec2::splat(100.0));
        let toy = |held, just_clicked| Mouse { drag, click, held, just_clicked, ..Mouse::default() }.toy(size);
        assert_eq!(toy(true, true), Vec4::new(50.0, 25.0, 10.0, 20.0));
        assert_eq!(toy(true, false), Vec4::new(50.0, 25.0, 10.0, -20.0));
        assert_eq!(toy(false, false), Vec4::new(50.0, 25.0, -10.0, -20.0));
    }

    #[test]
    fn a_held_key_is_pressed_for_one_frame_and_toggles_once() {
        let mut keyboard = Keyboard::default();
        keyboard.set(32, true);
        assert_eq!(keyboard.0.map(|row| row[32]), [true, true, true]);
        keyboard.end_frame();
        keyboard.set(32, true);
        assert_eq!(keyboard.0.map(|row| row[32]), [true, false, true]);
        keyboard.set(32, false);
        assert_eq!(keyboard.0.map(|row| row[32]), [false, false, true]);
    }
}
