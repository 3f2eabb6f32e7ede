//! The copy of an OpenGL shader that glslang compiles for Vulkan.
//!
//! glslang's relaxed rules gather the loose uniforms, and it numbers the bindings and locations. What is left is to
//! replace words. That is done in the text, since shaders often define the same words as macros of their own.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use chromacheck_core::model::{Blob, Stage};
use chromacheck_core::request::Api;

use super::code::{self, PRECISION, TYPE, pattern};
use super::dialect::{Dialect, VERSION};
use super::draft::{Draft, MARK};
use super::{raw_samples, rectangle};
use crate::causes::code_of;
use crate::job::{CompileJob, Compiled, Source};

/// Functions and variables that GLSL 4.50 has under another name.
const SUCCESSORS: [(&str, &str); 9] = [
    ("texture1D texture2D texture3D textureCube texture2DArray", "texture"),
    ("texture1DLod texture2DLod texture3DLod textureCubeLod texture2DLodEXT textureCubeLodEXT", "textureLod"),
    ("texture1DProj texture2DProj texture3DProj", "textureProj"),
    ("texture2DProjLod texture2DProjLodEXT", "textureProjLod"),
    ("texture2DGrad texture2DGradEXT texture2DGradARB", "textureGrad"),
    ("texelFetch2D", "texelFetch"),
    ("textureSize2D", "textureSize"),
    ("gl_FragDepthEXT", "gl_FragDepth"),
    // OpenGL lets a driver compute more precisely than is asked, so only the arithmetic is judged.
    ("lowp mediump", "highp"),
];

/// Words that an earlier version leaves to the shader, and Vulkan's GLSL 4.50 does not.
const LATER_WORDS: &str = "active buffer centroid coherent common determinant filter flat fma frexp image1D image2D \
    image3D inverse isinf isnan layout ldexp modf noperspective outerProduct partition patch precise readonly \
    resource restrict round roundEven sample sampler samplerShadow shared sinh cosh tanh smooth subroutine texelFetch \
    texture texture1D texture2D texture3D textureBuffer textureCube textureGather textureGrad textureLod \
    textureOffset textureProj textureSize transpose trunc writeonly";

/// Extensions whose features the copy has without them.
const EXTENSIONS: &str = "GL_OES_EGL_image_external GL_OES_EGL_image_external_essl3 GL_OES_standard_derivatives \
    GL_OES_texture_3D GL_EXT_shader_texture_lod GL_ARB_shader_texture_lod GL_EXT_draw_buffers GL_ARB_draw_buffers \
    GL_EXT_frag_depth GL_EXT_gpu_shader4 GL_EXT_texture_array GL_ARB_texture_rectangle";

/// The variables of the fixed pipeline: their names, the array's length, and their type in a vertex shader and,
/// if it has them, in a fragment shader.
const BUILT_INS: [(&str, &str, &str, &str); 8] = [
    ("gl_TexCoord", "[8]", "out vec4", "in vec4"),
    ("gl_Color", "", "in vec4", "in vec4"),
    ("gl_FrontColor", "", "out vec4", ""),
    ("gl_Vertex gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2 gl_MultiTexCoord3", "", "in vec4", ""),
    ("gl_Normal", "", "in vec3", ""),
    ("gl_ModelViewProjectionMatrix gl_ModelViewMatrix gl_ProjectionMatrix", "", "uniform mat4", "uniform mat4"),
    ("gl_NormalMatrix", "", "uniform mat3", "uniform mat3"),
    ("gl_TextureMatrix", "[8]", "uniform mat4", "uniform mat4"),
];

/// OpenGL numbers the bindings of each kind of resource apart.
const FLAGS: &str = "-R --auto-map-bindings --auto-map-locations --shift-ubo-binding 32 --shift-ssbo-binding 64 --shift-image-binding 96";

pub struct Translation {
    pub name: String,
    pub contents: Blob,
    /// For glslang, before the user's own.
    pub flags: Vec<String>,
}

