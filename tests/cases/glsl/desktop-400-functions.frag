#version 400
uniform vec2 u_resolution;
uniform sampler2D uImage;
out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    uint bits = uint(gl_FragCoord.x) * 2654435761u, high, low;
    int exponent, signedHigh, signedLow;
    vec3 c;
    switch (int(uv.y * 8.0)) {
        case 0: c = vec3(bitCount(bits), findLSB(bits), findMSB(bits >> 9)) / 32; break;
        case 1: c = vec3(bitfieldExtract(bits, 9, 4), bitfieldReverse(bits) >> 28, bitfieldInsert(1u, bits, 1, 3)) / 16; break;
        case 2: umulExtended(bits, 0xfedcba98u, high, low); c = vec3(high & 15u, high >> 28, low >> 28) / 16; break;
        case 3: imulExtended(int(bits), -1234567891, signedHigh, signedLow); c = vec3(signedHigh & 15, (signedHigh >> 28) + 8, signedLow >> 4 & 15) / 16; break;
        case 4: c = vec3(uaddCarry(bits, 1u << 31, high) >> 31, usubBorrow(bits, 1u << 30, low) >> 31, 0); c.z = (high + 2u * low) / 3.0; break;
        case 5: c.x = frexp(uv.x * 9, exponent); c.yz = vec2(ldexp(uv.x, -1), fma(exponent, 0.1, 0.5)); break;
        case 6: c = unpackUnorm4x8(packSnorm4x8(vec4(uv, -uv))).xyz * float(double(uv.x) * 0.5lf + 0.5lf); break;
        default: c = textureGatherOffset(uImage, uv + 0.001, ivec2(1, exponent = 2), 1).xyw;
    }
    color = vec4(c, 1);
}
