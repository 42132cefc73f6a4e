// Replace this with your KullaContyFragment.glsl or PBRFragment.glsl.
// One bounce off the microfacets loses the light that they hide from each other, so rough metal looks too dark.
// Kulla and Conty (2017) put that light back as a second, broad lobe:
//
//   fms = (1 - E(n.l)) (1 - E(n.v)) / (pi (1 - Eavg))
precision highp float;

// Off, only one bounce is counted.
uniform bool uKullaConty; // @default(1)

uniform vec3 uCameraPos;
uniform vec3 uLightDir;
uniform vec3 uLightRadiance;
uniform float uMetallic;
uniform float uRoughness;
uniform sampler2D uAlbedoMap;
uniform sampler2D uBRDFLut;
uniform sampler2D uEavgLut;

varying highp vec3 vFragPos; // world space
varying highp vec3 vNormal;  // world space
varying highp vec2 vTextureCoord;

#include "microfacet.glsl"

float lost(float cosine) {
    return 1.0 - texture2D(uBRDFLut, vec2(cosine, uRoughness)).r;
}

vec3 laterBounces(float nDotL, float nDotV, vec3 f0) {
    float average = texture2D(uEavgLut, vec2(0.5, uRoughness)).r;
    vec3 meanFresnel = mix(f0, vec3(1.0), 1.0 / 21.0); // Schlick's F over all directions
    vec3 tint = meanFresnel * average / (1.0 - meanFresnel * (1.0 - average)); // each bounce colours the light again
    return tint * lost(nDotL) * lost(nDotV) / (PI * (1.0 - average));
}

void main() {
    vec3 f0 = mix(vec3(0.04), pow(texture2D(uAlbedoMap, vTextureCoord).rgb, vec3(2.2)), uMetallic);
    vec3 n = normalize(vNormal);
    vec3 l = normalize(uLightDir);
    vec3 v = normalize(uCameraPos - vFragPos);
    vec3 h = normalize(l + v);
    float nDotL = max(dot(n, l), 0.0);
    float nDotV = max(dot(n, v), 0.0);
    float nDotH = dot(n, h);

    float roughness = max(uRoughness, 0.05); // a perfect mirror's lobe has no width
    vec3 fresnel = mix(f0, vec3(1.0), pow(max(1.0 - dot(v, h), 0.0), 5.0));
    vec3 firstBounce = distribution(nDotH, roughness) * visibility(nDotL, nDotV, roughness) * fresnel;
    vec3 brdf = firstBounce + (uKullaConty ? laterBounces(nDotL, nDotV, f0) : vec3(0.0));
    vec3 specular = uLightRadiance * brdf * nDotL;

    vec3 linear = specular;
    gl_FragColor = vec4(pow(linear / (1.0 + linear), vec3(1.0 / 2.2)), 1.0);
}
