// The microfacet lobe that the lookup tables integrate and the shaders draw: GGX, with Schlick's form of Smith's G.

const float PI = 3.14159265;

// D. Roughness squared is alpha.
float distribution(float nDotH, float roughness) {
    float alpha2 = pow(roughness, 4.0);
    float spread = nDotH * nDotH * (alpha2 - 1.0) + 1.0;
    return alpha2 / (PI * spread * spread);
}

// G / (4 n.l n.v), with k = alpha / 2.
float visibility(float nDotL, float nDotV, float roughness) {
    float k = 0.5 * roughness * roughness;
    return 0.25 / (mix(nDotL, 1.0, k) * mix(nDotV, 1.0, k));
}
