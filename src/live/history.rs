//! Undo for settings. Looking around is not a setting, so the camera stays where it is.

use crate::preset::Preset;

const LONGEST: usize = 200;

#[derive(Default)]
pub(super) struct History {
    /// The last is the present.
    past: Vec<Preset>,
    future: Vec<Preset>,
}

impl History {
    /// Takes `preset` as a step if it differs from the last.
    pub fn record(&mut self, preset: &Preset) {
        let state = Preset { camera: Default::default(), ..preset.clone() };
        if self.past.last() != Some(&state) {
            self.past.drain(..self.past.len().saturating_sub(LONGEST));
            self.past.push(state);
            self.future.clear();
        }
    }

    pub fn undo(&mut self, preset: &mut Preset) {
        self.record(preset);
        if self.past.len() > 1 {
            self.future.extend(self.past.pop());
        }
        self.restore(preset);
    }

    pub fn redo(&mut self, preset: &mut Preset) {
        self.record(preset);
        self.past.extend(self.future.pop());
        self.restore(preset);
    }

    fn restore(&self, preset: &mut Preset) {
        if let Some(state) = self.past.last() {
            *preset = Preset { camera: preset.camera, ..state.clone() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undo_and_redo_leave_the_camera_alone() {
        let (mut history, mut preset) = (History::default(), Preset::default());
        history.record(&preset);
        (preset.view.wireframe, preset.camera.fov) = (true, Some(30.0));
        history.undo(&mut preset);
        history.undo(&mut preset);
        assert_eq!((preset.view.wireframe, preset.camera.fov), (false, Some(30.0)));
        history.redo(&mut preset);
        assert!(preset.view.wireframe);
    }
}
