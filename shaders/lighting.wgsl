// lighting.vert and lighting.frag in WGSL, with the same picture. In world space:
//
//   result = ka kd + sum over lights of E (kd max(n.l, 0) + ks s)
//
//   Phong:        s = max(r.v, 0) ^ exponent
//   Blinn-Phong:  s = max(n.h, 0) ^ exponent

const MAX_LIGHTS = 8;

struct Controls {
    // Phong measures from the mirror direction to the eye; Blinn-Phong, from the normal to the half vector.
    uModel: i32, // @choice(Phong, Blinn-Phong) @default(1)
    // Higher is a smaller highlight. Blinn-Phong needs about 4 times Phong's for the same size.
    uExponent: f32, // @range(1, 512, log) @default(32) @link(4)
    // ka: a stand-in for all the light that has bounced around the room.
    uAmbient: f32, // @range(0, 1) @default(0.05)
    // Multiplies the material's ks.
    uSpecularStrength: f32, // @range(0, 4) @default(1) @group(More)
    // How a point light fades with distance r. Real light follows 1/r².
    uFalloff: i32, // @choice(none, 1/r, 1/r²) @default(1) @group(More)
    // The result is raised to 1 / gamma for the screen. At 1 it is written as it is, and looks too dark.
    uGamma: f32, // @range(1, 3) @default(2.2) @group(More)
}

// shadelab fills these in by their names. Arrays hold vec4s because their elements must be 16 bytes apart.
struct Scene {
    uModelMatrix: mat4x4f,
    uViewMatrix: mat4x4f,
    uProjectionMatrix: mat4x4f,
    uWorldNormalMatrix: mat3x3f,
    uCameraPos: vec3f,
    uLightCount: i32,
    uLightPos: array<vec4f, MAX_LIGHTS>,
    uLightIntensity: array<vec4f, MAX_LIGHTS>,
    uLightDirectional: array<vec4f, MAX_LIGHTS>,
    uLightDir: array<vec4f, MAX_LIGHTS>,
    uKd: vec3f,
    uTextureSample: i32,
    uKe: vec3f,
}

@group(0) @binding(0) var<uniform> controls: Controls;
@group(0) @binding(1) var<uniform> scene: Scene;
@group(1) @binding(0) var uSampler: texture_2d<f32>;
@group(1) @binding(1) var diffuseSampler: sampler;
@group(1) @binding(2) var uSpecularMap: texture_2d<f32>;
@group(1) @binding(3) var specularSampler: sampler;
@group(1) @binding(4) var uAlphaMap: texture_2d<f32>;
@group(1) @binding(5) var alphaSampler: sampler;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,  // world space
    @location(1) normal: vec3f, // world space
    @location(2) uv: vec2f,
    @location(3) color: vec3f,
}

@vertex
fn place(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec3f,
) -> Surface {
    let world = scene.uModelMatrix * vec4f(position, 1.0);
    let clip = scene.uProjectionMatrix * scene.uViewMatrix * world;
    return Surface(clip, world.xyz, scene.uWorldNormalMatrix * normal, uv, color);
}

// As normalize(), but a vector of no length stays zero and does not become NaN.
fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-36));
}

// max(cosine, 0) ^ exponent. pow() is undefined for a negative base, and for 0 ^ 0.
fn cosinePower(cosine: f32, exponent: f32) -> f32 {
    return select(0.0, pow(cosine, exponent), cosine > 0.0);
}

// n: the smooth normal, brought back to length 1 and turned to the side that we see, whatever the winding.
fn surfaceNormal(surface: Surface, toEye: vec3f) -> vec3f {
    let face = unit(cross(dpdx(surface.point), dpdy(surface.point)));
    let isBehind = dot(face, surface.normal) * dot(face, toEye) < 0.0;
    return unit(select(surface.normal, -surface.normal, isBehind));
}

// l: the unit vector towards light i.
fn toLight(i: i32, p: vec3f) -> vec3f {
    return select(unit(scene.uLightPos[i].xyz - p), scene.uLightDir[i].xyz, scene.uLightDirectional[i].x > 0.0);
}

// What arrives from light i, on a surface that faces it squarely.
fn lightAt(i: i32, p: vec3f) -> vec3f {
    let radius = max(distance(scene.uLightPos[i].xyz, p), 1e-9);
    let spread = select(select(1.0, radius, controls.uFalloff == 1), radius * radius, controls.uFalloff == 2);
    return scene.uLightIntensity[i].rgb / select(spread, 1.0, scene.uLightDirectional[i].x > 0.0);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let v = unit(scene.uCameraPos - surface.point);
    let n = surfaceNormal(surface, v);
    let painted = pow(textureSample(uSampler, diffuseSampler, surface.uv).rgb, vec3f(2.2));
    let kd = select(scene.uKd, painted, scene.uTextureSample == 1) * pow(max(surface.color, vec3f(0.0)), vec3f(2.2));
    let ks = textureSample(uSpecularMap, specularSampler, surface.uv).rgb * controls.uSpecularStrength;
    if textureSample(uAlphaMap, alphaSampler, surface.uv).r < 0.5 {
        discard;
    }

    var ambient = controls.uAmbient * kd + scene.uKe;
    var diffuse = vec3f(0.0);
    var specular = vec3f(0.0);
    for (var i = 0; i < min(scene.uLightCount, MAX_LIGHTS); i++) {
        let light = lightAt(i, surface.point);
        let l = toLight(i, surface.point);
        let r = reflect(-l, n);
        let h = unit(l + v);
        let nDotL = dot(n, l);
        let rDotV = dot(r, v);
        let nDotH = dot(n, h);
        let cosine = select(nDotH, rDotV, controls.uModel == 0);
        // A light behind the surface makes no highlight.
        let highlight = select(0.0, cosinePower(cosine, controls.uExponent), nDotL > 0.0);

        diffuse += light * kd * max(nDotL, 0.0);
        specular += light * ks * highlight;
    }

    let linear = ambient + diffuse + specular;
    return vec4f(pow(max(linear, vec3f(0.0)), vec3f(1.0 / controls.uGamma)), 1.0);
}
