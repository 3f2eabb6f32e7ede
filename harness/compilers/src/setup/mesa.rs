//! Mesa's hardware drivers as `setup mesa` installs them, and the GPUs that each one's shim can stand in for.

use std::env::consts::ARCH;
use std::fmt;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use chromacheck_core::model::words::unknown;

#[derive(Debug, PartialEq)]
pub struct MesaDriver {
    pub name: &'static str,
    pub vendor: &'static str,
    /// As in `libvulkan_NAME.so`.
    pub(super) library: &'static str,
    /// As in `libNAME_noop_drm_shim.so`.
    shim: &'static str,
    /// The variable that tells the shim which GPU to be, if it knows several.
    variable: Option<&'static str>,
    /// Each GPU's name and its value of `variable`. The first is the default.
    gpus: &'static [(&'static str, &'static str)],
}

/// Those that Debian builds for this processor.
pub static MESA_DRIVERS: LazyLock<Vec<&MesaDriver>> =
    LazyLock::new(|| DRIVERS.iter().filter(|driver| driver.only_for().is_none_or(|arch| arch == ARCH)).collect());

#[rustfmt::skip]
static DRIVERS: [MesaDriver; 8] = [
    MesaDriver { name: "radv", vendor: "AMD", library: "radeon", shim: "amdgpu", variable: Some("AMDGPU_GPU_ID"),
        gpus: &[("navi31", "navi31"), ("gfx1201", "gfx1201"), ("navi21", "navi21"), ("vangogh", "vangogh"),
            ("navi10", "navi10"), ("vega10", "vega10"), ("polaris10", "polaris10"), ("pitcairn", "pitcairn")] },
    MesaDriver { name: "anv", vendor: "Intel", library: "intel", shim: "intel", variable: Some(INTEL_GPU),
        gpus: &[("mtl", "0x7d55"), ("bmg", "0xe20b"), ("lnl", "0x64a0"), ("dg2", "0x56a0"), ("tgl", "0x9a49"),
            ("icl", "0x8a52"), ("skl", "0x1912")] },
    MesaDriver { name: "hasvk", vendor: "older Intel", library: "intel_hasvk", shim: "intel", variable: Some(INTEL_GPU),
        gpus: &[("bdw", "0x1616"), ("hsw", "0x0412"), ("ivb", "0x0162")] },
    MesaDriver { name: "turnip", vendor: "Adreno", library: "freedreno", shim: "freedreno", variable: Some("FD_GPU_ID"),
        gpus: &[("a750", "750"), ("a830", "830"), ("a740", "740"), ("a730", "730"), ("a660", "660"), ("a630", "630"),
            ("a618", "618")] },
    MesaDriver { name: "nvk", vendor: "NVIDIA", library: "nouveau", shim: "nouveau", variable: Some("NOUVEAU_CHIPSET"),
        gpus: &[("ad102", "192"), ("gb202", "1b2"), ("ga102", "172"), ("tu102", "162"), ("gp104", "134"),
            ("gm204", "124"), ("gk104", "e4")] },
    MesaDriver { name: "honeykrisp", vendor: "Apple", library: "asahi", shim: "asahi", variable: None,
        gpus: &[("m1", "")] },
    MesaDriver { name: "panvk", vendor: "Mali", library: "panfrost", shim: "panfrost", variable: Some("PAN_GPU_ID"),
        gpus: &[("g610", "a867"), ("g720", "c800:4"), ("g725", "d800:4")] },
    MesaDriver { name: "v3dv", vendor: "Raspberry Pi", library: "broadcom", shim: "v3d", variable: Some("V3D_GPU_ID"),
        gpus: &[("pi5", "71"), ("pi4", "42")] },
];

const INTEL_GPU: &str = "INTEL_STUB_GPU_DEVICE_ID";

