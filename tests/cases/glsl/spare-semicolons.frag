;
precision highp float;;
#define SIZE uniform vec2 u_resolution;
SIZE;
struct Pair { float a, b; };;

Pair halves(vec2 p) {
    for (;;) { return Pair(p.x, p.y);; }
    return Pair(0.0, 0.0);
};

void main() {
    Pair pair = halves(gl_FragCoord.xy / u_resolution);
    gl_FragColor = vec4(pair.a, pair.b, 0.5, 1.0);
};
