// The scene's lights, as seen from a point p. Everything is in world space.

#include "math.glsl"

const int MAX_LIGHTS = 8;

uniform int uLightCount;
uniform vec3 uLightPos[MAX_LIGHTS];
uniform vec3 uLightIntensity[MAX_LIGHTS]; // colour times intensity
uniform bool uLightDirectional[MAX_LIGHTS];
uniform vec3 uLightDir[MAX_LIGHTS]; // towards a directional light

// How a point light fades with distance r. Real light follows 1/r².
uniform int uFalloff; // @choice(none, 1/r, 1/r²) @default(1) @group(More)

int lightCount() {
    return uLightCount < MAX_LIGHTS ? uLightCount : MAX_LIGHTS;
}

// l: the unit vector towards light i.
vec3 toLight(int i, vec3 p) {
    return uLightDirectional[i] ? uLightDir[i] : unit(uLightPos[i] - p);
}

// What arrives from light i, on a surface that faces it squarely.
vec3 lightAt(int i, vec3 p) {
    float radius = max(distance(uLightPos[i], p), 1e-9);
    float spread = uFalloff == 2 ? radius * radius : uFalloff == 1 ? radius : 1.0;
    return uLightDirectional[i] ? uLightIntensity[i] : uLightIntensity[i] / spread;
}

// What a BRDF is multiplied by. Its pi cancels Lambert's kd / pi, so a light is as bright here as in the plain models.
vec3 irradiance(int i, vec3 p, float nDotL) {
    return PI * lightAt(i, p) * max(nDotL, 0.0);
}
