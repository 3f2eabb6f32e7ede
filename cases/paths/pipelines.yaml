name: built
description: Each way in which shaders become something to bind
shader: {file: video.glsl}
compilers: glslang
pipeline: [pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
---
name: template
description: Descriptors written through an update template
shader: {file: video.glsl}
compilers: glslang
descriptors: template
