// Ends a loop that would otherwise hang the GPU, and notes which one it was.
int rlx_turns = 0;
int rlx_stuck = 0;
int rlx_latest = 0;
bool rlx_go(int loop) {
    rlx_turns += 1;
    rlx_latest = loop;
    if (rlx_turns > $MOST_TURNS && rlx_stuck == 0) rlx_stuck = loop;
    return rlx_stuck == 0;
}
// Once llvmpipe has run 65,535 turns for a pixel, it ends each loop after one more. This loop finds that out. Its bound
// is a uniform, so that no compiler can unroll it. No built-in function is called, since the shader may take its name.
uniform int rlx_three = 3;
void rlx_checkTurns() {
    int turns = 0;
    for (int i = 1; i <= rlx_three; i++) turns += i;
    if (turns != 6 && rlx_stuck == 0) rlx_stuck = rlx_latest != 0 ? rlx_latest : $CUT_SHORT;
}
//: vertex
flat out int rlx_stuckVertex;
void main() {
    rlx_main();
    rlx_checkTurns();
    rlx_stuckVertex = rlx_stuck;
    // The position may be nonsense by now, and the news only gets out through a pixel.
    if (rlx_stuck != 0) gl_Position = vec4(gl_VertexID % 3 == 1 ? 3.0 : -1.0, gl_VertexID % 3 == 2 ? 3.0 : -1.0, -0.99, 1.0);
}
//: fragment
out vec4 rlx_stuckOut;
#ifdef RLX_VERTEX_GUARD
flat in int rlx_stuckVertex;
#else
const int rlx_stuckVertex = 0;
#endif
void main() {
    rlx_main();
    rlx_checkTurns();
    rlx_stuckOut = vec4(float(rlx_stuck != 0 ? rlx_stuck : rlx_stuckVertex) / 255.0);
}
