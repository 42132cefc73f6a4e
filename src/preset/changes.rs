//! One preset made from others: a lesson's step, the glide between two, and edits carried over a reload.

use glam::{Quat, Vec3};
use toml::Value as Tree;

use super::format::{encode, from_tree};
use super::{Camera, Light, Preset, Uniforms, Value, View};

impl Preset {
    /// The preset with step `index` applied. It keeps its steps.
    pub fn at_step(&self, index: usize) -> Preset {
        let mut preset = self.clone();
        let Some(step) = self.steps.get(index).cloned() else { return preset };
        preset.shader = step.shader.unwrap_or(preset.shader);
        preset.models = step.models.unwrap_or(preset.models);
        preset.camera = step.camera.unwrap_or(preset.camera);
        preset.lights = step.lights.or(preset.lights);
        if let Some(view) = step.view {
            let View { background, sky, .. } = preset.view;
            preset.view = View { background: view.background.or(background), sky: view.sky.or(sky), ..view };
        }
        preset.uniforms.extend(step.uniforms);
        preset
    }

    /// `self`, but with its numbers (uniforms, camera, lights, transforms) `amount` of the way there from `from`.
    /// Only uniforms for which `is_smooth` holds glide; the rest, such as choices, change at once.
    pub fn glided_from(&self, from: &Preset, amount: f32, is_smooth: &dyn Fn(&str) -> bool) -> Preset {
        let mut preset = self.clone();
        if amount >= 1.0 {
            return preset;
        }
        let glide = Glide(amount.max(0.0));
        glide.uniforms(&from.uniforms, &mut preset.uniforms, is_smooth);
        if let Some((from, to)) = from.view.compare.as_ref().zip(preset.view.compare.as_mut()) {
            glide.uniforms(&from.uniforms, &mut to.uniforms, is_smooth);
        }
        glide.camera(&from.camera, &mut preset.camera);
        glide.vector(from.view.background, &mut preset.view.background);
        for (from, to) in from.lights.iter().flatten().zip(preset.lights.iter_mut().flatten()) {
            glide.light(from, to);
        }
        for (from, to) in from.models.iter().zip(&mut preset.models) {
            to.translation = from.translation.lerp(to.translation, glide.0);
            to.rotation = from.rotation.lerp(to.rotation, glide.0);
            to.scale = from.scale.lerp(to.scale, glide.0);
        }
        preset
    }

    /// After its file changed from `old` to `new`: the file's changes, and the user's (`self`) wherever it has none.
    pub fn rebased(&self, old: &Preset, new: &Preset) -> Preset {
        if old == new {
            return self.clone();
        }
        let [user, old, file] = [self, old, new].map(|preset| encode(preset).ok());
        let merged = merge(user.as_ref(), old.as_ref(), file.as_ref()).filter(|_| file.is_some());
        // Two sound sets of changes can clash, as a `near` beyond the other's `far` does. Then the file wins.
        merged.and_then(|tree| from_tree(&tree).ok()).unwrap_or_else(|| new.clone())
    }
}

/// `None` is a key that is left out.
fn merge(user: Option<&Tree>, old: Option<&Tree>, new: Option<&Tree>) -> Option<Tree> {
    let is_tables = |list: &[Tree]| list.iter().all(Tree::is_table);
    match (user, old, new) {
        _ if old == new => user.cloned(),
        _ if old == user => new.cloned(),
        (Some(Tree::Table(users)), _, Some(Tree::Table(_)) | None) => {
            let keys = new.and_then(Tree::as_table).into_iter().chain([users]).flat_map(|table| table.keys());
            let keys: indexmap::IndexSet<_> = keys.collect();
            let entry = |key: &String| {
                let [user, old, new] = [user, old, new].map(|tree| tree?.get(key));
                Some((key.clone(), merge(user, old, new)?))
            };
            let table: toml::Table = keys.into_iter().filter_map(entry).collect();
            (new.is_some() || !table.is_empty()).then_some(table.into())
        }
        (Some(Tree::Array(users)), Some(Tree::Array(olds)), Some(Tree::Array(news)))
            if is_tables(news) && users.len() >= olds.len() && news.len() >= olds.len() =>
        {
            let element = |index| merge(users.get(index), olds.get(index), news.get(index));
            let added =
                news[olds.len()..].iter().chain(users[olds.len()..].iter().filter(|_| news.len() == olds.len()));
            Some(Tree::Array((0..olds.len()).filter_map(element).chain(added.cloned()).collect()))
        }
        _ => new.cloned(),
    }
}

/// How far along, 0..1. A value that either end leaves out does not glide.
#[derive(Clone, Copy)]
struct Glide(f32);

impl Glide {
    fn number(self, from: Option<f32>, to: &mut Option<f32>) {
        *to = to.map(|to| from.map_or(to, |from| from + (to - from) * self.0));
    }

