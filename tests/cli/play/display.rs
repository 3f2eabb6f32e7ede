//! Programs that play on the private display.

use super::*;

#[test]
fn a_right_player_passes_and_one_with_a_fixed_matrix_fails() {
    if lacks(&["ffmpeg", "ffplay", "Xvfb"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let charts = "-t bt(601|709)-.*-8bit -t 1080-rows-10bit";
    play(folder, &format!("{charts} -- {} {{clip}}", ffplay("")))
        .exits(0)
        .says("5 tests: 5 pass")
        .says("The program had loaded");
    let wrong = play(folder, &format!("{charts} -- {} {{clip}}", ffplay("in_color_matrix=bt601:")));
    wrong.exits(1).says("2 pass, 3 fail").says("follows   every BT.709 chart\n").says("BT.601 was used where BT.709");
}

#[test]
fn what_a_player_shows_first_is_not_judged() {
    if lacks(&["ffmpeg", "ffplay", "Xvfb"]) {
        return;
    }
    let folder = folder();
    // Black for two seconds, and then a fade.
    play(folder.path(), &format!("{ONE} -- {},fade=in:st=2:d=2 {{clip}}", ffplay(""))).exits(0);
}

#[test]
fn a_window_that_runs_off_the_screen_gets_a_larger_one() {
    if lacks(&["ffmpeg", "ffplay", "Xvfb"]) {
        return;
    }
    let folder = folder();
    play(folder.path(), &format!("{ONE} -- {} -left 700 -top 500 {{clip}}", ffplay(""))).exits(0);
    assert_eq!(result(folder.path(), "bt709-narrow-8bit")["screenshot"]["rect"], "848x480");
}

#[test]
fn a_steady_window_is_diagnosed_however_wrong_and_a_flickering_one_is_no_pass() {
    if lacks(&["ffmpeg", "ffplay", "Xvfb"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let player = format!("{ONE} -- {}", ffplay(""));
    play(folder, &format!("{player},lutrgb=0:0:0 -t 3 -autoexit {{clip}}")).exits(1).says("FAIL black");
    play(folder, &format!(r#"{player},"negate=enable='mod(n,2)'" -t 2 -autoexit {{clip}}"#)).exits(1);
    assert_ne!(result(folder, "bt709-narrow-8bit")["status"], "pass");
}

#[test]
fn the_program_gets_nothing_of_the_users_desktop_and_nobody_else_gets_its_display() {
    if lacks(&["ffmpeg", "ffplay", "Xvfb"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let stranger = "XAUTHORITY=/dev/null SDL_VIDEODRIVER=x11 ffplay -v error -t 0.1 -autoexit \"$1\" 2>refusal";
    write_script(folder, "player", &format!("env > variables; {stranger}; exec {} \"$1\"", ffplay("")));
    let theirs = ["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "SDL_VIDEODRIVER"];
    let mut command = command(folder, &format!("{ONE} -- ./player {{clip}}"));
    run(command.envs(theirs.map(|name| (name, "the-users-own")))).exits(0);
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    assert!(!read("variables").contains("the-users-own"), "{}", read("variables"));
    assert!(read("refusal").contains("Could not initialize SDL"), "{}", read("refusal"));
}

#[test]
fn the_program_gets_the_driver_that_is_asked_for() {
    if lacks(&["ffmpeg", "ffplay", "Xvfb", "swiftshader", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let asks = "sh -c 'echo driver=$VK_DRIVER_FILES; exit 1' {clip} {shot}";
    play(folder, &format!("{ONE} --run-on swiftshader -- {asks}")).exits(1).says("vk_swiftshader_icd.json");
    play(folder, &format!("{ONE} --run-on lavapip -- {asks}")).exits(2).says("did you mean `lavapipe`");
}
