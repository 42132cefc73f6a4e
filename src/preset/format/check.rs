//! The rules that a key's type does not express.

use std::path::Path;

use super::Fault;
use crate::diagnostic::Diagnostic;
use crate::preset::paths::{BACKSLASH_HELP, is_on_network};
use crate::preset::{Camera, Compare, Geometry, Light, Model, Pass, Preset, Shader, Step};
use crate::preset::{TextureSource, Uniforms, View};
use crate::scene::shapes::Shape;

const MOST_PASSES: usize = 64;
const MOST_MODELS: usize = 4096;
const MOST_LIGHTS: usize = 256;
const MOST_STEPS: usize = 256;

type Checked = Result<(), Fault>;

pub fn preset(preset: &Preset) -> Checked {
    let passes = &preset.passes;
    under("shader", shader(&preset.shader))?;
    each("pass", passes, MOST_PASSES, |one| pass(one, passes))?;
    each("model", &preset.models, MOST_MODELS, model)?;
    under("camera", camera(&preset.camera))?;
    each("light", preset.lights.as_deref().unwrap_or_default(), MOST_LIGHTS, light)?;
    under("view", view(&preset.view, passes))?;
    uniforms(&preset.uniforms, passes)?;
    each("step", &preset.steps, MOST_STEPS, |one| step(one, passes))
}

fn under(key: impl ToString, checked: Checked) -> Checked {
    checked.map_err(|fault| fault.under(key))
}

fn require(holds: bool, key: &str, rule: &str) -> Checked {
    if holds { Ok(()) } else { under(key, Err(Diagnostic::error(format!("`{key}` {rule}")).into())) }
}

fn positive(key: &str, number: Option<f32>) -> Checked {
    require(number.is_none_or(|number| number > 0.0), key, "must be above 0")
}

fn each<T>(key: &str, tables: &[T], most: usize, check: impl Fn(&T) -> Checked) -> Checked {
    require(tables.len() <= most, key, &format!("is given {} times; the limit is {most}", tables.len()))?;
    under(key, tables.iter().enumerate().try_for_each(|(index, table)| under(index, check(table))))
}

fn path(key: impl ToString, path: Option<&Path>) -> Checked {
    let diagnostic = match path.map(Path::to_string_lossy) {
        Some(text) if text.is_empty() => Diagnostic::error("the path is empty"),
        // "maps\new.png" is valid TOML, with a line break in it.
        Some(text) if text.contains(char::is_control) => {
            Diagnostic::error("the path holds a control character").help(BACKSLASH_HELP)
        }
        Some(text) if is_on_network(&text) => {
            Diagnostic::error("a preset cannot name a file on the network").help("copy it beside the preset")
        }
        _ => return Ok(()),
    };
    under(key, Err(diagnostic.into()))
}

fn shader(shader: &Shader) -> Checked {
    path("vertex", shader.vertex.as_deref())?;
    path("fragment", shader.fragment.as_deref())?;
    path("common", shader.common.as_deref())
}

fn pass(pass: &Pass, passes: &[Pass]) -> Checked {
    let first = passes.iter().find(|other| other.name == pass.name);
    require(!pass.name.is_empty(), "name", "is empty")?;
    let repeated = format!("must differ for each pass, and there is already a pass named `{}`", pass.name);
    require(first.is_some_and(|first| std::ptr::eq(first, pass)), "name", &repeated)?;
    require(pass.shader.fragment.is_some(), "fragment", "is missing: a pass needs a fragment shader")?;
    require(pass.size.is_none_or(|size| !size.contains(&0)), "size", "must be at least 1 by 1")?;
    shader(&pass.shader)?;
    uniforms(&pass.uniforms, passes)
}

fn model(model: &Model) -> Checked {
    match &model.geometry {
        Geometry::File(file) => path("path", Some(file)),
        Geometry::Shape(_, detail) => {
            let rule = format!("must be from {} to {}", Shape::DETAIL.start(), Shape::DETAIL.end());
            require(detail.is_none_or(|detail| Shape::DETAIL.contains(&detail)), "detail", &rule)
        }
    }
}

