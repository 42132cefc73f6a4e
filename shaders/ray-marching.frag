// Blinn-Phong with no triangles, in Shadertoy's style. The scene is a function that gives the distance to the nearest
// surface, and a ray steps forward by that distance until it touches (sphere tracing, Hart 1996). Drag to turn it.

// Higher is a smaller highlight.
uniform float uExponent; // @range(1, 512, log) @default(64)
// How far apart two shapes start to melt together.
uniform float uMelt; // @range(0.01, 1) @default(0.45)
// ka: the light of the sky.
uniform float uAmbient; // @range(0, 1) @default(0.2)

const vec3 SKY = vec3(0.5, 0.62, 0.8);
const vec3 SUN = vec3(1.0, 0.9, 0.75);
const float FAR = 30.0;

// As min(), with the corner rounded off.
float melt(float a, float b) {
    float overlap = max(uMelt - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * uMelt);
}

float sculpture(vec3 p) {
    float ring = length(vec2(length(p.xz) - 0.95, p.y - 0.28)) - 0.28;
    float ball = length(p - vec3(0.0, 1.0 + 0.35 * cos(iTime), 0.0)) - 0.55;
    float moon = length(p - vec3(0.95 * cos(0.7 * iTime), 0.85, 0.95 * sin(0.7 * iTime))) - 0.26;
    return melt(melt(ring, ball), moon);
}

float scene(vec3 p) {
    return min(sculpture(p), p.y);
}

// How far the ray goes before it touches.
float march(vec3 origin, vec3 direction) {
    float travelled = 0.0;
    for (int i = 0; i < 128 && travelled < FAR; i++) {
        float gap = scene(origin + travelled * direction);
        if (gap < 0.0005 * travelled) break;
        travelled += gap;
    }
    return travelled;
}

// The normal is the direction in which the distance grows fastest.
vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.001, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

// 1 in the sun and 0 in shadow. A ray that only just misses the sculpture is in half shadow.
float sunlight(vec3 p, vec3 l) {
    float clear = 1.0;
    float travelled = 0.05;
    for (int i = 0; i < 48 && travelled < 4.0; i++) {
        float gap = sculpture(p + travelled * l);
        clear = min(clear, 10.0 * gap / travelled);
        travelled += clamp(gap, 0.02, 0.2);
    }
    return smoothstep(0.0, 1.0, clear);
}

vec3 colorAt(vec3 p) {
    float checker = mod(floor(p.x) + floor(p.z), 2.0);
    return sculpture(p) < p.y ? vec3(0.75, 0.16, 0.06) : vec3(0.36 + 0.1 * checker);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float turn = 0.4 - 6.2832 * iMouse.x / iResolution.x;
    vec3 eye = vec3(4.5 * sin(turn), 2.2, 4.5 * cos(turn));
    vec3 forward = normalize(vec3(0.0, 0.7, 0.0) - eye);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec2 screen = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec3 ray = normalize(screen.x * right + screen.y * cross(right, forward) + 2.6 * forward);

    float travelled = min(march(eye, ray), FAR);
    vec3 p = eye + travelled * ray;
    vec3 n = normalAt(p);
    vec3 v = -ray;
    vec3 l = normalize(vec3(-0.5, 0.75, 0.45));
    vec3 h = normalize(l + v);
    float nDotL = dot(n, l);
    float nDotH = dot(n, h);
    vec3 kd = colorAt(p);
    vec3 light = nDotL > 0.0 ? SUN * sunlight(p, l) : vec3(0.0);
    float haze = smoothstep(4.0, 22.0, travelled);

    vec3 ambient = mix(uAmbient * SKY * kd * (1.0 + 0.5 * n.y), SKY, haze);
    vec3 diffuse = (1.0 - haze) * light * kd * max(nDotL, 0.0);
    vec3 specular = (1.0 - haze) * light * 0.6 * pow(max(nDotH, 0.0), uExponent);

    vec3 linear = ambient + diffuse + specular;
    fragColor = vec4(pow(linear, vec3(1.0 / 2.2)), 1.0);
}
