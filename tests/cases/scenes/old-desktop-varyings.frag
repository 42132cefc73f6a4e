#version 120
void main() {
    gl_FragColor = vec4(gl_Color.rg, gl_TexCoord[1].s * 0.5 + gl_TexCoord[0].t, 1);
}
