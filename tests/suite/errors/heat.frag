in float h;

void main() {
    gl_FragColor = vec4(h);
}
