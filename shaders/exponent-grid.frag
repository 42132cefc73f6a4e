// Blinn-Phong with the exponent taken from each model's material (an MTL file's Ns), so one scene can hold many.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)
uniform float uShininess;

#include "lib/lights.glsl"
#include "lib/surface.glsl"

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 ks = surfaceSpecular();
    vec3 kd = surfaceColor();

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < lightCount(); i++) {
        vec3 light = lightAt(i, vFragPos);
        vec3 l = toLight(i, vFragPos);
        vec3 h = unit(l + v);
        float nDotL = dot(n, l);
        float nDotH = dot(n, h);
        if (nDotL <= 0.0) continue; // the light is behind the surface

        diffuse += light * kd * nDotL;
        specular += light * ks * cosinePower(nDotH, uShininess);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
