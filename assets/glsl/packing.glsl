// GLSL ES has these functions from 3.00, and desktop GLSL only from 4.00 or 4.20, which macOS never reached.
// Each `//:` line names the function below it.

//: packUnorm2x16
uint rl_packUnorm2x16(vec2 v) {
    uvec2 bits = uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0));
    return bits.x | (bits.y << 16);
}
//: unpackUnorm2x16
vec2 rl_unpackUnorm2x16(uint pair) {
    return vec2(pair & 0xFFFFu, pair >> 16) / 65535.0;
}
//: packSnorm2x16
uint rl_packSnorm2x16(vec2 v) {
    uvec2 bits = uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0))) & 0xFFFFu;
    return bits.x | (bits.y << 16);
}
//: unpackSnorm2x16
vec2 rl_unpackSnorm2x16(uint pair) {
    // Shifting an int to the right copies its sign.
    return clamp(vec2(int(pair << 16) >> 16, int(pair) >> 16) / 32767.0, -1.0, 1.0);
}
//: packHalf2x16
uint rlx_halfBits(float value) {
    uint signBit = (floatBitsToUint(value) >> 16) & 0x8000u;
    uint magnitude = floatBitsToUint(value) & 0x7FFFFFFFu;
    if (magnitude > 0x7F800000u) return 0x7E00u;
    // Below 2^-14 a half has no exponent, and counts in steps of 2^-24.
    if (magnitude < 0x38800000u) return signBit | uint(roundEven(abs(value) * 16777216.0));
    // The exponent's bias goes from 127 to 15, and 13 bits are rounded off, a tie to the even side.
    uint rounded = (magnitude - 0x38000000u + 0xFFFu + ((magnitude >> 13) & 1u)) >> 13;
    return signBit | min(rounded, 0x7C00u);
}
uint rl_packHalf2x16(vec2 v) {
    return rlx_halfBits(v.x) | (rlx_halfBits(v.y) << 16);
}
//: unpackHalf2x16
float rlx_halfValue(uint bits) {
    uint magnitude = bits & 0x7FFFu;
    // The largest exponent, of infinity and NaN, becomes a float's largest.
    uint bias = magnitude >= 0x7C00u ? 0x70000000u : 0x38000000u;
    float value = magnitude < 0x400u ? float(magnitude) / 16777216.0 : uintBitsToFloat((magnitude << 13) + bias);
    return (bits & 0x8000u) == 0u ? value : -value;
}
vec2 rl_unpackHalf2x16(uint pair) {
    return vec2(rlx_halfValue(pair & 0xFFFFu), rlx_halfValue(pair >> 16));
}
