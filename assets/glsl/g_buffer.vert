#version 330 core
// Written by relight for a lighting pass that came without a geometry pass.

in vec3 rl_aPosition;
in vec3 rl_aNormal;
in vec2 rl_aTexCoord;

uniform mat4 rl_modelMatrix;      // @role(matrix.model)
uniform mat4 rl_viewMatrix;       // @role(matrix.view)
uniform mat4 rl_projectionMatrix; // @role(matrix.projection)

out vec3 rlx_position;
out vec3 rlx_normal;
out vec2 rlx_uv;

void main() {
    mat4 rlx_toLighting = $TO_LIGHTING;
    rlx_position = vec3(rlx_toLighting * vec4(rl_aPosition, 1.0));
    rlx_normal = transpose(inverse(mat3(rlx_toLighting))) * rl_aNormal;
    rlx_uv = rl_aTexCoord;
    gl_Position = rl_projectionMatrix * rl_viewMatrix * rl_modelMatrix * vec4(rl_aPosition, 1.0);
}
