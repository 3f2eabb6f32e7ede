//! The platform, devices and compilers that a run used.

use serde::{Deserialize, Serialize};

use chromacheck_compilers::toolchain::InstalledCompiler;
use chromacheck_core::request::{Api, DeviceInfo};

use super::record::{is_true, yes};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Environment {
    /// The version of chromacheck.
    pub harness: String,
    pub platform: String,
    pub devices: Vec<DeviceRecord>,
    pub compilers: Vec<CompilerRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DeviceRecord {
    #[serde(skip_serializing_if = "Api::is_vulkan")]
    pub api: Api,
    pub name: String,
    pub uuid: String,
    pub software: bool,
    /// False under a shim, where pipelines are built and nothing is drawn.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub drawn: bool,
    /// What `--driver` takes to choose it, if it is a GPU of `setup mesa`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    pub driver_name: String,
    pub driver_version: String,
    pub driver_info: String,
    pub api_version: String,
    pub layers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CompilerRecord {
    pub name: String,
    pub version: String,
    /// A hash of the compiler's executable and its libraries.
    pub hash: String,
}

impl Environment {
    pub fn new(devices: Vec<DeviceRecord>, compilers: Vec<CompilerRecord>) -> Self {
        let platform = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
        Self { harness: env!("CARGO_PKG_VERSION").to_owned(), platform, devices, compilers }
    }

    /// The prefix of the paths of one device's files. Empty when there is only one device.
    pub fn subfolder(&self, device: usize) -> String {
        subfolder(device, self.devices.len())
    }
}

pub fn subfolder(device: usize, devices: usize) -> String {
    if devices > 1 { format!("device-{device}/") } else { String::new() }
}

impl DeviceRecord {
    /// What people call its driver, or else its name without the particulars in brackets.
    pub fn short_name(&self) -> &str {
        match (&self.alias, self.driver_name.as_str()) {
            (Some(alias), _) => alias,
            (None, "llvmpipe") => "lavapipe",
            (None, "SwiftShader driver") => "SwiftShader",
            (None, _) => self.name.split_once(" (").map_or(&self.name, |(model, _)| model),
        }
    }
}

impl Default for DeviceRecord {
    fn default() -> Self {
        Self::from(&DeviceInfo::default())
    }
}

impl From<&DeviceInfo> for DeviceRecord {
    fn from(device: &DeviceInfo) -> Self {
        let DeviceInfo { name, uuid, software, driver_name, driver_version, driver_info, api_version, layers, .. } =
            device.clone();
        let (api, drawn, alias) = (device.api, !device.builds_only, device.alias.clone());
        Self { api, name, uuid, software, drawn, alias, driver_name, driver_version, driver_info, api_version, layers }
    }
}

impl From<&InstalledCompiler> for CompilerRecord {
    fn from(InstalledCompiler { name, program, .. }: &InstalledCompiler) -> Self {
        Self { name: name.clone(), version: program.version.clone(), hash: program.hash.clone() }
    }
}

impl std::fmt::Display for DeviceRecord {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, driver {} {}", self.name, self.driver_name, self.driver_version)?;
        if self.drawn { Ok(()) } else { write!(f, ", under a shim") }
    }
}
