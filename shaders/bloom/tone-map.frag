// Adds the glow to the scene, then squeezes light of any brightness into the screen's 0..1.
precision highp float;

// Clip cuts off at 1. Reinhard is x / (1 + x). Film is 1 - exp(-x), which reaches white sooner.
uniform int uToneMap; // @choice(Clip, Reinhard, Film) @default(2)
// How much of the blurred light is added.
uniform float uBloom; // @range(0, 3) @default(0.8)
// In stops: each one doubles the light.
uniform float uExposure; // @range(-5, 5) @default(0)

uniform sampler2D uScene;
uniform sampler2D uGlow;
uniform vec2 uResolution;

#include "../lib/gamma.glsl"

vec3 toneMap(vec3 x) {
    if (uToneMap == 1) return x / (1.0 + x); // Reinhard et al. 2002
    if (uToneMap == 2) return 1.0 - exp(-x);
    return min(x, 1.0);
}

void main() {
    vec2 uv = gl_FragCoord.xy / uResolution;
    vec3 scene = texture2D(uScene, uv).rgb;
    vec3 glow = uBloom * texture2D(uGlow, uv).rgb;
    vec3 linear = exp2(uExposure) * (scene + glow);
    gl_FragColor = toScreen(toneMap(linear));
}
