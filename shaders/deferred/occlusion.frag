// Screen-space ambient occlusion: the share of the points just above a surface that are in the open.
// A point counts as buried if the G-buffer shows a surface in front of it, and near by.
precision highp float;

// How far from the surface to look, in world units.
uniform float uOcclusionRadius; // @range(0.05, 1.5) @default(0.6)

uniform sampler2D uGNormal;
uniform sampler2D uGPosition;
uniform mat4 uViewProjectionMatrix;
uniform vec2 uResolution;

#include "../lib/random.glsl"

const int SAMPLES = 16;

// A point in the half ball about z. Lifting an even disc onto it favours the directions that bring the most light.
vec3 aboveSurface(int i, float turn) {
    vec2 disc = onDisc(i, SAMPLES, turn);
    float reach = mix(0.15, 1.0, fract(0.75488 * float(i) + turn));
    return reach * vec3(disc, sqrt(1.0 - dot(disc, disc)));
}

// 1 if `probe`, a point near p, is behind what the camera sees.
float buried(vec3 probe, vec3 p, vec3 n) {
    vec4 clip = uViewProjectionMatrix * vec4(probe, 1.0);
    vec4 seen = texture2D(uGPosition, 0.5 * clip.xy / clip.w + 0.5);
    bool inFront = seen.w > 0.0 && (uViewProjectionMatrix * seen).w < clip.w;
    bool rises = dot(seen.xyz - p, n) > 0.03 * uOcclusionRadius; // a surface does not bury itself
    return inFront && rises ? 1.0 - smoothstep(1.0, 2.0, distance(seen.xyz, p) / uOcclusionRadius) : 0.0;
}

void main() {
    vec2 uv = gl_FragCoord.xy / uResolution;
    vec4 p = texture2D(uGPosition, uv);
    vec3 n = texture2D(uGNormal, uv).xyz;

    float openness = 1.0;
    if (p.w > 0.0) {
        vec3 t = normalize(cross(n, abs(n.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
        mat3 toWorld = mat3(t, cross(n, t), n);
        float turn = pixelTurn(gl_FragCoord.xy);
        for (int i = 0; i < SAMPLES; i++) {
            vec3 probe = p.xyz + uOcclusionRadius * (toWorld * aboveSurface(i, turn));
            openness -= buried(probe, p.xyz, n) / float(SAMPLES);
        }
    }
    gl_FragColor = vec4(vec3(openness), 1.0);
}
