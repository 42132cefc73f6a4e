#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

const float FAR = 1.0 / 0.0;
const vec2 LIMITS = vec2(-FAR, 1e39);

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    float nearest = FAR;
    if (uv.x > 0.5) nearest = min(nearest, uv.y);
    color = vec4(isinf(nearest) ? 1.0 : nearest, clamp(uv.x, LIMITS.x, LIMITS.y), max(LIMITS, uv).x, 1);
}
