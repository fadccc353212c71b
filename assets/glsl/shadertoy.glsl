// What Shadertoy gives to every pass. One that the shader declares itself is left out.
uniform vec3 iResolution;
uniform float iTime;
uniform float iGlobalTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
//: main

out vec4 rlx_color;

void main() {
    vec4 rlx_own = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(rlx_own, gl_FragCoord.xy);
    rlx_color = vec4(rlx_own.rgb, $ALPHA);
}
