//! Presets: compiler-independent names for options that each compiler spells differently.

use chromacheck_core::model::words::words;

words! {
    #[derive(Default)]
    pub enum Preset as "preset" {
        #[default]
        Default = "default",
        Unoptimised = "unoptimised" | "unoptimized",
        Optimised = "optimised" | "optimized",
        Size = "size",
        Debug = "debug",
        DebugNonSemantic = "debug-nonsemantic",
        Stripped = "stripped",
        Vulkan11 = "vulkan1.1",
        Vulkan12 = "vulkan1.2",
        Vulkan13 = "vulkan1.3",
        ViaGlsl = "via-glsl",
        SpirvOpt = "spirv-opt",
    }
}

impl Preset {
    /// Whether the user has made this choice already.
    pub(crate) fn is_settled_by(self, flags: &[String]) -> bool {
        let prefixes: &[&str] = match self {
            Self::Unoptimised | Self::Optimised | Self::Size => &["-O", "/O", "-fcgl"],
            Self::Debug | Self::DebugNonSemantic | Self::Stripped => &["-g", "-Zi", "/Zi", "-fspv-debug"],
            Self::Vulkan11 | Self::Vulkan12 | Self::Vulkan13 => {
                &["--target-", "-fspv-target-env", "-profile", "spirv_1_"]
            }
            Self::Default | Self::ViaGlsl | Self::SpirvOpt => &[],
        };
        flags.iter().any(|flag| prefixes.iter().any(|prefix| flag.starts_with(prefix)))
    }
}
