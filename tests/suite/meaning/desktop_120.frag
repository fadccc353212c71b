#version 120
uniform float lifeTime = 0.75;
uniform vec2 cellResolution = vec2(4, 8);
mat2 inverse(mat2 m) { return transpose(m); }
void main() {
    vec2 sample = inverse(mat2(0, 1, 1, 0)) * gl_FragCoord.xy / cellResolution;
    gl_FragColor.rg = fract(sample) * lifeTime;
    gl_FragColor.ba = vec2(__VERSION__ / 255.0, 1);
}
