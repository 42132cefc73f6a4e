// Replace this with your shadowShader/shadowVertex.glsl. It draws the scene as the light sees it.

attribute vec3 aVertexPosition;
uniform mat4 uModelMatrix;
uniform mat4 uLightVP;

void main() {
    gl_Position = uLightVP * (uModelMatrix * vec4(aVertexPosition, 1.0));
}
