//! The machine's trouble is an error that names its cause, blames no one, and is run again by `--resume`.

use std::os::unix::process::CommandExt;

use super::*;
use crate::support::write_script;

fn limit(command: &mut Command, resource: libc::__rlimit_resource_t, bytes: u64) -> &mut Command {
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    // SAFETY: between fork and exec this makes one system call, which neither allocates nor locks.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(resource, &limit);
            Ok(())
        })
    }
}

/// The first test is the one that was struck.
#[track_caller]
fn blames_no_one(farm: &Farm, cause: &str) {
    assert_eq!([&farm.column("status")[0], &farm.column("blame")[0]], ["error", ""]);
    assert!(farm.column("message")[0].contains(cause), "{:?}", farm.column("message"));
    assert!(farm.column("flake").iter().all(String::is_empty));
}

#[test]
fn a_killed_worker_is_an_error_unless_a_second_try_succeeds() {
    let Some(farm) = Farm::with(&[("a", &[SOUND, MODELS])]) else { return };
    run(&mut farm.faulty("killed once", "")).exits(0);
    run(&mut farm.faulty("killed", "")).exits(1);
    blames_no_one(&farm, "killed from outside by signal 9");
    run(&mut farm.faulty("", "--resume")).exits(0).says("2 tests are done already").says("3 pass");
}

#[test]
fn a_driver_that_dies_of_a_refused_allocation_is_not_accused() {
    let Some(farm) = Farm::with(&[("a", &[SOUND, MODELS])]) else { return };
    run(&mut farm.faulty("null-block", "")).exits(1);
    blames_no_one(&farm, "ran out of memory");
}

#[test]
fn our_own_failed_allocation_is_said_and_does_not_abort() {
    let Some(farm) = Farm::with(&[]) else { return };
    std::fs::File::create(farm.path("results.json")).unwrap().set_len(2 << 30).unwrap();
    run(limit(&mut farm.command("report ."), libc::RLIMIT_AS, 400 << 20)).exits(2).says("ran out of memory");
}

#[test]
fn a_limit_on_the_size_of_files_is_named() {
    let Some(farm) = Farm::with(&[("a", &[SOUND, "frame: {size: 512x512}"])]) else { return };
    // lavapipe keeps its memory in a file.
    run(limit(&mut farm.command("run cases --driver lavapipe --out out"), libc::RLIMIT_FSIZE, 2 << 20)).exits(2);
    blames_no_one(&farm, "`ulimit -f`");
    farm.run("--resume").exits(0).says("1 pass");
}

#[test]
fn a_killed_compiler_is_an_error_behind_a_launcher_too() {
    let Some(farm) = Farm::with(&[("a", &[SOUND])]) else { return };
    let real = find("glslang").unwrap();
    let script = format!("[ \"$1\" = --version ] || eval \"$FAULT\"; exec '{}' \"$@\"", real.display());
    write_script(farm.0.path(), "glslang", &script);
    let command = || farm.command("run cases --driver lavapipe --out out --compiler glslang=./glslang --resume");
    for (fault, cause) in [("kill -TERM $$", "SIGTERM"), ("exit 137", "SIGKILL"), ("ulimit -f 0", "`ulimit -f`")] {
        run(command().env("FAULT", fault)).exits(2);
        blames_no_one(&farm, cause);
    }
    run(&mut command()).exits(0).says("1 pass");
}

/// Mounting a small disk needs privileges, so the folder's files are made to lead to the device that is always full.
#[test]
fn a_full_temporary_folder_is_named_although_the_compiler_claims_success() {
    let Some(farm) = Farm::with(&[("a", &[SOUND])]) else { return };
    let fill = r#"for out; do :; done; ln -s /dev/full ../../../../room; : > "$out"; exit"#;
    let real = find("glslang").unwrap();
    let script = format!("[ \"$1\" = --version ] || eval \"$FAULT\"; exec '{}' \"$@\"", real.display());
    write_script(farm.0.path(), "glslang", &script);
    let command = || farm.command("run cases --driver lavapipe --out out --compiler glslang=./glslang --resume");
    run(command().env("FAULT", fill)).exits(2);
    blames_no_one(&farm, "No space left on device");
    run(&mut command()).exits(0).says("1 pass");
}
