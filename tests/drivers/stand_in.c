// Preloaded, this makes Mesa behave like other drivers. Each behaviour is switched on by a variable:
//
// STAND_IN_EXACT_VERSION  A context has exactly the version that was asked for, as on NVIDIA's drivers.
// STAND_IN_WINDOW_GPU     GLX contexts have this renderer, while EGL devices stay llvmpipe, as under WSLg.
// STAND_IN_RESETS         This file's length counts GPU resets. A context that is older than the last one is lost.
// STAND_IN_HANG           A draw with a program that has a uniform of this name resets the GPU, once that file exists.
// STAND_IN_STALLS         Once this file exists, each read-back, and each wait for a query, adds a line to it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    GL_RENDERER = 0x1F01,
    GL_VERSION = 0x1F02,
    GL_QUERY_RESULT = 0x8866,
    GL_QUERY_RESULT_AVAILABLE = 0x8867,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_UNKNOWN_CONTEXT_RESET = 0x8255,
    EGL_NONE = 0x3038,
    EGL_MAJOR = 0x3098,
    EGL_MINOR = 0x30FB,
    GLX_MAJOR = 0x2091,
    GLX_MINOR = 0x2092,
};

enum { MOST_CONTEXTS = 256 };

// A context may be created on one thread and used on another, so each is looked up by its handle.
static struct Context {
    void *handle;
    long resets_at_birth;
    int is_glx;
    char version[32];
} contexts[MOST_CONTEXTS];
static _Atomic int context_count;

static void *(*egl_proc)(const char *), *(*glx_proc)(const char *);
static void *(*egl_create)(void *, void *, void *, const int *);

// The newest goes first, since a handle can be used again.
static struct Context *current(void) {
    void *(*of_glx)(void) = glx_proc ? glx_proc("glXGetCurrentContext") : NULL;
    void *(*of_egl)(void) = egl_proc ? egl_proc("eglGetCurrentContext") : NULL;
    void *handle = of_glx && of_glx() ? of_glx() : of_egl();
    for (int index = context_count - 1; index >= 0; index--) {
        if (contexts[index].handle == handle) return &contexts[index];
    }
    abort();
}

static void *real(const char *name) { return current()->is_glx ? glx_proc(name) : egl_proc(name); }

static long resets(void) {
    const char *path = getenv("STAND_IN_RESETS");
    struct stat file;
    return path && stat(path, &file) == 0 ? file.st_size : 0;
}

static int is_lost(void) { return resets() != current()->resets_at_birth; }

static void *note_birth(void *handle, int is_glx, const int *attributes) {
    int major = 0, minor = 0;
    for (const int *pair = attributes; pair && *pair && *pair != EGL_NONE; pair += 2) {
        if (pair[0] == EGL_MAJOR || pair[0] == GLX_MAJOR) major = pair[1];
        if (pair[0] == EGL_MINOR || pair[0] == GLX_MINOR) minor = pair[1];
    }
    int index = context_count++;
    if (index >= MOST_CONTEXTS) abort();
    contexts[index] = (struct Context){.handle = handle, .resets_at_birth = resets(), .is_glx = is_glx};
    snprintf(contexts[index].version, sizeof contexts[index].version, "%d.%d.0 Stand-in", major, minor);
    return handle;
}

static void *own_eglCreateContext(void *display, void *config, void *shared, const int *attributes) {
    return note_birth(egl_create(display, config, shared, attributes), 0, attributes);
}

static void *own_glXCreateContextAttribsARB(void *display, void *config, void *shared, int direct, const int *attributes) {
    void *(*create)(void *, void *, void *, int, const int *) = glx_proc("glXCreateContextAttribsARB");
    return note_birth(create(display, config, shared, direct, attributes), 1, attributes);
}

static const char *own_glGetString(unsigned name) {
    const char *(*get)(unsigned) = real("glGetString");
    if (name == GL_VERSION && getenv("STAND_IN_EXACT_VERSION")) return current()->version;
    if (name == GL_RENDERER && current()->is_glx && getenv("STAND_IN_WINDOW_GPU")) return getenv("STAND_IN_WINDOW_GPU");
    return get(name);
}

