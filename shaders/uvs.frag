// Texture coordinates as a colour: u is red and v is green. The squares show where a texture would stretch.
precision highp float;

// Squares from 0 to 1.
uniform float uSquares; // @range(1, 64, log) @default(16)

varying highp vec2 vTextureCoord;

void main() {
    vec2 square = floor(vTextureCoord * uSquares);
    float checker = mod(square.x + square.y, 2.0);
    vec3 color = vec3(fract(vTextureCoord), 0.35);
    gl_FragColor = vec4(color * mix(0.7, 1.0, checker), 1.0);
}
