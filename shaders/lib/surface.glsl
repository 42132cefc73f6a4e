// The point that a fragment shader is asked to light, from what lighting.vert hands on.
// The including file enables GL_OES_standard_derivatives.

#include "gamma.glsl"
#include "math.glsl"

uniform vec3 uCameraPos;

// The material. Where a model has no map, the sampler holds its plain value.
uniform vec3 uKd;
uniform vec3 uKe;           // light that the surface gives off by itself
uniform int uTextureSample; // 1 if there is a diffuse map
uniform sampler2D uSampler;
uniform sampler2D uSpecularMap;
uniform sampler2D uAlphaMap;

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

// ks: the share of each colour that is reflected as a highlight.
vec3 surfaceSpecular() {
    return texture2D(uSpecularMap, vTextureCoord).rgb;
}

// kd: the share that is scattered evenly. Where a map cuts leaves or hair out of a triangle, the pixel ends here.
vec3 surfaceColor() {
    vec3 painted = fromImage(texture2D(uSampler, vTextureCoord).rgb);
    if (texture2D(uAlphaMap, vTextureCoord).r < 0.5) discard;
    return (uTextureSample == 1 ? painted : uKd) * fromImage(vColor);
}
