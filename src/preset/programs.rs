//! What a preset asks of the compiler.

use super::{Pass, Preset, Shader};
use crate::files::builtin;
use crate::shader::Request;

impl Shader {
    /// With the default lighting shader written out where the table names none.
    pub fn or_default(&self) -> Self {
        let shipped = |name| Some(builtin::shaders().join(name));
        match self.fragment {
            Some(_) => self.clone(),
            None => Self {
                vertex: self.vertex.clone().or_else(|| shipped("lighting.vert")),
                fragment: shipped("lighting.frag"),
                ..self.clone()
            },
        }
    }
}

impl Preset {
    /// The program of one of its passes, or with `None` that of the picture.
    pub fn request(&self, pass: Option<&Pass>) -> Request {
        let Shader { vertex, fragment, common, fill } = pass.map_or(&self.shader, |pass| &pass.shader).or_default();
        let mut uniforms = self.uniforms.clone();
        uniforms.extend(pass.into_iter().flat_map(|pass| pass.uniforms.clone()));
        uniforms.retain(|_, value| value.texture().and_then(|it| it.source.as_ref()).is_some_and(|it| it.is_cube()));
        uniforms.sort_keys();
        Request {
            vertex,
            fragment: fragment.unwrap_or_default(),
            common,
            fill,
            has_model: !self.models.is_empty(),
            cube_samplers: uniforms.into_keys().collect(),
        }
    }
}
