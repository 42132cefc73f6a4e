// The point that a fragment shader is asked to light, from what lighting.vert hands on.
// The including file enables GL_OES_standard_derivatives.

#include "material.glsl"
#include "math.glsl"

uniform vec3 uCameraPos;

varying highp vec3 vFragPos; // world space
varying highp vec3 vNormal;  // world space
varying highp vec2 vTextureCoord;
varying highp vec3 vColor;

// v: the unit vector towards the eye.
vec3 toEye() {
    return unit(uCameraPos - vFragPos);
}

// The triangle's own normal, on the side that we see: the steps to the next pixels both lie in its plane.
vec3 faceNormal() {
    vec3 face = unit(cross(dFdx(vFragPos), dFdy(vFragPos)));
    return dot(face, uCameraPos - vFragPos) < 0.0 ? -face : face;
}

// n: the smooth normal, brought back to length 1 and turned to the side that we see, whatever the winding.
vec3 surfaceNormal() {
    return unit(dot(vNormal, faceNormal()) < 0.0 ? -vNormal : vNormal);
}

// kd, with the model's vertex colours.
vec3 surfaceColor() {
    return diffuseColor(vTextureCoord) * vColor;
}
