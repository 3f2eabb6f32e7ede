//! Reproducers of what only a faulty driver shows.

use super::*;

#[test]
fn a_crash_is_shrunk_to_the_state_that_causes_it() {
    if lacks(&["make"]) {
        return;
    }
    let Some(farm) = Farm::with(&[("a", &[SOUND, "sampler: {model: bt2020, range: full}\n"])]) else { return };
    run(&mut farm.faulty("crash", "")).exits(1);
    let mut repro = farm.command("repro out bt2020 --out repro --verify --driver");
    let ran = run(repro.arg(&SHIM.manifest).envs(farm.shim_variables("crash")));
    let ran = ran.exits(0).says("to nv12-2x2-chart/bt2020-narrow-cosited-nearest");
    ran.says("only with model bt2020").says("Verified: the reproducer crashes");
    assert!(farm.read("repro/REPORT.md").contains("**driver**"));
}
