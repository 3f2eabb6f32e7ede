//! What is known of who drew: the drivers that a program had loaded, and the GPUs that it had open.

use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;

/// A part of the path of a driver's library, and its name.
const DRIVERS: [(&str, &str); 13] = [
    ("/libvulkan_lvp", "lavapipe (Vulkan)"),
    ("/libvk_swiftshader", "SwiftShader (Vulkan)"),
    ("/libvulkan_radeon", "RADV (Vulkan)"),
    ("/libvulkan_intel", "Mesa's Intel driver (Vulkan)"),
    ("/libvulkan_nouveau", "NVK (Vulkan)"),
    ("/libvulkan_freedreno", "Turnip (Vulkan)"),
    ("/amdvlk", "AMDVLK (Vulkan)"),
    ("/libnvidia-glcore", "NVIDIA's driver"),
    ("/libnvidia-eglcore", "NVIDIA's driver"),
    ("_dri.so", "Mesa (OpenGL)"),
    ("/libgallium", "Mesa (OpenGL)"),
    ("_drv_video.so", "a VA-API driver"),
    ("/libnvcuvid", "NVDEC"),
];
const GPU_FILES: [&str; 5] = ["/dev/dri/", "/dev/nvidia", "/dev/dxg", "/dev/kgsl", "/dev/mali"];

#[derive(Clone, Default)]
pub struct Renderer {
    /// Whether any process could be looked into. Only Linux shows them.
    is_known: bool,
    drivers: BTreeSet<&'static str>,
    gpus: BTreeSet<String>,
}

impl Renderer {
    /// Of the processes with these ids, as they are now.
    pub fn of(ids: &[u32]) -> Self {
        let maps: String = ids.iter().flat_map(|id| fs::read_to_string(format!("/proc/{id}/maps"))).collect();
        let descriptors = ids.iter().flat_map(|id| fs::read_dir(format!("/proc/{id}/fd"))).flatten().flatten();
        let files = descriptors.flat_map(|entry| fs::read_link(entry.path())).map(|path| path.display().to_string());
        Self {
            is_known: !maps.is_empty(),
            drivers: DRIVERS.iter().filter(|(part, _)| maps.contains(part)).map(|(_, name)| *name).collect(),
            gpus: files.filter(|path| GPU_FILES.iter().any(|start| path.starts_with(start))).collect(),
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.is_known |= other.is_known;
        self.drivers.extend(other.drivers);
        self.gpus.extend(other.gpus);
    }

    /// A program may load a driver only to ask about it, so only the lack of a GPU proves anything.
    pub fn in_words(&self) -> Option<String> {
        let drivers = match self.drivers.is_empty() {
            true => "no known graphics driver".to_owned(),
            false => self.drivers.iter().join(" and "),
        };
        self.is_known.then(|| match self.gpus.is_empty() {
            true => format!(
                "The program had loaded {drivers}, and had no GPU open. Unless it left the drawing to another program, \
                 it drew in software, and this says nothing about any hardware."
            ),
            false => format!(
                "The program had loaded {drivers}, and had {} open. It may still have drawn in software, as many do on Xvfb.",
                self.gpus.iter().join(" and ")
            ),
        })
    }
}
