precision highp float;
uniform vec2 u_resolution;

uniform float u_time;
float aspect = u_resolution.x / u_resolution.y;
vec2 sway = vec2(sin(u_time), aspect) * 0.25;
float param = 0.25;

float lift(float x) { float param = x + param; return param; }

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    gl_FragColor = vec4(uv * sway + 0.3, lift(uv.x * 0.5), 1.0);
}
