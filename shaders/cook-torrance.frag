// Cook and Torrance's microfacet model (1982), with the GGX distribution (Walter et al. 2007):
//
//   f = (1 - F) kd / pi + D G F / (4 n.l n.v)
//
// The surface is made of tiny mirrors, and only those that face along h send the light to the eye.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// 0 is polished and 1 is dull. Its square is the formulas' alpha.
uniform float uSurfaceRoughness; // @range(0.05, 1) @default(0.35)
// A metal scatters nothing, and its highlight has its own colour.
uniform float uMetalness; // @range(0, 1) @default(0)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

// D: how many of the mirrors face along h.
float distribution(float nDotH, float alpha2) {
    float spread = nDotH * nDotH * (alpha2 - 1.0) + 1.0;
    return alpha2 / (PI * spread * spread);
}

// Smith's G is the share of them that is hidden from neither l nor v. This is one direction's part, over 2 cosine.
float unhidden(float cosine, float alpha2) {
    return 1.0 / (cosine + sqrt(alpha2 + (1.0 - alpha2) * cosine * cosine));
}

// F: how much each one reflects (Schlick 1994). It is f0 head-on, and 1 at a grazing angle.
vec3 fresnel(float vDotH, vec3 f0) {
    return f0 + (1.0 - f0) * cosinePower(1.0 - vDotH, 5.0);
}

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 kd = surfaceColor();
    vec3 f0 = mix(vec3(0.04), kd, uMetalness);
    float alpha2 = pow(uSurfaceRoughness, 4.0);
    float nDotV = max(dot(n, v), 0.0);

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < lightCount(); i++) {
        vec3 l = toLight(i, vFragPos);
        vec3 h = unit(l + v);
        float nDotL = max(dot(n, l), 0.0);
        float nDotH = dot(n, h);
        float facing = distribution(nDotH, alpha2);
        float visible = unhidden(nDotL, alpha2) * unhidden(nDotV, alpha2); // G / (4 n.l n.v)
        vec3 reflected = fresnel(dot(v, h), f0);
        vec3 received = irradiance(i, vFragPos, nDotL);

        diffuse += received * (1.0 - reflected) * (1.0 - uMetalness) * kd / PI;
        specular += received * facing * visible * reflected;
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
