description: A conversion on an ordinary RGBA format, which a device may offer
shader: {file: video.glsl}
compilers: glslang
frame: {format: vyua8}
