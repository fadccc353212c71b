// How much of a light a surface sends to the eye. All vectors have length 1 and point away from the surface:
// N is the normal, L leads to the light, and V to the viewer.

// A matte surface is as bright as the light that falls on it, and slanting light is spread thin.
float lambert(vec3 N, vec3 L) {
    return max(dot(N, L), 0.0);
}

// Phong's highlight: how near the mirrored light comes to the eye.
// The last factor stops a light that is behind the surface from leaving a highlight on it.
float phong(vec3 N, vec3 L, vec3 V, float shininess) {
    vec3 R = reflect(-L, N);
    return pow(max(dot(R, V), 0.0), shininess) * lambert(N, L);
}

// Blinn's highlight: how near the normal comes to H, the normal that a mirror would need here.
float blinnPhong(vec3 N, vec3 L, vec3 V, float shininess) {
    vec3 H = normalize(L + V);
    return pow(max(dot(N, H), 0.0), shininess) * lambert(N, L);
}
