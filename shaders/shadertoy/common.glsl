// Common: placed before each of the other tabs.

const float TAU = 6.2831853;

// The middle of the picture is (0, 0), and its top is at y = 1.
vec2 centred(vec2 pixel, vec2 resolution) {
    return (2.0 * pixel - resolution) / resolution.y;
}

vec3 rainbow(float hue) {
    return 0.5 + 0.5 * cos(TAU * (hue - vec3(0.0, 1.0, 2.0) / 3.0));
}
