//! How the layer takes its copies, and what becomes of them.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::scene::{CHART, FILM, Scene};
use crate::safety::files_in;
use crate::support::run;

/// Whether the planes and the last picture of the latest frame were read by a shader, and not copied.
fn sampled(scene: &Scene) -> [Option<bool>; 2] {
    let pictures = &scene.0.records("frame").pop().unwrap()["pictures"];
    [&pictures["planes"]["Ok"]["planes"][0], &pictures["last"]["Ok"]].map(|it| it["pixels"]["is_sampled"].as_bool())
}

#[test]
fn the_program_draws_the_same_bytes_and_stays_valid() {
    let Some(scene) = Scene::new("") else { return };
    for words in ["print", "print resolved", "print cube"] {
        if words.contains("cube") {
            scene.shade("later", "");
        }
        let alone = scene.0.here(Command::new("sh")).arg("-c").arg(Scene::words(CHART, words)).output().unwrap().stdout;
        let watched = scene.0.validate(&mut scene.watching("", CHART, words)).output().unwrap();
        let said = String::from_utf8_lossy(&watched.stdout);
        assert!(alone.len() == 480 * 272 * 4 && watched.stdout == alone, "{words}: {said:.2000}");
        assert_eq!((sampled(&scene), scene.verdict().as_str()), ([Some(false); 2], "pass"), "{words}");
    }
}

#[test]
fn exported_images_get_no_usage_and_are_sampled_before_they_are_released() {
    let Some(scene) = Scene::new("") else { return };
    let ran = run(scene.0.validate(&mut scene.watching("", CHART, "exported"))).exits(0);
    let ran = ran.says("the exported picture (R8G8B8A8_UNORM) fits BT.709").says("the planes hold the chart");
    assert_eq!((ran.stdout.as_str(), sampled(&scene)), ("", [Some(true); 2]));
    scene.watch("", CHART, "exported srgb").exits(1).says("FAIL srgb-twice");
}

#[test]
fn a_picture_that_cannot_be_taken_leaves_it_to_the_replay() {
    let Some(scene) = Scene::new("") else { return };
    let ran = run(scene.0.validate(&mut scene.watching("", CHART, "exported sealed"))).exits(0);
    let ran = ran.says("not judged: the last picture, since the image may be neither copied nor sampled");
    assert_eq!(ran.says("judged by the specification's arithmetic").stdout, "");
}

#[test]
fn the_results_hold_pictures_only_on_request() {
    let Some(scene) = Scene::new("") else { return };
    let pictures = || {
        let files = files_in(&scene.0.path("out"));
        [".texels", ".png"].map(|ending| files.keys().any(|name| name.ends_with(ending)))
    };
    scene.watch("--keep-pictures", FILM, "srgb").exits(1).says(".actual.png");
    assert_eq!(pictures(), [true; 2]);
    scene.watch("", FILM, "srgb").exits(1);
    assert_eq!(pictures(), [false; 2]);
    // What they showed stays.
    run(&mut scene.0.chromacheck("watch --from out --out out")).exits(1).says("FAIL srgb-twice");
}

#[test]
fn a_launchers_recording_has_pictures_on_request() {
    let Some(scene) = Scene::new("") else { return };
    let variables = scene.0.variables_of(&mut scene.0.chromacheck("watch --out out --print-env --keep-pictures"));
    run(scene.0.here(Command::new("sh")).arg("-c").arg(Scene::words(FILM, "srgb")).envs(variables)).exits(0);
    run(&mut scene.0.chromacheck("watch --from out --out out")).exits(1).says("FAIL srgb-twice");
}

/// `watch`, in a process group of its own, once the program has drawn all its frames. Also its temporary folder.
fn waiting(scene: &Scene) -> (Child, PathBuf) {
    let (temporary, mut watching) = (scene.0.path("temporary"), scene.watching("", FILM, "wait"));
    std::fs::create_dir_all(&temporary).unwrap();
    watching.env("TMPDIR", &temporary).process_group(0);
    let mut watch = watching.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(watch.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    (watch, temporary)
}

#[test]
fn the_copies_are_private_and_go_however_it_ends() {
    let Some(scene) = Scene::new("") else { return };
    for signal in ["INT", "KILL"] {
        let (mut watch, temporary) = waiting(&scene);
        let private = temporary.read_dir().unwrap().next().unwrap().unwrap().path();
        assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        assert!(files_in(&private).into_keys().any(|name| name.ends_with(".texels")));
        let _input = watch.stdin.take();
        run(Command::new("sh").arg("-c").arg(format!("kill -s {signal} -- -{}", watch.id()))).exits(0);
        assert_eq!(watch.wait_with_output().unwrap().status.success(), signal == "INT");
        let started = Instant::now();
        while private.exists() {
            assert!(started.elapsed() < Duration::from_secs(60), "{signal}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

#[test]
fn a_use_is_named_while_the_program_runs() {
    let Some(scene) = Scene::new("") else { return };
    let (mut watch, _) = waiting(&scene);
    let mut lines = BufReader::new(watch.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "chromacheck: seen: vkCmdDraw in scene, fragment shader");
    drop(watch.stdin.take());
    assert!(lines.last().unwrap().contains("1 pass") && watch.wait().unwrap().success());
}

#[test]
fn one_option_puts_the_program_on_a_software_driver() {
    let Some(scene) = Scene::new("") else { return };
    for (driver, device) in [("lavapipe", "llvmpipe"), ("swiftshader", "SwiftShader")] {
        if !crate::support::lacks(&[driver]) {
            run(scene.watching(&format!("--run-on {driver}"), CHART, "").env_remove("VK_DRIVER_FILES")).exits(0);
            assert!(scene.0.records("device")[0]["name"].as_str().unwrap().starts_with(device));
        }
    }
    scene.watch("--run-on lavalamp", CHART, "").exits(2).says("lavalamp");
}
