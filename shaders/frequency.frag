#version 300 es
// One lighting formula, worked out once for each triangle, each vertex (Gouraud 1971) or each pixel (Phong 1975).
precision highp float;
precision highp int;

// How often the lighting is worked out: for each triangle, each vertex or each pixel.
uniform int uShading; // @choice(Flat, Gouraud, Per pixel) @default(2)
uniform vec3 uCameraPos;
uniform vec3 uKd;
uniform vec3 uKs;

in vec3 vFragPos;
in vec3 vNormal;
flat in vec3 vCorner;
in vec3 vDiffuse;
in vec3 vSpecular;

out vec4 fragColor;

#include "lib/blinn-phong.glsl"
#include "lib/gamma.glsl"

// One point and one normal for the whole triangle, so one colour.
Lighting perTriangle() {
    vec3 n = unit(cross(dFdx(vFragPos), dFdy(vFragPos)));
    return blinnPhong(vCorner, n, unit(uCameraPos - vCorner));
}

// The corners' colours, blended. A highlight that falls between them is lost.
Lighting perVertex() {
    return Lighting(vDiffuse, vSpecular);
}

// The corners' normals, blended and then lit.
Lighting perPixel() {
    return blinnPhong(vFragPos, unit(vNormal), unit(uCameraPos - vFragPos));
}

void main() {
    Lighting lighting;
    if (uShading == 0) lighting = perTriangle();
    else if (uShading == 1) lighting = perVertex();
    else lighting = perPixel();

    vec3 ambient = uAmbient * uKd;
    vec3 diffuse = lighting.diffuse * uKd;
    vec3 specular = lighting.specular * uKs;

    vec3 linear = ambient + diffuse + specular;
    fragColor = toScreen(linear);
}
