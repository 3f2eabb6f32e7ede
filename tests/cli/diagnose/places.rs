//! Bars and stripes match in many places, and have no detail to tell a stain from an overlay by.

use super::whole::{RGB, WINDOW};
use super::*;

/// Each row has filters for the planes, filters for the picture, the exit code, and what is said.
#[track_caller]
fn expect_of_bars(rows: &[(&str, &str, i32, &str)]) {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, "-f lavfi -i smptebars=size=640x360 -frames:v 1 -pix_fmt yuv420p bars.y4m");
    for (planes, picture, exit, said) in rows {
        draw(folder, "bars.y4m", &format!("{planes},{RGB},{picture},{WINDOW}"), "shot.png");
        diagnose(folder, "shot.png --frame bars.y4m --model bt709").exits(*exit).says(said);
    }
}

#[test]
fn bars_are_judged_on_their_borders_though_their_edges_follow_displaced_chroma() {
    expect_of_bars(&[
        ("null", "null", 0, "at 640x360+170+70"),
        ("chromashift=cbh=8:crh=8", "null", 1, "texels to the right"),
    ]);
}

#[test]
fn a_band_of_bars_in_other_hues_fails_and_a_coloured_banner_over_them_does_not() {
    let turned =
        "split[all][part];[part]crop=640:72:0:120,hue=h=110,format=rgb24[part];[all][part]overlay=0:120:format=rgb";
    expect_of_bars(&[
        ("null", turned, 1, "a part of the video shows in other colours"),
        ("null", "drawbox=x=60:y=130:w=420:h=44:color=0x9146ff@0.5:t=fill", 0, "the picture is right"),
    ]);
}
