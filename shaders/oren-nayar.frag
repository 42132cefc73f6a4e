// Oren and Nayar's rough matte surface (1994), in its short form:
//
//   diffuse = E kd n.l (A + B max(cos phi, 0) sin alpha tan beta)
//
// Of the angles that l and v make with n, alpha is the larger and beta the smaller; phi is between them, about n.
// Tiny slopes that face the light also face an eye near it, so clay and the full moon stay bright to their edge.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// Sigma: how far the tiny slopes tilt, in degrees. At 0 this is Lambert.
uniform float uSlope; // @range(0, 60) @default(35)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

float roughFactor(float nDotL, float nDotV, float lDotV) {
    float sigma2 = radians(uSlope) * radians(uSlope);
    float a = 1.0 - 0.5 * sigma2 / (sigma2 + 0.33);
    float b = 0.45 * sigma2 / (sigma2 + 0.09);
    // l.v - n.l n.v is cos phi sin alpha sin beta, and the larger cosine is cos beta.
    return a + b * max(lDotV - nDotL * nDotV, 0.0) / max(nDotL, nDotV);
}

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 kd = surfaceColor();

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0); // a matte surface has none
    for (int i = 0; i < lightCount(); i++) {
        vec3 l = toLight(i, vFragPos);
        float nDotL = dot(n, l);
        if (nDotL <= 0.0) continue;

        diffuse += lightAt(i, vFragPos) * kd * nDotL * roughFactor(nDotL, dot(n, v), dot(l, v));
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
