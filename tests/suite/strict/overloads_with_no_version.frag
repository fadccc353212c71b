out vec4 color;
float round(float x) { return 0.2; }
mat2 transpose(mat2 m) { return m; }
float fma(float a) { return a; }
void main() {
    color = vec4(round(7.0), 0.4 * round(vec2(1.2)).x, fma(0.6) * transpose(mat3(1.0))[0][0], 1.0);
}
