#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

struct Edge { vec2 ends[2]; bool open; };
struct Shape { Edge edge; mat2 turn; };
const Edge EDGES[2] = Edge[](Edge(vec2[](vec2(0.1), vec2(0.9, 0.2)), true), Edge(vec2[](vec2(0.4), vec2(0.3, 0.8)), false));

Shape make(int i) { return Shape(EDGES[i], mat2(0.8)); }

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    Shape shape = make(int(uv.x * 2.0)), other = make(0);
    if (uv.y > 0.5) shape.edge.ends[1].yx = uv;
    vec2 end = shape.turn * make(1).edge.ends[int(uv.y * 2.0)];
    color = vec4(shape.edge.ends[1] * 0.5 + end * 0.5, shape == other ? 1.0 : float(shape.edge.open) * 0.4, 1);
}
