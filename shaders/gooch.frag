// Gooch shading for technical drawings (Gooch et al. 1998):
//
//   diffuse = mix(cool + alpha kd, warm + beta kd, (1 + n.l) / 2)
//
// Hue shows the shape in place of brightness, so nothing is lost in shadow. Only the first light's direction counts.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// The side that faces the light.
uniform vec3 uWarm; // @color @default(0.6, 0.28, 0)
// The side that faces away.
uniform vec3 uCool; // @color @default(0, 0.05, 0.5)
// Higher is a smaller highlight.
uniform float uExponent; // @range(1, 512, log) @default(32)
// Alpha and beta: how much of the surface's own colour the cool and the warm side keep.
uniform vec2 uOwnColor; // @range(0, 1) @default(0.02, 0.2) @group(More)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 ks = surfaceSpecular();
    vec3 kd = surfaceColor();
    vec3 l = toLight(0, vFragPos);
    vec3 r = reflect(-l, n);
    float nDotL = dot(n, l);
    float rDotV = dot(r, v);

    vec3 ambient = vec3(0.0); // the cool colour does its job
    vec3 diffuse = mix(uCool + uOwnColor.x * kd, uWarm + uOwnColor.y * kd, 0.5 + 0.5 * nDotL);
    vec3 specular = nDotL > 0.0 ? ks * cosinePower(rDotV, uExponent) : vec3(0.0);

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
