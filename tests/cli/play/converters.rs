//! Programs that write the picture themselves.

use super::*;

#[test]
fn a_right_converter_passes_every_sdr_chart_that_is_tagged_and_is_warned_of_hdr() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    // FFmpeg tags its PNG files, and a BMP file has no tags.
    let program = converter("").replace("{shot}", "-c:v bmp -f image2 {shot}");
    play(folder, &format!("-t ^bt|^4|^1080|^odd|^hdr|^untagged -- {program}"))
        .exits(0)
        .says("Everything is as expected");
    let results = stored_results(&folder.join("out"));
    let results = results["results"].as_array().unwrap();
    assert!(results.len() >= 25);
    for result in results {
        let (name, warning) = (result["name"].as_str().unwrap(), result["warnings"][0].as_str().unwrap_or_default());
        let wanted = match name {
            "hdr-pq" => "the picture keeps the PQ transfer",
            "hdr-hlg" => "the picture keeps the HLG transfer",
            "untagged-hd" => "untagged HD was taken for BT.601",
            _ => "",
        };
        assert_eq!(result["status"], if wanted.is_empty() { "pass" } else { "warn" }, "{result:#}");
        assert!(warning.starts_with(wanted), "{result:#}");
    }
}

#[test]
fn a_failure_says_which_property_it_follows_in_every_report() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let ran = play(folder, &format!("-t bt(601|709)-.*-10bit -- {}", converter("in_range=tv:")));
    ran.exits(1).says("bt601-full-10bit    FAIL wrong-range").says("follows   every full-range chart\n");
    assert_eq!(result(folder, "bt709-narrow-10bit")["status"], "pass");
    let of_a_pass = &result(folder, "bt709-narrow-10bit")["images"];
    assert!(of_a_pass["actual"].is_string() && of_a_pass["taken"] == Value::Null, "{of_a_pass}");
    assert_eq!(result(folder, "bt709-full-10bit")["follows"], "every full-range chart");
    for report in ["junit.xml", "index.html", "next-baseline.txt"] {
        let text = std::fs::read_to_string(folder.join("out").join(report)).unwrap();
        assert!(text.contains("every full-range chart"), "{report}");
    }
    // The picture that is kept gets the same verdict by itself.
    let taken = folder.join("out").join(result(folder, "bt709-full-10bit")["images"]["taken"].as_str().unwrap());
    run(chromacheck().current_dir(folder).arg("diagnose").arg(taken)).exits(1).says("FAIL wrong-range");

    let Some(mut browser) = crate::report::browser::Browser::start() else { return };
    browser.open(&folder.join("out"));
    browser.shows("#unexpected", "It follows every full-range chart.");
    browser.shows("#verdict", "The run failed");
    assert_eq!(browser.texts("#charts tbody tr").len(), 4);
    browser.screenshot("play");
    browser.follow("#charts a[href*=bt709-full]");
    browser.wait_until("document.images.length > 2 && document.images[0].naturalWidth > 0");
}

#[test]
fn only_the_siting_charts_hold_a_program_to_a_siting() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let centred = converter("in_h_chr_pos=128:in_v_chr_pos=128:");
    play(folder, &format!("{ONE} -t siting -- {centred}")).exits(1);
    let faults = ["bt709-narrow-8bit", "siting-centre", "siting-left", "siting-top-left"]
        .map(|chart| result(folder, chart)["fault"].as_str().map(str::to_owned));
    assert_eq!(faults.each_ref().map(Option::as_deref), [None, None, Some("wrong-siting"), Some("wrong-siting")]);
    assert_eq!(result(folder, "siting-centre")["status"], "pass");
    for (filters, why) in [
        ("scale=flags=neighbor+accurate_rnd+full_chroma_int", "repeats each chroma sample"),
        ("scale=424:240", "is scaled down"),
    ] {
        let program = format!("ffmpeg -i {{clip}} -vf {filters},format=rgb24 -frames:v 1 {{shot}}");
        play(folder, &format!("-t siting-left -- {program}")).exits(0).says("1 warn").says(why);
    }
}

