/* ---- The context and the program ---- */

static void check(const char *calls)
{
    GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        stop(error == GL_OUT_OF_MEMORY ? BROKEN : FAILED, "%s gave the GL error %#x", calls, error);
}

static void open_context(void)
{
    const char *platforms = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (platforms && strstr(platforms, "EGL_ANGLE_platform_angle")) {
        /* EGL_PLATFORM_ANGLE_ANGLE, with its Vulkan back end, on the loader's devices, and with no window system. */
        EGLAttrib on_vulkan[] = {0x3203, 0x3450, 0x3209, 0x320a, 0x348f, EGL_PLATFORM_SURFACELESS_MESA, EGL_NONE};
        display = eglGetPlatformDisplay(0x3202, NULL, on_vulkan);
    } else {
        display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    }
    if (!eglInitialize(display, NULL, NULL))
        stop(BROKEN, "EGL finds no device: error %#x", eglGetError());
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    require(context && eglMakeCurrent(display, NULL, NULL, context), "OpenGL ES 3.0");
    printf("%s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    require(strstr((const char *)glGetString(GL_EXTENSIONS), "GL_OES_EGL_image_external"), "external images");
}

static void attach_shader(GLuint program, GLenum stage, const char *file)
{
    GLint is_compiled, size = (GLint)file_size(file);
    char log[4096] = "", *text = load_file(file, (size_t)size);
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, (const char *[]){text}, &size);
    free(text);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!is_compiled)
        stop(FAILED, "%s does not compile:\n%s", file, log);
    glAttachShader(program, shader);
}

static void link_and_use(GLuint program)
{
    GLint is_linked;
    char log[4096] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_linked)
        stop(FAILED, "the program does not link:\n%s", log);
    glUseProgram(program);
}

/* ---- Textures ---- */

static GLuint new_texture(GLenum target, GLint filter)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

/* What is bound next is what this sampler reads. */
static void use_unit(GLuint program, const char *sampler, GLint unit)
{
    glUniform1i(glGetUniformLocation(program, sampler), unit);
    glActiveTexture(GL_TEXTURE0 + unit);
}

/* A real dma-buf where the kernel has udmabuf, and else a memfd, which only llvmpipe takes. */
static int load_dma_buf(const char *file, size_t size)
{
    void *bytes = load_file(file, size);
    struct udmabuf_create create = {.size = (size + 0xffff) & ~(size_t)0xffff};
    int memory = memfd_create("frame", MFD_ALLOW_SEALING);
    if (memory < 0 || ftruncate(memory, (off_t)create.size) < 0 || write(memory, bytes, size) != (ssize_t)size)
        stop(BROKEN, "cannot make a memfd");
    free(bytes);
    int udmabuf = open("/dev/udmabuf", O_RDWR);
    if (udmabuf < 0)
        return memory;
    create.memfd = (uint32_t)memory;
    int dma_buf = fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) < 0 ? -1 : ioctl(udmabuf, UDMABUF_CREATE, &create);
    if (dma_buf < 0)
        stop(BROKEN, "udmabuf makes no dma-buf");
    return dma_buf;
}

static EGLImage import_frame(const EGLAttrib *attributes)
{
    EGLImage image = eglCreateImage(display, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, NULL, attributes);
    require(image, "the import of this frame, which on a GPU needs /dev/udmabuf");
    return image;
}

static EGLImage upload_frame_to_angle(GLenum format, GLsizei width, GLsizei height, GLint filter, const char *file)
{
    require(strstr((const char *)glGetString(GL_EXTENSIONS), "GL_ANGLE_yuv_internal_format"), "ANGLE's YUV textures");
    void *planes = load_file(file, (size_t)width * height * 3 / 2);
    uintptr_t texture = new_texture(GL_TEXTURE_2D, filter);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, format, GL_UNSIGNED_BYTE, planes);
    free(planes);
    check("uploading the frame");
    EGLAttrib preserved[] = {EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE};
    EGLImage image = eglCreateImage(display, context, EGL_GL_TEXTURE_2D, (EGLClientBuffer)texture, preserved);
    require(image, "an EGLImage of a texture");
    return image;
}

static void bind_external(EGLImage image, GLint filter)
{
    new_texture(GL_TEXTURE_EXTERNAL_OES, filter);
    ((PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)eglGetProcAddress("glEGLImageTargetTexture2DOES"))(GL_TEXTURE_EXTERNAL_OES, image);
    require(glGetError() == GL_NO_ERROR, "an external texture of this frame");
}

struct Texture {
    GLenum target, format, type;
    GLsizei width, height, depth;
    GLint filter;
};

static void load_texture(struct Texture it, const char *file, size_t size)
{
    void *texels = load_file(file, size);
    new_texture(it.target, it.filter);
    glTexParameteri(it.target, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    if (it.target == GL_TEXTURE_2D)
        glTexImage2D(it.target, 0, (GLint)it.format, it.width, it.height, 0, GL_RGBA, it.type, texels);
    else
        glTexImage3D(it.target, 0, (GLint)it.format, it.width, it.height, it.depth, 0, GL_RGBA, it.type, texels);
    free(texels);
}

/* ---- Buffers and the target ---- */

static GLuint load_buffer(GLenum target, const char *file, size_t size)
{
    void *bytes = load_file(file, size);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    free(bytes);
    return buffer;
}

static void load_block(GLuint program, const char *name, GLuint binding, const char *file, size_t size)
{
    GLuint block = glGetUniformBlockIndex(program, name);
    if (block != GL_INVALID_INDEX)
        glUniformBlockBinding(program, block, binding);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, load_buffer(GL_UNIFORM_BUFFER, file, size));
}

struct Target {
    GLuint texture;
    struct { uint32_t width, height; } size;
    struct { void *bytes; size_t size; } readback;
};

/* RGBA32F, cleared to a value that no conversion gives. */
static struct Target draw_to_new_target(GLsizei width, GLsizei height)
{
    GLuint framebuffer;
    glActiveTexture(GL_TEXTURE0);
    struct Target target = {.texture = new_texture(GL_TEXTURE_2D, GL_NEAREST), .size = {width, height}};
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, width, height);
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "a target of floats");
    glViewport(0, 0, width, height);
    glDisable(GL_DITHER);
    glClearBufferfv(GL_COLOR, 0, (float[]){$SENTINEL});
    return target;
}

static void bind_as_image(GLuint program, const char *name, const struct Target *target)
{
    GLint unit = 0;
    glGetUniformiv(program, glGetUniformLocation(program, name), &unit);
    glBindImageTexture((GLuint)unit, target->texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
}

static void read_back(struct Target *target)
{
    target->readback.size = (size_t)target->size.width * target->size.height * 4 * sizeof(float);
    target->readback.bytes = allocate(target->readback.size, 1);
    glReadPixels(0, 0, (GLsizei)target->size.width, (GLsizei)target->size.height, GL_RGBA, GL_FLOAT, target->readback.bytes);
    check("the draw");
}
