#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

int calls;
bool more(int limit) { return ++calls < limit; }
float firstAbove(float x) { for (float f = 0.0;; f += 0.125) if (f > x) return f; }

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    int n = 0;
    do { if (calls == 2) continue; n++; } while (uv.x > 0.2 && more(int(uv.y * 8.0)) || n < 1);
    float sum = 0.0;
    for (int i = 0, j = 9; i < j && sum < 0.9; i += uv.x > 0.5 ? 2 : 1, j--) sum += 0.125;
    while (true) { if (sum > uv.y) break; sum += 0.25; }
    do { break; } while (true);
    color = vec4(float(n) / 8.0, sum, firstAbove(uv.x), 1);
}
