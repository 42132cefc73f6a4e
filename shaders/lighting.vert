// Places each vertex, and hands its position and normal on in world space, where the lights are.

attribute vec3 aVertexPosition; // model space
attribute vec3 aNormalPosition; // model space
attribute vec2 aTextureCoord;
attribute vec3 aVertexColor;

uniform mat4 uModelMatrix;
uniform mat4 uViewMatrix;
uniform mat4 uProjectionMatrix;
uniform mat3 uWorldNormalMatrix; // the model matrix's inverse transpose, which keeps normals at right angles

varying highp vec3 vFragPos; // world space
varying highp vec3 vNormal;  // world space
varying highp vec2 vTextureCoord;
varying highp vec3 vColor;

void main() {
    vec4 world = uModelMatrix * vec4(aVertexPosition, 1.0);
    vFragPos = world.xyz;
    vNormal = uWorldNormalMatrix * aNormalPosition;
    vTextureCoord = aTextureCoord;
    vColor = aVertexColor;
    gl_Position = uProjectionMatrix * uViewMatrix * world;
}
