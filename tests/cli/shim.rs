//! lavapipe with a fault of the test's choosing: the driver in `shim.c`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{find, run, write};

pub struct Shim {
    pub manifest: PathBuf,
    lavapipe: PathBuf,
}

pub static SHIM: LazyLock<Shim> = LazyLock::new(|| {
    let real = find("lavapipe").unwrap();
    let mut manifest: Value = serde_json::from_slice(&std::fs::read(&real).unwrap()).unwrap();
    let lavapipe = real.with_file_name(manifest["ICD"]["library_path"].as_str().unwrap());
    // Under cargo-nextest, each test is a process that builds its own.
    let home = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("shim{}", std::env::var("NEXTEST_TEST_GLOBAL_SLOT").unwrap_or_default()));
    let (source, library) = (write(&home, "shim.c", include_str!("shim.c")), home.join("shim.so"));
    run(Command::new("cc").args(["-shared", "-fPIC", "-Wall", "-Werror", "-o"]).args([&library, &source]).arg("-ldl"))
        .exits(0);
    manifest["ICD"]["library_path"] = json!(library);
    Shim { manifest: write(&home, "shim.json", manifest.to_string()), lavapipe }
});

impl Shim {
    /// What switches `faults` on. The shim counts how often they strike in a file in `folder`.
    pub fn variables(&self, faults: &str, folder: &Path) -> [(&str, PathBuf); 3] {
        [("SHIM_FAULTS", faults.into()), ("SHIM_TALLY", folder.join("tally")), ("SHIM_DRIVER", self.lavapipe.clone())]
    }
}
