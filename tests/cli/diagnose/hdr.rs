//! HDR charts, as FFmpeg shows them.

use super::*;

const AS_IT_IS: &str = "scale=flags=accurate_rnd+full_chroma_int,format=rgb24";
/// The picture then claims to be sRGB, as a screenshot of an SDR desktop does.
const ON_SDR: &str = "setparams=color_primaries=bt709:color_trc=iec61966-2-1";

fn mapped(intent: &str, primaries: &str) -> String {
    format!("scale=out_transfer=bt709:out_primaries={primaries}:intent={intent},format=rgb24,{ON_SDR}")
}

#[track_caller]
fn expect(transfer: &str, rows: &[(String, i32, &str)]) {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    clip(folder, &format!("chart.mkv --size 680x384 --transfer {transfer}"));
    for (filters, exit, said) in rows {
        draw(folder, "chart.mkv", filters, "shot.png");
        diagnose(folder, "shot.png").exits(*exit).says(said);
    }
}

#[test]
fn pq_must_be_mapped_and_converted_or_stay_tagged() {
    let rows = [
        (mapped("perceptual", "bt709"), 0, "reference white (203 nits) is shown at"),
        (mapped("relative_colorimetric", "bt709"), 0, "highlights are clipped"),
        (mapped("perceptual", "bt2020"), 1, "wrong-primaries"),
        (format!("{AS_IT_IS},{ON_SDR}"), 1, "FAIL not-tone-mapped"),
        (AS_IT_IS.to_owned(), 0, "the picture is right"),
        (format!("swapuv,{}", mapped("perceptual", "bt709")), 1, "chroma-swapped"),
    ];
    expect("pq", &rows);
}

#[test]
fn hlg_needs_only_its_primaries_converted() {
    let converted = "colorspace=iall=bt2020:itrc=bt709:all=bt709:format=yuv444p12";
    let rows = [
        (format!("{converted},{AS_IT_IS},{ON_SDR}"), 0, "the picture is right"),
        (format!("{AS_IT_IS},{ON_SDR}"), 1, "FAIL wrong-primaries"),
    ];
    expect("hlg", &rows);
}
