// The least that a deferred frame can cost: a plane into a G-buffer, and one lighting pass into the window.
//
//     floor WIDTH HEIGHT GEOMETRY_VERTEX GEOMETRY_FRAGMENT LIGHTING_FRAGMENT
//
// The stages are given as texts. values.inc is what `relight values --as c` prints for them.
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <stdlib.h>

static const char *const COVER = "#version 330 core\n"
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

static GLuint make_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    const char *texts[] = {vertex, fragment};
    for (int index = 0; index < 2; index++) {
        GLuint shader = glCreateShader(index ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &texts[index], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
#include "values.inc"
    return program;
}

// Its textures stay bound to the first four units.
static GLuint make_g_buffer(int width, int height) {
    const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2, GL_DEPTH_ATTACHMENT};
    GLuint buffer, textures[4];
    glGenFramebuffers(1, &buffer);
    glBindFramebuffer(GL_FRAMEBUFFER, buffer);
    glGenTextures(4, textures);
    for (int index = 0; index < 4; index++) {
        glActiveTexture(GL_TEXTURE0 + index);
        glBindTexture(GL_TEXTURE_2D, textures[index]);
        glTexStorage2D(GL_TEXTURE_2D, 1, index < 3 ? GL_RGBA32F : GL_DEPTH_COMPONENT24, width, height);
        glFramebufferTexture(GL_FRAMEBUFFER, points[index], textures[index], 0);
    }
    glDrawBuffers(3, points);
    return buffer;
}

static void bind_plane(void) {
    const float corners[] = {-2, 0, -2, -2, 0, 2, 2, 0, -2, 2, 0, 2};
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glVertexAttrib3f(1, 0, 1, 0);
}

int main(int count, char **arguments) {
    if (count != 6 || !glfwInit()) return 2;
    int width = atoi(arguments[1]), height = atoi(arguments[2]);
    GLFWwindow *window = glfwCreateWindow(width, height, "floor", NULL, NULL);
    glfwMakeContextCurrent(window);
    GLuint geometry = make_program(arguments[3], arguments[4]), lighting = make_program(COVER, arguments[5]);
    glUniform1i(glGetUniformLocation(lighting, "normals"), 1);
    glUniform1i(glGetUniformLocation(lighting, "albedos"), 2);
    GLuint g_buffer = make_g_buffer(width, height);
    bind_plane();
    for (;;) {
        glBindFramebuffer(GL_FRAMEBUFFER, g_buffer);
        glEnable(GL_DEPTH_TEST);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUseProgram(geometry);
        glUniform1f(glGetUniformLocation(geometry, "u_time"), (float)glfwGetTime());
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDisable(GL_DEPTH_TEST);
        glUseProgram(lighting);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
}
