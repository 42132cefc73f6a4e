// Shows the simulation as a pool: the water's slope bends our view of the tiles, and catches the sun.

// How far the slope shifts the tiles.
uniform float uRefraction; // @range(0, 1) @default(0.25)

uniform sampler2D uWater;

vec3 tiles(vec2 p) {
    vec2 toEdge = 0.5 - abs(fract(8.0 * p) - 0.5);
    float grout = 1.0 - smoothstep(0.015, 0.05, min(toEdge.x, toEdge.y));
    return mix(vec3(0.02, 0.22, 0.38), vec3(0.2, 0.5, 0.62), grout);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // The simulation is square, and fills the picture's longer side.
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / max(iResolution.x, iResolution.y) + 0.5;
    vec3 texel = vec3(1.0 / vec2(textureSize(uWater, 0)), 0.0);
    float height = texture(uWater, uv).r;
    vec2 slope = vec2(
        texture(uWater, uv + texel.xz).r - texture(uWater, uv - texel.xz).r,
        texture(uWater, uv + texel.zy).r - texture(uWater, uv - texel.zy).r);

    vec3 n = normalize(vec3(-3.0 * slope, 1.0)); // z points at the eye
    vec3 l = normalize(vec3(-0.5, 0.6, 0.7));
    vec3 h = normalize(l + vec3(0.0, 0.0, 1.0));
    float nDotL = dot(n, l);
    float nDotH = dot(n, h);
    vec3 kd = tiles(1.5 * uv + uRefraction * 0.3 * slope);

    vec3 ambient = 0.1 * kd;
    vec3 diffuse = kd * max(nDotL, 0.0);
    vec3 specular = vec3(0.8) * pow(max(nDotH, 0.0), 90.0);

    vec3 linear = ambient + diffuse + specular;
    fragColor = vec4(pow(linear, vec3(1.0 / 2.2)), 1.0);
}
