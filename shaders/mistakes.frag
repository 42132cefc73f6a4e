// Blinn-Phong with the usual mistakes, each behind a switch. With all of them off it is right.
precision highp float;

// Mistake: the blended normal is used as it comes, shorter than 1 between the vertices.
uniform bool uSkipNormalize; // @default(0)
// Mistake: n.l is used without max(), so a light behind the surface takes light away.
uniform bool uSkipMax; // @default(0)
// Mistake: the highlight is added even where the light is behind the surface.
uniform bool uShineThrough; // @default(0)
// Higher is a smaller highlight.
uniform float uExponent; // @range(1, 512, log) @default(32)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)

uniform vec3 uCameraPos;
uniform vec3 uKd;
uniform vec3 uKs;

varying highp vec3 vFragPos;
varying highp vec3 vNormal;

#include "lib/gamma.glsl"
#include "lib/lights.glsl"

void main() {
    vec3 n = uSkipNormalize ? vNormal : unit(vNormal);
    vec3 v = unit(uCameraPos - vFragPos);

    vec3 ambient = uAmbient * uKd;
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < lightCount(); i++) {
        vec3 light = lightAt(i, vFragPos);
        vec3 l = toLight(i, vFragPos);
        vec3 h = unit(l + v);
        float nDotL = dot(n, l);
        float nDotH = dot(n, h);

        diffuse += light * uKd * (uSkipMax ? nDotL : max(nDotL, 0.0));
        if (nDotL > 0.0 || uShineThrough) specular += light * uKs * cosinePower(nDotH, uExponent);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
