#version 330 core
// One face of a shadow cube. It reads no varying, so that it can follow any vertex shader.

out vec2 rlx_moments;

uniform float rlx_side;      // Of the face, in texels
uniform float rlx_colorUnit; // The distance that is stored as 1
uniform float rlx_depthUnit;

void main() {
    // A face spans 90 degrees, and the clip-space w is the distance along its axis.
    float d = length(vec3(2.0 * gl_FragCoord.xy / rlx_side - 1.0, 1.0)) / gl_FragCoord.w;
    // Pushed back by how much it changes across two texels, so that a surface does not shade itself.
    d += min(2.0 * fwidth(d), 0.1 * d) + 0.002 * d;
    rlx_moments = vec2(d / rlx_colorUnit, d * d / (rlx_colorUnit * rlx_colorUnit));
    gl_FragDepth = d / rlx_depthUnit;
}
