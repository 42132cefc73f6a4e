//! The one table of names with a built-in meaning. docs/shaders.md lists it for users.

use super::{Shape, Uniform};

/// A vertex input that models supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Position,
    Normal,
    TexCoord,
    Tangent,
    Bitangent,
    Color,
}

pub const ATTRIBUTES: &[(Attribute, &[&str])] = &[
    (
        Attribute::Position,
        &[
            "aVertexPosition",
            "position",
            "a_position",
            "aPos",
            "aPosition",
            "gl_Vertex",
            "VertexPosition",
            "vertexPosition",
        ],
    ),
    (
        Attribute::Normal,
        &[
            "aNormalPosition",
            "normal",
            "a_normal",
            "aNormal",
            "aVertexNormal",
            "gl_Normal",
            "VertexNormal",
            "vertexNormal",
        ],
    ),
    (
        Attribute::TexCoord,
        &[
            "aTextureCoord",
            "uv",
            "a_texcoord",
            "aTexCoords",
            "aTexCoord",
            "gl_MultiTexCoord0",
            "VertexTexCoord",
            "texcoord",
            "a_texCoord",
        ],
    ),
    (Attribute::Tangent, &["tangent", "a_tangent", "aTangent", "VertexTangent"]),
    (Attribute::Bitangent, &["aBitangent"]),
    (Attribute::Color, &["color", "a_color", "aColor", "aVertexColor", "gl_Color", "VertexColor"]),
];

/// A number, vector or matrix that the scene supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Model,
    View,
    Projection,
    ModelView,
    ViewProjection,
    ModelViewProjection,
    /// Takes normals to view space.
    ViewNormal,
    /// Takes normals to world space.
    WorldNormal,
    CameraPosition,
    CameraNear,
    CameraFar,
    LightCount,
    LightPosition,
    LightColor,
    /// As a vector, colour times intensity.
    LightIntensity,
    /// Unit vector towards the light, from its target or else the middle of the scene.
    ToLight,
    /// The opposite of [`Meaning::ToLight`].
    FromLight,
    LightIsDirectional,
    LightViewProjection,
    LightModelViewProjection,
    Diffuse,
    Specular,
    Emissive,
    Shininess,
    Opacity,
    Metallic,
    Roughness,
    BumpScale,
    HasDiffuseMap,
    Time,
    TimeDelta,
    Frame,
    FrameRate,
    Date,
    Resolution,
    Mouse,
    /// Shadertoy's: the drag position, then the click's, signed.
    ToyMouse,
    /// Element `i` is the size of `iChannel{i}`.
    ChannelResolution,
}

pub const UNIFORMS: &[(Meaning, &[&str])] = &[
    (Meaning::Model, &["uModelMatrix", "modelMatrix", "u_modelMatrix", "model"]),
    (Meaning::View, &["uViewMatrix", "viewMatrix", "u_viewMatrix", "view"]),
    (
        Meaning::Projection,
        &["uProjectionMatrix", "projectionMatrix", "u_projectionMatrix", "projection", "gl_ProjectionMatrix"],
    ),
    (Meaning::ModelView, &["uModelViewMatrix", "modelViewMatrix", "u_modelViewMatrix", "gl_ModelViewMatrix"]),
    (Meaning::ViewProjection, &["uViewProjectionMatrix", "u_viewProjectionMatrix"]),
    (
        Meaning::ModelViewProjection,
        &["u_modelViewProjectionMatrix", "uModelViewProjectionMatrix", "gl_ModelViewProjectionMatrix"],
    ),
    (Meaning::ViewNormal, &["normalMatrix", "u_normalMatrix", "gl_NormalMatrix"]),
    (Meaning::WorldNormal, &["uWorldNormalMatrix"]),
    (Meaning::CameraPosition, &["uCameraPos", "cameraPosition", "u_camera", "viewPos", "camPos"]),
    (Meaning::CameraNear, &["uCameraNear", "u_cameraNearClip"]),
    (Meaning::CameraFar, &["uCameraFar", "u_cameraFarClip"]),
    (Meaning::LightCount, &["uLightCount"]),
    (Meaning::LightPosition, &["uLightPos", "u_light", "lightPos", "light.position", "lightPositions"]),
    (Meaning::LightColor, &["uLightColor", "u_lightColor", "lightColor", "light.color", "lightColors"]),
    (
        Meaning::LightIntensity,
        &["uLightIntensity", "uLigIntensity", "uLightRadiance", "u_lightIntensity", "light.intensity"],
    ),
    (Meaning::ToLight, &["uLightDir"]),
    (Meaning::FromLight, &["light.direction"]),
    (Meaning::LightIsDirectional, &["uLightDirectional"]),
    (Meaning::LightViewProjection, &["uLightVP", "lightSpaceMatrix", "u_lightMatrix"]),
    (Meaning::LightModelViewProjection, &["uLightMVP"]),
    (Meaning::Diffuse, &["uKd", "material.diffuse"]),
    (Meaning::Specular, &["uKs", "material.specular"]),
    (Meaning::Emissive, &["uKe"]),
    (Meaning::Shininess, &["uShininess", "material.shininess"]),
    (Meaning::Opacity, &["uOpacity"]),
    (Meaning::Metallic, &["uMetallic"]),
    (Meaning::Roughness, &["uRoughness"]),
    (Meaning::BumpScale, &["uBumpScale"]),
    (Meaning::HasDiffuseMap, &["uTextureSample"]),
    (Meaning::Time, &["u_time", "iTime", "iGlobalTime", "uTime"]),
    (Meaning::TimeDelta, &["u_delta", "iTimeDelta"]),
    (Meaning::Frame, &["u_frame", "iFrame"]),
    (Meaning::FrameRate, &["iFrameRate"]),
    (Meaning::Date, &["u_date", "iDate"]),
    (Meaning::Resolution, &["u_resolution", "iResolution", "uResolution"]),
    (Meaning::Mouse, &["u_mouse"]),
    (Meaning::ToyMouse, &["iMouse"]),
    (Meaning::ChannelResolution, &["iChannelResolution"]),
];

