//! The program's life, and the recording that it leaves.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::Cinema;
use crate::shim::SHIM;
use crate::support::{lacks, run, write};

#[test]
fn the_programs_input_output_and_status_are_its_own() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    let output = cinema.watching("", "print exit=7").output().unwrap();
    assert!(output.stdout == cinema.player("print").output().unwrap().stdout);
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("ended with exit code 7"));

    let input = std::fs::File::open(write(cinema.folder.path(), "input", "typed")).unwrap();
    assert_eq!(run(cinema.chromacheck("watch --out out -- cat").stdin(input)).exits(2).stdout, "typed");
}

#[test]
fn the_program_gets_six_variables_and_no_library_of_the_toolchain() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    let own = run(cinema.here(Command::new("env")).env("NO_COLOR", "1")).stdout;
    let watched = run(&mut cinema.chromacheck("watch --out out -- env")).exits(2).stdout;
    let added = watched.lines().filter(|line| !own.lines().any(|other| other == *line));
    let mut added = Vec::from_iter(added.map(|line| line.split_once('=').unwrap().0));
    added.retain(|name| !["CHROMACHECK_CACHE", "CHROMACHECK_NO_MESA"].contains(name));
    added.sort();
    assert_eq!(
        added,
        [
            "CHROMACHECK_PICTURES",
            "CHROMACHECK_RECORDING",
            "VK_ADD_LAYER_PATH",
            "VK_INSTANCE_LAYERS",
            "VK_LOADER_LAYERS_ALLOW",
            "VK_LOADER_LAYERS_ENABLE"
        ]
    );
    let needed = run(Command::new("ldd").arg(cinema.path("out/layer/libchromacheck_watch.so")).env_clear()).exits(0);
    assert!(needed.stdout.contains("libc.so") && !needed.stdout.contains("chromacheck"), "{needed:?}");
}

#[test]
fn child_processes_are_recorded_and_one_use_is_judged_once() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    let script = r#""$@" & "$@" copy; "$@" again; wait"#;
    run(cinema.chromacheck("watch --out out -- sh -c").args([script, "sh"]).args(cinema.words(""))).exits(0);
    assert_eq!((cinema.recorded_files().len(), cinema.results("out").len()), (3, 2));
    assert!(cinema.case(1).contains("model: bt709") && cinema.case(2).contains("model: bt601"));

    // A later run replaces its own files, and no others.
    let mine = ["out/uses/mine.yaml", "out/recording/mine.jsonl"].map(|name| write(cinema.folder.path(), name, "{}"));
    cinema.watch("", "").exits(0);
    assert!(!cinema.path("out/uses/player-2.yaml").exists() && mine.iter().all(|path| path.exists()));
    assert_eq!(cinema.results("out").len(), 1);
    cinema.watch("", "idle").exits(2);
    assert!(!cinema.path("out/results.json").exists() && !cinema.path("out/index.html").exists());
}

#[test]
fn each_gpu_gets_its_own_results() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    run(cinema.player("devices").envs(cinema.variables())).exits(0);
    let second = cinema.recorded_files().into_iter().max().unwrap();
    let other = std::fs::read_to_string(&second).unwrap().replace(r#""uuid":"6"#, r#""uuid":"7"#);
    std::fs::write(second, other).unwrap();
    run(&mut cinema.chromacheck("watch --from out --out out")).exits(0).says("2 pass");
    for (folder, model) in [("out/device-1", "bt709"), ("out/device-2", "bt601")] {
        assert!(cinema.result(folder)["name"].as_str().unwrap().contains(model));
        let page = std::fs::read_to_string(cinema.path("out/index.html")).unwrap();
        assert!(page.contains(model) && page.contains(&format!("href=\".{}/index.html\"", &folder[3..])), "{page}");
    }
}

#[test]
fn a_crash_leaves_a_recording_and_so_does_any_cut() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    cinema.watch("", "mutable crash").exits(1).says("ended with signal 6").says("02738");
    let (file, judge) = (&cinema.recorded_files()[0], || run(&mut cinema.chromacheck("watch --from out/recording")));
    let whole = std::fs::read_to_string(file).unwrap();
    let [start, end] = [r#"{"use""#, r#"{"first_values""#].map(|record| whole.find(record).unwrap());
    for (length, code) in [(end + 20, 1), (start + 20, 2), (26, 2)] {
        std::fs::write(file, &whole[..length]).unwrap();
        judge().exits(code).says("cut short or damaged");
    }
    std::fs::write(file, whole.replace(r#"recording":2"#, r#"recording":3"#)).unwrap();
    judge().exits(2).says("from a newer chromacheck");
    std::fs::write(file, whole.replace(r#""code":"0302"#, r#""code":"0000"#)).unwrap();
    judge().exits(1).says("the shader cannot be judged").says("02738");
    std::fs::write(file, whole.replace(r#""uuid":"6"#, r#""uuid":"7"#).replace('\n', "\r\n")).unwrap();
    judge().exits(1).says("replayed on another device");
}

#[test]
fn an_interruption_ends_the_program_and_the_judging_follows() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    let mut watching = cinema.watching("", "wait");
    let mut watch = watching.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (_input, mut line) = (watch.stdin.take(), String::new());
    BufReader::new(watch.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "waiting\n");

    run(&mut cinema.chromacheck("watch --from out --out early")).exits(0).says("since it is still running");
    cinema.watch("", "").exits(2).says("another run is writing");
    run(Command::new("sh").arg("-c").arg(format!("kill -TERM {}", watch.id()))).exits(0);
    let output = watch.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("ended with signal 15") && said.contains("1 pass"), "{said}");
}

#[test]
fn with_no_sampling_it_gives_the_likely_reasons() {
    let Some(cinema) = Cinema::new("video.frag -DELSEWHERE") else { return };
    run(&mut cinema.chromacheck("watch --out out true")).exits(2).says("met no Vulkan device");
    cinema.watch("", "idle").exits(2).says("no YCbCr image and no conversion");
    cinema.watch("", "frames=0").exits(2).says("submitted no draw");
    cinema.watch("", "").exits(2).says("not on a binding that its shaders sample");
    run(&mut cinema.chromacheck("watch --out out -- ./absent")).exits(2).says("cannot run ./absent");
    run(&mut cinema.chromacheck("watch --from absent")).exits(2).says("cannot read the folder absent");
    run(&mut cinema.chromacheck("watch")).exits(2).says("PROGRAM");
}

#[test]
fn a_use_whose_probe_crashes_is_not_left_out_as_no_video() {
    let Some(cinema) = Cinema::new("video.frag -DPLANES").filter(|_| !lacks(&["cc"])) else { return };
    run(cinema.player("loose").envs(cinema.variables())).exits(0);
    let mut judge = cinema.chromacheck("watch --from out --out out --driver");
    let ran = run(judge.arg(&SHIM.manifest).envs(SHIM.variables("probes", cinema.folder.path())));
    ran.exits(1).says("a probe of what the shader does gave no answer");
    assert_eq!(cinema.result("out")["status"], "crash");
}
