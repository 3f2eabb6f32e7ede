//! `--shot`. The screen is a file, on which the player draws and of which the camera takes a copy.

use super::*;

const CAMERA: &str = "--shot 'cp screen.png {shot}'";

/// As a phone's player, it ends at once and leaves its picture on the screen. `more` follows the conversion.
fn player(folder: &Path, more: &str) {
    let filters = format!("scale={FFMPEG_BILINEAR}{more},pad=1280:720:200:100:0x305070");
    let draw = format!("ffmpeg -v error -y -i \"$1\" -vf {filters} -frames:v 1 new.png && mv new.png screen.png");
    write_script(folder, "player", &format!("echo \"$DISPLAY\" > display; case $1 in *709*) {draw};; esac"));
    if !folder.join("screen.png").exists() {
        run(Command::new("ffmpeg")
            .current_dir(folder)
            .args("-f lavfi -i testsrc=1280x720 -frames:v 1 screen.png".split(' ')))
        .exits(0);
    }
}

#[test]
fn the_last_chart_on_the_screen_is_not_taken_for_the_next() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    player(folder, "");
    let mut both = command(folder, &format!("{BOTH_RANGES} {CAMERA} -- ./player {{clip}}"));
    run(both.env("DISPLAY", "the-users-own")).exits(0).says("2 pass");
    assert_eq!(std::fs::read_to_string(folder.join("display")).unwrap(), "the-users-own\n");
    let ignored = play(folder, &format!("-t bt601-full-8bit --timeout 5 {CAMERA} -- ./player {{clip}}"));
    ignored.exits(1).says("TIMEOUT").says("shows another chart (BT.709 full");
}

#[test]
fn a_small_chart_is_found_on_a_screen_that_keeps_changing() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    // Another window flashes between two colours.
    let draw = |colour: &str| {
        let filters = format!("scale={FFMPEG_BILINEAR},pad=1600:900:40:40,drawbox=1000:0:600:900:{colour}:fill");
        format!("ffmpeg -v error -i \"$1\" -vf {filters} -frames:v 1 {colour}.png")
    };
    write_script(folder, "player", &format!("{}; {}; touch drawn", draw("white"), draw("red")));
    let flash = "mv red.png was.png; mv white.png red.png; mv was.png white.png; cp red.png \"$1\"";
    write_script(folder, "camera", &format!("until [ -e drawn ]; do sleep 0.1; done; {flash}"));
    play(folder, &format!("{ONE} --shot './camera {{shot}}' -- ./player {{clip}}")).exits(0);
}

#[test]
fn the_results_keep_only_the_video_of_the_users_screen() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    player(folder, ",colorchannelmixer=rr=0:rb=1:br=1:bb=0");
    play(folder, &format!("-t bt601-full-8bit --timeout 5 {CAMERA} -- ./player {{clip}}")).exits(1).says("not seen");
    assert!(!folder.join("out/images").exists());
    play(folder, &format!("{ONE} {CAMERA} -- ./player {{clip}}")).exits(1).says("FAIL channel-order");
    let images = &result(folder, "bt709-narrow-8bit")["images"];
    assert!(images["actual"].is_string() && images["taken"].is_null());
}

#[test]
fn a_camera_that_fails_is_no_fault_of_the_players() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let with = |options: &str| play(folder, &format!("{BOTH_RANGES} {options} -- true {{clip}}"));
    with(CAMERA).exits(2).says("--shot cp takes no picture: it ended with exit code 1: cp:");
    with("--shot 'true {shot}'").exits(2).says("it wrote no file");
    with(&format!("{CAMERA} -j 2")).exits(2).says("--jobs can only be 1");
}
