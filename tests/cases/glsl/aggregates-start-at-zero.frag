precision highp float;
uniform vec2 u_resolution;

struct Tally { float marks[2]; vec2 sum; };
void bump(out float x, out Tally tally) { x += 0.02; tally.sum += 0.03; }
float fill(inout float cells[2]) { cells[1] += 0.04; return 0.0; }

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec3 total;
    for (int i = 0; i < 4; i++) {
        Tally tally, given;
        float cells[2], none = fill(cells), x;
        tally.marks[1] += 0.1;
        bump(x, given);
        total += vec3(tally.marks[1] * uv.x, cells[1] + x + none, given.sum.y + 0.1 * uv.y);
    }
    gl_FragColor = vec4(total, 1.0);
}
