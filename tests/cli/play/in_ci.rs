//! Baselines, lists, shards and `compare`.

use super::*;

const FOUR: &str = "-t bt(601|709)-.*-8bit";

fn wrong() -> String {
    converter("in_color_matrix=bt601:")
}

#[test]
fn a_baseline_keeps_known_faults_green_and_notices_a_change() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let (right, wrong) = (converter(""), wrong());
    play(folder, &format!("{ONE} --out before -- {right}")).exits(0);
    play(folder, &format!("{ONE} -- {wrong}")).exits(1);
    let compared = run(chromacheck().current_dir(folder).args(["compare", "before", "out"])).exits(1);
    assert!(!compared.says("Regressions: 1").says("wrong-matrix").says("player: ffmpeg").stdout.contains("build"));

    let baseline = std::fs::read_to_string(folder.join("out/next-baseline.txt")).unwrap();
    assert!(baseline.contains("\nbt709-narrow-8bit,Fail,wrong-matrix\n"), "{baseline}");
    write(folder, "known.txt", baseline + "hdr-pq,Crash\nbt709-narow-8bit,Fail\n");
    let known = play(folder, &format!("{ONE} --baseline known.txt -- {wrong}")).exits(0);
    known.says("known wrong-matrix").says("match no test:\n  bt709-narow-8bit\n\n");
    assert!(std::fs::read_to_string(folder.join("out/junit.xml")).unwrap().contains(r#"errors="0" failures="0""#));
    play(folder, &format!("{ONE} --baseline known.txt --deny wrong-matrix -- {wrong}")).exits(1);
    play(folder, &format!("{ONE} --baseline known.txt -- {right}")).exits(1).says("UNEXPECTED pass");

    write(folder, "skips.txt", "full\n");
    play(folder, &format!("{BOTH_RANGES} --skips skips.txt -- {right}")).exits(0).says("1 pass, 1 skip");
    play(folder, &format!("-t full --skips skips.txt -- {right}")).exits(2).says("all were skipped");
}

#[test]
fn shards_are_merged_and_only_then_show_what_a_failure_follows() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let shard = |number, program: &str| {
        play(folder, &format!("{FOUR} --fraction 2 --fraction-start {number} --out {number} -- {program}"))
    };
    let merge = || run(chromacheck().current_dir(folder).args(["merge", "1", "2", "--out", "out"]));
    shard(1, &wrong()).exits(1).says("2 tests");
    shard(2, "true {clip} {shot}").exits(1);
    merge().exits(2).says("are not shards of one run");
    shard(2, &wrong()).exits(1).says("2 tests");
    merge().exits(1).says("4 tests: 2 pass, 2 fail").says("follows   every BT.709 chart\n");
    assert!(folder.join("out").join(result(folder, "bt709-full-8bit")["images"]["taken"].as_str().unwrap()).exists());
}

#[test]
fn a_run_that_was_stopped_is_resumed() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let program = "sh -c 'echo >> starts; exit 1' {clip} {shot}";
    play(folder, &format!("{FOUR} -j 1 --max-fails 1 -- {program}")).exits(1).says("--max-fails 1 was reached");
    play(folder, &format!("{FOUR} --resume -- {program}")).exits(1).says("4 tests: 4 fail");
    assert_eq!(std::fs::read_to_string(folder.join("starts")).unwrap().len(), 4);
}

#[test]
fn the_docs_name_every_chart() {
    let listed = run(chromacheck().args(["play", "--list"])).exits(0).stdout;
    let page = std::fs::read_to_string(crate::support::repository("docs/play.md")).unwrap();
    assert!(page.contains(&format!("{} charts", listed.lines().count())));
    for name in listed.lines().filter_map(|line| line.split(' ').next()).filter(|name| !name.starts_with("bt")) {
        assert!(page.contains(&format!("`{name}`")), "{name}");
    }
}
