// Blinn-Phong as GAMES101 writes it, with the numbers of its homework 3:
//
//   L = ka Ia + sum over lights of I / r² (kd max(n.l, 0) + ks max(n.h, 0) ^ p)
//
// As there, the ambient term has no kd, the highlight is not masked by n.l, and the result is not gamma-encoded.
precision highp float;

// p
uniform float uExponent; // @range(1, 512, log) @default(150)
// ka
uniform float uAmbient; // @range(0, 0.05) @default(0.005)
// Ia
uniform float uAmbientIntensity; // @range(0, 20) @default(10) @group(More)

uniform vec3 uCameraPos;
uniform vec3 uKd;
uniform vec3 uKs;
uniform vec3 uLightPos[2];
uniform vec3 uLightIntensity[2];

varying highp vec3 vFragPos; // world space
varying highp vec3 vNormal;  // world space

void main() {
    vec3 n = normalize(vNormal);
    vec3 v = normalize(uCameraPos - vFragPos);

    vec3 ambient = vec3(uAmbient * uAmbientIntensity);
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < 2; i++) {
        vec3 toLight = uLightPos[i] - vFragPos;
        vec3 light = uLightIntensity[i] / dot(toLight, toLight);
        vec3 l = normalize(toLight);
        vec3 h = normalize(l + v);
        float nDotL = dot(n, l);
        float nDotH = dot(n, h);

        diffuse += light * uKd * max(nDotL, 0.0);
        specular += light * uKs * pow(max(nDotH, 0.0), uExponent);
    }

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = vec4(linear, 1.0);
}
