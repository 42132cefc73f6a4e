// The normal as a colour: x, y and z from -1..1 become red, green and blue from 0..1.
// It is the first thing to look at when lighting goes wrong.
precision highp float;

// In world space the colours stay on the model as you orbit; in view space they stay on the screen.
uniform int uSpace; // @choice(World, View) @default(0)
uniform mat4 uViewMatrix;

varying highp vec3 vNormal; // world space

#include "lib/math.glsl"

void main() {
    vec3 n = unit(uSpace == 0 ? vNormal : (uViewMatrix * vec4(vNormal, 0.0)).xyz);
    gl_FragColor = vec4(0.5 * n + 0.5, 1.0);
}
