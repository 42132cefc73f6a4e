// Replace this with your ssrShader/ssrVertex.glsl. The last pass draws the models again, and reads the G-buffer.

attribute vec3 aVertexPosition;
uniform mat4 uModelMatrix;
uniform mat4 uViewProjectionMatrix;

varying highp vec4 vPosWorld;
varying highp mat4 vWorldToScreen;

void main() {
    vWorldToScreen = uViewProjectionMatrix;
    vPosWorld = uModelMatrix * vec4(aVertexPosition, 1.0);
    gl_Position = vWorldToScreen * vPosWorld;
}
