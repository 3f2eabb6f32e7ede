/*
 * A stand-alone reproducer for OpenGL ES, written by chromacheck. Start reading at run(), near the end.
 *
 * Usage: repro    from the folder that holds this file
 *
 * Exit status:  0  every pixel is one that the extensions permit
 *               1  a pixel is not, or the driver failed a call
 *               2  the program could not run
 *              77  the driver lacks something that this needs
 */

#define _GNU_SOURCE
/* Only _GNU_SOURCE declares memfd_create and the seals. */
#include <fcntl.h>
#include <linux/udmabuf.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
/* After gl31.h, whose types it uses. */
#include <GLES2/gl2ext.h>

enum { PASSED = 0, FAILED = 1, BROKEN = 2, WRONG_PIXELS = 3, SKIPPED = 77 };

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define FOURCC(name) ((name)[0] | (name)[1] << 8 | (name)[2] << 16 | (name)[3] << 24)

static EGLDisplay display;
static EGLContext context;
