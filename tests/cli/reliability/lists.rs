//! Baselines and lists, on their way to and from a spreadsheet.

use super::*;

#[test]
fn no_name_is_a_formula_and_each_still_names_its_test() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let read = |name: &str| std::fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    for name in ["=1+1", "+cmd", "@SUM", "-2"] {
        let keys = "compilers: glslang\nframe: {size: 8x8}\nexpect: compile-error";
        write(folder.path(), &format!("cases/{name}.yaml"), format!("{PLAIN_CASE}{keys}"));
    }
    on_lavapipe(folder.path(), "run cases").exits(1).says("4 fail");
    let tables = ["results.csv", "failures.csv", "next-baseline.txt"].map(read);
    for table in &tables {
        assert!(!table.lines().any(|line| line.starts_with(['=', '+', '-', '@', '"'])), "{table}");
    }
    // Every cell quoted, semicolons between them, and a row of empty ones.
    let saved: String = tables[0].lines().map(|line| format!("\"{}\"\r\n;;\r\n", line.replace(',', "\";\""))).collect();
    write(folder.path(), "saved.csv", format!("\u{feff}{saved}"));
    on_lavapipe(folder.path(), "run cases --baseline saved.csv").exits(0).says("4 fail (4 known)");

    let cells = tables[1].replace(",Fail", "");
    for names in [cells.replace("./", ""), cells] {
        write(folder.path(), "skips.txt", names);
        on_lavapipe(folder.path(), "run cases --skips skips.txt --allow-empty").exits(0).says("4 tests: 4 skip");
    }
}

#[test]
fn a_line_that_matches_no_test_is_said_and_so_is_a_run_that_skipped_nearly_all() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let keys = "compilers: glslang\nframe: {size: 8x8, pattern: noise, seed: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}";
    write(folder.path(), "a.yaml", format!("{PLAIN_CASE}{keys}"));
    write(folder.path(), "skips.txt", "8x8.noise2\nbt7o9\n");
    write(folder.path(), "flakes.txt", "noise3\n^gone/\n");
    let ran = on_lavapipe(folder.path(), "run a.yaml -t noise[12]/ --skips skips.txt --flakes flakes.txt").exits(0);
    let ran = ran.says("1 pass, 1 skip").says("match no test:\n  skips.txt:2: bt7o9\n\n").says("flakes.txt:2: ^gone/");
    assert!(!ran.stdout.contains("noise3") && ran.stdout.ends_with("Everything is as expected.\n"));

    write(folder.path(), "skips.txt", "noise([2-9]|1[01])");
    let ran = on_lavapipe(folder.path(), "run a.yaml --skips skips.txt").exits(0);
    assert!(ran.stdout.lines().last().unwrap().starts_with("Only 1 of 11 tests ran on llvmpipe"), "{}", ran.stdout);
}
