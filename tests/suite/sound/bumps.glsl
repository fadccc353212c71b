#shader vertex
#version 410 core
in vec3 position, normal, tangent;
in vec2 uv;
uniform mat4 model, viewProjection, lightMatrix;
out vec3 place;
out vec2 st;
out mat3 frame;
out vec4 fromLight;
void main() {
    place = (model * vec4(position, 1.0)).xyz;
    vec3 n = normalize(transpose(inverse(mat3(model))) * normal);
    vec3 t = normalize(mat3(model) * tangent);
    frame = mat3(t, cross(n, t), n);
    st = uv;
    fromLight = lightMatrix * vec4(place, 1.0);
    gl_Position = viewProjection * vec4(place, 1.0);
}
#shader fragment
#version 410 core
in vec3 place;
in vec2 st;
in mat3 frame;
in vec4 fromLight;
uniform vec3 lightPos, lightColor, eyePos;
uniform float lightIntensity;
uniform sampler2D colorMap, normalMap, shadowMap;
out vec4 result;

float openness() {
    vec3 at = fromLight.xyz / fromLight.w * 0.5 + 0.5;
    float nearest = texture(shadowMap, at.xy).r;
    return at.z - 0.005 > nearest ? 0.0 : 1.0;
}

void main() {
    vec4 base = texture(colorMap, st);
    vec3 bump = texture(normalMap, st).xyz * 2.0 - 1.0;
    vec3 n = normalize(frame * bump);
    vec3 l = normalize(lightPos - place);
    vec3 v = normalize(eyePos - place);
    float facing = max(dot(n, l), 0.0);
    float gleam = 0.0;
    if (facing > 0.0) {
        vec3 r = reflect(-l, n);
        gleam = pow(max(dot(r, v), 0.0), 30.0);
    }
    vec3 matte = facing * lightColor * lightIntensity;
    vec3 glossy = 0.3 * gleam * lightColor * lightIntensity;
    vec3 light = matte * openness();
    light += glossy * openness();
    vec3 ambient = vec3(0.1);
    result = vec4((ambient + light) * base.rgb, base.a);
}
