// Deferred shading: each pixel is lit once, from the G-buffer, however many triangles were drawn over it.
precision highp float;

// How strongly creases darken the ambient light. 0 turns it off.
uniform float uOcclusion; // @range(0, 4) @default(2)

uniform sampler2D uGColor;
uniform sampler2D uGNormal;
uniform sampler2D uGPosition;
uniform sampler2D uOpenness;
uniform vec3 uCameraPos;
uniform vec2 uResolution;

#include "../lib/blinn-phong.glsl"
#include "../lib/gamma.glsl"

// The occlusion's noise repeats every 4 pixels, so the mean of a 4 x 4 block removes it.
// Pixels that face another way are left out, which keeps edges sharp.
float smoothOpenness(vec3 n) {
    vec2 sum = vec2(0.0);
    for (int y = -2; y < 2; y++) {
        for (int x = -2; x < 2; x++) {
            vec2 uv = (gl_FragCoord.xy + vec2(x, y)) / uResolution;
            float alike = step(0.8, dot(n, texture2D(uGNormal, uv).xyz));
            sum += alike * vec2(texture2D(uOpenness, uv).r, 1.0);
        }
    }
    return sum.x / max(sum.y, 1.0);
}

void main() {
    vec2 uv = gl_FragCoord.xy / uResolution;
    vec4 p = texture2D(uGPosition, uv);
    vec3 n = texture2D(uGNormal, uv).xyz;
    vec4 material = texture2D(uGColor, uv);
    vec3 kd = material.rgb;
    float ks = material.a;
    float openness = pow(max(smoothOpenness(n), 1e-3), uOcclusion);
    if (p.w == 0.0) discard;
    Lighting lighting = blinnPhong(p.xyz, n, unit(uCameraPos - p.xyz));

    vec3 ambient = uAmbient * openness * kd;
    vec3 diffuse = lighting.diffuse * kd;
    vec3 specular = lighting.specular * ks;

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
