// Buffer A: sparks, drawn over a faded copy of the last frame. Hold the mouse button to add your own.
// iChannel0: Buffer A

const int SPARKS = 12;

float spark(vec2 p, vec2 centre) {
    return exp(-900.0 * dot(p - centre, p - centre));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = centred(fragCoord, iResolution.xy);
    vec3 light = 0.97 * texture(iChannel0, fragCoord / iResolution.xy).rgb;

    for (int i = 0; i < SPARKS; i++) {
        float share = float(i) / float(SPARKS);
        float angle = TAU * share + 0.6 * iTime;
        float radius = 0.55 + 0.25 * sin(3.0 * TAU * share + 2.0 * iTime);
        light += rainbow(share) * spark(p, radius * vec2(cos(angle), sin(angle)));
    }
    if (iMouse.z > 0.0) light += spark(p, centred(iMouse.xy, iResolution.xy));

    fragColor = vec4(light, 1.0);
}
