attribute vec3 aVertexPosition, aNormalPosition;
attribute vec2 aTextureCoord;
uniform mat4 uProjectionMatrix, uModelViewMatrix;
uniform float u_time;
varying float vUnread;
varying mat3 vFrame;
varying vec2 vTaps[3];
varying mat2 vTurns[2];

void main() {
    vUnread = u_time;
    vFrame = mat3(aNormalPosition, aVertexPosition, aNormalPosition.zxy);
    for (int i = 0; i < 3; i++) vTaps[i] = aTextureCoord * float(i + 1) / 3.0;
    vTurns[0] = mat2(0.5);
    vTurns[1] = mat2(aTextureCoord, 0.2, 0.4);
    gl_PointSize = 4.0;
    gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aVertexPosition, 1.0);
}
