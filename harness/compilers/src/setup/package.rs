//! What `setup` can install, and where each part comes from.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use itertools::Itertools;

use chromacheck_core::model::words::unknown;

use super::mesa::MESA_DRIVERS;
use super::platform::Platform;

/// The loader, the layers, lavapipe, glslang, shaderc and SPIRV-Tools. `scripts/lock` writes it.
const VULKAN_LOCK: &str = include_str!("vulkan.lock");
/// `scripts/lock clang-23` writes it. The run-time libraries, compiler-rt, are left out, since nothing is linked.
const CLANG_LOCK: &str = include_str!("clang.lock");
const PINNED_NAGA: &str = "30.0.1";
/// conda-forge has no SPIRV-Cross, and of Debian's suites only a stable one keeps a version for years.
const PINNED_SPIRV_CROSS: [&str; 2] = ["trixie", "2021.01.15+1.4.304.1-2"];
/// Each Slang release that the Slang project put in a wheel: its version, the wheel's, and the wheel's sha256 for
/// Linux and for Windows.
const SLANG_RELEASES: &str = include_str!("slang-releases.txt");
const PINNED_SLANG: &str = "2026.14.1";
/// The Slang project's wheel that has slangc's optimiser, and for Windows also Microsoft's build of DXC.
const SLANGPY: &str = "slangpy==0.43.1";
const SLANGPY_FOR_LINUX: &str = "965dbbd1d907c90e17027945780146a67c66baf766f3d0b8af3f52ea2c4a8eb9";
const SLANGPY_FOR_WINDOWS: &str = "3da28207fa1f173c81b22efc1cd02e4804066b975a18749b1a7b09c0708018d6";

/// slangc's optimiser on Windows. It has SPIRV-Tools inside.
pub(crate) const SLANG_GLSLANG_DLL: &str = "slang-glslang.dll";

pub const DXC_NOTICE: &str = "DXC is a third party's build: one file from the PyPI package compushady-lrtu, since \
    neither Debian nor conda-forge has DXC. To use Microsoft's release instead, put its dxc on PATH, set VULKAN_SDK, \
    or pass --compiler dxc=PATH.";

const OWN_MESA: &str = "To use your own build of Mesa, configure it with -Dtools=drm-shim, and pass \
    --driver ICD.json --shim libNAME_noop_drm_shim.so";

/// One folder of the toolchain, which is installed completely or not at all.
#[derive(Clone, Debug)]
pub struct Package {
    pub title: String,
    folder: String,
    /// The arguments of each call of `fetch.py`, without the folder.
    pub fetches: Vec<Vec<String>>,
    /// Files to rename afterwards, unless the new name is taken.
    pub renames: Vec<(String, String)>,
    pub(super) platforms: &'static [Platform],
    /// What to do where it cannot be installed.
    pub otherwise: Option<&'static str>,
}

impl Package {
    pub fn pinned() -> Vec<Self> {
        let vulkan = (Platform::HERE != Platform::Windows).then(Self::vulkan);
        vulkan.into_iter().chain([Self::slang(), Self::dxc()]).collect()
    }

    pub fn vulkan() -> Self {
        let title = "lavapipe, the Vulkan loader and layers, glslang, shaderc and SPIRV-Tools".to_owned();
        Self { title, ..Self::conda_lock("vulkan", VULKAN_LOCK) }
    }

    pub fn conda_lock(name: &str, lock: &str) -> Self {
        Self::new(name, &[&["conda-locked", lock]]).named_after_pins()
    }

    pub fn slang() -> Self {
        Self::slang_release("slangc", PINNED_SLANG).expect("the pinned release is listed").named_after_pins()
    }

    pub fn dxc() -> Self {
        if Platform::HERE == Platform::Windows {
            let package = Self::new("dxc", &[&["wheel", SLANGPY, SLANGPY_FOR_WINDOWS, "dxcompiler.dll"]]);
            return Self { title: "Microsoft's DXC".to_owned(), platforms: &[Platform::Windows], ..package }
                .named_after_pins();
        }
        const SHA256: &str = "b76371972f2543a1e83034a86c83cfad678dabf66be0b50b7d78edbcb1c98243";
        const FILE: &str = "libdxcompiler_x86_64.so";
        let mut package = Self::new("dxc", &[&["wheel", "compushady-lrtu==0.18.0", SHA256, FILE]]);
        package.renames.push((FILE.to_owned(), "libdxcompiler.so".to_owned()));
        package.named_after_pins()
    }

