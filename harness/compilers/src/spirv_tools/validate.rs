//! Choosing spirv-val's options for a module.

use crate::job::CompileJob;
use crate::kind::CompilerKind;

/// The oldest Vulkan that has YCbCr sampling and takes the module, or a newer one that the flags ask for.
pub fn environment(module: &[u8], flags: &[String]) -> &'static str {
    const ENVIRONMENTS: [&str; 5] = ["vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3", "vulkan1.4"];
    let minor_version = module.get(5).map_or(0, |&minor| usize::from(minor));
    let asked = ENVIRONMENTS.iter().rposition(|name| flags.iter().any(|flag| flag.ends_with(name)));
    ENVIRONMENTS[asked.unwrap_or(0).max(minor_version.clamp(3, 6) - 3)]
}

/// Whether blocks are laid out in a way that needs the device's `scalarBlockLayout`, because the user asked for it.
pub fn uses_scalar_layout(job: &CompileJob, module: &[u8]) -> bool {
    const FLAGS: [&str; 4] = ["use-dx-layout", "scalar-layout", "use-c-layout", "scalar-block-layout"];
    const WORDS: [&str; 3] = ["GL_EXT_scalar_block_layout", "ScalarDataLayout", "CDataLayout"];
    let texts = [&job.source.contents, module].map(String::from_utf8_lossy);
    // The flags behind precompiled SPIR-V are unknown, so it is allowed every layout that Vulkan can have.
    job.build.kind == CompilerKind::Spirv
        || job.build.flags.iter().any(|flag| FLAGS.iter().any(|ending| flag.ends_with(ending)))
        || texts.iter().any(|text| WORDS.iter().any(|word| text.contains(word)))
}
