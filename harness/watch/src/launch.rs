//! Puts the layer where the loader finds it, and runs a program under it.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};

use chromacheck_core::file::write_file;
use chromacheck_engine::run::ResultsFolder;
use chromacheck_process::Tied;
use chromacheck_vulkan::loader_environment::{self, Place, Variables};

use super::pictures::{self, PictureFolder};
use super::recording::{self, Recording, recording_in};

/// Empty if build.rs could not link it.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/layer.library"));
const NAME: &str = "VK_LAYER_CHROMACHECK_watch";
/// Tells the layer where to record.
pub const FOLDER_VARIABLE: &str = "CHROMACHECK_RECORDING";
/// Tells the layer where to put its copies. If it is empty, the layer reads no image.
const PICTURES_VARIABLE: &str = "CHROMACHECK_PICTURES";

/// How a program is to be recorded.
pub struct Launch {
    pub pictures: Option<PictureFolder>,
    /// What puts it on a driver of the user's choice.
    pub driver: Variables,
}

/// Writes the layer into `out`, and moves its last recording aside. Gives the variables that switch the layer on.
pub fn prepare(out: &ResultsFolder, launch: &Launch) -> Result<Variables> {
    ensure!(!LIBRARY.is_empty(), "this chromacheck was built without its layer; the build's warnings say why");
    let (folder, recording) =
        (std::path::absolute(out.path.join("layer"))?, std::path::absolute(recording_in(&out.path))?);
    if recording.is_dir() {
        let earlier = recording::files(&recording_in(&out.path))?;
        ensure!(
            !earlier.iter().any(|path| recording::is_being_written(path)),
            "another program is being recorded in {}: give this one its own --out",
            out.path.display()
        );
        out.set_aside(&recorded_files(out))?;
    }
    std::fs::create_dir_all(&recording).with_context(|| format!("cannot create {}", recording.display()))?;
    install(&folder)?;
    // It is the nearest to the program, so that other layers see and check this one's calls too.
    let mut variables =
        loader_environment::with_layer(NAME, Some(&folder), Place::First).context("give another --out")?;
    variables.push((FOLDER_VARIABLE, recording.into()));
    if let Some(PictureFolder::Kept(path)) = &launch.pictures {
        std::fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
    }
    let pictures = launch.pictures.as_ref().map(|folder| std::path::absolute(folder.path())).transpose()?;
    variables.push((PICTURES_VARIABLE, pictures.unwrap_or_default().into()));
    variables.extend(launch.driver.iter().cloned());
    Ok(variables)
}

fn recorded_files(out: &ResultsFolder) -> Vec<PathBuf> {
    let folder = recording_in(&out.path);
    let sightings = Vec::from_iter(Some(super::sighting::file_in(&folder)).filter(|file| file.is_file()));
    [recording::files(&folder).unwrap_or_default(), pictures::own_files(&pictures::kept_in(&folder)), sightings]
        .concat()
}

/// A further line on why `recording` is empty, if the loader's own settings may have dropped the layer.
pub fn why_dropped(recording: &Recording) -> String {
    if recording.devices == 0 { loader_environment::settings_hint() } else { String::new() }
}

fn install(folder: &Path) -> Result<()> {
    let library = format!("{}chromacheck_watch{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    let manifest = serde_json::json!({
        "file_format_version": "1.1.2",
        "layer": {
            "name": NAME,
            "type": "GLOBAL",
            "library_path": Path::new(".").join(&library),
            "api_version": "1.4.341",
            "implementation_version": "1",
            "description": "Records how a program samples YCbCr images, for chromacheck watch",
        },
    });
    write_file(&folder.join(library), |out| Ok(out.write_all(LIBRARY)?))?;
    write_file(&folder.join("chromacheck_watch.json"), |out| Ok(serde_json::to_writer_pretty(out, &manifest)?))
}

/// Runs the program with this process's input and output. Ctrl-C goes to the program, and this process keeps waiting.
///
/// If this process is killed, so is the program. What the program leaves running when it ends is left alone.
pub fn run(words: &[OsString], out: &ResultsFolder, launch: &Launch) -> Result<ExitStatus> {
    let earlier = recorded_files(out);
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(prepare(out, launch)?);
    supervise(|| {
        // A program that does not start replaces no recording.
        let earlier = earlier.iter().flat_map(|path| path.strip_prefix(&out.path));
        let started = Tied::spawn(&mut command).inspect_err(|_| drop(out.bring_back(earlier)));
        started.with_context(|| format!("cannot run {}", words[0].display()))
    })
}

#[cfg(unix)]
fn supervise(start: impl FnOnce() -> Result<Tied>) -> Result<ExitStatus> {
    use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGCHLD, SIGINT, SIGTERM])?;
    extern "C" fn do_nothing(_: libc::c_int) {}
    // SAFETY: each action is to ignore the signal, a handler that touches nothing, or the one that it had before.
    let set = |signal, action| unsafe { (signal, libc::signal(signal, action)) };
    // A terminal sends these to the program too. If they ended this process, the program would have no time for them.
    let earlier = [SIGHUP, SIGQUIT].map(|signal| set(signal, libc::SIG_IGN));
    // A program inherits that a signal is ignored, but no handler. So it starts with the action that this process had.
    for (signal, _) in earlier.into_iter().filter(|&(_, action)| action != libc::SIG_IGN) {
        set(signal, do_nothing as *const () as libc::sighandler_t);
    }
    let mut child = start()?;
    loop {
        if let Some(status) = child.try_wait()? {
            _ = earlier.map(|(signal, action)| set(signal, action));
            return Ok(status);
        }
        for signal in signals.wait().filter(|&signal| signal != SIGCHLD) {
            // SAFETY: these take no pointers. The number is the child's until it has been waited for.
            unsafe {
                // A terminal sends Ctrl-C to the program itself, which may take a second one as an order to quit at once.
                let is_from_terminal =
                    signal == SIGINT && (0..3).any(|stream| libc::tcgetpgrp(stream) == libc::getpgrp());
                if !is_from_terminal {
                    libc::kill(child.id() as libc::pid_t, signal);
                }
            }
        }
    }
}

#[cfg(windows)]
fn supervise(start: impl FnOnce() -> Result<Tied>) -> Result<ExitStatus> {
    unsafe extern "system" {
        fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, is_added: i32) -> i32;
    }
    // The console sends Ctrl-C to the program too.
    extern "system" fn ignore(_: u32) -> i32 {
        1
    }
    // SAFETY: the handler is a function that lasts, and touches nothing.
    let set = |is_added| unsafe { SetConsoleCtrlHandler(ignore, is_added) };
    set(1);
    let status = start().and_then(|mut child| Ok(child.wait()?));
    set(0);
    status
}

/// From now on, what this process prints goes to standard error. Standard output is the program's alone.
pub fn leave_standard_output() {
    // SAFETY: it takes no pointers, and descriptor 1 stays open.
    unsafe { libc::dup2(2, 1) };
    console::set_colors_enabled(console::colors_enabled_stderr());
}