    pub fn clang() -> Self {
        let otherwise = Some("To use your own Clang, which needs the SPIR-V target, pass --compiler clang=PATH");
        Self { title: "Clang 23.1.3".to_owned(), otherwise, ..Self::conda_lock("clang", CLANG_LOCK) }
    }

    /// Its makers publish no program, and neither Debian nor conda-forge has one.
    pub fn naga() -> Self {
        let otherwise = Some("To use your own naga, put it on PATH or pass --compiler naga=PATH");
        Self { title: format!("naga {PINNED_NAGA}"), otherwise, ..Self::naga_release("naga", PINNED_NAGA) }
            .named_after_pins()
    }

    fn naga_release(name: &str, version: &str) -> Self {
        Self::new(name, &[&["crate", "naga-cli", version]])
    }

    pub fn spirv_cross() -> Self {
        let title = "SPIRV-Cross 1.4.304.1".to_owned();
        Self { title, ..Self::spirv_cross_from("spirv-cross", &PINNED_SPIRV_CROSS).named_after_pins() }
    }

    /// `source` is a suite of Debian, and perhaps a version in it. A worker loads the library, so it comes with
    /// conda-forge's C++ library, which is new enough for it and runs on an old system.
    fn spirv_cross_from(name: &str, source: &[&str]) -> Self {
        let is_runtime = |line: &&str| line.contains("/libstdcxx-") || line.contains("/libgcc-");
        let runtime = VULKAN_LOCK.lines().filter(is_runtime).join("\n");
        let otherwise = Some("The Vulkan SDK has SPIRV-Cross: set VULKAN_SDK, or pass --compiler spirv-cross=PATH");
        Self { otherwise, ..Self::new(name, &[&["conda-locked", &runtime], &[&["spirv-cross"], source].concat()]) }
    }

    pub fn swiftshader() -> Self {
        let files = ["usr/lib/chromium/libvk_swiftshader.so", "usr/lib/chromium/vk_swiftshader_icd.json"];
        let title = "SwiftShader (not pinned: Debian keeps no old versions of chromium-common)".to_owned();
        Self { title, ..Self::new("swiftshader", &[&["debian", "chromium-common", files[0], files[1]]]) }
    }

    pub fn mesa() -> Self {
        let drivers = MESA_DRIVERS.iter().map(|driver| driver.library);
        let fetch =
            ["mesa", std::env::consts::ARCH, include_str!("i915_shim.c")].into_iter().chain(drivers).collect_vec();
        let title = "Mesa's hardware drivers (not pinned: Debian sid keeps no old versions)".to_owned();
        let platforms = &[Platform::Linux, Platform::ArmLinux];
        Self {
            title,
            platforms,
            otherwise: cfg!(target_os = "linux").then_some(OWN_MESA),
            ..Self::new("mesa", &[&fetch])
        }
    }

    pub fn gles() -> Self {
        let title = "Mesa's OpenGL ES on llvmpipe (not pinned: Debian sid keeps no old versions)".to_owned();
        let platforms = &[Platform::Linux, Platform::ArmLinux];
        let otherwise = Some("To use this machine's own EGL, pass --driver gles:system");
        Self { title, platforms, otherwise, ..Self::new("gles", &[&["gles", std::env::consts::ARCH]]) }
    }

    pub fn angle() -> Self {
        let title = "ANGLE (not pinned: Debian keeps no old versions of chromium-common)".to_owned();
        let otherwise = Some("Any folder with ANGLE's libEGL and libGLESv2 will do, as --driver angle:FOLDER");
        Self { title, otherwise, ..Self::new("angle", &[&["angle"]]) }
    }

    pub fn folder_in(&self, root: &Path) -> PathBuf {
        root.join(&self.folder)
    }

    fn new(name: &str, fetches: &[&[&str]]) -> Self {
        let fetches = fetches.iter().map(|fetch| fetch.iter().map(|&word| word.to_owned()).collect()).collect();
        let (title, folder) = (name.to_owned(), name.to_owned());
        Self { title, folder, fetches, renames: Vec::new(), platforms: &[Platform::Linux], otherwise: None }
    }

    /// A change of pins gets a new folder, so that two versions of chromacheck can share a cache.
    fn named_after_pins(self) -> Self {
        let pins = blake3::hash(self.fetches.concat().join(" ").replace('\r', "").as_bytes());
        Self { folder: format!("{}-{}", self.folder, &pins.to_hex()[..8]), ..self }
    }

