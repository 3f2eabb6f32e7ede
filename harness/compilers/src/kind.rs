//! The names of the compilers.

use chromacheck_core::model::words::words;

words! {
    pub enum CompilerKind as "compiler" {
        Glslang = "glslang" | "glslangValidator",
        Shaderc = "shaderc" | "glslc",
        Dxc = "dxc",
        Slangc = "slangc" | "slang",
        /// Precompiled SPIR-V, assembled first if it is text.
        Spirv = "spirv",
    }
}
