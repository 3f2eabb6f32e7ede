//! FFmpeg, an independent decoder, must get the frame back from each stream.

use std::process::Command;

use chromacheck_core::frame::{Format, Pattern, Picture, pack};
use chromacheck_core::testing::or_skip;

use super::*;

fn decoded(stream: &Bitstream, codec: Codec, format: Format, crops: bool) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("stream"), &stream.bytes).unwrap();
    let (demuxer, pixels) = if codec == Codec::H264 { ("h264", "nv12") } else { ("hevc", "p010le") };
    let arguments = format!(
        "-v warning -err_detect +bitstream+buffer+explode -xerror -apply_cropping {} -f {demuxer} -i stream \
         -f rawvideo -pix_fmt {pixels} -",
        u8::from(crops)
    );
    let ran = Command::new("ffmpeg").current_dir(&folder).args(arguments.split(' ')).output().unwrap();
    assert!(ran.status.success(), "{format}: {}", String::from_utf8_lossy(&ran.stderr));
    ran.stdout
}

#[test]
fn ffmpeg_decodes_each_stream_to_the_frame_and_crops_its_padding() {
    let found = Command::new("ffmpeg").arg("-version").output();
    let Some(_) = or_skip(found.map_err(|_| anyhow::anyhow!("ffmpeg is missing; scripts/test installs it"))) else {
        return;
    };
    for format in ["nv12", "p010"].map(|name| name.parse::<Format>().unwrap()) {
        let codec = Codec::of(format).unwrap();
        // Codes of 0 to 3 spell start codes, and 64 blocks take the arithmetic coder through all its states.
        let low_codes = |size| Picture::from_fn(format, size, |_, x, y| ((x / 5 + y) % 4 * (x % 5 / 4)) as u16);
        for (picture, padding) in [
            (Pattern::Chart.draw(format, Size::new(192, 192), 0), [0, 0]),
            (Pattern::Extremes.draw(format, Size::new(16, 16), 0), [0, 0]),
            (Pattern::Noise.draw(format, Size::new(208, 160), 1), [6, 10]),
            (low_codes(Size::new(64, 48)), [0, 0]),
            (Pattern::Chart.draw(format, Size::new(1920, 1088), 0), [0, 8]),
        ] {
            let (size, planes) = (picture.size(), pack(&picture));
            let stream = Bitstream::new(codec, size, padding, &planes);
            assert!(decoded(&stream, codec, format, false) == planes, "{format} {size}");
            let shown = Size::new(size.width - padding[0], size.height - padding[1]);
            let cropped = pack(&Picture::from_fn(format, shown, |channel, x, y| picture.code(channel, x, y)));
            assert!(decoded(&stream, codec, format, true) == cropped, "{format} {shown}");
        }
    }
}
