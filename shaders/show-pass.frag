#version 300 es
// Copies a pass to the picture, pixel for pixel.
precision highp float;

uniform sampler2D uShown;
out vec4 color;

void main() {
    color = texelFetch(uShown, ivec2(gl_FragCoord.xy), 0);
}
