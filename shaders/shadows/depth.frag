// The shadow map (Williams 1978): the depth of the nearest surface, 0 at the light's near plane and 1 at its far one.
precision highp float;

void main() {
    float depth = gl_FragCoord.z;
    gl_FragColor = vec4(vec3(depth), 1.0);
}
