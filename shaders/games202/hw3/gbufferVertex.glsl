// Replace this with your gbufferShader/gbufferVertex.glsl.

attribute vec3 aVertexPosition;
attribute vec3 aNormalPosition;
attribute vec2 aTextureCoord;

uniform mat4 uModelMatrix;
uniform mat4 uViewProjectionMatrix;
uniform mat3 uWorldNormalMatrix;
uniform mat4 uLightVP;

varying highp vec4 vPosWorld;
varying highp vec3 vNormalWorld;
varying highp vec2 vTextureCoord;
varying highp float vDepth; // along the camera's axis, in world units
varying highp mat4 vWorldToLight;

void main() {
    vPosWorld = uModelMatrix * vec4(aVertexPosition, 1.0);
    vNormalWorld = normalize(uWorldNormalMatrix * aNormalPosition);
    vTextureCoord = aTextureCoord;
    vWorldToLight = uLightVP;
    gl_Position = uViewProjectionMatrix * vPosWorld;
    vDepth = gl_Position.w;
}
