//! No false alarm: the sweep on both software drivers, against their baselines of explained faults.

use super::*;
use crate::support::lacks;

/// SwiftShader cannot be pinned, so a newer one may have mended a fault that its baseline has. Nothing may get worse.
#[track_caller]
fn assert_no_surprise(driver: &str, ran: Ran, results: &[Value]) {
    let has = |outcome: &str| results.iter().any(|result| result["standing"] == outcome);
    let is_only_better = driver == "swiftshader" && has("improved") && !has("unexpected") && !has("flake");
    ran.exits(i32::from(is_only_better));
}

#[test]
fn the_whole_sweep_under_one_compiler_holds_no_surprise() {
    if lacks(&["glslang", "lavapipe", "swiftshader"]) {
        return;
    }
    for (driver, at_least) in [("lavapipe", 7000), ("swiftshader", 400)] {
        let (ran, results) =
            run_in(folder().path(), &["--suite", "full", "-t", "^sweep/[a-z]+/glsl/glslang/", "--driver", driver]);
        assert_no_surprise(driver, ran, &results);
        assert!(executed(&results).len() >= at_least);
    }
}

#[test]
fn a_sample_of_the_full_suite_holds_no_surprise() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe", "swiftshader"]) {
        return;
    }
    for driver in ["lavapipe", "swiftshader"] {
        let (ran, results) = run_in(folder().path(), &["--suite", "full", "--fraction", "61", "--driver", driver]);
        assert_no_surprise(driver, ran, &results);
    }
}

#[test]
fn the_verdicts_are_those_of_one_test_at_a_time_in_fresh_processes() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let some = "^sweep/centres/.*/(glslang|dxc)/p010.*/bt601-full-cosited-linear$|two-bindings/hlsl/dxc|one-after-another/layout|sample-projective/glsl/glslang/nv12";
    let [tuned, plain] = [&[][..], &["--isolate"]].map(|isolate| {
        let (_, mut results) = run_in(folder().path(), &[&["--suite", "full", "-t", some], isolate].concat());
        results.iter_mut().for_each(|result| result["seconds"] = 0.into());
        results
    });
    assert!(["pass", "warn", "fail"].iter().all(|status| tuned.iter().any(|result| result["status"] == *status)));
    assert_eq!(tuned, plain);
}
