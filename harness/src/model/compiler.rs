use super::Language;
use super::words::words;

words! {
    pub enum CompilerKind as "compiler" {
        Glslang = "glslang" | "glslangValidator",
        Shaderc = "shaderc" | "glslc",
        Dxc = "dxc",
        Slangc = "slangc" | "slang",
        /// Ready SPIR-V, assembled first if it is text.
        Spirv = "spirv",
    }
}

impl CompilerKind {
    /// Whether it is among the compilers of a case in `language` that names none.
    pub fn takes(self, language: Language) -> bool {
        match language {
            Language::Glsl => matches!(self, Self::Glslang | Self::Shaderc),
            Language::Hlsl => self != Self::Spirv,
            Language::Slang => self == Self::Slangc,
            Language::Spirv | Language::SpirvAsm => self == Self::Spirv,
        }
    }
}
