#version 300 es
// A mirror shows what lies along the reflected view ray, and a cube map holds what lies in every direction.
// How much is mirrored depends on the angle (Fresnel), here by Schlick's formula (1994):
//
//   F = F0 + (1 - F0) (1 - n.v) ^ 5
//
// It is ES 3.00 for the sake of textureLod().
precision highp float;

// 0 reflects 4% head-on, as glass and plastic do. 1 reflects the surface's own colour, and scatters nothing.
uniform float uMetalness; // @range(0, 1) @default(0)
// Off, the surface reflects F0 at every angle.
uniform bool uFresnel; // @default(1)
// Reads a smaller copy of the cube map: a cheap stand-in for a rough surface.
uniform float uBlur; // @range(0, 1) @default(0)

uniform samplerCube uSky; // linear light
uniform vec3 uCameraPos;
uniform vec3 uKd;
uniform float uMetallic; // the material's, where it is higher than the slider

in vec3 vFragPos; // world space
in vec3 vNormal;  // world space

out vec4 fragColor;

#include "lib/gamma.glsl"
#include "lib/math.glsl"

// What lies along a direction: sharp at blur 0, and averaged down to two texels a face at 1.
vec3 sky(vec3 direction, float blur) {
    float levels = log2(float(textureSize(uSky, 0).x)) - 1.0;
    return textureLod(uSky, direction, blur * levels).rgb;
}

vec3 schlick(float nDotV, vec3 f0) {
    return f0 + (1.0 - f0) * cosinePower(1.0 - nDotV, 5.0);
}

void main() {
    vec3 n = unit(vNormal);
    vec3 v = unit(uCameraPos - vFragPos);
    vec3 mirrored = reflect(-v, n);
    float nDotV = abs(dot(n, v));
    float metal = max(uMetalness, uMetallic);
    vec3 f0 = mix(vec3(0.04), uKd, metal);
    vec3 fresnel = uFresnel ? schlick(nDotV, f0) : f0;

    vec3 ambient = vec3(0.0); // the cube map is the real thing that it stands in for
    vec3 diffuse = (1.0 - fresnel) * (1.0 - metal) * uKd * sky(n, 1.0);
    vec3 specular = fresnel * sky(mirrored, uBlur);

    vec3 linear = ambient + diffuse + specular;
    fragColor = toScreen(linear);
}
