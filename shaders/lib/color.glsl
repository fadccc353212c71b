// Light adds and multiplies in linear units, but images and screens hold it gamma-encoded.

const float GAMMA = 2.2; // @range(1, 3) 1 shows what skipping the conversion looks like

vec3 toLinear(vec3 encoded) {
    return pow(encoded, vec3(GAMMA));
}

vec3 toScreen(vec3 light) {
    return pow(max(light, 0.0), vec3(1.0 / GAMMA));
}

// Squeezes any amount of light into 0 to 1, as film does, so that bright spots keep their shape.
vec3 expose(vec3 light) {
    return 1.0 - exp(-light);
}
