// Homework 0's vertex stage, but handing on world space. The course's hands on model space, while its light is in
// world space; that only looks right because its light is far away.

attribute vec3 aVertexPosition;
attribute vec3 aNormalPosition;
attribute vec2 aTextureCoord;

uniform mat4 uModelMatrix;
uniform mat4 uViewProjectionMatrix;
uniform mat3 uWorldNormalMatrix;

varying highp vec3 vFragPos;
varying highp vec3 vNormal;
varying highp vec2 vTextureCoord;

void main() {
    vFragPos = (uModelMatrix * vec4(aVertexPosition, 1.0)).xyz;
    vNormal = uWorldNormalMatrix * aNormalPosition;
    vTextureCoord = aTextureCoord;
    gl_Position = uViewProjectionMatrix * vec4(vFragPos, 1.0);
}