impl MesaDriver {
    /// The one processor that Debian builds it for, if it does not for both.
    fn only_for(&self) -> Option<&'static str> {
        match self.name {
            "hasvk" => Some("x86_64"),
            "panvk" | "v3dv" => Some("aarch64"),
            _ => None,
        }
    }

    pub fn gpus(&'static self) -> impl Iterator<Item = MesaGpu> {
        self.gpus.iter().map(move |&(name, id)| MesaGpu { driver: self, name, id })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MesaGpu {
    pub driver: &'static MesaDriver,
    pub name: &'static str,
    id: &'static str,
}

impl MesaGpu {
    /// Those that `mesa`, `mesa:DRIVER` or `mesa:DRIVER:GPU` names. `None` for any other text.
    pub fn named(typed: &str) -> Option<Result<Vec<Self>>> {
        let typed = typed.to_ascii_lowercase();
        let driver = |name: &str| {
            let known = MESA_DRIVERS.iter().map(|it| it.name);
            let found = DRIVERS.iter().find(|it| it.name == name);
            let found = found.ok_or_else(|| anyhow!(unknown("Mesa driver", name, known)))?;
            let arch = found.only_for().unwrap_or(ARCH);
            ensure!(arch == ARCH, "Debian builds {name} for {arch} alone, and this chromacheck is for {ARCH}");
            Ok(found)
        };
        Some(match typed.splitn(3, ':').collect_vec()[..] {
            ["mesa"] => Ok(MESA_DRIVERS.iter().flat_map(|driver| driver.gpus().take(1)).collect()),
            ["mesa", name] => driver(name).map(|driver| driver.gpus().take(1).collect()),
            ["mesa", name, gpu] => driver(name).and_then(|driver| {
                let found = driver.gpus().find(|it| it.name == gpu).map(|it| vec![it]);
                found.ok_or_else(|| anyhow!(unknown("GPU", gpu, driver.gpus().map(|it| it.name))))
            }),
            _ => return None,
        })
    }

    /// The variable, with its value, that makes the shim stand in for this GPU.
    pub fn variable(self) -> Option<(&'static str, &'static str)> {
        Some((self.driver.variable?, self.id))
    }

    pub fn manifest_name(self) -> String {
        format!("{}_icd.json", self.driver.library)
    }

    pub fn shim_name(self) -> String {
        format!("lib{}_noop_drm_shim.so", self.driver.shim)
    }
}

impl fmt::Display for MesaGpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "mesa:{}:{}", self.driver.name, self.name)
    }
}

pub struct Mesa {
    pub folder: PathBuf,
    /// That of Debian's package.
    pub version: String,
}

impl Mesa {
    pub(crate) fn in_folder(folder: PathBuf) -> Result<Self> {
        let version = std::fs::read_to_string(folder.join("VERSION")).ok();
        ensure!(cfg!(target_os = "linux"), "Mesa's hardware drivers run under a shim on Linux alone");
        let version = version.context("Mesa's hardware drivers are not installed: run `chromacheck setup mesa`")?;
        Ok(Self { folder, version: version.trim().to_owned() })
    }

    pub fn manifest(&self, gpu: MesaGpu) -> PathBuf {
        self.folder.join(gpu.manifest_name())
    }

    pub fn shim(&self, gpu: MesaGpu) -> PathBuf {
        self.folder.join("lib").join(gpu.shim_name())
    }

    /// The size of the libraries, which is nearly all of it.
    pub fn bytes(&self) -> u64 {
        let files = std::fs::read_dir(self.folder.join("lib")).into_iter().flatten().flatten();
        files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_chooses_as_far_as_it_goes() {
        let named = |typed| MesaGpu::named(typed).map(|it| it.map(|all| all.iter().join(" ")));
        assert_eq!(named("mesa").unwrap().unwrap().split(' ').count(), MESA_DRIVERS.len());
        assert_ne!(named("mesa:hasvk").unwrap().is_ok(), named("mesa:panvk").unwrap().is_ok());
        assert_eq!(named("Mesa:RADV").unwrap().unwrap(), "mesa:radv:navi31");
        assert_eq!(named("mesa:radv:navi21").unwrap().unwrap(), "mesa:radv:navi21");
        assert!(named("mesa:radv:m1").unwrap().unwrap_err().to_string().contains("navi21"));
        assert!(named("mesa:").unwrap().is_err() && named("mesa/icd.json").is_none());
    }
}
