//! Compiles the layer of `watch`, and tells Cargo of the built-in files, which are embedded by folder.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Error};
use std::path::{Path, PathBuf};
use std::process::Command;

const LAYER: &str = "src/watch/layer";

fn main() -> io::Result<()> {
    for folder in ["cases", "golden", "ci", LAYER] {
        println!("cargo::rerun-if-changed={folder}");
    }
    set_up_linking();
    // MinGW's linker would add an extension to a name that has none.
    let library = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("layer.library");
    // `cargo check` for another platform has no linker, and every other command works without the layer.
    if let Err(error) = compile_layer(&library) {
        let text = format!("`chromacheck watch` cannot record, since its layer did not build: {error}");
        text.lines().for_each(|line| println!("cargo::warning={line}"));
        std::fs::write(library, "")?;
    }
    Ok(())
}

/// Cargo installs no libraries, so the executable carries this one.
fn compile_layer(library: &Path) -> io::Result<()> {
    let variable = |name| env::var(name).unwrap_or_default();
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(["--edition=2024", "--crate-type=cdylib", "--crate-name=chromacheck_watch", "--cap-lints=allow"]);
    rustc.args(["-Copt-level=s", "-Clto=off", "-Cstrip=symbols", "--target", &variable("TARGET")]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    // Whatever those flags say, a panic must be caught before it reaches the program.
    rustc.arg("-Cpanic=unwind").arg(Path::new(LAYER).join("lib.rs")).arg("-o").arg(library);

    // This script also runs when only a case has changed.
    let mut inputs = DefaultHasher::new();
    let mut sources: Vec<_> =
        Path::new(LAYER).read_dir()?.map(|it| std::fs::read(it?.path())).collect::<Result<_, _>>()?;
    sources.sort();
    (sources, rustc.get_args().collect::<Vec<_>>()).hash(&mut inputs);
    let (stamp, inputs) = (library.with_extension("inputs"), inputs.finish().to_string());
    if std::fs::read_to_string(&stamp).is_ok_and(|earlier| earlier == inputs) {
        return Ok(());
    }
    _ = std::fs::remove_file(&stamp);
    let output = rustc.output()?;
    if !output.status.success() {
        return Err(Error::other(String::from_utf8_lossy(&output.stderr)));
    }
    std::fs::write(stamp, inputs)
}

fn set_up_linking() {
    let setting = |name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "windows" {
        // The main thread gets 1 MiB of stack, and 8 on Linux. A compiler's library that ran out would seem to crash.
        let flag = if setting("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
        // The `com` crate, which hassle-rs uses, counts on the standard library to link this, as it once did.
        println!("cargo::rustc-link-lib=advapi32");
    }
}
