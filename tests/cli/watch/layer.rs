//! The layer by itself: what it follows, and what it leaves alone.

use serde_json::json;

use super::Cinema;
use crate::shim::SHIM;
use crate::support::{lacks, run};

/// As the recording has floats.
fn hex(floats: &[f32]) -> String {
    floats.iter().flat_map(|it| it.to_le_bytes()).map(|byte| format!("{byte:02x}")).collect()
}

/// Each of the player's ways of doing the same is valid under the layer, draws the same, and is recorded alike.
fn follows(ways: &[&str]) {
    let Some(cinema) = Cinema::new("video.frag -DVALUES") else { return };
    let unwatched = cinema.player("print").output().unwrap().stdout;
    assert!(unwatched.len() == 64 * 64 * 4 && unwatched.chunks(4).any(|pixel| pixel[0] > pixel[1] && pixel[2] > 0));
    for way in ways {
        let mut player = cinema.player(&format!("{way} print"));
        let mut printing = cinema.chromacheck("watch --out out --print-env --keep-pictures");
        let variables = cinema.variables_of(cinema.validate(&mut printing));
        let output = cinema.validate(&mut player).envs(variables).output().unwrap();
        let said = || String::from_utf8_lossy(&[&output.stderr[..], &output.stdout].concat()).into_owned();
        assert!(output.status.success() && output.stdout == unwatched, "{way}: {:.3000}", said());

        let [recorded] = &cinema.records("use")[..] else { panic!("{way}: {:?}", cinema.records("use")) };
        let [video] = &recorded["descriptors"].as_array().unwrap()[..] else { panic!("{way}: {recorded}") };
        assert_eq!((&video["binding"], &video["immutable"]), (&json!(0), &json!(true)), "{way}");
        assert_eq!(video["view"]["conversion"]["definition"]["model"], 2, "{way}");
        assert_eq!(recorded["constants"], json!([{"id": 0, "bytes": hex(&[0.5])}]), "{way}");
        for (which, opacity) in [("first_values", 0.5), ("last_values", 1.0)] {
            let [values] = &cinema.records(which)[..] else { panic!("{way}: {:?}", cinema.records(which)) };
            assert_eq!(values["push_constants"], hex(&[64.0, 64.0, opacity]), "{way}");
            // No more than the block, although the picture lies right behind it in the descriptor's range.
            assert_eq!(values["uniforms"][0]["bytes"], hex(&[1.0, 0.75, 0.875, 1.0]), "{way}");
            assert_eq!(values["target"], json!([64, 64]), "{way}");
        }
        assert_eq!(cinema.records("gap"), [""; 0], "{way}");
        let [.., frame] = &cinema.records("frame")[..] else { panic!("{way}: no frame was taken") };
        let file = frame["pictures"]["last"]["Ok"]["pixels"]["file"].as_str().expect(way);
        assert!(std::fs::read(cinema.path("out/recording/pictures").join(file)).unwrap() == unwatched, "{way}");
    }
}

#[test]
fn it_follows_each_way_of_writing_descriptors() {
    follows(&[
        "",
        "template",
        "copy",
        "late",
        "push",
        "push template",
        "buffer",
        "churn",
        "buffer churn",
        "second",
        "second push",
    ]);
}

#[test]
fn it_follows_each_way_of_giving_shaders_commands_and_uniforms() {
    follows(&["khr", "library", "object", "inline", "secondary", "dynamic", "inline-block", "unmapped"]);
}

#[test]
fn it_follows_commands_that_take_addresses() {
    let Some(cinema) = Cinema::new("video.frag -DVALUES") else { return };
    cinema.watch("", "address").exits(0).says("vkCmdDrawIndirect2KHR in player").says("1 pass");
    // What the host sees of a block that the device writes is stale.
    cinema.watch_blind("", "address uploaded").exits(1).says("INCONCLUSIVE").says("tint");
    assert_eq!(cinema.records("first_values")[0]["uniforms"], json!([]));
}

#[test]
fn it_finds_an_array_in_a_descriptor_buffer_whether_or_not_the_device_splits_it() {
    let Some(cinema) = Cinema::new("video.frag -DARRAY").filter(|_| !lacks(&["cc"])) else { return };
    for faults in ["", "split-arrays idle"] {
        let mut player = cinema.player("buffer array");
        player.env("VK_DRIVER_FILES", &SHIM.manifest).envs(SHIM.variables(faults, cinema.folder.path()));
        run(player.envs(cinema.variables())).exits(0);
        let [recorded] = &cinema.records("use")[..] else { panic!("{faults}: {:?}", cinema.records("gap")) };
        let found = recorded["descriptors"].as_array().unwrap().iter();
        let found = found.map(|it| json!([it["element"], it["view"]["conversion"]["definition"]["model"]]));
        assert_eq!(Vec::from_iter(found), [json!([0, 2]), json!([1, 3])], "{faults}");
    }
}

#[test]
fn four_channels_of_ten_bits_need_a_conversion_unless_a_feature_waives_it() {
    let Some(cinema) = Cinema::new("video.frag -DELSEWHERE") else { return };
    cinema.watch("", "deep-logo").exits(1).says("06415");
    cinema.watch("", "deep-logo rgba10x6").exits(2).says("no YCbCr sampling was seen");
}

#[test]
fn the_validation_layers_are_heard_beneath_it() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    let ran = run(cinema.validate(&mut cinema.watching("", "repeat"))).exits(1);
    assert!(ran.stdout.contains("VUID-VkSamplerCreateInfo-addressModeU-01646"), "{ran:?}");
}

#[test]
fn threads_devices_and_reused_handles_each_give_their_own_uses() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    for (way, files) in [("threads frames=50", 1), ("devices", 2), ("again", 1)] {
        run(cinema.player(way).envs(cinema.variables())).exits(0);
        let models = cinema.records("use").into_iter().map(|it| {
            let video = &it["descriptors"][0];
            ["view", "sampler"].map(|of| video[of]["conversion"]["definition"]["model"].as_u64().unwrap())
        });
        let mut models = Vec::from_iter(models);
        models.sort();
        assert_eq!((models, cinema.recorded_files().len()), (vec![[2, 2], [3, 3]], files), "{way}");
    }
}

#[test]
fn the_recording_does_not_grow_with_frames() {
    let Some(cinema) = Cinema::new("video.frag -DVALUES") else { return };
    let size = |frames: u32| {
        run(cinema.player(&format!("churn frames={frames}")).envs(cinema.variables())).exits(0);
        cinema.recorded_files()[0].metadata().unwrap().len()
    };
    assert_eq!(size(3), size(300));
}

#[test]
fn it_names_what_it_cannot_follow() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    let ran = cinema.watch("", "object binary").exits(2);
    ran.says("note: not followed: a draw with a video bound and no SPIR-V");
}

#[test]
fn a_program_runs_on_where_nothing_can_be_recorded() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    let mut player = cinema.player("");
    player.envs(cinema.variables());
    run(player.env("CHROMACHECK_RECORDING", cinema.path("shader.spv"))).exits(0).says("the recording is incomplete");
    assert_eq!(run(player.env_remove("CHROMACHECK_RECORDING")).exits(0).stderr, "");
    assert!(cinema.recorded_files().is_empty());
}
