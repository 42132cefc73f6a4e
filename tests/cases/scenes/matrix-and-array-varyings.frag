precision highp float;
uniform float u_time;
varying mat2 vTurns[2];
varying vec2 vTaps[3];
varying vec4 vNeverWritten;
varying mat3 vFrame;

void main() {
    vec3 framed = 0.5 + 0.3 * vFrame * vec3(0.6, 0.2, 0.4);
    gl_FragColor = vec4(framed.x, vTurns[0] * vTurns[1] * vTaps[2] + vTaps[0] * 0.3 * u_time, 1.0);
}
