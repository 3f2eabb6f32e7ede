//! What is too faint to name is no pass, and what only looks like it is no fault.

use super::whole::{RGB, WINDOW, zeroed};
use super::*;

#[test]
fn chroma_that_is_a_little_displaced_in_a_small_video_is_undecided() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    clip(folder, "chart.mp4");
    for (filter, exit, said) in [("null", 0, "is right"), ("chromashift=cbh=1:crh=1", 2, "a sign of chroma-displaced")]
    {
        draw(
            folder,
            "chart.mp4",
            &format!("{filter},{RGB},scale=340:192:flags=bicubic+full_chroma_inp+full_chroma_int,{WINDOW}"),
            "shot.png",
        );
        diagnose(folder, "shot.png").exits(exit).says(said);
    }
}

#[test]
fn a_row_of_padding_that_jpeg_has_smeared_into_a_red_scene_is_no_pass() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, &format!("{SCENE} -vf scale=640:360,lutyuv=u=val/4+110:v=val/4+130 red.y4m"));
    for (filters, exit, said) in
        [(RGB.to_owned(), 0, "is right"), (zeroed("gte(X\\,639)"), 2, "a sign of padding-read")]
    {
        let window = format!("{filters},{WINDOW},format=yuvj420p");
        ffmpeg(folder, &format!("-i red.y4m -vf {window} -q:v 8 -update 1 shot.jpg"));
        diagnose(folder, "shot.jpg --frame red.y4m --model bt709").exits(exit).says(said);
    }
}

#[test]
fn a_green_desktop_that_jpeg_has_smeared_over_a_dark_border_is_no_padding() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, &format!("{SCENE} -vf scale=640:360,hue=s=0.2 pale.y4m"));
    for left in [96, 99, 102] {
        let window = format!("{RGB},pad=iw+2:ih+2:1:1:0x383838,pad=900:500:{left}:{left}:0x50a208,format=yuvj420p");
        ffmpeg(folder, &format!("-i pale.y4m -vf {window} -q:v 6 -update 1 shot.jpg"));
        diagnose(folder, "shot.jpg --frame pale.y4m --model bt709").exits(0);
    }
}

#[test]
fn a_band_of_padding_that_controls_have_dimmed_is_no_pass() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    clip(folder, "chart.mp4 --size 680x384");
    for (filters, exit) in [(RGB.to_owned(), 0), (zeroed("gte(Y\\,368)"), 2)] {
        draw(folder, "chart.mp4", &format!("{filters},drawbox=y=340:h=44:color=black@0.8:t=fill,{WINDOW}"), "shot.png");
        diagnose(folder, "shot.png").exits(exit);
    }
}

#[test]
fn a_green_desktop_where_a_zoom_has_cut_the_frame_off_is_no_padding() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, &format!("{MOVIE} -c:v ffv1 movie.mkv"));
    let window = "crop=230:130:45:25,scale=460:260,pad=iw:ih+30:0:30:0xc8c8c8,pad=900:600:200:150:0x008000";
    draw(folder, "movie.mkv", &format!("{RGB},{window}"), "shot.png");
    diagnose(folder, "shot.png --frame movie.mkv --index 0").exits(0).says("of the frame shown");
}
