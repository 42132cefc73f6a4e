// Toon shading: Blinn-Phong with its smooth curves cut into steps, and ink where the surface turns away.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// How many shades the lit side has.
uniform int uBands; // @range(1, 8) @default(3)
// Higher is a smaller highlight.
uniform float uExponent; // @range(1, 512, log) @default(96)
// Ink is drawn where n.v is below this.
uniform float uOutline; // @range(0, 0.6) @default(0.28)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.12)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

// As step(0, x), but blurred over one pixel so that the edge is not jagged.
float edge(float x) {
    return clamp(x / max(fwidth(x), 1e-6) + 0.5, 0.0, 1.0);
}

// max(n.l, 0), rounded up to a whole band.
float banded(float nDotL) {
    float bands = float(uBands);
    float nearest = floor(nDotL * bands + 0.5);
    float blur = max(fwidth(nDotL) * bands, 1e-6);
    return clamp((nearest + clamp((nDotL * bands - nearest) / blur + 0.5, 0.0, 1.0)) / bands, 0.0, 1.0);
}

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 ks = surfaceSpecular();
    vec3 kd = surfaceColor();
    float paper = edge(dot(n, v) - uOutline); // 0 under the ink

    vec3 ambient = paper * uAmbient * kd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < lightCount(); i++) {
        vec3 light = paper * lightAt(i, vFragPos);
        vec3 l = toLight(i, vFragPos);
        vec3 h = unit(l + v);
        float nDotL = dot(n, l);
        float nDotH = dot(n, h);

        diffuse += light * kd * banded(nDotL);
        specular += light * ks * edge(nDotL) * edge(cosinePower(nDotH, uExponent) - 0.5);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
