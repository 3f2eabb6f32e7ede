use super::*;

#[test]
fn a_run_that_tests_nothing_is_not_green_unless_the_user_says_so() {
    let Some(farm) = Farm::with(&[("good", &[SOUND])]) else { return };
    farm.write("all.txt", ".*");
    for (options, complaint) in [
        ("-t nothing", "no test matches"),
        ("--skips all.txt", "all were skipped"),
        ("--fraction 2 --fraction-start 2", "this shard has no test"),
    ] {
        farm.run(options).exits(2).says(complaint);
        farm.run(&format!("{options} --allow-empty")).exits(0);
    }
}

#[test]
fn an_error_is_never_green() {
    let Some(farm) = Farm::with(&[("a", &[SOUND, MODELS])]) else { return };
    farm.write("all.txt", ".*");
    run(&mut farm.faulty("no-memory", "--flakes all.txt")).exits(1).says("OUT_OF_HOST_MEMORY");
    assert_eq!(farm.column("status"), ["error", "pass", "pass"]);
    run(&mut farm.faulty("", "--resume")).exits(0).says("2 tests are done already");
    run(&mut farm.faulty("no-memory", "-t bt2020 --allow-empty")).exits(2).says("no test could be carried out");
}

#[test]
fn a_missing_compiler_stops_the_run_unless_the_user_says_so() {
    let other = SOUND.replace("[glslang]", "[glslang, glslang@0.1]");
    let Some(farm) = Farm::with(&[("a", &[&other])]) else { return };
    farm.run("").exits(2).says("glslang@0.1");
    farm.run("--allow-missing-compilers").exits(0).says("skipped 1: glslang@0.1 is not installed");
}

#[test]
fn only_the_device_that_was_demanded_will_do() {
    let Some(farm) = Farm::with(&[("good", &[SOUND])]) else { return };
    farm.run("--device H100").exits(2).says("no device matches `H100`");
    farm.run("--renderer-check H100").exits(2).says("does not match --renderer-check");
    farm.run("--version-check ^1\\.0$").exits(2).says("does not match --version-check");
    farm.run("--renderer-check ^llvmpipe --version-check Mesa").exits(0);
    run(&mut farm.faulty("no-ycbcr", "")).exits(2).says("has no YCbCr sampling");
}

#[test]
fn max_fails_stops_a_run_that_resume_then_finishes() {
    let cases: Vec<_> = (0..12).map(|index| index.to_string()).collect();
    let cases: Vec<(&str, &[&str])> = cases.iter().map(|name| (name.as_str(), &[SOUND, HAZARD][..])).collect();
    let Some(farm) = Farm::with(&cases) else { return };
    farm.run("--max-fails 2 -j1").exits(1).says("--max-fails 2 was reached");
    assert_eq!(farm.column("status"), ["fail"; 2]);
    run(&mut farm.command("merge out --out all")).exits(2).says("not complete");
    farm.write("all.txt", ".*");
    farm.run("--resume --flakes all.txt").exits(0).says("2 tests are done already");
    assert_eq!(farm.column("standing"), ["known-flake"; 12]);
}

#[test]
fn out_loses_only_what_a_run_wrote() {
    let Some(farm) = Farm::with(&[("good", &[SOUND]), ("red", &[SPLIT])]) else { return };
    farm.write("out/index.html", "mine");
    farm.run("").exits(2).says("would be overwritten");
    assert_eq!(std::fs::read_dir(farm.path("out")).unwrap().count(), 1);
    std::fs::rename(farm.path("out/index.html"), farm.path("out/notes.html")).unwrap();
    farm.write("out/images/mine.png", "mine");
    farm.run("").exits(1);
    farm.run("-t good").exits(0);
    assert_eq!(std::fs::read_dir(farm.path("out/images")).unwrap().count(), 1);
    assert_eq!([farm.read("out/notes.html"), farm.read("out/images/mine.png")], ["mine"; 2]);
}

#[test]
fn a_closed_pipe_changes_no_exit_code_and_loses_no_results() {
    let Some(farm) = Farm::with(&[("red", &[SPLIT])]) else { return };
    for (words, code) in [
        ("run cases --driver lavapipe --out out", 1),
        ("report out", 0),
        ("list cases", 0),
        ("doctor", 0),
        ("schema", 0),
        ("run absent", 2),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let status = farm.command(words).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{words}");
    }
    assert_eq!(farm.column("status"), ["fail"]);
}

#[test]
fn without_a_loader_it_starts_and_says_so() {
    let Some(farm) = Farm::with(&[("good", &[SOUND])]) else { return };
    farm.write("lib/libvulkan.so.1", "");
    let bare =
        |words| run(farm.command(words).env("CHROMACHECK_TOOLCHAIN", "none").env("LD_LIBRARY_PATH", farm.path("lib")));
    bare("run cases --allow-missing-compilers").exits(2).says("no Vulkan loader is installed");
    bare("doctor").exits(0).says("no Vulkan loader is installed");
    run(&mut farm.command("doctor")).exits(0).says("driver llvmpipe");
}

#[test]
fn the_layers_fail_a_test_only_with_a_message_that_it_did_not_predict() {
    let Some(farm) = Farm::with(&[("good", &[SOUND]), ("hazard", &[SPLIT, HAZARD])]) else { return };
    farm.run("--validation").exits(0).says("VK_LAYER_KHRONOS_validation");
    let results = farm.json("out");
    assert!(results["results"][0]["validation"].is_null() && results["results"][1]["validation"][0]["id"].is_string());
    run(&mut farm.faulty("no-samplers", "--validation -t good")).exits(1).says("the validation layers report VUID-");
}
