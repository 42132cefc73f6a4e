// Replace this with your shadowShader/shadowVertex.glsl. It draws the scene as the light sees it.

attribute vec3 aVertexPosition;
uniform mat4 uLightMVP;

void main() {
    gl_Position = uLightMVP * vec4(aVertexPosition, 1.0);
}
