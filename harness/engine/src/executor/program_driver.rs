//! The Vulkan driver that another program is given.

use std::time::Duration;

use anyhow::Result;

use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_vulkan::loader_environment::{self, Variables};

use super::finder::{Finder, program_environment};

/// Leaves the program to find its own.
const SYSTEM: &str = "system";

#[derive(Default)]
pub struct ProgramDriver {
    /// For `Command::envs`.
    pub variables: Variables,
    /// Says which driver it is, unless it is the system's.
    pub note: Option<String>,
}

impl ProgramDriver {
    /// The installed software driver called `wanted`. With no name it is lavapipe, if the user has neither a GPU nor a
    /// driver named in the environment. The program may need no Vulkan, so it is then no error that none can be given.
    pub fn choose(toolchain: &Toolchain, wanted: Option<&str>, timeout: Duration) -> Result<Self> {
        let given = |name: &str, reason: &str| {
            let note = format!("The program's only Vulkan driver was {name}, {reason}.");
            Ok(Self { variables: program_environment(toolchain, name)?, note: Some(note) })
        };
        let has_gpu = || {
            let found = Finder::new(toolchain, false, timeout).of_system();
            found.into_iter().flatten().flatten().any(|driver| !driver.device.software)
        };
        match wanted {
            Some(SYSTEM) => Ok(Self::default()),
            Some(name) => given(name, "as --run-on asks"),
            None if !loader_environment::named_drivers().is_empty() || has_gpu() => Ok(Self::default()),
            None => given("lavapipe", "since no GPU was found").or_else(|error| {
                let note = format!("No GPU was found, and the program got no software Vulkan driver: {error:#}.");
                Ok(Self { variables: Variables::new(), note: Some(note) })
            }),
        }
    }
}
