/* Draws relight's plane with the two stages that it is given and the code in values.inc, and prints the pixels. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>

enum { SIDE = 96 };

static void make_context(void) {
    EGLDeviceEXT device;
    EGLint count;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static void attach(GLuint program, GLenum stage, const char *text) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void bind_target(void) {
    GLuint pixels, target;
    glGenRenderbuffers(1, &pixels);
    glBindRenderbuffer(GL_RENDERBUFFER, pixels);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
    glViewport(0, 0, SIDE, SIDE);
}

static void draw_plane(void) {
    const float corners[] = {-2, 0, -2, -2, 0, 2, 2, 0, -2, 2, 0, 2};
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glVertexAttrib3f(1, 0, 1, 0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    make_context();
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, arguments[1]);
    attach(program, GL_FRAGMENT_SHADER, arguments[2]);
    glLinkProgram(program);
    glUseProgram(program);
#include "values.inc"
    bind_target();
    draw_plane();
    static unsigned char pixels[SIDE * SIDE * 3];
    glReadPixels(0, 0, SIDE, SIDE, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    fwrite(pixels, 1, sizeof pixels, stdout);
    return glGetError() != GL_NO_ERROR;
}
