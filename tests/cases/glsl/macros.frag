#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

#define TWICE(f, x) f(f(x))
#define HALF(x) ((x) * 0.5)
#define uv (gl_FragCoord.xy / \
    u_resolution)
#define NOTHING()
#if __VERSION__ >= 300 && !defined NOT_SET && (3 * 4 % 5 << 1) == 4
    #define BLUE 0.75
#elif 1
    #error the first branch holds
#endif
#pragma optimize(off)

void main() {
    vec2 p = TWICE(HALF, uv
        * 3.0) NOTHING();
    color = vec4(p, BLUE, 1);
}
