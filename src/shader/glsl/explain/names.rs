//! Mistakes in names: misspelt, undeclared, declared twice, or from another version.

use super::Complaint;
use crate::diagnostic::Diagnostic;
use crate::shader::glsl::dialect::RENAMED;
use crate::shader::glsl::outline::Scope;
use crate::shader::glsl::version::Version;
use crate::shader::meaning;
use crate::shader::text::lexer::spell;
use crate::shader::text::mention;

const VARIABLES: &str = "gl_Position gl_PointSize gl_FragColor gl_FragCoord gl_FragData gl_FragDepth gl_FrontFacing";
const TYPES: &str = "void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 \
    mat4 sampler2D samplerCube";
const KEYWORDS: &str = "uniform varying attribute const struct return precision discard";
/// Those of every version.
const FUNCTIONS: &str = "radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor ceil \
    fract mod min max clamp mix step smoothstep length distance dot cross normalize faceforward reflect refract any all not \
    lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual matrixCompMult dFdx dFdy fwidth";
const OLD_FUNCTIONS: &str = "texture2D textureCube texture2DProj";
const NEW_FUNCTIONS: &str = "texture textureLod textureProj textureGrad textureSize texelFetch transpose inverse determinant \
    outerProduct round trunc modf sinh cosh tanh isnan isinf floatBitsToUint uintBitsToFloat";
/// What those who know HLSL or C write.
const FOREIGN: &[(&str, &str)] = &[
    ("lerp", "mix"),
    ("frac", "fract"),
    ("fmod", "mod"),
    ("atan2", "atan(y, x)"),
    ("rsqrt", "inversesqrt"),
    ("saturate", "clamp(x, 0.0, 1.0)"),
    ("float2", "vec2"),
    ("float3", "vec3"),
    ("float4", "vec4"),
];

