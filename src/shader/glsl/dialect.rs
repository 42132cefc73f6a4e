//! Tells a shader's convention from its text, and adds what that convention leaves unsaid.

use std::collections::HashSet;
use std::path::PathBuf;

use naga::ShaderStage;

use super::outline::Outline;
use super::preprocess::{Preprocessor, Texts};
use super::subroutines::{self, Choices};
use super::version::{self, Version};
use super::zeroing;
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::shader::meaning::{self, Attribute};
use crate::shader::text::lexer::{self, Kind, Token};
use crate::shader::{SourceMap, limits};

/// Starts the names that we add. What follows it is the name that the user sees.
pub const PREFIX: &str = "shadelab_";

const SHADERTOY: &[(&str, &str)] = &[
    ("iResolution", "uniform vec3 iResolution;"),
    ("iTime", "uniform float iTime;"),
    ("iGlobalTime", "uniform float iGlobalTime;"),
    ("iTimeDelta", "uniform float iTimeDelta;"),
    ("iFrame", "uniform int iFrame;"),
    ("iFrameRate", "uniform float iFrameRate;"),
    ("iMouse", "uniform vec4 iMouse;"),
    ("iDate", "uniform vec4 iDate;"),
    ("iSampleRate", "const float iSampleRate = 44100.0;"),
    ("iChannelTime", "uniform float iChannelTime[4];"),
    ("iChannelResolution", "uniform vec3 iChannelResolution[4];"),
];
pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];
const SHADERTOY_MACROS: &[&str] = &["HW_PERFORMANCE 1"];
const SHADERTOY_MAIN: &str = "void main() {
    vec4 shadelab_color = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(shadelab_color, gl_FragCoord.xy);
    gl_FragColor = shadelab_color;
}";

/// A function that encodes a linear colour, under the name that takes the place of `NAME`.
const SRGB: &str = "vec4 NAME(vec4 c) {
    vec3 curve = 1.055 * pow(max(c.rgb, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return vec4(min(curve, 12.92 * c.rgb), c.a);
}";
const THREE_JS: &[(&str, &str)] = &[
    ("viewMatrix", "uniform mat4 viewMatrix;"),
    ("cameraPosition", "uniform vec3 cameraPosition;"),
    ("isOrthographic", "const bool isOrthographic = false;"),
    ("sRGBTransferOETF", SRGB),
    ("linearToOutputTexel", SRGB),
];
const THREE_JS_VERTEX: &[(&str, &str)] = &[
    ("modelMatrix", "uniform mat4 modelMatrix;"),
    ("modelViewMatrix", "uniform mat4 modelViewMatrix;"),
    ("projectionMatrix", "uniform mat4 projectionMatrix;"),
    ("normalMatrix", "uniform mat3 normalMatrix;"),
    ("position", "attribute vec3 position;"),
    ("normal", "attribute vec3 normal;"),
    ("uv", "attribute vec2 uv;"),
    ("tangent", "attribute vec4 tangent;"),
    ("color", "attribute vec3 color;"),
];

/// glslViewer says with these what the model has. Ours always have all of it.
const MODEL_MACROS: &[&str] = &["MODEL_VERTEX_NORMAL v_normal", "MODEL_VERTEX_TEXCOORD v_texcoord"];

/// ES 1.00's names, and what they became in ES 3.00.
pub const RENAMED: &[(&str, &str)] = &[
    ("attribute", "in"),
    ("texture2D", "texture"),
    ("textureCube", "texture"),
    ("texture2DProj", "textureProj"),
    ("texture2DLod", "textureLod"),
    ("textureCubeLod", "textureLod"),
    ("texture2DLodEXT", "textureLod"),
    ("textureCubeLodEXT", "textureLod"),
    ("texture2DProjLodEXT", "textureProjLod"),
    ("texture2DGradEXT", "textureGrad"),
    ("textureCubeGradEXT", "textureGrad"),
    ("texture2DProjGradEXT", "textureProjGrad"),
    ("gl_FragDepthEXT", "gl_FragDepth"),
];

/// Everything but its files' text that decides what a stage compiles to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub path: PathBuf,
    pub stage: ShaderStage,
    pub common: Option<PathBuf>,
    pub cube_samplers: Vec<String>,
    pub has_model: bool,
    /// Whether the vertex stage is written for three.js.
    pub follows_three_js: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// The shader declares all that it uses.
    Plain,
    Shadertoy,
    ThreeJs,
}

