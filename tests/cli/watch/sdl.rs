//! SDL 3, a real client with a real fault: it asks for midpoint siting without asking whether the device has it.

use std::path::Path;
use std::process::Command;

use super::{Cinema, rules};
use crate::support::{lacks, repository, run, skip};

#[test]
fn sdl_asks_for_a_siting_that_lavapipe_lacks() {
    let Some(cinema) = Cinema::new("video.frag").filter(|_| !lacks(&["cc"])) else { return };
    let Ok(sdl) = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../test-programs/sdl3").canonicalize() else {
        return skip("SDL 3 is missing; scripts/test installs it");
    };
    let (sdl, mut cc) = (sdl.display(), cinema.here(Command::new("cc")));
    cc.arg(repository("tests/programs/sdl_client.c")).args(["-Wall", "-Werror", "-o", "client"]);
    run(cc.args([format!("-I{sdl}/include"), format!("-L{sdl}/lib"), format!("-Wl,-rpath,{sdl}/lib")]).arg("-lSDL3"))
        .exits(0);

    let unwatched = run(&mut cinema.here(Command::new(cinema.path("client")))).exits(0).stdout;
    let ran = run(&mut cinema.chromacheck("watch --out out -- ./client")).exits(1);
    assert_eq!(ran.stdout, unwatched);
    ran.says("midpoint chroma, which the device lacks for nv12").says("With the host set up rightly, the shader draws");
    let result = cinema.result("out");
    assert_eq!((rules(&result), &result["blame"]), (vec!["01652"], &"application".into()), "{result:#}");
}
