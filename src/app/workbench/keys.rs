//! Keys for Shadertoy's keyboard texture, which knows them by JavaScript's codes.

use egui::{Context, Event, Key};

use crate::preset::TextureSource;
use crate::project::{Frame, Keyboard, Step};

const NAMED: &[(Key, u8)] = &[
    (Key::Backspace, 8),
    (Key::Tab, 9),
    (Key::Enter, 13),
    (Key::Escape, 27),
    (Key::Space, 32),
    (Key::PageUp, 33),
    (Key::PageDown, 34),
    (Key::End, 35),
    (Key::Home, 36),
    (Key::ArrowLeft, 37),
    (Key::ArrowUp, 38),
    (Key::ArrowRight, 39),
    (Key::ArrowDown, 40),
    (Key::Insert, 45),
    (Key::Delete, 46),
    (Key::Semicolon, 186),
    (Key::Equals, 187),
    (Key::Comma, 188),
    (Key::Minus, 189),
    (Key::Period, 190),
    (Key::Slash, 191),
];

pub(super) fn is_read(frame: &Frame) -> bool {
    frame.steps().flat_map(Step::sources).any(|source| *source == TextureSource::Keyboard)
}

pub(super) fn forward(context: &Context, keyboard: &mut Keyboard) {
    let is_typing = context.egui_wants_keyboard_input();
    context.input(|input| {
        for event in &input.events {
            match event {
                Event::Key { key, pressed, .. } => {
                    code(*key).into_iter().for_each(|code| keyboard.set(code, *pressed && !is_typing))
                }
                Event::WindowFocused(false) => (0..=u8::MAX).for_each(|code| keyboard.set(code, false)),
                _ => {}
            }
        }
        for (code, is_down) in [(16, input.modifiers.shift), (17, input.modifiers.ctrl), (18, input.modifiers.alt)] {
            keyboard.set(code, is_down);
        }
    });
}

fn code(key: Key) -> Option<u8> {
    match key.name().as_bytes() {
        &[letter] if letter.is_ascii_alphanumeric() => Some(letter),
        _ => NAMED.iter().find(|(named, _)| *named == key).map(|&(_, code)| code),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_the_codes_of_a_browser() {
        assert_eq!([Key::W, Key::Num1, Key::ArrowUp, Key::F5].map(code), [Some(87), Some(49), Some(38), None]);
    }
}
