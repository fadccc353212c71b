// Reports a value from inside the shader in place of its colour. rlx_probe is a question, what it is about, and the part.
uniform ivec3 rlx_probe;
uniform vec4 rlx_shift;
int rlx_count = 0;
vec4 rlx_noted = vec4(0.0);
bool rlx_note(int site, int variable, vec4 value) {
    if (rlx_probe.x == 1 && rlx_count == rlx_probe.y) rlx_noted = vec4(site);
    if (rlx_probe.x == 2 && rlx_count == rlx_probe.y) rlx_noted = value;
    if (rlx_probe.x == 3 && variable == rlx_probe.y) rlx_noted = vec4(value.xyz, 1.0);
    rlx_count += 1;
    return true;
}
//: main
layout(location = 0) out vec4 rlx_probeOut;
void main() {
    rlx_probed();
    rlx_probeOut = rlx_probe.x == 0 ? vec4(rlx_count, gl_PrimitiveID, rlx_probe.z, 1.0) : rlx_noted;
}
