//! What `setup` has for each platform, and where users get the rest.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// On x86-64, as is `Windows`.
    Linux,
    ArmLinux,
    Windows,
    Other,
}

impl Platform {
    pub const HERE: Self = match (cfg!(target_os = "linux"), cfg!(target_arch = "x86_64")) {
        (true, true) => Self::Linux,
        (true, false) if cfg!(target_arch = "aarch64") => Self::ArmLinux,
        (false, true) if cfg!(windows) => Self::Windows,
        _ => Self::Other,
    };

    /// Where to get the compilers and tools that `setup` does not have here.
    pub fn tools_advice(self) -> &'static str {
        match self {
            Self::Linux => "run `chromacheck setup`, set VULKAN_SDK",
            Self::ArmLinux => "install or build it, set VULKAN_SDK",
            Self::Windows | Self::Other => "install the Vulkan SDK, set VULKAN_SDK",
        }
    }

    /// Where to get the Vulkan loader and the validation layers.
    pub fn loader_advice(self) -> &'static str {
        match self {
            Self::Linux => "`chromacheck setup` installs the pinned one",
            Self::ArmLinux => "Debian has libvulkan1 and vulkan-validationlayers",
            Self::Windows | Self::Other => "a GPU's driver brings the loader, and the Vulkan SDK the layers",
        }
    }

    /// Where to get a software driver that samples YCbCr.
    pub fn lavapipe_advice(self) -> &'static str {
        match self {
            Self::Linux => "`chromacheck setup` installs lavapipe",
            Self::ArmLinux => "lavapipe is in mesa-vulkan-drivers, from Debian 13 on",
            Self::Windows => {
                "for a software driver, unpack a release of https://github.com/pal1000/mesa-dist-win and pass its \
                 x64\\lvp_icd.x86_64.json to --driver, or pass the vk_swiftshader_icd.json in Chrome's or Edge's folder"
            }
            Self::Other => "for a software driver, install Mesa's lavapipe",
        }
    }

    /// Why `setup` refuses a package.
    pub(super) fn limits(self) -> &'static str {
        match self {
            Self::Windows => {
                "On Windows `setup` has only slangc and DXC. The Vulkan SDK has glslang, glslc, SPIRV-Tools and the layers"
            }
            Self::ArmLinux => {
                "On Arm only `setup mesa` has packages. Run a pack that another machine made, or install your \
                 distribution's glslang and SPIRV-Tools (Debian's glslang-tools and spirv-tools). Without a GPU, also \
                 install lavapipe (mesa-vulkan-drivers, from Debian 13 on). `chromacheck doctor` shows what is found"
            }
            Self::Linux | Self::Other => {
                "On this platform install the Vulkan SDK, which has the loader, the layers, glslang, glslc, DXC, slangc \
                 and SPIRV-Tools, and set VULKAN_SDK; or put those programs on PATH. Without a GPU, also install Mesa's \
                 lavapipe. `chromacheck doctor` shows what is found"
            }
        }
    }
}