impl Translation {
    /// `None` unless the source is in a dialect of OpenGL.
    pub(crate) fn of(job: &CompileJob) -> Option<Self> {
        let (source, dialect) = (&job.source, Dialect::of(&job.source)?);
        let everything = code_of(job).iter().chain(&job.build.flags).chain(&job.build.defines).join("\n");
        // Each stage gathers its own uniforms, so the two must not share a binding.
        let own_set = (source.stage == Stage::Vertex).then_some(["--resource-set-binding", "1"]);
        Some(Self {
            name: Self::name_for(source),
            contents: Blob::new(translated(code::of(source), &everything, dialect, source.stage).into_bytes()),
            flags: own_set.into_iter().flatten().chain(FLAGS.split(' ')).map(str::to_owned).collect(),
        })
    }

    /// The copy that `compiled` was made from, if it was made from one.
    pub fn behind(job: &CompileJob, compiled: &Compiled) -> Option<Self> {
        Self::was_used(&job.source, compiled).then(|| Self::of(job))?
    }

    pub fn was_used(source: &Source, compiled: &Compiled) -> bool {
        compiled.commands.first().is_some_and(|command| command.contains(&Self::name_for(source)))
    }

    /// The API whose drivers convert video for the source where it is used. `None` for OpenGL source that has no
    /// external sampler.
    pub fn converting_api(source: &Source, compiled: &Compiled) -> Option<Api> {
        match Self::was_used(source, compiled) {
            true => code::mentions(&code::of(source), "samplerExternalOES").then_some(Api::Gles),
            false => Some(Api::Vulkan),
        }
    }

    fn name_for(source: &Source) -> String {
        format!("{}.vulkan.glsl", source.argument())
    }
}

/// `everything` is the code, its includes and its flags.
fn translated(code: String, everything: &str, dialect: Dialect, stage: Stage) -> String {
    let mut draft = Draft { code, is_fragment: stage == Stage::Fragment, ..Draft::default() };
    draft.keep_predefined_macros(dialect);
    draft.free_later_words();
    draft.keep_initial_values();
    for (olds, new) in SUCCESSORS {
        olds.split(' ').for_each(|old| draft.rename(old, new));
    }
    draft.rename("attribute", "in");
    draft.rename("varying", if draft.is_fragment { "in" } else { "out" });
    // From 4.00 on, it is more likely a slip in a port to Vulkan, which the error then explains.
    if dialect.version < 400 {
        draft.rename("samplerExternalOES", "sampler2D");
    }
    rectangle::translate(&mut draft);
    raw_samples::translate(&mut draft);
    draft.declare_built_ins(everything);
    if draft.is_fragment {
        draft.declare_output(everything, dialect);
    }
    if stage == Stage::Vertex {
        // OpenGL clips depth to -w..w, and Vulkan to 0..w.
        draft.after_main.push("gl_Position.z = 0.5 * (gl_Position.z + gl_Position.w);".to_owned());
    }
    draft.finish(everything)
}

impl Draft {
    /// The preprocessor must take the branches that it takes under the shader's own version.
    fn keep_predefined_macros(&mut self, dialect: Dialect) {
        static EXTENSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*#[ \t]*extension[ \t]+(\w+).*"));
        let is_built_in = |name: &str| EXTENSIONS.split(' ').any(|known| known == name);
        self.replace(&VERSION, |_| String::new());
        self.replace(&EXTENSION, |found| if is_built_in(&found[1]) { String::new() } else { found[0].to_owned() });
        self.rename("__VERSION__", &dialect.version.to_string());
        let is_of_its_api = |name: &&str| !name.starts_with(if dialect.is_es { "GL_ARB" } else { "GL_OES" });
        let of_es = ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH"].into_iter().filter(|_| dialect.is_es);
        for name in EXTENSIONS.split(' ').filter(is_of_its_api).chain(of_es) {
            if self.code.contains(name) {
                self.mark(name);
                self.preamble.push(format!("#define {MARK}{name} 1"));
            }
        }
    }

