// One step of the wave equation. The pass reads its own last frame: red is the water's height, green its speed.
// Each texel is pulled towards the mean of its four neighbours, and that is all it takes to make ripples.

// The pull. Waves travel at its square root; much above 1.9 they would outrun the grid and blow up.
uniform float uStiffness; // @range(0.05, 1.9) @default(1)
// The share of the speed that is lost in each frame.
uniform float uDamping; // @range(0, 0.1) @default(0.006)
// Drops a second.
uniform float uRain; // @range(0, 20) @default(2)

uniform sampler2D uWater;

#include "../lib/random.glsl"

vec2 water(vec2 offset) {
    return texture(uWater, (gl_FragCoord.xy + offset) / iResolution.xy).rg;
}

// A dent with a raised lip, so that the pool holds as much water as before.
float drop(vec2 centre) {
    vec2 away = (gl_FragCoord.xy - centre * iResolution.xy) / 4.0;
    return (dot(away, away) - 1.0) * exp(-dot(away, away));
}

// A few rings to start with, since a target begins as zeros.
float firstRings(vec2 centre, float radius) {
    float fromRing = distance(gl_FragCoord.xy, centre * iResolution.xy) - radius;
    return 0.15 * sin(0.6 * fromRing) * exp(-fromRing * fromRing / 150.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 here = water(vec2(0.0));
    float around = (water(vec2(1, 0)) + water(vec2(-1, 0)) + water(vec2(0, 1)) + water(vec2(0, -1))).r / 4.0;
    float speed = (here.g + uStiffness * (around - here.r)) * (1.0 - uDamping);
    float height = here.r + speed;

    float frame = mod(float(iFrame), 4096.0);
    if (iFrame == 0) height = firstRings(vec2(0.4, 0.55), 45.0) + firstRings(vec2(0.66, 0.42), 26.0);
    if (random(vec2(frame, 1.0)) < uRain / 60.0) height += drop(vec2(random(vec2(frame, 2.0)), random(vec2(3.0, frame))));

    fragColor = vec4(height, speed, 0.0, 1.0);
}
