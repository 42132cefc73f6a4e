#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

uniform mat2 uTurns[2];
uniform mat3x2 uWide;
uniform bvec2 uFlags;
uniform bool uSwitches[3];
uniform ivec3 uCounts;
uniform float uWeights[3];

float sum(float weights[3]) { return weights[0] + weights[1] + weights[2]; }

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    int column = int(uv.x * 3.0), row = int(uv.y * 2.0);
    vec2 turned = uTurns[row] * uv + uWide[column] * float(uFlags[row]);
    color = vec4(turned, uSwitches[column] ? sum(uWeights) : float(uCounts[column]) / 8.0, 1);
}
