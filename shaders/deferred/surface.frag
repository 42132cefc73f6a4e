// The G-buffer: all that the lighting needs to know about the nearest surface at each pixel. No light is applied yet.
#extension GL_EXT_draw_buffers : enable
#extension GL_OES_standard_derivatives : enable
precision highp float;

#include "../lib/surface.glsl"

void main() {
    vec3 n = surfaceNormal();
    vec3 ks = surfaceSpecular();
    vec3 kd = surfaceColor();

    gl_FragData[0] = vec4(kd, ks.g);
    gl_FragData[1] = vec4(n, 1.0);        // world space
    gl_FragData[2] = vec4(vFragPos, 1.0); // world space; w stays 0 where there is no surface
}
