// Draws the scene as the light sees it.

attribute vec3 aVertexPosition; // model space
uniform mat4 uLightMVP;

void main() {
    gl_Position = uLightMVP * vec4(aVertexPosition, 1.0);
}
