//! The versions of GLSL, and what each has without being asked.

use std::fmt;

use crate::diagnostic::Diagnostic;
use crate::shader::text::lexer::{self, Token};

const DESKTOP: &[u32] = &[110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
/// Those that WebGL 1 pages turn on. Each is always on here.
const WEBGL_EXTENSIONS: &[&str] = &["GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod", "GL_EXT_frag_depth"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub number: u32,
    pub is_es: bool,
}

impl Version {
    pub const ES_100: Self = Self { number: 100, is_es: true };
    pub const ES_300: Self = Self { number: 300, is_es: true };

    /// `words` follow `#version`.
    pub fn parse(words: &[Token]) -> Result<Self, Diagnostic> {
        let number = words.first().and_then(|word| word.text.parse().ok()).unwrap_or(0);
        let unknown = Diagnostic::error(format!("there is no GLSL version `{}`", lexer::spell(words)));
        match (number, lexer::spell(words.get(1..).unwrap_or_default()).as_str()) {
            (100, "" | "es") | (300 | 310 | 320, "es") => Ok(Self { number, is_es: true }),
            (_, "" | "core" | "compatibility") if DESKTOP.contains(&number) => Ok(Self { number, is_es: false }),
            (300 | 310 | 320, _) => Err(unknown.help(format!("write `#version {number} es`"))),
            _ => Err(unknown.help("the usual ones are `100`, `300 es`, `120`, `330` and `460`")),
        }
    }

    /// The lines that start a shader for glslang. Desktop drivers keep the old built-in names in every profile.
    pub fn header(self) -> Vec<String> {
        let profile = match self.number {
            ..150 => "",
            _ if self.is_es => " es",
            _ => " compatibility",
        };
        let extensions = if self == Self::ES_100 { WEBGL_EXTENSIONS } else { &[] };
        std::iter::once(format!("#version {}{profile}", self.number))
            .chain(extensions.iter().map(|name| enable(name)))
            .collect()
    }

    /// Each is what would follow `#define`.
    pub fn macros(self) -> Vec<String> {
        let mut flags = vec!["GL_FRAGMENT_PRECISION_HIGH"];
        match self {
            Self::ES_100 => flags.extend(WEBGL_EXTENSIONS.iter().chain(&["GL_ES", "GL_EXT_draw_buffers"])),
            Self { is_es: true, .. } => flags.push("GL_ES"),
            Self { number: 150.., .. } => flags.push("GL_core_profile"),
            _ => {}
        }
        // glslang cannot write this one as SPIR-V.
        let transform = (!self.is_es).then(|| "ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)".to_owned());
        flags
            .iter()
            .map(|flag| format!("{flag} 1"))
            .chain([format!("__VERSION__ {}", self.number)])
            .chain(transform)
            .collect()
    }
}

pub fn enable(extension: &str) -> String {
    format!("#extension {extension} : enable")
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GLSL {}{}.{:02}", if self.is_es { "ES " } else { "" }, self.number / 100, self.number % 100)
    }
}
