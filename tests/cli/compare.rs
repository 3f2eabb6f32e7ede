//! `chromacheck compare`.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Ran, chromacheck, folder, lacks, run, write};

fn compare(old: &Path, new: &Path, options: &[&str]) -> Ran {
    run(chromacheck().arg("compare").args([old, new]).args(options))
}

fn compare_stored(old: Value, new: Value, options: &[&str]) -> Ran {
    let folder = folder();
    let store = |name, results: Value| write(folder.path(), name, json!({"format": 1, "results": results}).to_string());
    compare(&store("old.json", old), &store("new.json", new), options)
}

/// From `STATUS`, `STATUS FAULT` or `pass ERROR`, beside a test that never changes.
fn results(told: &str) -> Value {
    let (status, more) = told.split_once(' ').unwrap_or((told, ""));
    let fault = Some(more).filter(|_| status != "pass" && !more.is_empty());
    let test = json!({"name": "t", "status": status, "fault": fault, "max_error": more.parse::<f64>().ok()});
    let steady = json!({"name": "steady", "status": "pass"});
    if told == "absent" { json!([steady]) } else { json!([steady, test]) }
}

#[test]
fn each_change_has_its_kind_and_only_regressions_exit_1() {
    for (old, new, kind) in [
        ("pass", "fail black", "Regressions: 1"),
        ("pass", "skip", "Regressions: 1"),
        ("pass", "absent", "Regressions: 1"),
        ("pass", "warn", "Regressions: 1"),
        ("warn", "error", "Regressions: 1"),
        ("fail", "skip", "Regressions: 1"),
        ("fail", "crash", "Regressions: 1"),
        ("skip", "timeout", "Regressions: 1"),
        ("crash", "fail", "Changed faults: 1"),
        ("fail black", "fail flipped", "Changed faults: 1"),
        ("warn", "warn luma-only", "Changed faults: 1"),
        ("pass 0.5", "pass 0.8", "Lost precision: 1"),
        ("pass 0.002", "pass 0.1", "Lost precision: 1"),
        ("fail black", "pass", "Fixes: 1"),
        ("skip", "pass", "New tests: 1"),
        ("absent", "fail", "New tests: 1"),
        ("pass 0.5", "pass 0.6", "Unchanged: 2"),
        ("fail black", "fail black", "Unchanged: 2"),
    ] {
        compare_stored(results(old), results(new), &[]).says(kind).exits(kind.starts_with("Regressions").into());
    }
}

#[test]
fn devices_are_paired_and_a_lost_one_is_a_regression() {
    let on = |device, status| json!({"name": "t", "device": device, "status": status});
    let both = || json!([on("Alpha", "pass"), on("Beta", "fail")]);
    compare_stored(both(), json!([on("Beta", "fail"), on("Alpha", "pass")]), &[]).exits(0).says("Unchanged: 2");
    compare_stored(both(), json!([on("Alpha", "pass")]), &[]).exits(1).says("FAIL -> absent (1) on Beta");
    compare_stored(both(), both(), &["--old-device=alp", "--new-device=bet"]).exits(1).says("pass -> FAIL (1)");
    compare_stored(both(), both(), &["--old-device=a"]).exits(2).says("must match one device");
    compare_stored(both(), json!([]), &[]).exits(2).says("holds no results");
}

#[test]
fn markdown_keeps_names_in_code_spans_and_long_groups_short() {
    let tests = |status| (0..9).map(|n| json!({"name": format!("{n}``<b>\n# @all`"), "status": status})).collect();
    let ran = compare_stored(tests("pass"), tests("fail"), &["--markdown"]).exits(1);
    ran.says("### Regressions: 9\n\n- `pass` -> `FAIL` (9)").says("\n  - ``` 0``<b> # @all` ```\n").says("and 4 more");
    compare_stored(tests("pass"), tests("fail"), &["--all"]).says("8``<b>");
}

#[cfg(unix)]
#[test]
fn real_runs_show_whether_the_compiler_or_the_driver_changed() {
    use crate::bisect::{SWAPPABLE, glslang};
    if lacks(&["glslang", "lavapipe", "swiftshader"]) {
        return;
    }
    let folder = folder();
    let run_as = |name: &str, case: &Path, options: &[&str]| {
        let out = folder.path().join(name);
        run(chromacheck().arg("run").arg(case).args(options).arg("--out").arg(&out));
        out
    };
    let case = write(folder.path(), "case.yaml", SWAPPABLE);
    let good = run_as("good", &case, &["--driver=lavapipe"]);
    let broken = glslang(folder.path(), "broken", "-DSWAP");
    let bad = run_as("bad", &case, &["--driver=lavapipe", "--compiler", &broken]);
    let ran = compare(&good, &bad, &[]).exits(1);
    ran.says("pass -> FAIL channel-order (1): SPIR-V changed, so the compiler").says("(build ");
    compare(&bad, &good, &[]).exits(0).says("Fixes: 1");

    let other = run_as("other", &case, &["--driver=swiftshader"]);
    let file = other.join("results.json");
    let mut results: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    results["results"][0]["status"] = json!("crash");
    std::fs::write(&file, results.to_string()).unwrap();
    compare(&good, &other, &[]).exits(1).says("same SPIR-V, so the driver").says("-> SwiftShader");
}
