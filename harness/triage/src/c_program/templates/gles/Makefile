# make run               builds the reproducer and runs it on the system's EGL; fails while the fault is there
# make run GLES=FOLDER   takes libEGL.so and libGLESv2.so from this folder, such as ANGLE's
#
# It needs Linux, a C compiler, and the headers of EGL and OpenGL ES.

CFLAGS ?= -O1 -g
export GLES

ifdef GLES
GL_LIBS = -L"$$GLES" -Wl,--allow-shlib-undefined
GL_PATH = LD_LIBRARY_PATH="$$GLES"
endif

repro: repro.c
	$(CC) -std=c11 -Wall -Wextra $(CPPFLAGS) $(CFLAGS) -o $@ repro.c $(LDFLAGS) $(GL_LIBS) -lEGL -lGLESv2 $(LDLIBS)

run: repro
	$(GL_PATH) ./repro

clean:
	rm -f repro actual.ppm actual-*.ppm

.PHONY: run clean
