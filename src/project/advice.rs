//! Reasons why a shader that compiles may still show nothing.

use super::{Frame, Step};
use crate::diagnostic::{Diagnostic, spelling_distance};
use crate::preset::{Geometry, TextureSource};
use crate::shader::meaning::{self, Attribute};
use crate::shader::{Input, Program, Texture, Uniform};

/// The warnings of the frame's programs and models, and those about how they fit together.
pub fn advice(frame: &Frame) -> Vec<Diagnostic> {
    let mut found: Vec<_> = frame.objects.iter().flat_map(|object| object.model.warnings.clone()).collect();
    for step in frame.steps() {
        let interface = &step.program.interface;
        found.extend(step.program.warnings.iter().cloned());
        found.extend(interface.uniforms.iter().filter_map(|uniform| unset_uniform(frame, step, uniform)));
        found.extend(interface.textures.iter().filter_map(|texture| unset_texture(step, texture)));
        found.extend(interface.inputs.iter().flat_map(|input| unsupplied_input(frame, step.program, input)));
    }
    found.extend(frame.preset.uniforms.keys().filter_map(|key| unknown_key(frame, key)));
    let mut distinct = Vec::new();
    for warning in found {
        if !distinct.contains(&warning) {
            distinct.push(warning);
        }
    }
    distinct
}

fn unset_uniform(frame: &Frame, step: Step, uniform: &Uniform) -> Option<Diagnostic> {
    let is_given = || !super::uniforms::given_numbers(frame, step, uniform).is_ok_and(|given| given.is_empty());
    let is_size = uniform.sized_texture().is_some_and(|texture| step.texture(texture).is_some());
    if !uniform.used || uniform.default.is_some() || uniform.meaning().is_some() || is_size || is_given() {
        return None;
    }
    let warning = Diagnostic::warning(format!("nothing sets the uniform `{}`, so it is zero", uniform.name));
    Some(warning.at(uniform.declared.clone()).help(match uniform.names().find_map(near_built_in) {
        Some(known) => format!("did you mean `{known}`, which is filled in?"),
        None => "set it in the panel, in the preset or with --set, or add `// @default(...)` to its line".to_owned(),
    }))
}

fn unset_texture(step: Step, texture: &Texture) -> Option<Diagnostic> {
    let name = &texture.name;
    if step.texture(name).is_some_and(|given| given.source.is_some()) || meaning::material_map(name).is_some() {
        return None;
    }
    let warning = Diagnostic::warning(format!("nothing sets the texture `{name}`, so a white one stands in"));
    Some(warning.at(texture.declared.clone()).help(match near_built_in(name) {
        Some(known) => format!("did you mean `{known}`, which is filled in?"),
        None => format!("choose an image in the panel or the preset, or with --set {name}=IMAGE"),
    }))
}

fn near_built_in(name: &str) -> Option<&'static str> {
    // Short names such as `uKa` are one letter off by chance.
    meaning::known_names().find(|known| *known != name && spelling_distance(name, known) <= usize::from(name.len() > 4))
}

fn unsupplied_input(frame: &Frame, program: &Program, input: &Input) -> Vec<Diagnostic> {
    let name = &input.name;
    let warn = |message: String| Diagnostic::warning(message).at(input.declared.clone());
    let Some(attribute) = input.attribute else {
        let known = meaning::ATTRIBUTES.iter().flat_map(|(_, names)| *names).copied();
        return vec![
            warn(format!("nothing supplies the vertex input `{name}`, so it is (0, 0, 0, 1)")).suggest(name, known),
        ];
    };
    // Shipped shaders read every input, whether or not the model has a use for it.
    let is_users = input.declared.as_ref().is_none_or(|at| !crate::files::builtin::contains(&at.path));
    let models = frame.preset.models.iter().zip(&frame.objects).filter(|_| is_users && !program.fills);
    let lacking = models.filter_map(|(entry, object)| {
        let Geometry::File(path) = &entry.geometry else { return None };
        let lack = match attribute {
            Attribute::TexCoord if object.model.mesh.uvs.is_none() => "texture coordinates, so they are all (0, 0)",
            Attribute::Normal if object.model.made_normals => "normals, so they are made from its faces",
            _ => return None,
        };
        Some(Diagnostic::warning(format!("the shader reads `{name}`, but the model has no {lack}")).in_file(path))
    });
    lacking.collect()
}

/// A value in `[uniforms]` that no program declares. Images given as paths and passes' outputs are only on offer.
fn unknown_key(frame: &Frame, key: &str) -> Option<Diagnostic> {
    let interfaces = || frame.steps().map(|step| &step.program.interface);
    let uniforms = || interfaces().flat_map(|interface| &interface.uniforms);
    let textures = || interfaces().flat_map(|interface| &interface.textures).map(|texture| texture.name.as_str());
    if uniforms().any(|uniform| uniform.element_named(key).is_some()) || textures().any(|name| name == key) {
        return None;
    }
    let warning = Diagnostic::warning(format!("`{key}` is given a value, but no shader reads it"))
        .at(frame.locate_value(frame.picture(), key))
        .suggest(key, uniforms().flat_map(Uniform::names).chain(textures()));
    let source = frame.preset.uniforms[key].texture().and_then(|texture| texture.source.as_ref());
    let is_offered =
        key.starts_with("u_tex") || key.starts_with("iChannel") || matches!(source, Some(TextureSource::Pass { .. }));
    // A lesson's steps change shaders, and so leave values over.
    (!is_offered && frame.preset.steps.is_empty()).then_some(warning)
}
