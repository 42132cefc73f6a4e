// Ward's brushed metal (1992): a highlight with one width along the grooves, t, and another across them, b.
//
//   f = ks exp(-((h.t / ax)² + (h.b / ay)²) / (n.h)²) / (4 pi ax ay sqrt(n.l n.v))
#extension GL_OES_standard_derivatives : enable
precision highp float;

// ax: the roughness along the grooves, which run round the y axis.
uniform float uAlong; // @range(0.03, 0.6, log) @default(0.08)
// ay: the roughness across them. The highlight stretches the rougher way.
uniform float uAcross; // @range(0.03, 0.6, log) @default(0.4)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)

#include "lib/lights.glsl"
#include "lib/surface.glsl"

float lobe(vec3 n, vec3 h, float nDotL, float nDotV) {
    vec3 t = unit(cross(vec3(0.0, 1.0, 1e-6), n)); // tilted a little, so that a level surface has grooves too
    vec3 b = cross(n, t);
    vec2 slope = vec2(dot(h, t) / uAlong, dot(h, b) / uAcross) / max(dot(n, h), 1e-4);
    return exp(-dot(slope, slope)) / (4.0 * PI * uAlong * uAcross * sqrt(max(nDotL * nDotV, 1e-6)));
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
        float nDotL = dot(n, l);
        vec3 received = irradiance(i, vFragPos, nDotL);

        diffuse += received * kd / PI;
        specular += received * ks * lobe(n, h, nDotL, dot(n, v));
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
