#version 410
layout(location = 1) in vec3 point;
layout(location = 3) in vec3 facing;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(0.5 + 0.5 * facing.xy, point.y / 2, 1);
}
