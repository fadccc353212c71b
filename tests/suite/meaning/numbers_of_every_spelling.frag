#version 330 core
#define PASTE(a, b) a##b
#define SCALE 1e-2
#if 0x10 > 15 && defined(SCALE)
const int COUNT = 010;
#endif
out vec4 colour;
const float WEIGHTS[3] = float[](.25, 5.E-1, 25e-2f);
struct Step { float edge; uint bits; };
void main() {
    Step own = Step(16., 0xFFu);
    float table[COUNT];
    for (int i = 0; i < COUNT; ++i) table[i] = WEIGHTS[i % 3] - -0.125;
    float red = table[int(gl_FragCoord.x) % COUNT];
    float green = float(own.bits >> 1u & uint(gl_FragCoord.y)) * SCALE;
    colour = vec4(red, green, step(own.PASTE(ed, ge), gl_FragCoord.x) * (1 / 2 + 1.0 / 4), 1);
}
