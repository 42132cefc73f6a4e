// A point is in shadow if the shadow map holds something nearer to the light. Three ways to ask:
//
//   Hard  one texel: yes or no.
//   PCF   many texels around it, and the share that say no (Reeves, Salesin and Cook 1987).
//   PCSS  PCF with a radius that grows with the distance to whatever casts the shadow (Fernando 2005).
//
// The scene should have one light, a directional one. Lengths are in world units.
#extension GL_OES_standard_derivatives : enable
precision highp float;

uniform int uMethod; // @choice(Hard, PCF, PCSS) @default(0)
// A surface may be this far behind the map and still be lit. Too little gives acne; too much lifts shadows off.
uniform float uBias; // @range(0, 0.4) @default(0.02)
// Adds what a tilted surface needs: its depth changes from one sample to the next.
uniform bool uSlopeBias; // @default(1)
// PCF: how far around to look.
uniform float uFilterRadius; // @range(0, 0.3) @default(0.05)
// PCSS: the light's radius as an angle, in degrees. The sun's is about a quarter.
uniform float uLightSize; // @range(0, 10) @default(4)
uniform int uSamples; // @range(1, 64) @default(24) @group(More)

uniform sampler2D uShadowMap;
uniform mat4 uLightVP;

#include "../lib/blinn-phong.glsl"
#include "../lib/random.glsl"
#include "../lib/surface.glsl"

// How far in front of our point the map's surface is, at `offset` to one side. Above 0, it blocks the light.
float blockerGap(vec2 offset, float slope) {
    // The light's view is orthographic, so its rows' lengths say how much of the map one world unit is.
    float uvPerUnit = 0.5 * length(vec3(uLightVP[0].x, uLightVP[1].x, uLightVP[2].x));
    float depthPerUnit = 0.5 * length(vec3(uLightVP[0].z, uLightVP[1].z, uLightVP[2].z));
    vec3 onMap = 0.5 * (uLightVP * vec4(vFragPos, 1.0)).xyz + 0.5;
    float nearest = texture2D(uShadowMap, onMap.xy + offset * uvPerUnit).r;
    float gap = (min(onMap.z, 1.0) - nearest) / depthPerUnit;
    float bias = uBias + (uSlopeBias ? slope * (uBias + length(offset)) : 0.0);
    return gap > bias ? gap : 0.0;
}

float hard(float slope) {
    return blockerGap(vec2(0.0), slope) > 0.0 ? 0.0 : 1.0;
}

// Looks all over a disc: x is the share of it that is blocked, and y the blockers' mean gap.
vec2 search(float radius, float slope) {
    float turn = pixelTurn(gl_FragCoord.xy);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < uSamples; i++) {
        float gap = blockerGap(radius * onDisc(i, uSamples, turn), slope);
        sum += vec2(gap > 0.0, gap);
    }
    return vec2(sum.x / float(uSamples), sum.y / max(sum.x, 1.0));
}

float pcf(float radius, float slope) {
    return 1.0 - search(radius, slope).x;
}

float pcss(float slope) {
    const float FARTHEST_BLOCKER = 3.0;
    float spread = tan(radians(uLightSize));
    float meanGap = search(FARTHEST_BLOCKER * spread, slope).y;
    float penumbra = meanGap * spread; // by similar triangles
    return meanGap > 0.0 ? pcf(penumbra, slope) : hard(slope);
}

// How much of the light our point sees: 0 in shadow, 1 in the open.
float visibleShare(float nDotL) {
    if (nDotL <= 0.0) return 0.0;
    float slope = tan(acos(clamp(nDotL, 0.1, 1.0))); // depth gained for each unit across the map
    return uMethod == 0 ? hard(slope) : uMethod == 1 ? pcf(uFilterRadius, slope) : pcss(slope);
}

void main() {
    vec3 n = surfaceNormal();
    vec3 v = toEye();
    vec3 ks = surfaceSpecular();
    vec3 kd = surfaceColor();
    float visibility = visibleShare(dot(n, toLight(0, vFragPos)));
    Lighting lighting = blinnPhong(vFragPos, n, v);

    vec3 ambient = uAmbient * kd; // it comes from all around, so nothing shadows it
    vec3 diffuse = visibility * lighting.diffuse * kd;
    vec3 specular = visibility * lighting.specular * ks;

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
