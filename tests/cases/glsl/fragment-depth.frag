#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    gl_FragDepth = uv.x * 0.9;
    color = vec4(gl_FragCoord.zw * 0.8, gl_DepthRange.diff * uv.y, 1);
}
