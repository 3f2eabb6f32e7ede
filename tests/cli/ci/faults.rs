use super::*;

/// Runs `cases` with a `--timeout` that one test runs into. A short one is quick, but on a busy machine sound work runs
/// into it too. Then, and only then, the run is repeated with a longer one.
#[track_caller]
fn with_one_hang(cases: &[(&str, &[&str])], hang: &str, start: impl Fn(&Farm) -> Command) -> Option<(Farm, Ran)> {
    let mut last = None;
    for seconds in ["2", "10", "60"] {
        let farm = Farm::with(cases)?;
        let ran = run(start(&farm).args(["--timeout", seconds]));
        let is_in_time = !ran.stderr.contains("hung at start-up") && {
            let texts = [farm.column("message"), farm.column("flake")].concat();
            let is_late =
                |text: &&String| ["no answer in", "no result after", "Timeout"].iter().any(|it| text.contains(it));
            matches!(Vec::from_iter(texts.iter().filter(is_late))[..], [only] if only.contains(hang))
        };
        last = Some((farm, ran));
        if is_in_time {
            break;
        }
    }
    last
}

/// Whatever `fault` does to the worker, it costs the one test that causes it.
#[track_caller]
fn costs_one_test(fault: &str, status: &str, message: &str) {
    let Some(farm) = Farm::with(&[("a", &[SOUND, MODELS])]) else { return };
    // As a known fault it is not rerun, which spares time and shows that its neighbours are no flakes.
    farm.write("b.txt", format!("{},{status}", name("a").replace("bt709", "bt2020")));
    run(&mut farm.faulty(fault, "--baseline b.txt")).exits(0);
    assert_eq!(farm.column("status"), [status, "pass", "pass"]);
    assert!(farm.column("message")[0].contains(message), "{:?}", farm.column("message"));
}

#[test]
fn a_crash_in_a_batch_is_pinned_on_its_test_whatever_the_driver_prints() {
    costs_one_test("crash chatter", "crash", "SIGSEGV");
}

#[test]
fn a_crash_with_memory_to_spare_is_a_crash_whatever_errno_holds() {
    costs_one_test("stale-errno crash", "crash", "SIGSEGV");
}

#[test]
fn a_stopped_worker_costs_one_test() {
    let start = |farm: &Farm| {
        farm.write("b.txt", format!("{},Timeout", name("a").replace("bt709", "bt2020")));
        farm.faulty("stopped", "--baseline b.txt")
    };
    let Some((farm, ran)) = with_one_hang(&[("a", &[SOUND, MODELS])], "the driver hung", start) else { return };
    ran.exits(0);
    assert_eq!(farm.column("status"), ["timeout", "pass", "pass"]);
    assert!(farm.column("message")[0].contains("the driver hung"));
}

#[test]
fn a_lost_device_costs_one_test() {
    costs_one_test("lost", "crash", "lost the device");
}

#[test]
fn a_death_that_no_test_repeats_is_a_flake() {
    let Some(farm) = Farm::with(&[("a", &[SOUND, MODELS])]) else { return };
    run(&mut farm.faulty("crash once", "")).exits(1).says("FLAKE").says("SIGSEGV");
    assert_eq!(farm.column("status"), ["pass"; 3]);
}

#[test]
fn an_expected_crash_costs_one_worker_and_an_identical_one_costs_none() {
    let doomed: &[&str] = &[SOUND, "sampler: {model: bt2020}"];
    let Some(farm) = Farm::with(&[("a", doomed), ("b", doomed), ("c", doomed)]) else { return };
    let line = |case| format!("{},Crash\n", name(case).replace("bt709", "bt2020"));
    farm.write("b.txt", ["a", "b", "c"].map(line).concat());
    run(&mut farm.faulty("gpu tallied crash", "--baseline b.txt -j2")).exits(0);
    // On Linux, a worker that outlives crashes has met it first.
    assert_eq!(
        (farm.read("tally").len(), farm.column("status")),
        (1 + usize::from(cfg!(target_os = "linux")), vec!["crash".to_owned(); 3])
    );
    // Once the driver is mended, the expectation changes no verdict.
    run(&mut farm.faulty("gpu", "--baseline b.txt -j2")).exits(1);
    assert_eq!(farm.column("status"), ["pass"; 3]);
}

/// How many workers a run starts on a GPU with these faults. Its results must be those that each test has alone.
fn starts_on_a_gpu(farm: &Farm, faults: &str, options: &str) -> usize {
    let verdicts = |options: &str| {
        farm.write("tally", "");
        run(&mut farm.faulty(&format!("gpu counts-starts {faults}"), options)).exits(0);
        ["status", "fault", "message", "blame"].map(|key| farm.column(key))
    };
    assert_eq!(verdicts(&format!("--isolate {options}")), verdicts(&format!("-j1 {options}")));
    // One more lists the devices.
    farm.read("tally").len() - 1
}

#[test]
fn on_a_gpu_hazards_share_a_device_while_each_shows_what_is_foretold() {
    let Some(farm) = Farm::with(&[("a", &[SPLIT, HAZARD, MODELS]), ("b", &[SOUND])]) else { return };
    assert_eq!(starts_on_a_gpu(&farm, "", ""), 2);
    assert_eq!(farm.column("fault"), ["luma-only", "luma-only", "luma-only", ""]);
    // Here the second hazard spoils its device, so the sound draw after it fails, and it and the next get new ones.
    assert_eq!(starts_on_a_gpu(&farm, "spoils", ""), 4);
}

