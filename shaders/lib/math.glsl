#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265;

// As normalize(), but a vector of no length stays zero and does not become NaN.
vec3 unit(vec3 direction) {
    return direction * inversesqrt(max(dot(direction, direction), 1e-36));
}

// max(cosine, 0) ^ exponent. GLSL leaves pow() undefined for a negative base, and for 0 ^ 0.
float cosinePower(float cosine, float exponent) {
    return cosine > 0.0 ? pow(cosine, exponent) : 0.0;
}

#endif
