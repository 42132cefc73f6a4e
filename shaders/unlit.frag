// No lighting at all: the surface's own colour. The outline is all that is left of the shape.
#extension GL_OES_standard_derivatives : enable
precision highp float;

#include "lib/surface.glsl"

void main() {
    vec3 linear = surfaceColor();
    gl_FragColor = toScreen(linear);
}