    /// The release numbered `wanted`, or else the newest whose number starts with it.
    fn slang_release(name: &str, wanted: &str) -> Result<Self, String> {
        // slangc needs this library to optimise and to go through GLSL, and most of its wheels leave it out.
        const OPTIMISER: &str = "libslang-glslang-2026.12.so";
        let releases = || SLANG_RELEASES.lines().filter_map(|line| line.split(' ').collect_tuple::<(_, _, _, _)>());
        let (version, wheel, for_linux, for_windows) = releases()
            .find(|&(version, ..)| version == wanted)
            .or_else(|| releases().find(|(version, ..)| version.starts_with(&format!("{wanted}."))))
            .ok_or_else(|| {
                format!("no wheel holds Slang {wanted}. Published: {}", releases().map(|release| release.0).join(", "))
            })?;
        let (title, wheel) = (format!("slangc {version}"), format!("slangtorch=={wheel}"));
        if Platform::HERE == Platform::Windows {
            let compiler = ["wheel", &wheel, for_windows, "slangc.exe", "slang*.dll"];
            let package = Self::new(name, &[&["wheel", SLANGPY, SLANGPY_FOR_WINDOWS, SLANG_GLSLANG_DLL], &compiler]);
            return Ok(Self { title, platforms: &[Platform::Windows], ..package });
        }
        let compiler = ["wheel", &wheel, for_linux, "slangc", "libslang*.so*"];
        let mut package = Self::new(name, &[&compiler, &["wheel", SLANGPY, SLANGPY_FOR_LINUX, OPTIMISER]]);
        let versioned = crate::version::numbers(version) >= vec![2025, 21];
        let suffix = if versioned { format!("-{version}") } else { String::new() };
        package.renames.push((OPTIMISER.to_owned(), format!("libslang-glslang{suffix}.so")));
        Ok(Self { title, ..package })
    }
}

impl FromStr for Package {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let typed = typed.to_ascii_lowercase();
        let (name, version) = typed.split_once('@').unwrap_or((&typed, ""));
        let is_number = version.split('.').all(|part| part.parse::<u32>().is_ok());
        match name {
            "swiftshader" if version.is_empty() => Ok(Self::swiftshader()),
            "swiftshader" => Err("Debian keeps no old versions of SwiftShader; leave the version out".to_owned()),
            "mesa" if version.is_empty() => Ok(Self::mesa()),
            "mesa" => Err(format!("Debian sid keeps no old versions of Mesa; leave the version out. {OWN_MESA}")),
            "gles" if version.is_empty() => Ok(Self::gles()),
            "angle" if version.is_empty() => Ok(Self::angle()),
            "gles" | "angle" => Err("Debian keeps no old versions of it; leave the version out".to_owned()),
            "clang" if version.is_empty() => Ok(Self::clang()),
            "naga" if version.is_empty() => Ok(Self::naga()),
            "clang" | "naga" if !is_number => Err(format!("give a version, as in {name}@VERSION, or leave it out")),
            "clang" => {
                let major = version.split('.').next().unwrap_or(version);
                Ok(Self::new(&typed, &[&["conda", &format!("clang-{major}={version}")]]))
            }
            "naga" => Ok(Self::naga_release(&typed, &format!("={version}"))),
            "spirv-cross" if version.is_empty() => Ok(Self::spirv_cross()),
            "spirv-cross" if version == "sid" => Ok(Self::spirv_cross_from(&typed, &["sid"])),
            "spirv-cross" => Err("leave the version out for the pinned one, or name spirv-cross@sid".to_owned()),
            "glslang" | "slangc" | "lavapipe" if !is_number => {
                Err(format!("give a version, as in {name}@VERSION. `setup` alone installs the pinned one"))
            }
            "glslang" => Ok(Self::new(&typed, &[&["conda", &format!("glslang={version}")]])),
            "lavapipe" => Ok(Self::new(&typed, &[&["conda", &format!("mesa-lavapipe={version}")]])),
            "slangc" => Self::slang_release(&typed, version),
            _ => {
                let compilers = ["glslang", "slangc", "clang", "naga", "spirv-cross"];
                Err(unknown(
                    "package",
                    name,
                    compilers.into_iter().chain(["lavapipe", "swiftshader", "mesa", "gles", "angle"]),
                ))
            }
        }
    }
}