/// A texture that a model's material supplies. Without that map, the material's plain value stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaterialMap {
    Diffuse,
    Specular,
    Normal,
    /// Opacity in every channel.
    Alpha,
    /// glTF's: roughness in green, metalness in blue.
    MetallicRoughness,
}

pub const MAPS: &[(MaterialMap, &[&str])] = &[
    (MaterialMap::Diffuse, &["uSampler", "uKd", "uAlbedoMap", "material.diffuse", "texture_diffuse1", "diffuseMap"]),
    (MaterialMap::Specular, &["uSpecularMap", "uKs", "material.specular", "texture_specular1"]),
    (MaterialMap::Normal, &["uNormalMap", "uNt", "material.normal", "texture_normal1", "normalMap"]),
    (MaterialMap::Alpha, &["uAlphaMap"]),
    (MaterialMap::MetallicRoughness, &["uMetallicRoughnessMap"]),
];

/// Arrays of structs whose elements are the scene's lights: `lights[1].position` is light 1's `light.position`.
const LIGHT_ARRAYS: &[&str] = &["lights", "pointLights", "uLights"];

fn look_up<T: Copy>(table: &[(T, &[&str])], name: &str) -> Option<T> {
    table.iter().find(|(_, names)| names.contains(&name)).map(|&(meaning, _)| meaning)
}

pub fn attribute(name: &str) -> Option<Attribute> {
    look_up(ATTRIBUTES, name)
}

pub fn material_map(name: &str) -> Option<MaterialMap> {
    look_up(MAPS, name)
}

/// The meaning of a uniform's name, and which light it is about.
pub fn uniform(name: &str) -> Option<(Meaning, usize)> {
    let in_light_array = || {
        let (array, rest) = name.split_once('[')?;
        let (index, member) = rest.split_once("].")?;
        let meaning = look_up(UNIFORMS, &format!("light.{}", member.to_lowercase()))?;
        LIGHT_ARRAYS.contains(&array).then_some((meaning, index.parse().ok()?))
    };
    look_up(UNIFORMS, name).map(|meaning| (meaning, 0)).or_else(in_light_array)
}

impl Meaning {
    fn fits(self, shape: Shape) -> bool {
        use Meaning::*;
        match self {
            Model
            | View
            | Projection
            | ModelView
            | ViewProjection
            | ModelViewProjection
            | ViewNormal
            | WorldNormal
            | LightViewProjection
            | LightModelViewProjection => shape.columns > 2 && shape.rows > 2,
            CameraPosition | LightPosition | LightColor | ToLight | FromLight | Date | Resolution | Mouse
            | ToyMouse | ChannelResolution => shape.columns == 1 && shape.rows > 1,
            LightIntensity | LightIsDirectional | Diffuse | Specular | Emissive => shape.columns == 1,
            _ => shape.components() == 1,
        }
    }
}

impl Uniform {
    /// What the scene fills it with, if its name has a meaning that fits its type; and which light that is about.
    pub fn meaning(&self) -> Option<(Meaning, usize)> {
        self.names().filter_map(uniform).find(|(meaning, _)| meaning.fits(self.shape))
    }
}

/// Every uniform's and texture's name that has a meaning.
pub fn known_names() -> impl Iterator<Item = &'static str> {
    UNIFORMS.iter().flat_map(|(_, names)| *names).chain(MAPS.iter().flat_map(|(_, names)| *names)).copied()
}

impl std::fmt::Display for Shape {
    /// As GLSL spells it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (scalar, prefix) = match self.scalar {
            super::Scalar::Float => ("float", ""),
            super::Scalar::Int => ("int", "i"),
            super::Scalar::Uint => ("uint", "u"),
            super::Scalar::Bool => ("bool", "b"),
        };
        match (self.columns, self.rows) {
            (1, 1) => write!(f, "{scalar}"),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "mat{rows}"),
            (columns, rows) => write!(f, "mat{columns}x{rows}"),
        }?;
        self.length.map_or(Ok(()), |length| write!(f, "[{length}]"))
    }
}
