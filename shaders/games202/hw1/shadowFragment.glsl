// Replace this with your shadowShader/shadowFragment.glsl.
// The target has only 8 bits a channel, so depth is written as digits in base 256:  r + g / 256 + b / 256² + a / 256³.
precision highp float;

void main() {
    vec4 digits;
    float rest = gl_FragCoord.z;
    for (int i = 0; i < 4; i++) {
        digits[i] = floor(rest * 255.0) / 255.0; // what 8 bits hold exactly
        rest = (rest - digits[i]) * 256.0;
    }
    gl_FragColor = digits;
}
