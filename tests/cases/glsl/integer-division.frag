#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    int large = 2000000011 + p.x;
    uint huge = 4000000007u + uint(p.y);
    ivec2 halved = (p - 40) / 7;
    if (p.x > 1000) large = large / 0 + (large << 40);
    color = vec4(float(large % 7) / 7.0, float(-huge % 5u) / 5.0, float(halved.x + halved.y + ((p.x - 48) >> 4) + 16 + int(bool(p.x & 1))) / 32.0, 1);
}
