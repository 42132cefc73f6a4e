// Rim light:  rim = colour (1 - n.v) ^ exponent
//
// It glows where the surface turns away from the eye, which lifts a dark model off a dark background.
// It comes from no light in the scene, so it counts as ambient.
#extension GL_OES_standard_derivatives : enable
precision highp float;

uniform vec3 uRimColor; // @color @default(0.3, 0.65, 1)
// Higher is a thinner rim.
uniform float uRimExponent; // @range(0.5, 12, log) @default(3)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.02)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 kd = surfaceColor();
    float nDotV = max(dot(n, v), 0.0);
    vec3 rim = uRimColor * cosinePower(1.0 - nDotV, uRimExponent);

    vec3 ambient = uAmbient * kd + rim;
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