fn lists(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

impl<'a> Complaint<'a> {
    fn with_suggestion(&self, error: Diagnostic, name: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
        match FOREIGN.iter().find(|(foreign, _)| *foreign == name) {
            Some((_, ours)) => error.help(format!("GLSL writes this as `{ours}`")),
            None => error.suggest(name, known),
        }
    }

    fn mention(&self, at: usize) -> Option<String> {
        self.shader.map.locate(self.shader.tokens[at].span).map(|location| mention(&location))
    }

    pub(super) fn undeclared(&self) -> Diagnostic {
        let name = self.subject;
        if self.shader.tokens.get(self.at + 1).is_some_and(|next| next.is_word()) && self.statement_so_far().len() <= 1
        {
            return self.no_such_type(self.at);
        }
        let error = self.error(format!("`{name}` is not declared"));
        let variables = self.outline.variables.iter().filter(|variable| !matches!(variable.scope, Scope::Member(_)));
        let elsewhere = variables
            .clone()
            .filter(|variable| variable.name == name)
            .min_by_key(|variable| variable.at.abs_diff(self.at));
        match elsewhere.and_then(|variable| Some((variable.at, self.mention(variable.at)?))) {
            _ if matches!(name, "gl_FragColor" | "gl_FragData") && self.shader.version != Version::ES_100 => {
                error.help(format!("in {}, declare `out vec4 color;` and write to that", self.shader.version))
            }
            Some((at, place)) if at > self.at => error.help(format!("it is declared further on, at {place}")),
            Some((_, place)) => error.help(format!("the one declared at {place} is only known inside its own braces")),
            None if meaning::known_names().any(|known| known == name) => {
                error.help("declare it as a uniform, and shadelab fills it in")
            }
            None => self.with_suggestion(
                error,
                name,
                variables.map(|variable| variable.name).chain(VARIABLES.split(' ')).chain(self.host_names()),
            ),
        }
    }

    fn host_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.shader.host.names().into_iter().map(|name| -> &'a str { name })
    }

    pub(super) fn no_such_function(&self) -> Diagnostic {
        let (name, version) = (self.subject, self.shader.version);
        let is_old = version.number < 130;
        let built_in = FUNCTIONS.split(' ').chain(if is_old { OLD_FUNCTIONS } else { NEW_FUNCTIONS }.split(' '));
        let (earlier, later): (Vec<_>, Vec<_>) = self
            .outline
            .functions
            .iter()
            .filter(|function| function.name == name)
            .partition(|function| function.at < self.at);
        if !earlier.is_empty() || built_in.clone().any(|known| known == name) {
            let error = self.error(format!("`{name}` does not take arguments of these types"));
            let signatures = earlier
                .iter()
                .map(|function| format!("there is `{}`", spell(&self.shader.tokens[function.signature.clone()])));
            let arguments =
                self.shader.tokens[self.at..].split(|token| matches!(token.text, ";" | "{")).next().unwrap_or_default();
            return self.with_float_help(signatures.fold(error, Diagnostic::help), arguments);
        }
        let error = self.error(format!("there is no function `{name}`"));
        match (
            later.first().and_then(|function| self.mention(function.at)),
            RENAMED.iter().find(|(old, _)| *old == name),
        ) {
            (Some(place), _) => error.help(format!("it is defined further on, at {place}: move it above this call")),
            (_, Some((_, new))) if !is_old => error.help(format!("{version} calls it `{new}`")),
            _ if name == "texture" => self.with_newer_version(error.help(format!("{version} calls it `texture2D`"))),
            _ if lists(NEW_FUNCTIONS, name) => self.with_newer_version(error),
            _ => self.with_suggestion(
                error,
                name,
                self.outline.functions.iter().map(|function| function.name).chain(built_in).chain(TYPES.split(' ')),
            ),
        }
    }

    /// Two names in a row, of which the first is no type or keyword.
    pub(super) fn unknown_type(&self) -> Option<Diagnostic> {
        let is_unknown = |&at: &usize| {
            let (tokens, name) = (&self.shader.tokens, self.text(at));
            let is_variable = self.outline.variables.iter().any(|variable| variable.name == name && variable.at <= at);
            let is_pair = tokens
                .get(at..at + 2)
                .is_some_and(|pair| pair[0].is_word() && pair[1].is_word() && !pair[1].starts_line);
            is_pair
                && !is_variable
                && !lists(TYPES, name)
                && !lists(KEYWORDS, name)
                && !self.struct_names().any(|known| known == name)
        };
        Some(self.at)
            .filter(|_| self.reason.contains("unexpected IDENTIFIER"))
            .filter(is_unknown)
            .or(self.at.checked_sub(1).filter(is_unknown))
            .map(|at| self.no_such_type(at))
    }

    fn struct_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.outline
            .variables
            .iter()
            .filter_map(|variable| if let Scope::Member(owner) = variable.scope { Some(owner) } else { None })
    }

    fn no_such_type(&self, at: usize) -> Diagnostic {
        let name = self.text(at);
        let error = self.error_at(at, format!("{} has no type or keyword `{name}`", self.shader.version));
        if lists(TYPES, name) || name == "layout" {
            return self.with_newer_version(error);
        }
        self.with_suggestion(error, name, self.struct_names().chain(TYPES.split(' ')).chain(KEYWORDS.split(' ')))
    }

    pub(super) fn no_such_member(&self) -> Diagnostic {
        let members = self.outline.variables.iter().filter(|variable| matches!(variable.scope, Scope::Member(_)));
        self.error(format!("there is no member `{}`", self.subject))
            .suggest(self.subject, members.map(|member| member.name))
    }

    pub(super) fn declared_twice(&self) -> Diagnostic {
        let name = self.subject;
        let variables = self.outline.variables.iter().map(|variable| (variable.name, variable.at));
        let declarations = variables.chain(self.outline.functions.iter().map(|function| (function.name, function.at)));
        let first = declarations.filter(|&(other, at)| other == name && at < self.at).map(|(_, at)| at).max();
        let error = self.error(format!("`{name}` is declared twice"));
        first
            .and_then(|at| self.mention(at))
            .into_iter()
            .fold(error, |error, place| error.help(format!("the other is at {place}")))
    }

    pub(super) fn reserved(&self) -> Diagnostic {
        let error = self.error(format!("`{}` is a reserved word in {}", self.subject, self.shader.version));
        match self.subject {
            "attribute" | "varying" => error.help("write `in` for what a stage takes, and `out` for what it hands on"),
            "switch" | "flat" | "sampler3D" => self.with_newer_version(error),
            _ => error.help("choose another name"),
        }
    }

    pub(super) fn missing_main(&self) -> Diagnostic {
        let error = self.shader.map.error(naga::Span::UNDEFINED, "there is no `main` function");
        let is_near =
            |name| ["main", "mainImage"].iter().any(|entry| crate::diagnostic::spelling_distance(name, entry) <= 2);
        match self.outline.functions.iter().find(|function| is_near(function.name)) {
            Some(near) => self.error_at(near.at, error.message).suggest(near.name, ["main", "mainImage"]),
            None => {
                let last = self.shader.tokens.len() - 1;
                self.error_at(last, error.message)
                    .help("a shader starts at `void main()`, or at Shadertoy's `mainImage`")
            }
        }
    }
}
