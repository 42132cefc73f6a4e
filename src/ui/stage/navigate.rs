//! What the mouse does on the stage: orbit, pan and zoom; drag a light or the wipe; choose a point.

use std::f32::consts::FRAC_PI_2;

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Sense, Ui};
use glam::{Vec2, Vec3};

use super::Layout;
use super::compare::wipe_x;
use super::lobe::Dial;
use super::pen::Space;
use crate::lab::Site;
use crate::preset::{self, Mode, Preset};
use crate::project::{Frame, Mouse};
use crate::shader::meaning::Meaning;

/// How near the pointer must be to a handle, in points.
const GRIP: f32 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Handle {
    Camera,
    Light(usize),
    /// The tip of L.
    LightVector,
    Dial,
    Wipe,
}

/// Knows where things were last painted, and what a drag took hold of.
#[derive(Default)]
pub struct Navigator {
    pub pictures: Vec<Rect>,
    pub site: Option<Site>,
    held: Option<Handle>,
}

impl Navigator {
    /// Edits the preset and the mouse. Returns where a click asks for a probe, as a fraction from the top left.
    pub fn update(
        &mut self,
        ui: &Ui,
        layout: &Layout,
        frame: &Frame,
        preset: &mut Preset,
        mouse: &mut Mouse,
    ) -> Option<Vec2> {
        let response = ui.interact(ui.max_rect(), ui.scope_id().with("stage"), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        (mouse.just_clicked, mouse.held) = (false, mouse.held && response.is_pointer_button_down_on());
        let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
        let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        let rect =
            *self.pictures.iter().min_by(|a, b| a.distance_to_pos(start).total_cmp(&b.distance_to_pos(start)))?;
        let space = Space::new(ui.painter(), rect, frame);
        track(mouse, &response, space.normalized(pointer) * 0.5 + 0.5);

        let under = self.handle_at(start, layout, &space, frame);
        self.held = response.dragged().then(|| self.held.unwrap_or(under));
        if self.held.unwrap_or(under) != Handle::Camera {
            ui.ctx().set_cursor_icon(if self.held.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        let delta = response.drag_delta();
        match (self.held.filter(|_| response.dragged_by(PointerButton::Primary)), self.site) {
            (Some(Handle::Light(index)), _) => {
                let position = frame.lights.get(index)?.position;
                move_light(preset, frame, index, position + space.dragged(position, delta));
            }
            (Some(Handle::LightVector), Some(site)) => {
                let arm = site.light * space.reach(site.position);
                aim_light(
                    preset,
                    frame,
                    &site,
                    (arm + space.dragged(site.position + arm, delta)).normalize_or(site.light),
                );
            }
            (Some(Handle::Dial), Some(site)) => {
                // Never quite along the normal, where the plane of the plot would be lost.
                let angle = Dial::new(layout.aside).angle_of(pointer).clamp(-FRAC_PI_2, -0.01);
                aim_light(preset, frame, &site, site.in_plane(angle));
            }
            (Some(Handle::Wipe), _) => {
                preset.view.compare.as_mut()?.wipe = Some(((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0));
            }
            _ => move_camera(ui, &response, rect, frame, preset),
        }
        (response.clicked() && rect.contains(pointer)).then(|| click(ui, &space, pointer, frame, preset))?
    }

    fn handle_at(&self, position: Pos2, layout: &Layout, space: &Space, frame: &Frame) -> Handle {
        let is_at = |point: Vec3| space.project(point).is_some_and(|at| at.distance(position) < GRIP);
        let view = &frame.preset.view;
        let is_wiping =
            view.mode == Mode::Compare && view.compare.as_ref().is_some_and(|it| it.layout == preset::Layout::Wipe);
        let shows_lights = !frame.picture().program.fills && view.pass.is_none();
        match self.site.filter(|_| !frame.lights.is_empty()) {
            Some(_) if view.mode == Mode::Lobe && layout.aside.contains(position) => Handle::Dial,
            Some(site) if is_at(site.position + site.light * space.reach(site.position)) => Handle::LightVector,
            _ if is_wiping && (position.x - wipe_x(space.rect, &frame.preset)).abs() < GRIP => Handle::Wipe,
            _ => {
                (frame.lights.iter().position(|light| shows_lights && light.marker.is_some() && is_at(light.position)))
                    .map_or(Handle::Camera, Handle::Light)
            }
        }
    }
}

fn track(mouse: &mut Mouse, response: &Response, position: Vec2) {
    mouse.position = position;
    if response.is_pointer_button_down_on() && response.ctx.input(|input| input.pointer.primary_down()) {
        if !mouse.held {
            (mouse.click, mouse.just_clicked) = (position, true);
        }
        (mouse.drag, mouse.held) = (position, true);
    }
}

fn click(ui: &Ui, space: &Space, pointer: Pos2, frame: &Frame, preset: &mut Preset) -> Option<Vec2> {
    let at = space.normalized(pointer);
    if matches!(preset.view.mode, Mode::Vectors | Mode::Lobe) {
        preset.view.point = frame.pick(at, space.rect.aspect_ratio()).or(preset.view.point);
        return None;
    }
    // A shader that reads the button gets plain clicks for itself.
    let is_shaders =
        frame.steps().any(|step| step.reads(&[Meaning::ToyMouse])) && !ui.input(|input| input.modifiers.alt);
    (!is_shaders).then(|| at * Vec2::new(0.5, -0.5) + 0.5)
}

fn move_camera(ui: &Ui, response: &Response, rect: Rect, frame: &Frame, preset: &mut Preset) {
    let seen = [Meaning::View, Meaning::ViewProjection, Meaning::CameraPosition];
    if frame.steps().all(|step| step.program.fills && !step.reads(&seen)) {
        return;
    }
    let mut camera = frame.camera;
    let heights = Vec2::new(response.drag_delta().x, response.drag_delta().y) / rect.height();
    let (is_shifted, wheel, pinch) =
        ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
    if heights != Vec2::ZERO && response.dragged_by(PointerButton::Primary) && !is_shifted {
        camera.orbit(heights * 4.0);
    } else {
        camera.pan(heights);
    }
    if response.hovered() && (wheel, pinch) != (0.0, 1.0) {
        camera.zoom((-wheel * 0.002).exp() / pinch);
    }
    if camera != frame.camera {
        (preset.camera.position, preset.camera.target) = (Some(camera.position), Some(camera.target));
    }
}

/// Turns the first light about the site, at the same distance, until it lies in `direction`.
fn aim_light(preset: &mut Preset, frame: &Frame, site: &Site, direction: Vec3) {
    if let Some(light) = frame.lights.first() {
        let pivot = if light.directional { light.target } else { site.position };
        move_light(preset, frame, 0, pivot + direction * light.position.distance(pivot));
    }
}

fn move_light(preset: &mut Preset, frame: &Frame, index: usize, position: Vec3) {
    let Some(light) = preset.lights.get_or_insert_with(|| vec![Default::default()]).get_mut(index) else { return };
    let rest =
        light.motion.map_or(position, |motion| motion.rest(position, frame.bounds.center(), frame.moment.seconds));
    // An automatic intensity would follow the distance, and so hide the falloff.
    (light.position, light.intensity) = (Some(rest), Some(frame.lights[index].intensity));
}