fn planes(near: Option<f32>, far: Option<f32>) -> Checked {
    require(near.zip(far).is_none_or(|(near, far)| near < far), "far", "must be greater than `near`")
}

fn camera(camera: &Camera) -> Checked {
    require(camera.fov.is_none_or(|fov| fov > 0.0 && fov < 180.0), "fov", "must be between 0 and 180 degrees")?;
    let is_apart = camera.target.is_none() || camera.position != camera.target;
    require(is_apart, "target", "is at the camera's `position`, so there is no direction to look in")?;
    positive("near", camera.near)?;
    positive("far", camera.far)?;
    planes(camera.near, camera.far)
}

fn light(light: &Light) -> Checked {
    let is_apart = light.target.is_none() || light.position != light.target;
    require(is_apart, "target", "is at the light's `position`, so there is no direction to shine in")?;
    require(light.intensity.is_none_or(|intensity| intensity >= 0.0), "intensity", "must not be negative")?;
    positive("marker_size", light.marker_size)?;
    positive("extent", light.extent)?;
    planes(light.near, light.far)
}

fn view(view: &View, passes: &[Pass]) -> Checked {
    view.sky.iter().try_for_each(|sky| under("sky", source(sky, passes)))?;
    view.pass.iter().try_for_each(|name| pass_name(name, passes))?;
    let shown = &view.variable;
    under("variable", require(shown.channel.is_none_or(|channel| channel < 4), "channel", "must be from 0 to 3"))?;
    under("variable", require(shown.range.is_none_or(|[low, high]| low != high), "range", "needs two different ends"))?;
    view.compare.iter().try_for_each(|other| under("compare", compare(other, passes)))
}

fn compare(compare: &Compare, passes: &[Pass]) -> Checked {
    require(compare.preset.is_none() || compare.image.is_none(), "image", "cannot stand beside `preset`")?;
    require(compare.wipe.is_none_or(|wipe| (0.0..=1.0).contains(&wipe)), "wipe", "must be from 0 to 1")?;
    positive("gain", compare.gain)?;
    path("preset", compare.preset.as_deref())?;
    path("image", compare.image.as_deref())?;
    compare.shader.iter().try_for_each(|other| under("shader", shader(other)))?;
    // Another preset has passes of its own, which are not known here.
    if compare.preset.is_some() { Ok(()) } else { uniforms(&compare.uniforms, passes) }
}

fn step(step: &Step, passes: &[Pass]) -> Checked {
    step.shader.iter().try_for_each(|own| under("shader", shader(own)))?;
    each("model", step.models.as_deref().unwrap_or_default(), MOST_MODELS, model)?;
    step.camera.iter().try_for_each(|own| under("camera", camera(own)))?;
    each("light", step.lights.as_deref().unwrap_or_default(), MOST_LIGHTS, light)?;
    step.view.iter().try_for_each(|own| under("view", view(own, passes)))?;
    uniforms(&step.uniforms, passes)
}

fn uniforms(uniforms: &Uniforms, passes: &[Pass]) -> Checked {
    let mut sources = uniforms.iter().filter_map(|(name, value)| Some((name, value.texture()?.source.as_ref()?)));
    under("uniforms", sources.try_for_each(|(name, given)| under(name, source(given, passes))))
}

fn source(source: &TextureSource, passes: &[Pass]) -> Checked {
    match source {
        TextureSource::Image(file) => path("image", Some(file)),
        TextureSource::Panorama(file) => path("panorama", Some(file)),
        TextureSource::Cube(faces) => each("cube", &faces[..], 6, |face| path("", Some(face))),
        TextureSource::Pass { name, .. } => pass_name(name, passes),
        TextureSource::Noise(_) | TextureSource::Keyboard => Ok(()),
    }
}

fn pass_name(name: &str, passes: &[Pass]) -> Checked {
    if passes.iter().any(|pass| pass.name == name) {
        return Ok(());
    }
    let names: Vec<_> = passes.iter().map(|pass| pass.name.as_str()).collect();
    let help = match names.is_empty() {
        true => "the preset has no [[pass]]".to_owned(),
        false => format!("the passes are {}", names.join(", ")),
    };
    under("pass", Err(Diagnostic::error(format!("there is no pass named `{name}`")).help(help).into()))
}
