// The lighting equation, in world space:
//
//   result = ambient + diffuse + specular
//          = ka kd + sum over lights of E (kd max(n.l, 0) + ks s)
//
//   Phong (1975):        s = max(r.v, 0) ^ exponent
//   Blinn-Phong (1977):  s = max(n.h, 0) ^ exponent
//
// n is the normal, l points to the light, v to the eye, r is l mirrored about n, and h is halfway from l to v.
// E is the light that arrives, kd the surface's colour and ks the colour of its highlight.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// Phong measures from the mirror direction to the eye; Blinn-Phong, from the normal to the half vector.
uniform int uModel; // @choice(Phong, Blinn-Phong) @default(1)
// Higher is a smaller highlight. Blinn-Phong needs about 4 times Phong's for the same size.
uniform float uExponent; // @range(1, 512, log) @default(32) @link(4)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)
// Multiplies the material's ks.
uniform float uSpecularStrength; // @range(0, 4) @default(1) @group(More)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 ks = surfaceSpecular() * uSpecularStrength;
    vec3 kd = surfaceColor();
    vec3 emitted = uKe;

    vec3 ambient = uAmbient * kd + emitted;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < lightCount(); i++) {
        vec3 light = lightAt(i, vFragPos);
        vec3 l = toLight(i, vFragPos);
        vec3 r = reflect(-l, n);
        vec3 h = unit(l + v);
        float nDotL = dot(n, l);
        float rDotV = dot(r, v);
        float nDotH = dot(n, h);
        float cosine = uModel == 0 ? rDotV : nDotH;
        // A light behind the surface makes no highlight.
        float highlight = nDotL > 0.0 ? cosinePower(cosine, uExponent) : 0.0;

        diffuse += light * kd * max(nDotL, 0.0);
        specular += light * ks * highlight;
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