#[test]
#[cfg(target_os = "linux")]
fn on_a_gpu_one_worker_confirms_all_the_crashes_at_a_known_site() {
    let states = "sampler: {model: bt2020, range: [narrow, full], filter: [linear, nearest]}";
    let Some(farm) = Farm::with(&[("a", &[SOUND, states])]) else { return };
    run(&mut farm.faulty("gpu bad-compiler", "")).exits(1);
    farm.write("b.txt", farm.read("out/next-baseline.txt"));
    // One outlives the four crashes, one dies of the first, and one draws the twins.
    assert_eq!(starts_on_a_gpu(&farm, "bad-compiler", "--baseline b.txt"), 3);
    assert_eq!(farm.column("status"), ["crash"; 4]);
    // If the sound pipeline after a crash is never built, only a fresh worker's crash counts.
    assert!(starts_on_a_gpu(&farm, "bad-compiler holds-a-lock", "--baseline b.txt") > 4);
}

#[test]
fn a_reset_that_takes_a_sibling_down_is_pinned_on_its_cause() {
    let Some(farm) = Farm::with(&[("culprit", &[SOUND, "sampler: {model: bt2020}"]), ("victim", &[SOUND])]) else {
        return;
    };
    run(&mut farm.faulty("gpu reset", "-j2")).exits(1);
    assert_eq!(farm.column("status"), ["crash", "pass"]);
    assert_eq!(farm.column("standing"), ["unexpected", "expected"]);
}

#[test]
fn a_driver_that_cannot_start_is_given_up_at_once() {
    let Some(farm) = Farm::with(&[("a", &[SOUND, MODELS])]) else { return };
    run(&mut farm.faulty("dies-at-start", "")).exits(2).says("crashed at start-up");
    assert_eq!(farm.read("tally"), ".");
    run(&mut farm.faulty("hangs-at-start", "--timeout 1")).exits(2).says("hung at start-up");
}

#[test]
fn a_driver_that_never_comes_back_leaves_a_run_to_resume() {
    let Some(farm) = Farm::with(&[("a", &[SOUND]), ("b", &[SOUND, MODELS])]) else { return };
    run(&mut farm.faulty("never-again", "-j1")).exits(2).says("the run broke down");
    assert_eq!(farm.column("status"), ["pass"]);
    assert!(farm.read("out/junit.xml").contains("<error"));
    run(&mut farm.faulty("", "--resume")).exits(0).says("4 tests: 4 pass");
}

#[test]
fn an_endless_shader_times_out_and_the_run_goes_on() {
    // lavapipe ends any loop after 65535 rounds.
    let endless =
        SOUND.replace("colour = texture(video, uv);", "do colour = texture(video, uv); while (colour.a > 0.5);");
    if lacks(&["swiftshader"]) {
        return;
    }
    let start = |farm: &Farm| {
        farm.write("b.txt", format!("{},Timeout", name("endless")));
        farm.command("run cases --out out --driver swiftshader -j1 --baseline b.txt")
    };
    let cases: [(_, &[&str]); 2] = [("endless", &[&endless]), ("good", &[SOUND])];
    let Some((farm, ran)) = with_one_hang(&cases, "the driver hung", start) else { return };
    ran.exits(0);
    assert_eq!(farm.column("status"), ["timeout", "pass"]);
}

#[test]
fn a_compiler_that_fails_in_any_way_costs_only_its_own_tests() {
    let faults = [
        ("crash", "kill -SEGV $$"),
        ("hang", "exec sleep 600"),
        ("once", "mkdir \"$0.struck\" && kill -SEGV $$"),
        ("rubbish", r#"while [ "$1" != -o ]; do shift; done; echo rubbish >"$2"; exit"#),
    ];
    let start = |farm: &Farm| {
        let (real, mut command) = (find("glslang").unwrap(), farm.command("run cases --driver lavapipe --out out -j4"));
        for (name, fault) in faults {
            let script =
                format!("case $1 in --version) exec '{0}' \"$@\";; esac; {fault}; exec '{0}' \"$@\"", real.display());
            crate::support::write_script(farm.0.path(), name, &script);
            command.arg(format!("--compiler=glslang@{name}=./{name}")).env("CHROMACHECK_CACHE", "cache");
        }
        command
    };
    let Some((farm, ran)) = with_one_hang(&[("a", &[SOUND])], "no result after", start) else { return };
    ran.exits(1);
    assert_eq!(farm.column("status"), ["pass", "crash", "timeout", "crash", "fail"]);
    assert_eq!(farm.column("blame"), ["", "compiler", "compiler", "compiler", "compiler"]);
    assert_eq!(farm.column("standing"), ["expected", "unexpected", "unexpected", "flake", "unexpected"]);
}

#[test]
fn a_crash_in_a_probe_is_no_answer() {
    let Some(farm) = Farm::with(&[]) else { return };
    let shader = std::fs::read(crate::support::repository("tests/programs/player/shaders/video.frag")).unwrap();
    farm.write("video.frag", shader);
    let check = |faults, options| {
        let mut command = farm.command(&format!("check video.frag --ycbcr video --out out {options}"));
        run(command.arg("--driver").arg(&SHIM.manifest).envs(farm.shim_variables(faults)))
    };
    check("probes", "").exits(2).says("a probe of what the shader does gave no answer").says("SIGSEGV");
    check("probes once", "").exits(0).says("answered only at a second try").says("SIGSEGV");
    assert!(farm.column("flake").iter().all(String::is_empty));
    // Where the test crashes too, that is the finding.
    check("probes crash", "--model bt2020").exits(1).says("note: a probe");
    assert!(farm.column("status").iter().all(|status| status == "crash"));
}