impl Host {
    /// Those that it declares for the shader.
    pub fn names(self) -> Vec<&'static str> {
        let names = |table: &[(&'static str, &str)]| table.iter().map(|&(name, _)| name).collect::<Vec<_>>();
        match self {
            Self::Plain => Vec::new(),
            Self::Shadertoy => [names(SHADERTOY), CHANNELS.into()].concat(),
            Self::ThreeJs => [names(THREE_JS), names(THREE_JS_VERTEX)].concat(),
        }
    }
}

/// A whole shader as glslang wants it. Each token gets a line of its own, so that a line number tells the token.
pub struct Prepared<'a> {
    pub tokens: Vec<Token<'a>>,
    pub map: SourceMap,
    pub host: Host,
    pub version: Version,
    /// Another version that the host would accept, where the shader names none.
    pub alternative: Option<Version>,
    pub choices: Choices,
}

impl Prepared<'_> {
    pub fn text(&self) -> String {
        self.tokens.iter().flat_map(|token| [token.text, "\n"]).collect()
    }
}

/// With no `assumed` version, a shader without `#version` gets its host's usual one.
pub fn prepare<'a>(
    job: &Job,
    assumed: Option<Version>,
    texts: &'a Texts,
    files: &'a Files,
) -> Result<Prepared<'a>, Diagnostic> {
    let mut source = Preprocessor::new(assumed.unwrap_or(Version::ES_100), texts, files);
    source.predefine(if job.has_model { MODEL_MACROS } else { &[] });
    source.predefine(SHADERTOY_MACROS);
    source.read(&job.path, job.common.as_deref())?;
    check_characters(&source.tokens, &source.map)?;
    limits::check_tokens(&source.tokens, &source.map)?;

    drop_spare_semicolons(&mut source.tokens);
    let mut choices = Choices::new();
    if source.version.is_some_and(|version| !version.is_es && version.number >= 400) {
        (source.tokens, choices) = subroutines::rewrite(&source.tokens, texts);
    }
    let outline = Outline::of(&source.tokens);
    let main_image = outline.definition("mainImage").map(|function| source.tokens[function.at].span);
    let main_image = main_image.or(source.defined_at("mainImage")).filter(|_| job.stage == ShaderStage::Fragment);
    let wrapped = main_image.filter(|_| outline.definition("main").is_none());
    if wrapped.is_some() && source.version.or(assumed).is_none() {
        return prepare(job, Some(Version::ES_300), texts, files);
    }
    let host = match main_image {
        Some(_) => Host::Shadertoy,
        None if source.has_chunks => Host::ThreeJs,
        None => host(job, &source.tokens, &outline),
    };
    if let Some(blame) = wrapped {
        source.append(SHADERTOY_MAIN, blame)?;
    }

    let version = source.version.or(assumed).unwrap_or(Version::ES_100);
    let mut body: Vec<_> = lexer::generated(texts.alloc_str(&supplied(job, host, &source.tokens, &outline))).collect();
    body.extend(zeroing::apply(&source.tokens, &outline, texts));
    if version.number >= 300 && version.is_es && host != Host::Plain {
        modernise(&mut body, job.stage, &outline);
    }
    let alternative = (source.version.is_none() && host != Host::Plain).then_some(if version == Version::ES_100 {
        Version::ES_300
    } else {
        Version::ES_100
    });
    let tokens = [header(version, &source.extensions, texts), body].concat();
    Ok(Prepared { tokens, map: source.map, host, version, alternative, choices })
}

fn check_characters(tokens: &[Token], map: &SourceMap) -> Result<(), Diagnostic> {
    match tokens
        .iter()
        .find(|token| matches!(token.kind, Kind::Stray | Kind::Quoted | Kind::Comment) || token.text.starts_with('#'))
    {
        Some(token) if token.text == "#" => Err(map.error(token.spelled, "a `#` directive must start its line")),
        Some(token) => Err(map.point(lexer::explain_stray(token.text), token.spelled)),
        None => Ok(()),
    }
}

