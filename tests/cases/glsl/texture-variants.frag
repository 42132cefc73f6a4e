#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

uniform sampler2D uImage;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution, p = vec2(uv.x, fract(uv.y * 8.0));
    switch (int(uv.y * 8.0)) {
        case 0: color = textureProjLod(uImage, vec3(p, 2), 0.0); break;
        case 1: color = textureProjLod(uImage, vec4(p, 9, 0.5), 1.0); break;
        case 2: color = textureLodOffset(uImage, p, 0.0, ivec2(3, -2)); break;
        case 3: color = textureGrad(uImage, p, vec2(0.25, 0), vec2(0, 0.25)); break;
        case 4: color = textureProjGradOffset(uImage, vec3(p, 1.5), vec2(0), vec2(0), ivec2(-4, 1)); break;
        case 5: color = texelFetchOffset(uImage, ivec2(p * 2.0), 1, ivec2(1)); break;
        case 6: color = textureLod(uImage, p, 1.5); break;
        default: color = vec4(vec2(textureSize(uImage, 1)) / 64.0, 0, 1);
    }
}