    /// Renames what the shader declares under such a word. A variable leaves the function of its name alone.
    fn free_later_words(&mut self) {
        static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&format!(
                r"\b{TYPE}\s+(?:(?<function>\w+)\s*\(|(?<list>\w[\w\s,\[\]]*;|\w+))|,\s*(?<later>\w+)\s*=[^=]"
            ))
        });
        static USE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?<word>[A-Za-z_]\w*)(?<call>\s*\()?"));
        let declared = |group: &str| {
            let lists = DECLARED.captures_iter(&self.code).filter_map(|found| found.name(group));
            let names = lists.flat_map(|list| code::words(list.as_str()));
            names.filter(|name| LATER_WORDS.split(' ').contains(name)).map(str::to_owned).collect_vec()
        };
        let (functions, variables) = (declared("function"), [declared("list"), declared("later")].concat());
        self.replace(&USE, |found| {
            let own = if found.name("call").is_some() { &functions } else { &variables };
            format!("{}{}", if own.iter().any(|name| *name == found["word"]) { MARK } else { "" }, &found[0])
        });
    }

    /// glslang would drop a uniform's initial value. A number keeps it as a specialization constant, which can still
    /// be set, and anything else as a plain variable.
    fn keep_initial_values(&mut self) {
        static INITIALISED: LazyLock<Regex> = LazyLock::new(|| {
            let number = r"(?<number>(?:float|int|bool)\s+\w+\s*=\s*[-+.\w]+\s*;)";
            pattern(&format!(r"\buniform(?<rest>\s+{PRECISION}(?:{number}|{TYPE}[\w\s\[\]]*=))"))
        });
        let mut ids = 0..;
        self.replace(&INITIALISED, |found| match found.name("number").and_then(|_| ids.next()) {
            Some(id) => format!("layout(constant_id = {id}) const{}", &found["rest"]),
            None => found["rest"].to_owned(),
        });
    }

    fn declare_built_ins(&mut self, everything: &str) {
        let transform = if everything.contains("ftransform") { "gl_ModelViewProjectionMatrix * gl_Vertex" } else { "" };
        let is_used = |name: &&str| code::words(everything).chain(code::words(transform)).contains(name);
        for (names, length, in_vertex, in_fragment) in BUILT_INS {
            for name in names.split(' ').filter(is_used) {
                let kind = if self.is_fragment { in_fragment } else { in_vertex };
                if !kind.is_empty() {
                    self.preamble.push(format!("{kind} {MARK}{name}{length};"));
                    self.mark(name);
                }
            }
        }
        if !transform.is_empty() {
            self.preamble.push(format!("#define ftransform() ({})", transform.replace("gl_", &format!("{MARK}gl_"))));
        }
    }

    /// A shader for several versions names both `gl_FragColor` and an output of its own, and only one can be location 0.
    fn declare_output(&mut self, everything: &str, dialect: Dialect) {
        static INDEX: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bgl_FragData\s*\[\s*([0-7])\s*\]"));
        let has_output = |code: &str| code::globals(code).any(|it| it.storage == "out");
        let has_own =
            has_output(&code::unconditional(&self.code)) || dialect.has_in_and_out() && has_output(everything);
        if has_own {
            return;
        }
        if everything.contains("gl_FragData") {
            let last = INDEX.captures_iter(everything).filter_map(|found| found[1].parse::<u32>().ok()).max();
            self.preamble.push(format!("layout(location = 0) out vec4 {MARK}gl_FragData[{}];", last.unwrap_or(0) + 1));
            self.mark("gl_FragData");
            self.rename("gl_FragColor", &format!("{MARK}gl_FragData[0]"));
        } else if everything.contains("gl_FragColor") {
            self.preamble.push(format!("layout(location = 0) out vec4 {MARK}gl_FragColor;"));
            self.mark("gl_FragColor");
        }
    }
}
