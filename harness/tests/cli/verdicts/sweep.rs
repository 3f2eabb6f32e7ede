//! No false alarm: the sweep on both software drivers, against their baselines of explained faults.

use super::*;
use crate::support::lacks;

#[test]
fn the_whole_sweep_under_one_compiler_holds_no_surprise() {
    if lacks(&["glslang", "lavapipe", "swiftshader"]) {
        return;
    }
    for (driver, at_least) in [("lavapipe", 7000), ("swiftshader", 400)] {
        let (ran, results) =
            run_in(folder().path(), &["--suite", "full", "-t", "^sweep/[a-z]+/glsl/glslang/", "--driver", driver]);
        ran.exits(0);
        assert!(executed(&results).len() >= at_least);
    }
}

#[test]
fn a_sample_of_the_full_suite_holds_no_surprise() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe", "swiftshader"]) {
        return;
    }
    for driver in ["lavapipe", "swiftshader"] {
        run_in(folder().path(), &["--suite", "full", "--fraction", "61", "--driver", driver]).0.exits(0);
    }
}
