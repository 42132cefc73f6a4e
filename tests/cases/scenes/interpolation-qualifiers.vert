#version 330 core
layout(location = 0) in vec3 aPos;
layout(location = 2) in vec2 aTexCoords;
uniform mat4 model, view, projection;
struct Pair { vec2 uv; float height; };
flat out int triangle;
noperspective out float screen;
centroid out Pair pair;

void main() {
    triangle = min(gl_VertexID, 0) + gl_InstanceID + 3;
    pair = Pair(aTexCoords, aPos.y);
    screen = aPos.x;
    gl_Position = projection * view * model * vec4(aPos, 1);
}
