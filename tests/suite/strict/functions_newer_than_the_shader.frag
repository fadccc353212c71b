#version 110
float round(float x) { return 0.2; }
vec2 inverse(mat2 m) { return vec2(0.4); }
float floatBitsToInt(float x) { return x; }
void main() {
    gl_FragColor = vec4(round(7.0), inverse(mat2(1.0)).x, floatBitsToInt(0.6), 1.0);
}