#[test]
fn a_picture_is_diagnosed_however_wrong() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let not_found = "no chart was recognised";
    for (filter, said) in [
        ("format=rgb24,lutrgb=0:0:0", "FAIL black"),
        ("vflip", "FAIL flipped"),
        ("drawbox=c=gray:t=fill,drawgrid=w=90:h=70:t=9:c=blue", not_found),
    ] {
        play(folder, &format!("{ONE} -- ffmpeg -i {{clip}} -vf {filter} -frames:v 1 {{shot}}")).exits(1).says(said);
        let result = result(folder, "bt709-narrow-8bit");
        assert!(result["fault"].is_string() && result["images"]["actual"].is_string(), "{result:#}");
    }
}

#[test]
fn a_converter_that_tags_its_hdr_passes_and_a_fault_under_a_kept_transfer_is_named() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    play(folder, &format!("-t hdr --images all -- {}", converter(""))).exits(0);
    // FFmpeg writes a cICP chunk from version 6 on.
    let version = run(Command::new("ffmpeg").arg("-version")).stdout;
    let wanted = if ["version 4", "version 5"].iter().any(|it| version.starts_with(&format!("ffmpeg {it}"))) {
        "warn"
    } else {
        "pass"
    };
    for chart in ["hdr-pq", "hdr-hlg"] {
        assert_eq!(result(folder, chart)["status"], wanted, "{:#}", result(folder, chart));
    }
    // The picture is kept with its tags.
    let taken = folder.join("out").join(result(folder, "hdr-pq")["images"]["taken"].as_str().unwrap());
    run(chromacheck().current_dir(folder).arg("diagnose").arg(taken)).exits(i32::from(wanted == "warn"));
    let untagged = converter("in_range=pc:").replace("{shot}", "-c:v bmp -f image2 {shot}");
    play(folder, &format!("-t hdr-pq -- {untagged}")).exits(1).says("FAIL wrong-range\n").says("keeps the PQ transfer");
}

#[test]
fn no_shell_reads_the_arguments_and_a_place_may_be_part_of_one() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let temporary = folder.join("$(touch spoilt); {shot} 'x'");
    std::fs::create_dir(&temporary).unwrap();
    let program = converter("").replace("{clip}", "file:{clip} -metadata '$(touch spoilt)=>spoilt'");
    run(command(folder, &format!("{ONE} -- {program}")).env("TMPDIR", &temporary)).exits(0);
    assert!(!folder.join("spoilt").exists());
    assert_eq!(std::fs::read_dir(temporary).unwrap().count(), 0);
}

#[test]
fn a_chart_is_made_once_and_again_if_its_file_is_damaged() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let ffmpeg = which::which("ffmpeg").unwrap();
    // It spoils its clip too, which must not reach the cache.
    let program = converter("").replacen("ffmpeg", &format!("'{}'", ffmpeg.display()), 1);
    write_script(
        folder,
        "convert",
        &format!("{} && : > \"$1\"", program.replace("{clip}", "\"$1\"").replace("{shot}", "\"$2\"")),
    );
    let with_path = |path: &std::ffi::OsStr| {
        let mut command = command(folder, &format!("{ONE} -- ./convert {{clip}} {{shot}}"));
        run(command.env("CHROMACHECK_CACHE", folder.join("cache")).env("PATH", path))
    };
    let (usual, none) = (&std::env::var_os("PATH").unwrap(), "".as_ref());
    with_path(none).exits(2).says("install the package `ffmpeg`");
    with_path(usual).exits(0);
    with_path(none).exits(0);
    let mut files = walkdir::WalkDir::new(folder.join("cache")).into_iter().flatten().map(|it| it.into_path());
    let cached = files.find(|path| path.extension().is_some_and(|it| it == "mp4")).unwrap();
    std::fs::write(&cached, &std::fs::read(&cached).unwrap()[..2000]).unwrap();
    with_path(none).exits(2).says("install the package `ffmpeg`");
    with_path(usual).exits(0);
}
