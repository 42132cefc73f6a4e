#version 400
uniform vec2 u_resolution;
out vec4 color;

subroutine vec3 Paint(vec2 p, inout float gain);
subroutine void Finish();
subroutine uniform Paint uPaint;
subroutine uniform Finish uFinish[2];

void main() {
    float gain = 0.5;
    color = vec4(uPaint(gl_FragCoord.xy / u_resolution, gain), 1);
    color.b = gain;
    uFinish[1]();
}

subroutine(Paint) vec3 ramp(vec2 p, inout float gain) { gain *= p.x; return vec3(p, 0); }
subroutine(Finish) void invert() { color.g = 1 - color.g; }
