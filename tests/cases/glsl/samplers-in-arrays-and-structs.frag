#version 400
uniform vec2 u_resolution;
out vec4 color;

struct Layer { float weight; sampler2D map; vec2 shift; };
uniform Layer uLayers[2];

vec3 layered(Layer layer, vec2 p) { return layer.weight * texture(layer.map, p + layer.shift).rgb; }
vec3 any_of(Layer layers[2], int i, vec2 p) { return texture(layers[i].map, p).rgb * layers[i].weight; }

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    color = vec4(0.3 * any_of(uLayers, 1, uv.yx), 1);
    for (int i = 0; i < 2; i++) color.rgb += layered(uLayers[i], uv);
}
