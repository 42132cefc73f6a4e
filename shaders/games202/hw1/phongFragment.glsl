// Replace this with your phongShader/phongFragment.glsl. It has a hard shadow; PCF and PCSS are yours to write.
precision highp float;

// In the map's depth, 0..1. Too little gives acne; too much lifts shadows off.
uniform float uBias; // @range(0, 0.02) @default(0.002)

uniform sampler2D uShadowMap;
uniform sampler2D uSampler;
uniform vec3 uKs;
uniform vec3 uCameraPos;
uniform vec3 uLightPos;
uniform vec3 uLightIntensity;

varying highp vec3 vFragPos;
varying highp vec3 vNormal;
varying highp vec4 vPositionFromLight;
varying highp vec2 vTextureCoord;

float nearestDepth(vec2 uv) {
    vec4 digits = texture2D(uShadowMap, uv);
    return digits.r + (digits.g + (digits.b + digits.a / 256.0) / 256.0) / 256.0;
}

void main() {
    vec3 onMap = 0.5 * vPositionFromLight.xyz / vPositionFromLight.w + 0.5;
    float visibility = step(onMap.z - uBias, nearestDepth(onMap.xy));

    // As in the course, the light has one direction everywhere, yet fades by 1/r².
    vec3 toLight = uLightPos - vFragPos;
    vec3 light = visibility * uLightIntensity / dot(toLight, toLight);
    vec3 kd = pow(texture2D(uSampler, vTextureCoord).rgb, vec3(2.2));
    vec3 n = normalize(vNormal);
    vec3 l = normalize(uLightPos);
    vec3 v = normalize(uCameraPos - vFragPos);
    vec3 h = normalize(l + v);
    float nDotL = dot(n, l);
    float nDotH = dot(n, h);

    vec3 ambient = 0.05 * kd;
    vec3 diffuse = light * kd * max(nDotL, 0.0);
    vec3 specular = light * uKs * pow(max(nDotH, 0.0), 32.0);

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = vec4(pow(linear, vec3(1.0 / 2.2)), 1.0);
}
