#version 110
struct patch { float flat; };
float layout(float sample) { return sample; }
void main() {
    float centroid = 0.1, smooth = 0.1;
    float packed = 0.4, subroutine = packed;
    patch precise = patch(0.6);
    gl_FragColor = vec4(centroid + smooth, layout(subroutine), precise.flat, 1.0);
}
