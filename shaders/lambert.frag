// Lambert's cosine law (1760):  diffuse = E kd max(n.l, 0)
//
// A tilted surface spreads the same beam over more area. The eye is not in the formula: matte looks alike from all sides.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

void main() {
    vec3 n = surfaceNormal();
    vec3 kd = surfaceColor();

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0); // a matte surface has none
    for (int i = 0; i < lightCount(); i++) {
        vec3 light = lightAt(i, vFragPos);
        vec3 l = toLight(i, vFragPos);
        float nDotL = dot(n, l);
        diffuse += light * kd * max(nDotL, 0.0);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
