struct Lamp {
    vec3 place;
    /* é😀 */ vec3 tint;
};
vec3 shade(Lamp lamp, vec3 normal) {
    /* é😀 */ vec3 toLight = normalize(lamp.place - point);
    return lamp.tint * max(dot(normal, toLight), 0.0);
}