static unsigned own_glGetGraphicsResetStatus(void) { return is_lost() ? GL_UNKNOWN_CONTEXT_RESET : 0; }

static void append(const char *variable, const char *text) {
    int file = getenv(variable) ? open(getenv(variable), O_WRONLY | O_APPEND) : -1;
    if (file >= 0 && (write(file, text, strlen(text)) < 0 || close(file) != 0)) abort();
}

// It is a wait unless the last call has found this very query ready.
static void own_glGetQueryObjectuiv(unsigned query, unsigned name, unsigned *value) {
    static __thread unsigned ready;
    void (*get)(unsigned, unsigned, unsigned *) = real("glGetQueryObjectuiv");
    if (name == GL_QUERY_RESULT && query != ready) append("STAND_IN_STALLS", "query\n");
    get(query, name, value);
    ready = name == GL_QUERY_RESULT_AVAILABLE && *value ? query : 0;
}

static int program_hangs(void) {
    void (*get)(unsigned, int *) = real("glGetIntegerv");
    int (*locate)(unsigned, const char *) = real("glGetUniformLocation");
    int program = 0;
    get(GL_CURRENT_PROGRAM, &program);
    return getenv("STAND_IN_HANG") && program && locate(program, getenv("STAND_IN_HANG")) >= 0;
}

// A lost context ignores every call. These three are enough for nothing of it to be seen.
static void own_glDrawElements(unsigned mode, int count, unsigned type, const void *indices) {
    void (*draw)(unsigned, int, unsigned, const void *) = real("glDrawElements");
    if (!is_lost() && program_hangs()) append("STAND_IN_RESETS", "!");
    if (!is_lost()) draw(mode, count, type, indices);
}

static void own_glReadPixels(int x, int y, int width, int height, unsigned format, unsigned type, void *pixels) {
    void (*read_pixels)(int, int, int, int, unsigned, unsigned, void *) = real("glReadPixels");
    append("STAND_IN_STALLS", "read\n");
    if (!is_lost()) read_pixels(x, y, width, height, format, type, pixels);
}

static void own_glBlitFramebuffer(int a, int b, int c, int d, int e, int f, int g, int h, unsigned mask, unsigned filter) {
    void (*blit)(int, int, int, int, int, int, int, int, unsigned, unsigned) = real("glBlitFramebuffer");
    if (!is_lost()) blit(a, b, c, d, e, f, g, h, mask, filter);
}

static void *replacement(const char *name, void *original) {
    if (!strcmp(name, "glXCreateContextAttribsARB")) return own_glXCreateContextAttribsARB;
    if (!strcmp(name, "glGetString")) return own_glGetString;
    if (!strncmp(name, "glGetGraphicsResetStatus", 24)) return own_glGetGraphicsResetStatus;
    if (!strcmp(name, "glDrawElements")) return own_glDrawElements;
    if (!strcmp(name, "glGetQueryObjectuiv")) return own_glGetQueryObjectuiv;
    if (!strcmp(name, "glReadPixels")) return own_glReadPixels;
    if (!strcmp(name, "glBlitFramebuffer")) return own_glBlitFramebuffer;
    return original;
}

static void *own_eglGetProcAddress(const char *name) { return replacement(name, egl_proc(name)); }

static void *own_glXGetProcAddress(const char *name) { return replacement(name, glx_proc(name)); }

// glutin opens the GL libraries itself, so the way in is the lookup of their entry points.
void *dlsym(void *library, const char *name) {
    static void *(*lookup)(void *, const char *);
    if (!lookup) lookup = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = lookup(library, name);
    if (found && !strcmp(name, "eglCreateContext")) {
        egl_create = found;
        return own_eglCreateContext;
    }
    if (found && !strcmp(name, "eglGetProcAddress")) {
        egl_proc = found;
        return own_eglGetProcAddress;
    }
    if (found && !strcmp(name, "glXGetProcAddress")) {
        glx_proc = found;
        return own_glXGetProcAddress;
    }
    return found;
}
