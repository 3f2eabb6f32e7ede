//! `chromacheck setup`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_compilers::toolchain::{
    DXC_NOTICE, MESA_DRIVERS, Package, Platform, Tool, Toolchain, install, install_folder,
};
use chromacheck_core::model::text;
use chromacheck_engine::executor::Finder;

use super::Exit;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck setup
  chromacheck setup swiftshader mesa
  chromacheck setup gles angle
  chromacheck setup clang naga spirv-cross
  chromacheck setup slangc@2025.6 glslang@15.1.0 lavapipe@26.1.6")]
pub struct Args {
    /// Install these instead of the pinned toolchain: glslang@VERSION, slangc@VERSION, lavapipe@VERSION; clang;
    /// naga, which needs cargo; or spirv-cross, swiftshader, mesa (its hardware drivers, to run with no GPU), gles
    /// (OpenGL ES on llvmpipe) or angle, which
    /// need apt with Debian's sources
    packages: Vec<Package>,

    /// Print each package's folder, one a line. The pinned toolchain's first is the prefix of the Vulkan tools
    #[arg(long)]
    print_paths: bool,

    /// Say nothing when everything is already there
    #[arg(short, long)]
    quiet: bool,

    /// Install the conda packages that this file pins. The test script gets its programs in this way
    #[arg(long, hide = true, value_name = "FILE")]
    conda_lock: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let root = install_folder();
    let mut packages = args.packages;
    for file in &args.conda_lock {
        packages.push(Package::conda_lock(&file.file_stem().unwrap_or_default().to_string_lossy(), &text::read(file)?));
    }
    if packages.is_empty() {
        packages.extend(Package::pinned());
    }
    let missing: Vec<PathBuf> = packages.iter().map(|it| it.folder_in(&root)).filter(|it| !it.is_dir()).collect();
    install(&packages, &root, &|news| eprintln!("{news}"))?;
    if args.print_paths {
        packages.iter().for_each(|package| println!("{}", package.folder_in(&root).display()));
    }
    if Platform::HERE == Platform::Linux && missing.contains(&Package::dxc().folder_in(&root)) {
        eprintln!("{DXC_NOTICE}");
    }
    if !missing.is_empty() {
        // Hashes the new programs now, so that the first run starts at once.
        Toolchain::discover(&[])?;
    }
    let mesa = Package::mesa().folder_in(&root);
    if packages.iter().any(|it| it.folder_in(&root) == mesa) && (missing.contains(&mesa) || !args.quiet) {
        let mesa = Toolchain::discover(&[])?.mesa()?;
        let drivers = MESA_DRIVERS.iter().map(|driver| driver.name).join(", ");
        eprintln!("Mesa {}, {} MB, for `--driver mesa`: {drivers}", mesa.version, mesa.bytes() / 1_000_000);
    }
    if !missing.is_empty() || !args.quiet {
        if Platform::HERE == Platform::Windows {
            say_what_windows_lacks(&Toolchain::discover(&[])?);
        }
        eprintln!("The toolchain is ready in {}", root.display());
    }
    Ok(Exit::AsExpected)
}

/// No package has these for Windows, so they are only looked for.
fn say_what_windows_lacks(toolchain: &Toolchain) {
    match (toolchain.compiler("glslang"), toolchain.tool(Tool::SpirvOpt)) {
        (Ok(glslang), Ok(tools)) => {
            let (path, version) = (glslang.program.path.display(), &glslang.program.version);
            eprintln!("Using glslang {version} and SPIRV-Tools {}, as in {path}", tools.version);
        }
        _ => eprintln!(
            "glslang and SPIRV-Tools come with the Vulkan SDK, which was not found. Without it, `check` and `lint` \
             use DXC and slangc, and `run` needs --allow-missing-compilers."
        ),
    }
    let found = Finder::new(toolchain, false, Duration::MAX).of_system().ok().and_then(Result::ok);
    if !found.unwrap_or_default().iter().any(|driver| driver.device.ycbcr_conversion) {
        eprintln!("No Vulkan device here samples YCbCr: {}.", Platform::HERE.lavapipe_advice());
    }
}
