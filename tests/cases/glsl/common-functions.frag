#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    float x = uv.x * 1.8 - 0.9;
    vec3 v = vec3(x, 0.5 - x, 0.3), whole;
    vec3 c;
    switch (int(uv.y * 16.0)) {
        case 0: c = vec3(asin(x), acos(x) - 1.0, atan(x, -0.5) / 3.0); break;
        case 1: c = vec3(sinh(x), cosh(x) - 1.0, tanh(x)); break;
        case 2: c = vec3(asinh(x), acosh(x + 2.0) - 1.0, atanh(x)); break;
        case 3: c = vec3(tan(x), radians(x * 40.0), degrees(x) / 60.0); break;
        case 4: c = vec3(exp(x) - 1.5, exp2(x) - 1.0, log(x + 1.0) + log2(x + 2.0)); break;
        case 5: c = vec3(inversesqrt(x + 2.0), sqrt(x + 1.0), pow(x + 1.0, 1.5)) - 1.0; break;
        case 6: c = vec3(round(x * 3.0), roundEven(floor(x * 6.0) / 2.0), trunc(x * 3.0)) / 3.0; break;
        case 7: c = modf(v * 3.0, whole) * 0.5 + whole / 6.0; break;
        case 8: c = mix(v, -v, lessThan(v, vec3(0.2))); break;
        case 9: c = smoothstep(0.6, -0.4, v) - step(0.1, v); break;
        case 10: c = vec3(clamp(ivec3(v * 8.0), -2, 3) * sign(ivec3(v * 4.0)) - abs(ivec3(v * 3.0))) / 4.0; break;
        case 11: c = refract(normalize(v), vec3(0, 0, -1), 1.2); break;
        case 12: c = cross(v, v.zxy) + faceforward(v, v.yzx, vec3(1)) * 0.5; break;
        case 13: c = vec3(not(equal(greaterThan(v, vec3(0)), bvec3(true, false, true)))) * (any(isnan(v)) ^^ x > 0.0 ? 1.0 : -1.0); break;
        case 14: c = vec3(unpackHalf2x16(packHalf2x16(v.xy)), unpackSnorm2x16(packSnorm2x16(v.xy)).y); break;
        default: c = vec3(unpackUnorm2x16(packUnorm2x16(v.xy)), intBitsToFloat(floatBitsToInt(x) ^ (1 << 31)));
    }
    color = vec4(0.5 + 0.5 * c, 1);
}
