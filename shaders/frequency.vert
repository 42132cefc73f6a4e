#version 300 es
// Gouraud's half of frequency.frag: the lighting is worked out here, once for each vertex.
// It is ES 3.00 for the sake of `flat`.

in vec3 aVertexPosition;
in vec3 aNormalPosition;

uniform mat4 uModelMatrix;
uniform mat4 uViewProjectionMatrix;
uniform mat3 uWorldNormalMatrix;
uniform vec3 uCameraPos;

out vec3 vFragPos;     // world space
out vec3 vNormal;      // world space
flat out vec3 vCorner; // one corner's position, the same all over its triangle
out vec3 vDiffuse;
out vec3 vSpecular;

#include "lib/blinn-phong.glsl"

void main() {
    vFragPos = (uModelMatrix * vec4(aVertexPosition, 1.0)).xyz;
    vNormal = unit(uWorldNormalMatrix * aNormalPosition);
    vCorner = vFragPos;

    Lighting lighting = blinnPhong(vFragPos, vNormal, unit(uCameraPos - vFragPos));
    vDiffuse = lighting.diffuse;
    vSpecular = lighting.specular;

    gl_Position = uViewProjectionMatrix * vec4(vFragPos, 1.0);
}
