// Blinn-Phong as one call, for shaders whose subject is something else. blinn-phong.frag spells it out.

#include "lights.glsl"

// Higher is a smaller highlight.
uniform float uExponent; // @range(1, 512, log) @default(64)
// ka: a stand-in for all the light that has bounced around the room.
uniform float uAmbient; // @range(0, 1) @default(0.05)

// The light that a white surface would send from p towards v, summed over the lights.
struct Lighting {
    vec3 diffuse;
    vec3 specular;
};

Lighting blinnPhong(vec3 p, vec3 n, vec3 v) {
    Lighting sum = Lighting(vec3(0.0), vec3(0.0));
    for (int i = 0; i < lightCount(); i++) {
        vec3 light = lightAt(i, p);
        vec3 l = toLight(i, p);
        float nDotL = dot(n, l);
        float nDotH = dot(n, unit(l + v));
        if (nDotL <= 0.0) continue;

        sum.diffuse += light * nDotL;
        sum.specular += light * cosinePower(nDotH, uExponent);
    }
    return sum;
}
