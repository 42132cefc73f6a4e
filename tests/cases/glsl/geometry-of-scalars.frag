precision highp float;
uniform vec2 u_resolution;

void main() {
    vec2 p = gl_FragCoord.xy / u_resolution * 2.0 - 1.0;
    float n = normalize(p.y);
    gl_FragColor = vec4(
        0.5 + 0.2 * n + 0.2 * faceforward(1.0, p.x, p.y),
        0.5 + 0.4 * reflect(p.x, n) * length(p.y),
        0.5 + 0.3 * refract(p.x, n, 0.8) + 0.1 * distance(p.x, p.y) * dot(p.x, p.y),
        1.0);
}
