// Phong as a BRDF that conserves energy (Lafortune and Willems 1994):
//
//   f = kd / pi + ks (exponent + 2) / (2 pi) max(r.v, 0) ^ exponent
//
// A narrower highlight is a brighter one, so that it carries the same light: ks of it, when lit from straight above.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// Higher is a smaller highlight.
uniform float uExponent; // @range(1, 512, log) @default(32)
// Off, the highlight has the same peak at every exponent, as in the plain model.
uniform bool uNormalized; // @default(1)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

float lobe(float rDotV) {
    float height = uNormalized ? (uExponent + 2.0) / (2.0 * PI) : 1.0 / PI;
    return height * cosinePower(rDotV, uExponent);
}

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 ks = surfaceSpecular();
    vec3 kd = surfaceColor() * (1.0 - ks); // what the highlight takes is not there to scatter

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < lightCount(); i++) {
        vec3 l = toLight(i, vFragPos);
        vec3 r = reflect(-l, n);
        float nDotL = dot(n, l);
        float rDotV = dot(r, v);
        vec3 received = irradiance(i, vFragPos, nDotL);

        diffuse += received * kd / PI;
        specular += received * ks * lobe(rDotV);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
