#version 330 core
struct Pair { vec2 uv; float height; };
centroid in Pair pair;
noperspective in float screen;
flat in int triangle;
out vec4 color;

void main() {
    color = vec4(pair.uv.x * triangle / 4, pair.height / 2, screen * 0.5 + 0.5, 1);
}
