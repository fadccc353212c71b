// These look at the bits, because a driver may assume that no value is NaN or infinite and fold `isnan` away.
uvec3 magnitudeBits(vec3 value) {
    return floatBitsToUint(value) & 0x7FFFFFFFu;
}

bool isNotANumber(vec3 value) {
    return any(greaterThan(magnitudeBits(value), uvec3(0x7F800000u)));
}

bool isFinite(vec3 value) {
    return all(lessThan(magnitudeBits(value), uvec3(0x7F800000u)));
}

// It is 0 for NaN, 1 for infinite, 2 for negative, 3 for clipped, and -1 for a sound colour.
int faultOf(vec3 color) {
    if (isNotANumber(color)) return 0;
    if (!isFinite(color)) return 1;
    if (any(lessThan(color, vec3(0.0)))) return 2;
    return any(greaterThan(color, vec3(1.0))) ? 3 : -1;
}
