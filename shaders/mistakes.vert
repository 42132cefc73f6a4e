// The two mistakes of mistakes.frag that are made in the vertex shader.

attribute vec3 aVertexPosition;
attribute vec3 aNormalPosition;

// Mistake: the normal goes to view space, while the light and the eye stay in world space.
uniform bool uMixSpaces; // @default(0)
// Mistake: the normal is stretched with the model, so it no longer stands at right angles to it.
uniform bool uStretchNormals; // @default(0)

uniform mat4 uModelMatrix;
uniform mat4 uViewMatrix;
uniform mat4 uProjectionMatrix;
uniform mat3 uWorldNormalMatrix;

varying highp vec3 vFragPos;
varying highp vec3 vNormal;

void main() {
    vec3 normal = uWorldNormalMatrix * aNormalPosition;
    if (uStretchNormals) normal = (uModelMatrix * vec4(aNormalPosition, 0.0)).xyz;
    if (uMixSpaces) normal = (uViewMatrix * vec4(normal, 0.0)).xyz;

    vNormal = normalize(normal);
    vFragPos = (uModelMatrix * vec4(aVertexPosition, 1.0)).xyz;
    gl_Position = uProjectionMatrix * uViewMatrix * vec4(vFragPos, 1.0);
}
