// uEavgLut: E averaged over all directions, 2 times the integral of E(mu) mu. Roughness runs up; each row is one value.
precision highp float;

uniform sampler2D uBRDFLut;
uniform vec2 uResolution;

const int SAMPLES = 64;

void main() {
    float roughness = gl_FragCoord.y / uResolution.y;
    float average = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float mu = (float(i) + 0.5) / float(SAMPLES);
        average += 2.0 * texture2D(uBRDFLut, vec2(mu, roughness)).r * mu / float(SAMPLES);
    }
    gl_FragColor = vec4(vec3(average), 1.0);
}
