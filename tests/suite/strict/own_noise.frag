float noise3(vec3 p) { return p.z; }
float noise2(vec2 p) { return noise3(vec3(p, 0.4)); }
void mainImage(out vec4 color, in vec2 pixel) {
    color = vec4(0.2, noise2(pixel), 0.6, 1.0);
}
