// Image: what reaches the screen.
// iChannel0: Buffer A

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = centred(fragCoord, iResolution.xy);
    vec3 night = vec3(0.004, 0.006, 0.02) / (1.0 + dot(p, p));
    vec3 light = night + texture(iChannel0, fragCoord / iResolution.xy).rgb;
    fragColor = vec4(pow(1.0 - exp(-light), vec3(1.0 / 2.2)), 1.0);
}