/// Drivers let a `;` follow a function or another declaration; glslang does so only in 4.60.
fn drop_spare_semicolons(tokens: &mut Vec<Token>) {
    let (mut depth, mut previous, mut is_function) = (0, ";", false);
    tokens.retain(|token| {
        is_function = if depth == 0 && token.text == "{" { previous == ")" } else { is_function };
        let is_spare = depth == 0 && token.text == ";" && (previous == ";" || previous == "}" && is_function);
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        previous = token.text;
        !is_spare
    });
}

fn host(job: &Job, tokens: &[Token], outline: &Outline) -> Host {
    let is_undeclared = |name: &str| {
        tokens.iter().any(|token| token.text == name) && outline.variables.iter().all(|variable| variable.name != name)
    };
    let is_three_js = match job.stage {
        ShaderStage::Vertex => {
            let has_position =
                outline.globals().any(|global| meaning::attribute(global.name) == Some(Attribute::Position));
            !has_position && ["position", "uv", "projectionMatrix", "modelViewMatrix"].into_iter().any(is_undeclared)
        }
        _ => job.follows_three_js || ["viewMatrix", "cameraPosition"].into_iter().any(is_undeclared),
    };
    if is_three_js { Host::ThreeJs } else { Host::Plain }
}

/// Declares those of the host's names that the shader mentions and does not declare itself.
fn supplied(job: &Job, host: Host, tokens: &[Token], outline: &Outline) -> String {
    let owned = |table: &[(&'static str, &str)]| {
        table.iter().map(|&(name, text)| (name, text.replace("NAME", name))).collect::<Vec<_>>()
    };
    let channel = |name: &'static str| {
        let kind = if job.cube_samplers.iter().any(|cube| cube == name) { "Cube" } else { "2D" };
        (name, format!("uniform sampler{kind} {name};"))
    };
    let offered = match (host, job.stage) {
        (Host::Plain, _) => return String::new(),
        (Host::Shadertoy, _) => [owned(SHADERTOY), CHANNELS.map(channel).into()].concat(),
        (Host::ThreeJs, ShaderStage::Vertex) => [owned(THREE_JS), owned(THREE_JS_VERTEX)].concat(),
        (Host::ThreeJs, _) => owned(THREE_JS),
    };
    let declared: HashSet<_> = outline
        .globals()
        .map(|global| global.name)
        .chain(outline.functions.iter().map(|function| function.name))
        .collect();
    let is_wanted = |name: &str| !declared.contains(name) && tokens.iter().any(|token| token.text == name);
    offered.into_iter().filter(|(name, _)| is_wanted(name)).map(|(_, text)| text).collect()
}

/// Shadertoy and three.js let ES 3.00 shaders keep the older names.
fn modernise(tokens: &mut Vec<Token>, stage: ShaderStage, outline: &Outline) {
    let renamed: Vec<_> = RENAMED.iter().filter(|(old, _)| outline.definition(old).is_none()).collect();
    let has_old_output = tokens.iter().any(|token| token.text == "gl_FragColor");
    for token in tokens.iter_mut().filter(|token| token.is_word()) {
        token.text = match token.text {
            "varying" if stage == ShaderStage::Vertex => "out",
            "varying" => "in",
            "gl_FragColor" => "shadelab_gl_FragColor",
            text => renamed.iter().find(|(old, _)| *old == text).map_or(text, |(_, new)| new),
        };
    }
    if has_old_output {
        tokens.splice(..0, lexer::generated("layout(location = 0) out vec4 shadelab_gl_FragColor;"));
    }
}

fn header<'a>(version: Version, extensions: &[Token<'a>], texts: &'a Texts) -> Vec<Token<'a>> {
    let line = |text: &str, span| Token {
        text: texts.alloc_str(text),
        kind: Kind::Symbol,
        span,
        spelled: span,
        starts_line: true,
        follows_space: false,
    };
    let mut lines: Vec<_> = version.header().iter().map(|text| line(text, naga::Span::UNDEFINED)).collect();
    let named = extensions.iter().filter(|name| name.text != "all");
    lines.extend(named.map(|name| line(&version::enable(name.text), name.span)));
    if version.is_es {
        lines.push(line("precision highp float; precision highp int;", naga::Span::UNDEFINED));
    }
    lines
}
