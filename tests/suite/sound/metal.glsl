#shader vertex
#version 330 core
layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
uniform mat4 uModel, uView, uProjection;
uniform mat3 uNormalMatrix;
out vec3 vPosition;
out vec3 vNormal;
void main() {
    vec4 world = uModel * vec4(inPosition, 1.0);
    vPosition = world.xyz;
    vNormal = uNormalMatrix * inNormal;
    gl_Position = uProjection * uView * world;
}
#shader fragment
#version 330 core
in vec3 vPosition;
in vec3 vNormal;
struct Lamp { vec3 position; vec3 color; };
uniform Lamp lamps[2];
uniform vec3 uEye, uAlbedo;
uniform float uMetallic, uRoughness;
out vec4 fragment;
const float PI = 3.14159265;

float distribution(float cosine, float alpha) {
    float spread = cosine * cosine * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * spread * spread);
}

float masking(float cosine, float alpha) {
    return 2.0 * cosine / (cosine + sqrt(alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine));
}

void main() {
    vec3 n = normalize(vNormal);
    vec3 v = normalize(uEye - vPosition);
    float alpha = uRoughness * uRoughness;
    vec3 f0 = mix(vec3(0.04), uAlbedo, uMetallic);
    vec3 total = vec3(0.0);
    for (int i = 0; i < 2; i++) {
        vec3 ray = lamps[i].position - vPosition;
        float d = length(ray);
        vec3 l = normalize(ray);
        vec3 h = normalize(l + v);
        float nl = max(dot(n, l), 0.0);
        float nv = max(dot(n, v), 0.001);
        float nh = max(dot(n, h), 0.0);
        vec3 fresnel = f0 + (1.0 - f0) * pow(1.0 - clamp(dot(v, h), 0.0, 1.0), 5.0);
        float visible = masking(nl, alpha) * masking(nv, alpha) / (4.0 * nl * nv + 0.0001);
        vec3 specular = fresnel * distribution(nh, alpha) * visible;
        vec3 diffuse = uAlbedo / PI * (1.0 - uMetallic);
        float falloff = 12.0 / (d * d);
        total += (diffuse + specular) * lamps[i].color * falloff * nl;
    }
    total += 0.02 * uAlbedo;
    fragment = vec4(pow(total / (total + 1.0), vec3(1.0 / 2.2)), 1.0);
}
