// Normal mapping: a texture tilts the normal at every pixel. The light sees bumps, but the outline stays straight.
// The map is in tangent space: x along u, y along v, z out of the surface.
#extension GL_OES_standard_derivatives : enable
precision highp float;

// Multiplies the tilt. At 0 the surface is as flat as its triangles.
uniform float uBumpiness; // @range(0, 3) @default(1)
uniform sampler2D uNormalMap;

varying highp vec3 vTangent;   // world space
varying highp vec3 vBitangent; // world space

#include "lib/blinn-phong.glsl"
#include "lib/surface.glsl"

vec3 mappedNormal() {
    vec3 tilt = texture2D(uNormalMap, vTextureCoord).xyz * 2.0 - 1.0;
    mat3 tangentToWorld = mat3(unit(vTangent), unit(vBitangent), surfaceNormal());
    return unit(tangentToWorld * vec3(uBumpiness * tilt.xy, tilt.z));
}

void main() {
    vec3 n = mappedNormal();
    vec3 ks = surfaceSpecular();
    vec3 kd = surfaceColor();
    Lighting lighting = blinnPhong(vFragPos, n, toEye());

    vec3 ambient = uAmbient * kd;
    vec3 diffuse = lighting.diffuse * kd;
    vec3 specular = lighting.specular * ks;

    vec3 linear = ambient + diffuse + specular;
    gl_FragColor = toScreen(linear);
}
