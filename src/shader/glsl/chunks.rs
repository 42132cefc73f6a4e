//! What three.js's `#include <name>` amounts to in a plain ShaderMaterial, which has no fog, skin or tone mapping.

const COMMON: &str = "
#define PI 3.141592653589793
#define PI2 (2.0 * PI)
#define PI_HALF (0.5 * PI)
#define RECIPROCAL_PI (1.0 / PI)
#define RECIPROCAL_PI2 (0.5 / PI)
#define EPSILON 1e-6
#ifndef saturate
#define saturate(x) clamp(x, 0.0, 1.0)
#endif
float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return pow2(x) * x; }
float pow4(float x) { return pow2(pow2(x)); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) / 3.0; }
float rand(vec2 p) { return fract(43758.5453 * sin(mod(dot(p, vec2(12.9898, 78.233)), PI))); }
vec3 transformDirection(vec3 d, mat4 m) { return normalize(vec3(m * vec4(d, 0.0))); }
vec3 inverseTransformDirection(vec3 d, mat4 m) { return normalize(vec3(vec4(d, 0.0) * m)); }";

const PACKING: &str = "
vec3 packNormalToRGB(vec3 n) { return 0.5 + 0.5 * normalize(n); }
vec3 unpackRGBToNormal(vec3 c) { return c * 2.0 - 1.0; }
float viewZToOrthographicDepth(float z, float n, float f) { return (-z - n) / (f - n); }
float orthographicDepthToViewZ(float d, float n, float f) { return -mix(n, f, d); }
float viewZToPerspectiveDepth(float z, float n, float f) { return f * (1.0 + n / z) / (f - n); }
float perspectiveDepthToViewZ(float d, float n, float f) { return -n * f / mix(f, n, d); }";

/// How the names of the chunks start that do nothing while their feature is off.
const SWITCHED_OFF: &[&str] = &[
    "batching_",
    "clipping_planes_",
    "colorspace_pars_",
    "dithering_",
    "encodings_pars_",
    "fog_",
    "logdepthbuf_",
    "morph",
    "premultiplied_alpha_",
    "skin",
    "tonemapping_",
];

pub fn text(name: &str) -> Option<&'static str> {
    Some(match name {
        "common" => COMMON,
        "packing" => PACKING,
        "colorspace_fragment" | "encodings_fragment" => "gl_FragColor = linearToOutputTexel(gl_FragColor);",
        "beginnormal_vertex" => "vec3 objectNormal = normal;",
        "defaultnormal_vertex" => "vec3 transformedNormal = normalMatrix * objectNormal;",
        "begin_vertex" => "vec3 transformed = position;",
        "project_vertex" => {
            "vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0); gl_Position = projectionMatrix * mvPosition;"
        }
        _ => return SWITCHED_OFF.iter().any(|start| name.starts_with(start) && !name.contains('.')).then_some(""),
    })
}
