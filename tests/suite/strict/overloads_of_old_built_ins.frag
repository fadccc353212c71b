#version 330 core
out vec4 color;
float max(float a, float b, float c) { return max(a, max(b, c)); }
float length(mat2 m) { return length(m[0]); }
const float LEAST = max(0.1, 0.2);
void main() {
    float levels[2] = float[2](0.0, 0.4);
    color = vec4(LEAST, max(0.1, levels[levels.length() - 1], 0.3), length(mat2(0.6)), float(max(0, 1)));
}
