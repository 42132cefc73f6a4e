#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    color = vec4(0, 0, 0, 1);
    for (uint i = 0u; i < 3u; i++) {
        switch (uint(uv.x * 6.0) + i * uint(uv.y * 2.0)) {
            case 4u: color.r += 0.2;
            default: color.g += 0.2;
            case 1u:
            case 2u: color.b += 0.2; break;
            case 0u: continue;
            case 3u: if (uv.y < 0.25) { return; } else { switch (int(i)) { case 0: color.r += 0.5; } }
        }
        color.rgb += 0.1;
    }
}
