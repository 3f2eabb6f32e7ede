name: formats
description: Each path with every format
shader: {file: ../paths/video.glsl}
compilers: glslang
pipeline: [pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
frame: {format: all}
---
name: constructs
description: Each path with the constructs that have broken drivers
shader: {file: constructs.frag}
compilers:
  - {name: glslang, defines: PARAMETER}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
  - {name: glslang, defines: SIZE}
  - {name: glslang, defines: LOOP}
  - {name: glslang, defines: RELAXED}
pipeline: [pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
---
name: hlsl
description: Each path with what the HLSL compilers make of a combined sampler
shader: {file: ../sweep/video.hlsl}
compilers: [dxc, slangc]
defines: BINDING=0
pipeline: [pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
---
name: one-after-another
description: Each path with two conversions in turn
shader: {file: ../paths/video.glsl}
compilers: glslang
pipeline: [pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
after: {sampler: {model: bt601, range: full}}
---
name: several-sets
description: Three videos in two sets, with the descriptor model `sets`
shader: {file: several.frag}
compilers: glslang
descriptors: sets
pipeline: [pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
frame: {size: 66x64}
ycbcr:
  - cameras[0]
  - {image: "cameras[1]", frame: {pattern: bars}}
  - {image: film, frame: {format: yuv420p}, sampler: {model: bt601, range: full}}
values: {gain: 1}
output: rgba
---
name: several-push
description: Three videos in two sets, with the descriptor model `push`
shader: {file: several.frag}
compilers: glslang
descriptors: push
pipeline: [pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
frame: {size: 66x64}
ycbcr:
  - cameras[0]
  - {image: "cameras[1]", frame: {pattern: bars}}
  - {image: film, frame: {format: yuv420p}, sampler: {model: bt601, range: full}}
values: {gain: 1}
output: rgba
---
name: several-buffer
description: Three videos in two sets, with the descriptor model `buffer`
shader: {file: several.frag}
compilers: glslang
descriptors: buffer
pipeline: [pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
frame: {size: 66x64}
ycbcr:
  - cameras[0]
  - {image: "cameras[1]", frame: {pattern: bars}}
  - {image: film, frame: {format: yuv420p}, sampler: {model: bt601, range: full}}
values: {gain: 1}
output: rgba
---
name: several-template
description: Three videos in two sets, with the descriptor model `template`
shader: {file: several.frag}
compilers: glslang
descriptors: template
pipeline: [whole, pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
frame: {size: 66x64}
ycbcr:
  - cameras[0]
  - {image: "cameras[1]", frame: {pattern: bars}}
  - {image: film, frame: {format: yuv420p}, sampler: {model: bt601, range: full}}
values: {gain: 1}
output: rgba
---
name: template-formats
description: An update template with every format
shader: {file: ../paths/video.glsl}
compilers: glslang
descriptors: template
frame: {format: all}
---
name: template-constructs
description: An update template with the constructs that have broken drivers
shader: {file: constructs.frag}
compilers:
  - {name: glslang, defines: PARAMETER}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
  - {name: glslang, defines: SIZE}
  - {name: glslang, defines: LOOP}
  - {name: glslang, defines: RELAXED}
descriptors: template
