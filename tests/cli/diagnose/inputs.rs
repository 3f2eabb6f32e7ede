//! The files that `clip` writes, bad input, and a machine with no FFmpeg.

use super::*;

/// Saves the chart's luma as a PNG, in the channels that `colour` gives it.
fn luma_shot(folder: &Path, colour: fn(u8) -> [u8; 3]) -> Vec<u8> {
    clip(folder, "chart.nv12 --size 320x180");
    let codes = std::fs::read(folder.join("chart.nv12")).unwrap();
    assert_eq!(codes.len(), 320 * 180 * 3 / 2);
    let picture = image::RgbImage::from_fn(320, 180, |x, y| colour(codes[(320 * y + x) as usize]).into());
    picture.save(folder.join("shot.png")).unwrap();
    std::fs::read(folder.join("shot.png")).unwrap()
}

#[test]
fn with_nothing_on_path_the_chart_is_read_from_its_luma_and_only_an_mp4_is_refused() {
    let folder = folder();
    let folder = folder.path();
    let bare = |words| run(command(folder, words).env("PATH", ""));
    luma_shot(folder, |luma| [luma, 0, 0]);
    bare("diagnose shot.png --out out").exits(1).says("FAIL luma-only (red").says("BT.709 narrow 8-bit untagged");
    for name in ["index.html", "junit.xml", "results.csv", result(folder)["images"]["explained"].as_str().unwrap()] {
        assert!(folder.join("out").join(name).is_file(), "{name}");
    }
    run(&mut command(folder, "report out")).exits(0).says("luma-only");
    bare("clip --out chart.mp4").exits(2).says("ffmpeg is not on PATH").says(".y4m");
    write(folder, "movie.mp4", "");
    bare("diagnose shot.png --frame movie.mp4").exits(2).says("ffmpeg is not on PATH");
    assert!(!folder.join("chart.mp4").exists());
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = folder();
    let folder = folder.path();
    let png = luma_shot(folder, |luma| [luma; 3]);
    write(folder, "short.png", &png[..png.len() / 2]);
    write(folder, "short.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0");
    write(
        folder,
        "huge.jpg",
        b"\xff\xd8\xff\xc0\0\x0b\x08\xff\xff\xff\xff\x01\x01\x11\0\xff\xda\0\x08\x01\x01\0\0\x3f\0",
    );
    write(folder, "shell.png", png.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]));
    write(folder, "text.png", Vec::from_iter([0xff, 0xfe].into_iter().chain(png.iter().flat_map(|byte| [*byte, 0]))));
    write(folder, "warned.png", [b"[Warning] Multiple displays were found.\n".repeat(6), png.clone()].concat());
    write(folder, "shot.heic", "\0\0\0\x18ftypheic");
    write(folder, "taken/index.html", "mine");
    let refusals = [
        ("diagnose none.png", "cannot read none.png"),
        ("diagnose short.png", "PNG file that cannot be read"),
        ("diagnose shell.png", "PNG file whose line ends were changed"),
        ("diagnose text.png", "PNG file that was saved as text"),
        ("diagnose warned.png", "PNG file with text before it"),
        ("diagnose short.jpg", "JPEG file that cannot be read"),
        ("diagnose huge.jpg", "outside the limits"),
        ("diagnose shot.heic", "not PNG, JPEG, WebP, BMP, TIFF, PPM or QOI"),
        ("diagnose shot.png --rect 300x100+40+0", "does not lie inside shot.png, which is 320x180"),
        ("diagnose shot.png --rect 8x8", "too small"),
        ("diagnose shot.png --frame chart.nv12", "needs --size"),
        ("diagnose shot.png --good short.png", "cannot use short.png"),
        ("diagnose shot.png --out taken", "would be overwritten"),
        ("clip --out chart.gif", "does not say what to write"),
        ("clip --out chart.nv12 --size 641x360", "needs an even"),
        ("clip --out chart.y4m --size 64x64", "at least 144"),
        ("clip --out chart.y4m --model rgb-identity", "bt601, bt709 or bt2020"),
    ];
    for (words, cause) in refusals {
        run(&mut command(folder, words)).exits(2).says(cause);
    }
    assert_eq!(std::fs::read(folder.join("taken/index.html")).unwrap(), b"mine");
}

/// The pinned FFmpeg has no encoder for H.264 High 10, so the file alone would not show that one is asked for.
#[test]
#[cfg(unix)]
fn h264_is_the_first_choice_for_8_bits_and_not_for_10() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    crate::support::write_script(folder, "ffmpeg", r#"echo "$@" >>calls; exec "$REAL" "$@""#);
    for (format, is_h264) in [("nv12", true), ("p010", false)] {
        write(folder, "calls", "");
        let mut clip =
            command(folder, &format!("clip --seconds 1 --size 320x180 --out {format}.mp4 --format {format}"));
        let ran = run(clip.env("PATH", folder).env("REAL", which::which("ffmpeg").unwrap())).exits(0);
        assert_eq!(ran.stdout.contains("H.264"), is_h264, "{}", ran.stdout);
        assert_eq!(std::fs::read_to_string(folder.join("calls")).unwrap().contains("libx264"), is_h264);
    }
}

/// A clip that one release wrote is diagnosed by the next.
#[test]
fn the_chart_does_not_change() {
    let folder = folder();
    clip(folder.path(), "chart.y4m");
    let mut file = std::fs::read(folder.path().join("chart.y4m")).unwrap();
    let header = file.iter().position(|&byte| byte == b'\n').unwrap();
    assert!(file.drain(header - 13..header).eq(*b" XCHROMACHECK"));
    let digest = blake3::hash(&file);
    assert_eq!(&digest.to_hex()[..16], "4a066d5e2106e2d5");
}
