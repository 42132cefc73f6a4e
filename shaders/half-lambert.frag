// Half-Lambert, from Valve's Half-Life:  diffuse = E kd (n.l / 2 + 1 / 2)²
//
// Light wraps round to the far side, so a shape stays readable in shadow. It is an artist's choice, not physics.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

float wrapped(float nDotL) {
    float lifted = 0.5 * nDotL + 0.5;
    return lifted * lifted;
}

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
        diffuse += light * kd * wrapped(nDotL);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
