// Replace this with your gbufferShader/gbufferFragment.glsl. It fills the five targets, in the course's order.
#extension GL_EXT_draw_buffers : enable
precision highp float;

uniform sampler2D uKd;
uniform sampler2D uShadowMap;

varying highp vec4 vPosWorld;
varying highp vec3 vNormalWorld;
varying highp vec2 vTextureCoord;
varying highp float vDepth;
varying highp mat4 vWorldToLight;

void main() {
    vec3 n = normalize(vNormalWorld);
    vec3 lifted = vPosWorld.xyz + 0.03 * n; // off the surface, so that it does not shadow itself
    vec3 onMap = 0.5 * (vWorldToLight * vec4(lifted, 1.0)).xyz + 0.5;
    float visibility = step(100.0 * onMap.z, texture2D(uShadowMap, onMap.xy).r);

    gl_FragData[0] = vec4(texture2D(uKd, vTextureCoord).rgb, 1.0); // uGDiffuse, still gamma-encoded
    gl_FragData[1] = vec4(vec3(vDepth), 1.0);                      // uGDepth
    gl_FragData[2] = vec4(n, 1.0);                                 // uGNormalWorld
    gl_FragData[3] = vec4(vec3(visibility), 1.0);                  // uGShadow
    gl_FragData[4] = vPosWorld;                                    // uGPosWorld
}
