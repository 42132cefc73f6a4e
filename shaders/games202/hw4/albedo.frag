// uBRDFLut: E, the share of the light that one bounce off a white metal sends back. n.v runs across, roughness up.
precision highp float;

uniform vec2 uResolution;

#include "microfacet.glsl"

const int SAMPLES = 256;

// Half vector i, about the normal z. They are as dense as D n.h is large.
vec3 halfVector(int i, float roughness) {
    float share = (float(i) + 0.5) / float(SAMPLES);
    float tan2 = pow(roughness, 4.0) * share / (1.0 - share);
    float angle = 2.39996323 * float(i);
    return normalize(vec3(sqrt(tan2) * vec2(cos(angle), sin(angle)), 1.0));
}

void main() {
    float nDotV = gl_FragCoord.x / uResolution.x;
    float roughness = gl_FragCoord.y / uResolution.y;
    vec3 v = vec3(sqrt(1.0 - nDotV * nDotV), 0.0, nDotV);

    float albedo = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        vec3 h = halfVector(i, roughness);
        float nDotL = reflect(-v, h).z;
        // f n.l over the density of l, which is D n.h / (4 v.h). D cancels.
        if (nDotL > 0.0) albedo += visibility(nDotL, nDotV, roughness) * nDotL * 4.0 * dot(v, h) / h.z;
    }
    gl_FragColor = vec4(vec3(min(albedo / float(SAMPLES), 0.999)), 1.0);
}
