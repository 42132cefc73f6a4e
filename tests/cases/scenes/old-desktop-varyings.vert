#version 120
attribute vec3 aPos, aNormal;
attribute vec2 aTexCoords;
uniform mat4 model, view, projection;

void main() {
    gl_FrontColor = vec4(0.5 + 0.5 * aNormal, 1);
    gl_TexCoord[0] = vec4(0.25);
    gl_TexCoord[1].st = aTexCoords;
    gl_Position = projection * view * model * vec4(aPos, 1);
}
