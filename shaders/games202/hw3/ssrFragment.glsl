// Replace this with your ssrShader/ssrFragment.glsl. It has direct light and one mirror ray, which shows that all five
// targets are in place. Indirect light is yours to write.
precision highp float;

// How much of the mirror ray's light is added on a level surface.
uniform float uMirror; // @range(0, 1) @default(0.5)

uniform vec3 uCameraPos;
uniform vec3 uLightDir;
uniform vec3 uLightRadiance;
uniform sampler2D uGDiffuse;
uniform sampler2D uGDepth;
uniform sampler2D uGNormalWorld;
uniform sampler2D uGShadow;
uniform sampler2D uGPosWorld;

varying highp vec4 vPosWorld;
varying highp mat4 vWorldToScreen;

const float PI = 3.14159265;
const float STRIDE = 0.06; // world units

// Where a point of the world is in the G-buffer (xy), and its depth (z).
vec3 onScreen(vec3 p) {
    vec4 clip = vWorldToScreen * vec4(p, 1.0);
    return vec3(0.5 * clip.xy / clip.w + 0.5, clip.w);
}

vec3 directLight(vec2 uv) {
    vec3 kd = pow(texture2D(uGDiffuse, uv).rgb, vec3(2.2));
    float nDotL = dot(texture2D(uGNormalWorld, uv).xyz, normalize(uLightDir));
    return kd * (0.03 + texture2D(uGShadow, uv).r * uLightRadiance * max(nDotL, 0.0) / PI);
}

// Walks along a ray until it is just behind a surface that faces it.
vec3 lightAlong(vec3 p, vec3 direction) {
    for (int i = 1; i <= 64; i++) {
        vec3 at = onScreen(p + float(i) * STRIDE * direction);
        if (at.xy != clamp(at.xy, 0.0, 1.0)) break;
        float behind = at.z - texture2D(uGDepth, at.xy).r;
        bool touches = behind > 0.0 && behind < 3.0 * STRIDE;
        if (touches && dot(texture2D(uGNormalWorld, at.xy).xyz, direction) < 0.0) return directLight(at.xy);
    }
    return vec3(0.0);
}

void main() {
    vec2 uv = onScreen(vPosWorld.xyz).xy;
    vec3 p = texture2D(uGPosWorld, uv).xyz;
    vec3 n = texture2D(uGNormalWorld, uv).xyz;
    vec3 v = normalize(uCameraPos - p);

    vec3 diffuse = directLight(uv);
    vec3 specular = uMirror * smoothstep(0.9, 1.0, n.y) * lightAlong(p, reflect(-v, n));

    vec3 linear = diffuse + specular;
    gl_FragColor = vec4(pow(linear, vec3(1.0 / 2.2)), 1.0);
}