    fn vector(self, from: Option<Vec3>, to: &mut Option<Vec3>) {
        *to = to.map(|to| from.map_or(to, |from| from.lerp(to, self.0)));
    }

    /// Swings around the centre, since a straight line could pass through the model.
    fn offset(self, from: Vec3, to: Vec3) -> Vec3 {
        let Some((start, end)) = from.try_normalize().zip(to.try_normalize()) else { return from.lerp(to, self.0) };
        let length = from.length() + (to.length() - from.length()) * self.0;
        Quat::IDENTITY.slerp(Quat::from_rotation_arc(start, end), self.0) * start * length
    }

    /// Moves something that looks from a position at a target; the origin stands in for a missing one.
    fn aim(self, from: [Option<Vec3>; 2], position: &mut Option<Vec3>, target: &mut Option<Vec3>) {
        let offset = |position: Option<Vec3>, target: Option<Vec3>| Some(position? - target.unwrap_or_default());
        let offsets = offset(from[0], from[1].or(*target)).zip(offset(*position, *target));
        self.vector(from[1], target);
        if let Some((start, end)) = offsets.filter(|_| from[0] != *position) {
            *position = Some(target.unwrap_or_default() + self.offset(start, end));
        }
    }

    fn camera(self, from: &Camera, to: &mut Camera) {
        self.aim([from.position, from.target], &mut to.position, &mut to.target);
        self.number(from.fov, &mut to.fov);
    }

    fn light(self, from: &Light, to: &mut Light) {
        self.aim([from.position, from.target.filter(|_| to.target.is_some())], &mut to.position, &mut to.target);
        self.vector(from.color, &mut to.color);
        self.number(from.intensity, &mut to.intensity);
    }

    fn uniforms(self, from: &Uniforms, to: &mut Uniforms, is_smooth: &dyn Fn(&str) -> bool) {
        for (name, value) in to.iter_mut().filter(|(name, _)| is_smooth(name)) {
            if let (Some(Value::Numbers(from)), Value::Numbers(to)) = (from.get(name), value) {
                from.iter().zip(to).for_each(|(from, to)| *to = from + (*to - from) * f64::from(self.0));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    fn preset(text: &str) -> Preset {
        from_tree(&text.parse::<toml::Table>().unwrap().into()).unwrap()
    }

    #[test]
    fn a_step_replaces_tables_and_adds_to_uniforms() {
        let lesson = preset(
            "camera.fov = 20\nview = { background = [1, 1, 1], wireframe = true }\nuniforms = { a = 1, b = 2 }
            [[step]]\ncamera.near = 2\nview.mode = 'terms'\nuniforms.b = 3\nlight = []",
        );
        let expected = "camera.near = 2\nview = { background = [1, 1, 1], mode = 'terms' }
            uniforms = { a = 1, b = 3 }\nlight = []";
        assert_eq!(lesson.at_step(0), Preset { steps: lesson.steps.clone(), ..preset(expected) });
        assert_eq!(lesson.at_step(1), lesson);
    }

    #[test]
    fn numbers_glide_choices_jump_and_the_camera_swings_around() {
        let from = preset("camera.position = [2, 0, 0]\nuniforms = { gain = 1, choice = 0 }");
        let to = preset("camera.position = [0, 0, 2]\nuniforms = { gain = 3, choice = 1, new = 5 }");
        let halfway = to.glided_from(&from, 0.5, &|name| name != "choice");
        assert_eq!(halfway.uniforms, preset("uniforms = { gain = 2, choice = 1, new = 5 }").uniforms);
        assert!(halfway.camera.position.unwrap().abs_diff_eq(vec3(1.0, 0.0, 1.0) * 2f32.sqrt(), 1e-5));
        assert_eq!(to.glided_from(&from, 1.0, &|_| true), to);
    }

    #[test]
    fn a_reload_keeps_the_users_changes_where_the_file_has_none() {
        let old = preset("uniforms = { a = 1, b = 1, c = 1 }\nlight = [{ intensity = 1 }]");
        let user = preset("uniforms = { a = 2, b = 2, c = 1 }\nlight = [{ intensity = 2 }, {}]\ncamera.near = 5");
        let new = preset("uniforms = { a = 1, b = 3 }\nlight = [{ intensity = 1, marker = false }]\ncamera.fov = 9");
        let expected = "uniforms = { a = 2, b = 3 }\nlight = [{ intensity = 2, marker = false }, {}]
            camera = { near = 5, fov = 9 }";
        assert_eq!(user.rebased(&old, &new), preset(expected));

        let clashing = preset("camera.far = 4");
        assert_eq!(user.rebased(&old, &clashing), clashing);
    }
}
