// Numbers that look random, but are the same every time.

// 0..1
float random(vec2 seed) {
    vec2 mixed = fract(seed * vec2(0.3719, 0.5863) + 0.137) * 47.0;
    return fract(mixed.x * mixed.y * (mixed.x + mixed.y + 3.7));
}

// 0..1, gliding between a random number at each whole point.
float smoothNoise(vec2 p) {
    vec2 cell = floor(p);
    vec2 blend = smoothstep(0.0, 1.0, fract(p));
    float below = mix(random(cell), random(cell + vec2(1.0, 0.0)), blend.x);
    float above = mix(random(cell + vec2(0.0, 1.0)), random(cell + vec2(1.0, 1.0)), blend.x);
    return mix(below, above, blend.y);
}

// Point i of `count`, spread evenly over the unit disc as a sunflower's seeds are, and turned by `turn` radians.
vec2 onDisc(int i, int count, float turn) {
    const float GOLDEN_ANGLE = 2.39996323;
    float angle = float(i) * GOLDEN_ANGLE + turn;
    return sqrt((float(i) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// One of 16 angles for each pixel of a 4 x 4 block, with neighbours far apart.
float pixelTurn(vec2 pixel) {
    vec2 inBlock = mod(floor(pixel), 4.0);
    return radians(360.0) * fract((inBlock.x + 4.0 * inBlock.y) * 7.0 / 16.0);
}
