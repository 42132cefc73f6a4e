// The shading of GAMES202 homework 0:
//
//   result = (0.05 kd + I / r (kd max(n.l, 0) + ks s)) ^ (1 / 2.2)
//
// As in the course, light fades by 1/r where the lecture says 1/r², and the highlight is not masked by n.l.
precision highp float;

// Phong: s = max(r.v, 0) ^ exponent. Blinn-Phong: s = max(n.h, 0) ^ exponent.
uniform int uModel; // @choice(Phong, Blinn-Phong) @default(0)
// The course uses 35 with Phong and 32 with Blinn-Phong.
uniform float uExponent; // @range(1, 512, log) @default(35) @link(4)
uniform float uAmbient; // @range(0, 1) @default(0.05)

uniform vec3 uCameraPos;
uniform vec3 uLightPos;
uniform vec3 uLightIntensity; // colour times intensity
uniform vec3 uKd;
uniform vec3 uKs;
uniform int uTextureSample;
uniform sampler2D uSampler;

varying highp vec3 vFragPos;
varying highp vec3 vNormal;
varying highp vec2 vTextureCoord;

void main() {
    vec3 painted = pow(texture2D(uSampler, vTextureCoord).rgb, vec3(2.2));
    vec3 kd = uTextureSample == 1 ? painted : uKd;
    vec3 light = uLightIntensity / distance(uLightPos, vFragPos);

    vec3 n = normalize(vNormal);
    vec3 l = normalize(uLightPos - vFragPos);
    vec3 v = normalize(uCameraPos - vFragPos);
    vec3 r = reflect(-l, n);
    vec3 h = normalize(l + v);
    float nDotL = dot(n, l);
    float rDotV = dot(r, v);
    float nDotH = dot(n, h);

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = light * kd * max(nDotL, 0.0);
    vec3 specular = light * uKs * pow(max(uModel == 0 ? rDotV : nDotH, 0.0), uExponent);

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = vec4(pow(linear, vec3(1.0 / 2.2)), 1.0);
}
