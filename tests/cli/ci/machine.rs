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
    let Some(farm) = Farm::with(&[("a", &[SOUND, "target: {size: 1280x1024}"])]) else { return };
    // lavapipe keeps its memory in a file. The first limit stops it as it opens, and the second in the test.
    for bytes in [2 << 20, 20 << 20] {
        let mut command = farm.command("run cases --driver lavapipe --out out");
        run(limit(&mut command, libc::RLIMIT_FSIZE, bytes)).exits(2).says("`ulimit -f`");
    }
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
    let bad_alloc = r#"echo "terminate called after throwing an instance of 'std::bad_alloc'"; kill -ABRT $$"#;
    for (fault, cause) in [
        ("kill -TERM $$", "SIGTERM"),
        ("exit 137", "SIGKILL"),
        ("ulimit -f 0", "`ulimit -f`"),
        (bad_alloc, "out of memory"),
    ] {
        run(command().env("FAULT", fault)).exits(2);
        blames_no_one(&farm, cause);
    }
    run(&mut command()).exits(0).says("1 pass");
}

#[test]
fn a_compiler_that_crashes_under_a_tight_limit_on_memory_is_not_packed_as_a_crash() {
    let Some(farm) = Farm::with(&[("a", &[SOUND])]) else { return };
    write_script(farm.0.path(), "glslang", "[ \"$1\" = --version ] || kill -SEGV $$");
    let pack = || farm.command("pack cases --out a.pack --compiler glslang=./glslang");
    // Threads and their heaps would take up the limit on a machine with many cores.
    run(limit(pack().env("RAYON_NUM_THREADS", "1"), libc::RLIMIT_DATA, 400 << 20))
        .exits(2)
        .says("failed with only 400 MiB");
    run(&mut pack()).exits(0);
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
