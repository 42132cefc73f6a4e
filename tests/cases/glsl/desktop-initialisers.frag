#version 420
uniform vec2 u_resolution;
layout(location = 0) out vec3 color;

struct Spot { vec2 at; float size; };
uniform Spot uSpots[2] = { { vec2(0.3, 0.4), 0.5 }, { vec2(0.8), 0.3 } };
uniform float uGrid[2] = float[](0.25, 0.75);
uniform bool uOn = true;
uniform mat2 uTurn = mat2(0, 1, 0.5, 0);

void main() {
    vec2 uv = uTurn * (gl_FragCoord.xy / u_resolution);
    const float glow = uOn ? 1 - distance(uv, uSpots[0].at) / uSpots[0].size : 0;
    color = vec3(glow, uSpots[1].size, uGrid[int(uv.y * 2)].x);
}
