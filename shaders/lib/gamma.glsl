// Light adds up in linear units, but images and screens hold it raised to 1 / 2.2.
#ifndef GAMMA_GLSL
#define GAMMA_GLSL

// The result is raised to 1 / gamma for the screen. At 1 it is written as it is, and looks too dark.
uniform float uGamma; // @range(1, 3) @default(2.2) @group(More)

vec3 fromImage(vec3 stored) {
    return pow(max(stored, 0.0), vec3(2.2));
}

vec4 toScreen(vec3 light) {
    return vec4(pow(max(light, 0.0), vec3(1.0 / uGamma)), 1.0);
}

#endif
