// What the surface is made of, at texture coordinate uv. Where a model has no map, the sampler holds its plain value.

#include "gamma.glsl"

uniform vec3 uKd;
uniform vec3 uKe; // light that the surface gives off by itself
uniform int uTextureSample; // 1 if there is a diffuse map
uniform sampler2D uSampler;
uniform sampler2D uSpecularMap;
uniform sampler2D uAlphaMap;

// kd: the share of each colour that is scattered evenly.
vec3 diffuseColor(vec2 uv) {
    vec3 painted = fromImage(texture2D(uSampler, uv).rgb);
    return uTextureSample == 1 ? painted : uKd;
}

// ks: the share that is reflected as a highlight.
vec3 specularColor(vec2 uv) {
    return texture2D(uSpecularMap, uv).rgb;
}

// Leaves, hair and fences are cut out of whole triangles by a map.
bool isCutOut(vec2 uv) {
    return texture2D(uAlphaMap, uv).r < 0.5;
}
