//! Flags as axes: one word for what each compiler spells differently.

use super::flags::{has, needs_vulkan_1_2};
use super::{Build, CompilerKind, Route, slangc};
use crate::model::words::words;
use crate::model::{Language, Stage};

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
    /// `None` when the compiler has no such thing or does it anyway, the stage cannot use it, or the build's own flags
    /// settle the matter.
    pub fn apply(self, build: &Build, language: Language, stage: Stage) -> Option<Build> {
        let mut changed = build.clone();
        match self {
            Self::Default => {}
            _ if !build.kind.takes(language) && build.kind != CompilerKind::Slangc => return None,
            Self::SpirvOpt if build.spirv_opt.is_none() => changed.spirv_opt = Some(vec!["-O".to_owned()]),
            // Only glslang has a flag for it.
            Self::Stripped if build.kind != CompilerKind::Glslang && build.spirv_opt.is_none() => {
                changed.spirv_opt = Some(vec!["--strip-debug".to_owned()]);
            }
            Self::ViaGlsl if build.kind == CompilerKind::Slangc && build.route == Route::Direct => {
                let open = !has(&build.flags, slangc::VIA_GLSL) && !has(&build.flags, slangc::DIRECTLY);
                changed.route = open.then_some(Route::Glsl)?;
            }
            _ if self.is_settled_by(&build.flags) => return None,
            _ => changed.flags.extend(self.flags(build, stage)?.split(' ').map(str::to_owned)),
        }
        Some(changed)
    }

    fn flags(self, build: &Build, stage: Stage) -> Option<&'static str> {
        use CompilerKind::{Dxc, Glslang, Shaderc, Slangc};
        let direct = build.route == Route::Direct && !has(&build.flags, slangc::VIA_GLSL);
        Some(match (self, build.kind) {
            // These stages cannot have less than Vulkan 1.2, and get that much anyway.
            (Self::Vulkan11 | Self::Vulkan12, _) if needs_vulkan_1_2(stage) => return None,

            // glslang leaves GLSL unoptimised anyway, and its -Od also skips the passes that make HLSL legal.
            (Self::Unoptimised, Dxc) => "-Od",
            (Self::Unoptimised, Slangc) => "-O0",
            (Self::Optimised, Shaderc) => "-O",
            (Self::Optimised, Slangc) => "-O3",
            (Self::Size, Glslang | Shaderc) => "-Os",

            (Self::Debug, Glslang | Shaderc) => "-g",
            (Self::Debug, Dxc) => "-Zi",
            (Self::Debug, Slangc) => "-g1",
            (Self::DebugNonSemantic, Glslang) => "-gVS",
            (Self::DebugNonSemantic, Dxc) => "-fspv-debug=vulkan-with-source",
            (Self::DebugNonSemantic, Slangc) if direct => "-g2",
            (Self::Stripped, Glslang) => "-g0",

            (Self::Vulkan11, Glslang) => "--target-env vulkan1.1",
            (Self::Vulkan12, Glslang) => "--target-env vulkan1.2",
            (Self::Vulkan13, Glslang) => "--target-env vulkan1.3",
            (Self::Vulkan11, Shaderc) => "--target-env=vulkan1.1",
            (Self::Vulkan12, Shaderc) => "--target-env=vulkan1.2",
            (Self::Vulkan13, Shaderc) => "--target-env=vulkan1.3",
            (Self::Vulkan11, Dxc) => "-fspv-target-env=vulkan1.1",
            (Self::Vulkan12, Dxc) => "-fspv-target-env=vulkan1.2",
            (Self::Vulkan13, Dxc) => "-fspv-target-env=vulkan1.3",
            (Self::Vulkan11, Slangc) => "-profile spirv_1_3",
            (Self::Vulkan12, Slangc) if !direct => "-profile spirv_1_5",
            (Self::Vulkan13, Slangc) => "-profile spirv_1_6",
            _ => return None,
        })
    }

    fn is_settled_by(self, flags: &[String]) -> bool {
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
