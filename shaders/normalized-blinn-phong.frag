// Blinn-Phong as a BRDF that conserves energy. With e for the exponent:
//
//   f = kd / pi + ks (e + 2) (e + 4) / (8 pi (2 ^ (-e / 2) + e)) max(n.h, 0) ^ e
//
// The factor is 1 over the lobe's integral when lit from straight above. Books often round it to (e + 8) / (8 pi).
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

float lobe(float nDotH) {
    float e = uExponent;
    float height = uNormalized ? (e + 2.0) * (e + 4.0) / (8.0 * PI * (exp2(-0.5 * e) + e)) : 1.0 / PI;
    return height * cosinePower(nDotH, e);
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
        vec3 h = unit(l + v);
        float nDotL = dot(n, l);
        float nDotH = dot(n, h);
        vec3 received = irradiance(i, vFragPos, nDotL);

        diffuse += received * kd / PI;
        specular += received * ks * lobe(nDotH);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
