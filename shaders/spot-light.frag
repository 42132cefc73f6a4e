// A spot light is a point light that shines only inside a cone. Every light here aims at the same point.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// From the cone's axis to its edge, in degrees.
uniform float uConeAngle; // @range(2, 80) @default(24)
// The share of that angle over which the light fades out.
uniform float uSoftness; // @range(0.01, 1) @default(0.25)
// Where the cone points, in world space.
uniform vec3 uAim; // @range(-3, 3) @default(0, 0, 0)
// Higher is a smaller highlight.
uniform float uExponent; // @range(1, 512, log) @default(64)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.02)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

// 1 inside the cone and 0 outside. Cosines shrink as angles grow, so the outer edge is the lower one.
float cone(vec3 l, vec3 axis) {
    float outer = cos(radians(uConeAngle));
    float inner = cos(radians(uConeAngle * (1.0 - uSoftness)));
    return smoothstep(outer, inner, dot(-l, axis));
}

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 ks = surfaceSpecular();
    vec3 kd = surfaceColor();

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < lightCount(); i++) {
        vec3 l = toLight(i, vFragPos);
        vec3 h = unit(l + v);
        float inCone = cone(l, unit(uAim - uLightPos[i]));
        vec3 light = inCone * lightAt(i, vFragPos);
        float nDotL = dot(n, l);
        float nDotH = dot(n, h);
        if (nDotL <= 0.0) continue;

        diffuse += light * kd * nDotL;
        specular += light * ks * cosinePower(nDotH, uExponent);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
