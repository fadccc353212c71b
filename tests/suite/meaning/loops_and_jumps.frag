#version 330 core
out vec4 colour;
int collatz(int n) {
    int steps = 0;
    while (n != 1) {
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        if (++steps > 100) break;
    }
    return steps;
}
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) + 1;
    float sum = 0.0;
    for (int i = 0, j = at.y; i < j; i++, j--) {
        if ((i & 1) == 1) continue;
        do sum += 0.01; while (fract(sum * 7.0) > 0.5);
    }
    switch (at.x % 3) {
        case 0: sum += 0.25;
        case 1: sum += 0.125; break;
        default: sum *= 2.0;
    }
    colour = vec4(float(collatz(at.x)) / 100.0, sum, float(__LINE__) / 255.0, 1.0);
}
