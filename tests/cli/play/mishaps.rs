//! Programs that give no picture, bad commands, and what is left running.

use std::time::{Duration, Instant};

use super::*;

#[test]
fn a_refusal_a_crash_and_a_hang_are_results_with_their_logs_and_the_run_goes_on() {
    if lacks(&["ffmpeg", "ffplay", "Xvfb"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let script = r#"case $1 in
        *601-full*) echo "no full range here"; exit 3;;
        *601-narrow*) echo "about to crash" >&2; kill -SEGV $$;;
        *709-full*) echo "still thinking"; exec sleep 600;;
        *2020-full*) echo "nothing to do"; exit 0;;
        esac"#;
    write_script(folder, "player", script);
    play(folder, "-t bt601.*-8bit -t bt(709|2020)-full-8bit --timeout 3 -- ./player {clip}")
        .exits(1)
        .says("no full range here");
    for (chart, status, message, log) in [
        ("bt601-full-8bit", "fail", "gave up with exit code 3", "no full range here"),
        ("bt601-narrow-8bit", "crash", "crashed with signal 11", "about to crash"),
        ("bt709-full-8bit", "timeout", "3s passed, and no window was seen", "still thinking"),
        ("bt2020-full-8bit", "fail", "ended, and no window was seen", "nothing to do"),
    ] {
        let result = result(folder, chart);
        assert!(result["status"] == status && result["ending"] == "not-shown" && result["log"] == log, "{result:#}");
        assert!(result["message"].as_str().unwrap().contains(message), "{result:#}");
    }
    assert!(std::fs::read_to_string(folder.join("out/junit.xml")).unwrap().contains("about to crash"));
}

#[test]
fn a_converter_must_write_a_picture_of_its_own_chart_and_end_well() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let convert = converter("").replace("{clip}", "\"$1\"").replace("{shot}", "\"$2\"");
    let with = |script: &str, charts: &str| {
        write_script(folder, "convert", script);
        play(folder, &format!("{charts} -- ./convert {{clip}} {{shot}}"))
    };
    with(&format!("{convert}; cp \"$2\" kept.png; exec sleep 600"), ONE).exits(0);
    with("cp kept.png \"$2\"", BOTH_RANGES).exits(1).says("1 pass, 1 fail").says("shows another chart (BT.709 narrow");
    with("cp kept.png \"$2\"; kill -ABRT $$", ONE).exits(1).says("crashed with signal 6");
    with("head -c 999 kept.png > \"$2\"", ONE).exits(1).says("it is a PNG file that cannot be read");
    with("true", ONE).exits(1).says("no picture was written");
}

#[test]
fn a_bad_command_is_refused_before_anything_runs() {
    let folder = folder();
    let folder = folder.path();
    for (words, said) in [
        ("-- sh film.mp4", "put {clip} where"),
        ("-- no-such-player {clip}", "cannot run no-such-player"),
        ("-- 'sh {clip}'", "No shell reads the command"),
        ("--shot sh -- sh {clip}", "put {shot} where"),
        ("--shot 'sh {shot}' -- sh {clip} {shot}", "only one can write it"),
        ("--shot \"sh '{shot}\" -- sh {clip}", "missing closing quote"),
        ("--shot '' -- sh {clip}", "the command is empty"),
        ("-t full|ful1 -- sh {clip} {shot}", "no chart matches `ful1`"),
        ("--codec mpeg2 -- sh {clip} {shot}", "unknown codec"),
    ] {
        play(folder, words).exits(2).says(said);
        assert!(!folder.join("out").exists(), "{words}");
    }
    run(command(folder, "-- /bin/sh {clip}").env("PATH", "")).exits(2).says("install the package `xvfb`");
}

/// A player that starts a daemon, and ignores a request to end. Each has `marker` in its command line.
fn stubborn_player(folder: &Path, marker: &str) {
    let stay = format!("sh -c 'sleep 600; :' {marker}");
    write_script(
        folder,
        "player",
        &format!("trap '' TERM; setsid {stay} & (setsid {stay}-orphan &); touch began; {stay}"),
    );
}

#[test]
fn no_process_outlives_the_command_however_it_ends() {
    if lacks(&["ffmpeg", "Xvfb"]) {
        return;
    }
    for signal in [None, Some(libc::SIGINT), Some(libc::SIGKILL)] {
        let folder = folder();
        let folder = folder.path();
        // Xvfb has its folder in its command line.
        let marker = format!("marker-{}-{}", std::process::id(), signal.unwrap_or_default());
        let temporary = folder.join(&marker);
        std::fs::create_dir(&temporary).unwrap();
        stubborn_player(folder, &marker);
        let timeout = if signal.is_some() { 600 } else { 2 };
        let mut command = command(folder, &format!("{ONE} --timeout {timeout} -- ./player {{clip}}"));
        let null = std::process::Stdio::null;
        let mut child = command.env("TMPDIR", &temporary).stdout(null()).stderr(null()).spawn().unwrap();
        assert!(soon(|| folder.join("began").exists()) && is_running(&marker));
        if let Some(signal) = signal {
            run(Command::new("kill").arg(format!("-{signal}")).arg(child.id().to_string())).exits(0);
        }
        child.wait().unwrap();
        // After `kill -9` others clean up, which takes a moment.
        let is_clean = || !is_running(&marker) && std::fs::read_dir(&temporary).unwrap().count() == 0;
        assert!(is_clean() || signal == Some(libc::SIGKILL) && soon(is_clean), "after {signal:?}");
    }
}

fn soon(holds: impl Fn() -> bool) -> bool {
    let started = Instant::now();
    while !holds() && started.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(20));
    }
    holds()
}
