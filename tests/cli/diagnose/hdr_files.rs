//! The tags of HDR files: those that `clip` writes, and those that cannot be judged.

use super::*;

/// What FFmpeg says of the file and its first frame.
fn description(folder: &Path, file: &str) -> Ran {
    let words = ["-i", file, "-vf", "showinfo", "-frames:v", "1", "-f", "null", "-"];
    run(Command::new("ffmpeg").current_dir(folder).args(words)).exits(0)
}

#[test]
fn an_hdr_chart_has_its_tags_and_pq_has_mastering_data() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    for file in ["pq.mp4", "pq.webm"] {
        clip(folder, &format!("{file} --transfer pq --size 320x180"));
        description(folder, file)
            .says("yuv420p10le(tv, bt2020nc/bt2020/smpte2084")
            .says("r(0.7080,0.2920) g(0.1700,0.7970)")
            .says("max_luminance=1000.0")
            .says("MaxCLL=1000");
    }
    clip(folder, "hlg.mkv --transfer hlg --size 320x180 --range full --format yuv444p10");
    description(folder, "hlg.mkv").says("yuv444p10le(pc, bt2020nc/bt2020/arib-std-b67");
    run(&mut command(folder, "clip --out no.mp4 --transfer pq --model bt709")).exits(2).says("model is bt2020");
}

/// Puts Dolby Vision's configuration box into the sample entry of an MP4 file whose index comes last.
fn with_dolby_vision(file: &[u8], profile: u8, compatibility: u8) -> Vec<u8> {
    let find = |name: &[u8]| file.windows(4).rposition(|it| it == name).unwrap() - 4;
    let mut edited = file.to_vec();
    for parent in [b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"vp09"].map(|name| find(name)) {
        let length = u32::from_be_bytes(file[parent..][..4].try_into().unwrap()) + 32;
        edited[parent..][..4].copy_from_slice(&length.to_be_bytes());
    }
    let record = [&b"\0\0\0\x20dvcC\x01\0"[..], &[profile << 1, 0x1d, compatibility << 4], &[0; 19]].concat();
    edited.splice(find(b"vpcC")..find(b"vpcC"), record);
    edited
}

#[test]
fn dolby_vision_is_refused_only_where_its_base_layer_is_not_ycbcr() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, &format!("{SCENE} -c:v libvpx-vp9 -lossless 1 -deadline realtime plain.mp4"));
    draw(folder, "plain.mp4", "format=rgb24", "shot.png");
    let plain = std::fs::read(folder.join("plain.mp4")).unwrap();
    write(folder, "five.mp4", with_dolby_vision(&plain, 5, 0));
    write(folder, "eight.mp4", with_dolby_vision(&plain, 8, 2));
    write(folder, "a.frag", "");
    for words in ["diagnose shot.png --frame five.mp4 --model bt709", "check a.frag --frame five.mp4"] {
        run(&mut command(folder, words)).exits(2).says("five.mp4 is Dolby Vision profile 5");
    }
    diagnose(folder, "shot.png --frame eight.mp4").exits(0);
}
