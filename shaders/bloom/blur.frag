#version 300 es
// A Gaussian blur along one axis. Across and then up is the same as a round one, for 2 n samples in place of n².
// It is ES 3.00 for the sake of textureSize().
precision highp float;

// How far the glow reaches, as a share of the picture's height.
uniform float uGlowRadius; // @range(0.01, 0.2) @default(0.1)
// (1, 0) or (0, 1); each pass sets its own.
uniform vec2 uAxis; // @group(More)

uniform sampler2D uSource;
uniform sampler2D uScene; // only for its shape, so that the glow is round in any window
uniform vec2 uResolution;

out vec4 fragColor;

const int TAPS = 16; // to each side

void main() {
    vec2 size = vec2(textureSize(uScene, 0));
    vec2 reach = uGlowRadius * uAxis * size.y / size;
    vec2 uv = gl_FragCoord.xy / uResolution;

    vec4 sum = vec4(0.0); // the weights add up in w
    for (int i = -TAPS; i <= TAPS; i++) {
        float along = float(i) / float(TAPS);
        float weight = exp(-6.0 * along * along);
        sum += weight * vec4(texture(uSource, uv + along * reach).rgb, 1.0);
    }
    fragColor = sum / sum.w;
}
