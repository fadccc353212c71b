#shader vertex
attribute vec4 a_position;
attribute vec3 a_normal;
uniform mat4 u_world, u_viewProjection, u_worldInverseTranspose;
uniform vec3 u_lamp, u_eye;
varying vec3 v_normal, v_toLamp, v_toEye;
void main() {
    vec4 world = u_world * a_position;
    v_normal = mat3(u_worldInverseTranspose) * a_normal;
    v_toLamp = u_lamp - world.xyz;
    v_toEye = u_eye - world.xyz;
    gl_Position = u_viewProjection * world;
}
#shader fragment
varying vec3 v_normal, v_toLamp, v_toEye;
uniform vec3 u_aim;
uniform float u_limit;
void main() {
    vec3 n = normalize(v_normal), l = normalize(v_toLamp), v = normalize(v_toEye);
    float light = 0.0, gleam = 0.0;
    if (dot(l, -u_aim) >= u_limit) {
        light = max(0.0, dot(n, l));
        if (light > 0.0) gleam = pow(max(0.0, dot(n, normalize(l + v))), 60.0);
    }
    float dimming = 2.0 / (2.0 + dot(v_toLamp, v_toLamp));
    vec3 linear = vec3(0.02) + vec3(0.9, 0.6, 0.3) * light * dimming + gleam * dimming;
    gl_FragColor = vec4(linear, 1.0);
}
