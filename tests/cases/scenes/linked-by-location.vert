#version 410
layout(location = 0) in vec3 aPos;
layout(location = 1) in vec3 aNormal;
uniform mat4 model, view, projection;
layout(location = 3) out vec3 first;
layout(location = 1) out vec3 second;

void main() {
    first = aNormal;
    second = aPos;
    gl_Position = projection * view * model * vec4(aPos, 1);
}
