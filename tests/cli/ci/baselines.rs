use super::*;

#[test]
fn a_baseline_excuses_exactly_the_fault_that_it_pins() {
    let Some(farm) = Farm::with(&[("good", &[SOUND]), ("red", &[SPLIT])]) else { return };
    let (good, red) = (name("good"), name("red"));
    farm.run("").exits(1).says("FAIL luma-only").says(".actual.png");
    assert_eq!(farm.read("out/failures.csv"), format!("{red},Fail\n"));
    assert_eq!(farm.read("out/junit.xml").matches("<failure").count(), 1);
    farm.write("next.txt", farm.read("out/next-baseline.txt"));
    farm.run("--baseline out/next-baseline.txt").exits(2).says("would overwrite");
    farm.run("--baseline next.txt").exits(0).says("1 fail (1 known)");

    // As Notepad saves it.
    let absent = red.replace("glslang", "shaderc");
    farm.write("b.txt", format!("\u{feff}gone/dxc/x,Fail\r\n{absent},Fail\r\n\r\n# Ticket 7\r\n{red},Fail,luma-only"));
    let ran = farm.run("--baseline b.txt").exits(0).says("known luma-only").says("Ticket 7").says("gone/dxc/x");
    assert!(!ran.stdout.contains(&absent));
    assert_eq!(
        (farm.column("status"), farm.read("out/failures.csv")),
        (vec!["pass".into(), "fail".into()], String::new())
    );
    assert_eq!(farm.csv("out/results.csv")[&red], "ExpectedFail");
    assert!(!farm.read("out/junit.xml").contains("<failure"));
    assert!(!farm.run("--baseline b.txt -t good").exits(0).stdout.contains(&red));
    farm.run("--baseline b.txt --deny luma-only").exits(1);

    farm.write("b.txt", format!("{red},Fail,black\n{good},Crash\n"));
    farm.run("--baseline b.txt").exits(1).says("the baseline says Fail,black, and this is Fail,luma-only");
    assert_eq!(farm.read("out/failures.csv"), format!("{good},UnexpectedImprovement(Pass)\n{red},Fail\n"));
    farm.run("--baseline b.txt -t good").exits(1).says("UNEXPECTED pass");
}

#[test]
fn a_lucky_hazard_that_turns_red_is_news() {
    let Some(farm) = Farm::with(&[("hazard", &[SPLIT, HAZARD])]) else { return };
    farm.write("b.txt", format!("{},Warn,luma-only", name("hazard")));
    farm.run("--baseline b.txt --verbose").exits(0).says("warn luma-only").says(".diff.png");
    farm.write("b.txt", format!("{},Warn,none", name("hazard")));
    farm.run("--baseline b.txt").exits(1).says("UNEXPECTED warn luma-only");
    assert_eq!(farm.column("status"), ["warn"]);
}

#[test]
fn a_mistake_in_a_baseline_or_a_list_is_placed() {
    let Some(farm) = Farm::with(&[("good", &[SOUND])]) else { return };
    for (option, text, complaint) in [
        ("--baseline", "a,Fail\nb,Fial", "list.txt:2: unknown status `Fial`; did you mean `Fail`?"),
        ("--baseline", "a,Fail\na,Crash", "list.txt:2: a is listed twice"),
        ("--baseline", "a,Fail,luma-onyl", "did you mean `luma-only`?"),
        ("--baseline", "a", "is not `name,Status`"),
        ("--skips", "a,Fail", "is a baseline's line"),
        ("--flakes", "# fine\n(", "list.txt:2"),
        ("--skips", "list.txt", "includes itself"),
    ] {
        farm.write("list.txt", text);
        farm.run(&format!("{option} list.txt")).exits(2).says(complaint);
    }
}

#[test]
fn the_skips_list_leaves_tests_out_and_may_include_another() {
    let Some(farm) = Farm::with(&[("good", &[SOUND]), ("red", &[SPLIT])]) else { return };
    farm.write("lists/skips.txt", "# not .txt\r\nmore.txt\r\n");
    farm.write("lists/more.txt", "^r.d/");
    farm.run("--skips lists/skips.txt --pin-skips").exits(0).says("skipped 1: the skips list has it");
    assert_eq!(farm.column("status"), ["pass", "skip"]);
}

#[test]
fn a_result_that_a_fresh_worker_does_not_repeat_is_a_flake() {
    let Some(farm) = Farm::with(&[("a", &[SOUND, MODELS])]) else { return };
    run(&mut farm.faulty("wrong-matrix once", "")).exits(1).says("FLAKE").says("a rerun in a fresh worker gave Pass");
    assert_eq!(farm.column("standing"), ["flake", "expected", "expected"]);
    run(&mut farm.faulty("wrong-matrix", "")).exits(1);
    assert_eq!(farm.column("standing"), ["unexpected", "expected", "expected"]);
    farm.write("flakes.txt", "bt2020");
    run(&mut farm.faulty("wrong-matrix", "--flakes flakes.txt")).exits(0).says("known flake");
    assert!(farm.read("out/results.csv").contains(",KnownFlake,"));
}

#[test]
fn a_lost_format_is_noticed_once_skips_are_pinned() {
    let Some(farm) = Farm::with(&[("a", &[SOUND, "frame: {format: [nv12, p010]}"])]) else { return };
    run(&mut farm.faulty("", "--pin-skips")).exits(0);
    farm.write("passes.csv", farm.read("out/results.csv"));
    run(&mut farm.faulty("no-p010", "")).exits(0);
    run(&mut farm.faulty("no-p010", "--baseline passes.csv")).exits(1).says("the baseline says Pass, and this is Skip");
    run(&mut farm.faulty("no-p010", "--pin-skips")).exits(1).says("UNEXPECTED skip");
    farm.write("b.txt", farm.read("out/next-baseline.txt"));
    run(&mut farm.faulty("no-p010", "--pin-skips --baseline b.txt")).exits(0);
}

#[test]
fn the_embedded_baseline_is_for_the_built_in_suites_until_another_replaces_it() {
    let Some(farm) = Farm::with(&[("good", &[SOUND])]) else { return };
    let built_in =
        |options| run(&mut farm.command(&format!("run --suite smoke -t glsl-sampler2d --driver lavapipe {options}")));
    built_in("").exits(0).says("baseline: embedded lavapipe.txt");
    farm.write("b.txt", format!("{},Pass", name("constructs/sample-implicit/gone")));
    assert!(!built_in("--baseline b.txt").exits(0).says("match no test").stdout.contains("embedded"));
    assert!(!farm.run("").exits(0).stdout.contains("embedded"));
}
