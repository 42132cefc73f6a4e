// Draws a brick wall's two textures, once: its colour, and a normal map worked out from its height.
#extension GL_EXT_draw_buffers : enable
precision highp float;

uniform vec2 uResolution;

#include "../lib/random.glsl"

const vec2 BRICKS = vec2(4.0, 8.0); // across and up

// Counts bricks, with every other row shifted by half of one.
vec2 onWall(vec2 uv) {
    vec2 wall = uv * BRICKS;
    return wall + vec2(0.5 * mod(floor(wall.y), 2.0), 0.0);
}

// 0 in the mortar, 1 on a brick's face.
float brick(vec2 uv) {
    vec2 toEdge = (0.5 - abs(fract(onWall(uv)) - 0.5)) / BRICKS;
    return smoothstep(0.003, 0.016, min(toEdge.x, toEdge.y));
}

float height(vec2 uv) {
    return 0.008 * brick(uv) + 0.004 * smoothNoise(uv * 24.0) + 0.0012 * smoothNoise(uv * 90.0);
}

void main() {
    vec2 uv = gl_FragCoord.xy / uResolution;
    vec3 texel = vec3(1.0 / uResolution, 0.0);
    vec2 rise = vec2(height(uv + texel.xz) - height(uv - texel.xz), height(uv + texel.zy) - height(uv - texel.zy));
    vec3 n = normalize(vec3(-rise / (2.0 * texel.xy), 1.0)); // tangent space
    vec3 clay = mix(vec3(0.62, 0.3, 0.22), vec3(0.78, 0.47, 0.32), random(floor(onWall(uv))));

    gl_FragData[0] = vec4(mix(vec3(0.55, 0.52, 0.48), clay, smoothstep(0.0, 0.3, brick(uv))), 1.0);
    gl_FragData[1] = vec4(0.5 * n + 0.5, 1.0);
}
