//! Known faults of drivers that a sound shader can run into.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use chromacheck_core::frame::Format;
use chromacheck_core::request::Api;

use super::constructs::Construct;

/// An entry of the data file. Its `baseline`, and the comment there that is its `cause`, are the evidence, which a
/// test holds it to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DriverHazard {
    pub id: String,
    #[serde(default, skip_serializing_if = "Api::is_vulkan")]
    pub api: Api,
    pub driver: String,
    /// The versions that it was seen in. Nothing is known of others.
    pub versions: Vec<String>,
    /// The GPU that it was seen on. Nothing is known of others. A software driver has none, nor has one under a shim.
    pub gpu: Option<String>,
    pub construct: Construct,
    /// The only frame format that has the fault, if only one does.
    pub format: Option<Format>,
    /// What the driver does, as the rest of a sentence that begins with its name.
    pub effect: String,
    pub workaround: String,
}

pub static DRIVER_HAZARDS: LazyLock<Vec<DriverHazard>> =
    LazyLock::new(|| serde_json::from_str(include_str!("driver_hazards.json")).expect("the file is constant"));

impl DriverHazard {
    /// Those of `api` that a frame of `format` can run into. With none, those that every format does.
    pub fn all_for(api: Api, format: Option<Format>) -> impl Iterator<Item = &'static Self> {
        DRIVER_HAZARDS.iter().filter(move |it| it.api == api && (it.format.is_none() || it.format == format))
    }

    pub fn consequence(&self) -> String {
        let gpu = self.gpu.as_ref().map(|gpu| format!(", on the {gpu}")).unwrap_or_default();
        format!("{} (seen in {}{gpu}) {}", self.driver, self.versions.join(", "), self.effect)
    }
}
