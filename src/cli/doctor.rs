//! `chromacheck doctor`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;

use chromacheck_compilers::CompilerKind;
use chromacheck_compilers::toolchain::{
    self, CompilerOverride, DXC_NOTICE, MESA_DRIVERS, Origin, Platform, Program, Tool, Toolchain,
};
use chromacheck_core::model::words::Word;
use chromacheck_core::request::gles::DMA_BUF_IMPORT;
use chromacheck_engine::executor::{Driver, Finder, GlesDriver};
use chromacheck_engine::results::DeviceRecord;

use super::Exit;

#[derive(clap::Args)]
#[command(after_help = "Example:
  chromacheck doctor")]
pub struct Args {
    /// Use your own build of a compiler
    #[arg(long = "compiler", value_name = "NAME=PATH")]
    compilers: Vec<CompilerOverride>,
}

pub fn run(args: Args) -> Result<Exit> {
    let toolchain = Toolchain::discover(&args.compilers)?;
    let folders =
        vec![path_row("toolchain", Ok(toolchain::install_folder())), path_row("cache", Ok(toolchain::cache_folder()))];
    let sections = [
        ("Devices", devices(&toolchain)),
        ("Mesa's hardware drivers, which build pipelines with no GPU and draw nothing", mesa(&toolchain)),
        ("OpenGL ES", gles(&toolchain)),
        ("Compilers", compilers(&toolchain)),
        ("SPIR-V tools", Tool::ALL.iter().map(|&tool| program_row(tool.name(), toolchain.tool(tool))).collect()),
        ("Vulkan", vulkan(&toolchain)),
        ("Found, but not usable", toolchain.problems().to_vec()),
        ("Folders", folders),
    ];
    for (title, rows) in sections.iter().filter(|(_, rows)| !rows.is_empty()) {
        println!("{}\n  {}\n", console::style(title).bold(), rows.join("\n  "));
    }
    if toolchain.compilers().iter().any(|compiler| compiler.program.origin == Origin::ThirdParty) {
        println!("{DXC_NOTICE}");
    }
    Ok(Exit::AsExpected)
}

/// One row for each device, numbered as `--device` takes them.
fn devices(toolchain: &Toolchain) -> Vec<String> {
    let finder = Finder::new(toolchain, false, Duration::MAX);
    let system = finder.of_system().and_then(|found| found.map_err(anyhow::Error::msg));
    let lack = system.as_ref().err().map(|error| row("of the system", Err(anyhow!("none: {error:#}"))));
    let described = |(index, Driver { device, .. })| {
        let kind = if device.software { "software" } else { "GPU" };
        let ycbcr = if device.ycbcr_conversion { "" } else { ", NO YCbCr sampling" };
        format!("{index}: {}, {kind}{ycbcr}, {}", DeviceRecord::from(&device), device.uuid)
    };
    let all = system.unwrap_or_default().into_iter().chain(finder.installed());
    lack.into_iter().chain(all.enumerate().map(described)).collect()
}

/// One row for each driver, as `--driver` takes it: its default GPU as the driver describes it, and the other GPUs.
fn mesa(toolchain: &Toolchain) -> Vec<String> {
    let mesa = match toolchain.mesa() {
        Ok(mesa) => mesa,
        Err(_) if !cfg!(target_os = "linux") => return Vec::new(),
        Err(cure) => return vec![row("mesa", Err(cure))],
    };
    let finder = Finder::new(toolchain, false, Duration::MAX);
    let rows = MESA_DRIVERS.iter().map(|driver| {
        let gpus = driver.gpus().collect_vec();
        let names = gpus.iter().map(|gpu| gpu.name).join(" ");
        let described = |Driver { device, .. }| format!("{}; any of {names}", device.name);
        row(&format!("mesa:{}", driver.name), finder.of_mesa(gpus[0]).map(described))
    });
    [row("mesa", Ok(format!("{:<11} {}", mesa.version, mesa.folder.display())))].into_iter().chain(rows).collect()
}

/// One row for each driver, as `--driver` takes it: its device and what that lacks, or else why it cannot be used.
fn gles(toolchain: &Toolchain) -> Vec<String> {
    let finder = Finder::new(toolchain, false, Duration::MAX);
    let vulkan = finder.choose(&Default::default()).unwrap_or_default();
    let described = |Driver { device, .. }: &Driver| {
        let lacks = ["GL_OES_EGL_image_external_essl3", DMA_BUF_IMPORT].into_iter().filter(|name| !device.has(name));
        let lacks = lacks.map(|name| format!(", NO {name}")).join("");
        format!("{}, OpenGL ES {}{lacks}", DeviceRecord::from(device), device.api_version)
    };
    let drivers = [
        ("gles:system", GlesDriver::System),
        ("gles:llvmpipe", GlesDriver::Llvmpipe),
        ("angle", GlesDriver::Angle(None)),
    ];
    let of_driver = |(name, driver)| {
        let found = finder.of_gles(&driver, &vulkan);
        row(
            name,
            found.and_then(|found| found.first().map(described).context("there is no Vulkan device to run it on")),
        )
    };
    drivers.into_iter().map(of_driver).collect()
}

fn compilers(toolchain: &Toolchain) -> Vec<String> {
    let usual = CompilerKind::ALL.iter().filter(|&&kind| kind != CompilerKind::Spirv).map(|kind| kind.name());
    let others = toolchain.compiler_names().filter(|name| name.contains('@'));
    usual.chain(others).map(|name| program_row(name, toolchain.compiler(name).map(|it| &it.program))).collect()
}

fn vulkan(toolchain: &Toolchain) -> Vec<String> {
    let cure = || format!("not installed, so the system's is used: {}", Platform::HERE.loader_advice());
    let mut rows = vec![
        path_row("loader", toolchain.vulkan_loader().with_context(cure)),
        path_row("validation layer", toolchain.layer_folder().with_context(cure)),
    ];
    if Platform::HERE != Platform::Linux {
        rows.push(row("software driver", Ok(Platform::HERE.lavapipe_advice().to_owned())));
        return rows;
    }
    rows.extend(["lavapipe", "swiftshader"].map(|name| path_row(name, toolchain.software_driver(name))));
    let others = toolchain.software_drivers().into_iter().filter(|(name, _)| name.contains('@'));
    rows.extend(others.map(|(name, manifest)| path_row(&name, Ok(manifest))));
    rows
}

fn program_row(name: &str, program: Result<&Program>) -> String {
    row(name, program.map(|it| format!("{:<11} {:<12} {}", it.version, it.origin, it.path.display())))
}

fn path_row(name: &str, path: Result<PathBuf>) -> String {
    row(name, path.map(|path| path.display().to_string()))
}

fn row(name: &str, found: Result<String>) -> String {
    format!("{name:<17} {}", found.unwrap_or_else(|cure| console::style(format!("{cure:#}")).yellow().to_string()))
}
