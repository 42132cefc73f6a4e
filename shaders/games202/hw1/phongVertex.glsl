// Replace this with your phongShader/phongVertex.glsl. It also finds where each vertex is in the light's view.

attribute vec3 aVertexPosition;
attribute vec3 aNormalPosition;
attribute vec2 aTextureCoord;

uniform mat4 uModelMatrix;
uniform mat4 uViewProjectionMatrix;
uniform mat3 uWorldNormalMatrix;
uniform mat4 uLightMVP;

varying highp vec3 vFragPos;           // world space
varying highp vec3 vNormal;            // world space
varying highp vec4 vPositionFromLight; // the light's clip space
varying highp vec2 vTextureCoord;

void main() {
    vec4 corner = vec4(aVertexPosition, 1.0);
    vFragPos = (uModelMatrix * corner).xyz;
    vNormal = uWorldNormalMatrix * aNormalPosition;
    vPositionFromLight = uLightMVP * corner;
    vTextureCoord = aTextureCoord;
    gl_Position = uViewProjectionMatrix * vec4(vFragPos, 1.0);
}
