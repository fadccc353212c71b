#version 330 core
out vec4 color;
struct Pose { mat2 turn; };
Pose inverse(Pose pose) { return Pose(inverse(pose.turn)); }
float inverse(float x) { return 1.0 / x; }
void main() {
    color = vec4(inverse(5.0), 2.0 * inverse(mat2(5.0))[0][0], 3.0 * inverse(Pose(mat2(5.0))).turn[1][1], 1.0);
}
