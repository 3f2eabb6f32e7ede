//! The names of the compilers.

use chromacheck_core::model::words::words;

words! {
    pub enum CompilerKind as "compiler" {
        Glslang = "glslang" | "glslangValidator",
        Shaderc = "shaderc" | "glslc",
        Dxc = "dxc",
        Slangc = "slangc" | "slang",
        Clang = "clang" | "clang-dxc",
        Naga = "naga",
        SpirvCross = "spirv-cross",
        /// Precompiled SPIR-V, assembled first if it is text.
        Spirv = "spirv",
    }
}

/// The printed spelling and the kind of `KIND` or `KIND@LABEL`.
pub fn compiler_name(typed: &str) -> Result<(String, CompilerKind), String> {
    let (kind, label) = typed.split_at(typed.find('@').unwrap_or(typed.len()));
    let kind: CompilerKind = kind.parse()?;
    // The name becomes part of tests' names and of file names.
    if label == "@" || !label.chars().skip(1).all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c)) {
        return Err(format!("in `{typed}`, follow @ with letters, digits and . _ + - only"));
    }
    Ok((format!("{kind}{label}"), kind))
}
