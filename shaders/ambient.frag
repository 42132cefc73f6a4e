// Ambient light alone:  ambient = ka kd
//
// It is the same from every direction, so neither the normal nor any light is in the formula.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.15)

#include "lib/surface.glsl"

void main() {
    vec3 kd = surfaceColor();

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
