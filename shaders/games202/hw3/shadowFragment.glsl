// Replace this with your shadowShader/shadowFragment.glsl. The course keeps depth from 0 to 100 in a float target.
precision highp float;

void main() {
    float depth = 100.0 * gl_FragCoord.z;
    gl_FragColor = vec4(depth, depth, depth, 1.0);
}
