//! What makes the loader take a layer or a driver, whatever the user has set up for other programs.

use std::env::{join_paths, split_paths, var_os};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

pub type Variables = Vec<(&'static str, OsString)>;

/// They override the system's drivers: the current name, then the deprecated one.
const DRIVER_FILES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];
/// The loader applies these even to a driver that is named. An empty one filters nothing.
const DRIVER_FILTERS: [&str; 5] = [
    "VK_LOADER_DRIVERS_SELECT",
    "VK_LOADER_DRIVERS_DISABLE",
    "VK_LOADER_DRIVER_ID_FILTER",
    "VK_LOADER_VENDOR_ID_FILTER",
    "VK_LOADER_DEVICE_ID_FILTER",
];
/// The libraries that both a program and Mesa load, and of which Mesa needs recent functions.
const SHARED_WITH_PROGRAMS: [&str; 7] = [
    "libstdc++.so.6",
    "libgcc_s.so.1",
    "libdrm.so.2",
    "libxcb.so.1",
    "libxcb-dri3.so.0",
    "libxcb-present.so.0",
    "libwayland-client.so.0",
];

/// Where a layer goes among the user's own. The first is the nearest to the program, and hides a copy of itself.
#[derive(Clone, Copy)]
pub enum Place {
    First,
    Last,
}

/// Switches on a layer, whose manifest is in `folder` or on the system, and keeps the user's other layers as they are.
pub fn with_layer(name: &str, folder: Option<&Path>, place: Place) -> Result<Variables> {
    let listed = |variable, item: &Path| -> Result<_> {
        let mut all = paths_in(variable);
        all.retain(|other| other != item);
        all.insert(if let Place::First = place { 0 } else { all.len() }, item.to_owned());
        Ok((variable, join_paths(all).with_context(|| format!("{} cannot go in {variable}", item.display()))?))
    };
    // Where VK_LAYER_PATH is set, even to nothing, the loader looks nowhere else.
    let search = if var_os("VK_LAYER_PATH").is_some() { "VK_LAYER_PATH" } else { "VK_ADD_LAYER_PATH" };
    let mut variables = Vec::from_iter(folder.map(|folder| listed(search, folder)).transpose()?);
    variables.push(listed("VK_INSTANCE_LAYERS", Path::new(name))?);
    // Only these outrank VK_LOADER_LAYERS_DISABLE. Older loaders lack the second, and a settings file needs it.
    for variable in ["VK_LOADER_LAYERS_ENABLE", "VK_LOADER_LAYERS_ALLOW"] {
        let own = std::env::var(variable).unwrap_or_default();
        variables.push((variable, [name].into_iter().chain(own.split_terminator(',')).unique().join(",").into()));
    }
    Ok(variables)
}

/// Makes the driver of `manifest` the only one.
pub fn with_driver(manifest: &Path) -> Result<Variables> {
    if let Some(file) = settings_file() {
        let all: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&file).unwrap_or_default()).unwrap_or_default();
        let mut settings = all["settings_array"].as_array().into_iter().flatten().chain([&all["settings"]]);
        ensure!(
            !settings.any(|it| it["app_keys"].is_null() && it["additional_drivers"][0].is_object()),
            "the loader's settings in {} have additional_drivers, which would be tested in place of {}",
            file.display(),
            manifest.display()
        );
    }
    let files = DRIVER_FILES.map(|variable| (variable, manifest.into()));
    Ok(files.into_iter().chain(DRIVER_FILTERS.map(|variable| (variable, OsString::new()))).collect())
}

/// Has a program load the libraries that came with the driver of `manifest` in place of the system's.
///
/// A process holds one library of each name. A program with a window has loaded the system's by the time that it loads
/// the driver, and those may be too old for it.
pub fn with_libraries_of(manifest: &Path) -> Result<Variables> {
    // The driver's manifest is in share/vulkan/icd.d, beside lib.
    let folder = manifest.ancestors().nth(4).unwrap_or(manifest).join("lib");
    let libraries = SHARED_WITH_PROGRAMS.iter().map(|name| folder.join(name)).filter(|path| path.is_file());
    let libraries = libraries.filter(|_| manifest.parent().is_some_and(|it| it.ends_with("share/vulkan/icd.d")));
    let libraries = libraries.collect_vec();
    if libraries.is_empty() {
        return Ok(Vec::new());
    }
    ensure!(
        !folder.to_string_lossy().contains([' ', ':']),
        "a program cannot preload the driver's libraries from {}, since that path has a space or a colon",
        folder.display()
    );
    // The user's come first, as a sanitizer's runtime must.
    Ok(vec![("LD_PRELOAD", join_paths(paths_in("LD_PRELOAD").into_iter().chain(libraries).unique())?)])
}

/// The manifests that this process's environment names in place of the system's drivers.
pub fn named_drivers() -> Vec<PathBuf> {
    DRIVER_FILES.map(paths_in).into_iter().find(|files| !files.is_empty()).unwrap_or_default()
}

/// A further line for an error about a missing layer or device. Empty unless the loader has a settings file.
pub fn settings_hint() -> String {
    let hint = |file: PathBuf| {
        format!(
            "\nThe loader's settings in {} outrank every variable. They can hide devices, and drop each layer that they \
             turn off, or do not list while they lack an unordered_layer_location",
            file.display()
        )
    };
    settings_file().map(hint).unwrap_or_default()
}

/// As vkconfig writes, and in the order in which the loader searches. On Windows the registry names it, and is not read.
fn settings_file() -> Option<PathBuf> {
    let or_default = |variable, default| Some(paths_in(variable)).filter(|it| !it.is_empty()).unwrap_or(default);
    let home = std::env::home_dir().unwrap_or_default();
    let folders = [
        or_default("XDG_CONFIG_HOME", vec![home.join(".config")]),
        or_default("XDG_DATA_HOME", vec![home.join(".local/share")]),
        or_default("XDG_CONFIG_DIRS", vec!["/etc/xdg".into()]),
        vec!["/etc".into()],
        or_default("XDG_DATA_DIRS", vec!["/usr/local/share".into(), "/usr/share".into()]),
    ];
    let mut files = folders.concat().into_iter().map(|it| it.join("vulkan/loader_settings.d/vk_loader_settings.json"));
    files.find(|file| file.is_file())
}

fn paths_in(variable: &str) -> Vec<PathBuf> {
    split_paths(&var_os(variable).unwrap_or_default()).filter(|path| *path != Path::new("")).collect()
}
