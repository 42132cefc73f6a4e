#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    mat2x3 tall = outerProduct(vec3(uv, 0.5), vec2(0.7, uv.x));
    mat3x2 wide = transpose(tall) + 0.1;
    mat2 square = matrixCompMult(wide * tall, mat2(0.5)) - mat2(0.1, 0.2, 0.3, 0.4) / 2.0;
    mat4 big = mat4(2, uv, 0.1, 0.3, 1.5, 0.2, uv.y, 0.1, uv.x, 3, 0.4, 0.5, 0.2, 0.3, 1);
    int row = int(uv.y * 3.0);
    tall[int(uv.x * 2.0)][row] += 0.3;
    square++;
    float same = float(square == -(-square)) + float(mat3(tall) != mat3(1));
    color = vec4(tall[1][row] + 0.1 * same, 0.5 * determinant(square), 0.5 + (inverse(big) * vec4(1, -1, 1, 0.5))[row], 1);
}
