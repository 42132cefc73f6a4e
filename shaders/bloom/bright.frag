// Keeps only the light above a threshold, in a smaller picture that is cheap to blur.
precision highp float;

// Light below this does not glow. The screen's white is 1.
uniform float uThreshold; // @range(0, 4) @default(1)

uniform sampler2D uScene;
uniform vec2 uResolution;

void main() {
    // One pixel here covers several of the scene's. Reading just one would make small highlights flicker.
    vec3 excess = vec3(0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec3 light = texture2D(uScene, (gl_FragCoord.xy + vec2(x, y) / 3.0) / uResolution).rgb;
            float peak = max(max(light.r, light.g), max(light.b, 1e-4));
            excess += light * max(peak - uThreshold, 0.0) / peak / 9.0;
        }
    }
    gl_FragColor = vec4(excess, 1.0);
}
