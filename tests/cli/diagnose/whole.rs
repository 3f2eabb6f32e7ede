//! A pass accounts for every part of the video, its edges and every copy of it.

use super::*;

pub const RGB: &str = "scale=in_color_matrix=bt709:flags=accurate_rnd+full_chroma_int,format=rgb24";
const WRONG: &str = "scale=in_color_matrix=bt601:flags=accurate_rnd+full_chroma_int,format=rgb24";
/// What a display with Display P3's primaries is sent.
const P3: &str = "scale=in_transfer=iec61966-2-1:in_primaries=bt709:out_transfer=iec61966-2-1:out_primaries=smpte432,\
    setparams=color_primaries=bt709";
pub const WINDOW: &str = "pad=iw+40:ih+60:20:40,pad=iw+200:ih+100:150:30:0x607080";

/// Draws a small chart through each row's filters, in a window. Each row has the exit code, and what is said.
#[track_caller]
fn expect(rows: &[(String, i32, &str)]) {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    clip(folder, "chart.mp4 --size 680x384");
    for (filters, exit, said) in rows {
        draw(folder, "chart.mp4", &format!("{filters},{WINDOW}"), "shot.png");
        diagnose(folder, "shot.png").exits(*exit).says(said);
    }
}

/// Sets every code to zero where the expression holds.
pub fn zeroed(place: &str) -> String {
    let plane = |name: &str| format!("{name}=if({place}\\,0\\,p(X\\,Y))");
    format!("format=yuv444p,geq={}:i=nearest,{RGB}", ["lum", "cb", "cr"].map(plane).join(":"))
}

#[test]
fn green_at_an_edge_is_padding_and_a_bar_of_controls_is_not() {
    expect(&[
        (zeroed("gte(Y\\,383)"), 1, "padding-read (a green line runs along the frame's bottom edge"),
        (zeroed("gte(X\\,664)"), 1, "padding-read (about 16 columns along the frame's right edge"),
        (format!("{},drawbox=y=379:w=400:h=5:color=red:t=fill", zeroed("gte(Y\\,368)")), 1, "padding-read"),
        (format!("{},drawbox=y=380:w=300:h=4:color=0x1ed760:t=fill", zeroed("gte(Y\\,383)")), 1, "padding-read"),
        (zeroed("1"), 1, "empty-frame"),
        (format!("{},{P3}", zeroed("gte(Y\\,368)")), 1, "padding-read (about 16 rows"),
        (format!("{RGB},drawbox=y=344:h=40:color=black@0.6:t=fill"), 0, "the picture is right"),
        (format!("{RGB},drawbox=y=381:w=600:h=3:color=0x1ed760:t=fill"), 0, "the picture is right"),
    ]);
}

#[test]
fn a_green_bar_under_a_green_scene_is_found() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, &format!("{SCENE} -vf lutyuv=u=val/4+68:v=val/4+68 lawn.y4m"));
    for (filters, exit) in
        [("null", 0), ("format=yuv444p,geq=p(X\\,Y):cb=p(X\\,Y)*lt(Y\\,170):cr=p(X\\,Y)*lt(Y\\,170)", 1)]
    {
        draw(folder, "lawn.y4m", &format!("{filters},{RGB},{WINDOW}"), "shot.png");
        diagnose(folder, "shot.png --frame lawn.y4m --model bt709").exits(exit);
    }
    assert_eq!(result(folder)["fault"], "padding-read");
}

#[test]
fn faults_of_an_upload_are_named() {
    let decoded = "255*pow((val/255+0.055)/1.055\\,2.4)";
    let (stretched, encoded) =
        ("scale=in_range=tv:out_range=pc,setparams=range=tv", "255*(1.055*pow(val/255\\,1/2.4)-0.055)");
    expect(&[
        (format!("{stretched},{RGB},lutrgb=r={encoded}:g={encoded}:b={encoded}"), 1, "wrong-range+srgb-twice"),
        (format!("chromashift=cbh=4:crh=4,{RGB}"), 1, "texels to the right)"),
        (format!("chromashift=cbv=-1:crv=-1,{RGB}"), 1, "chroma-displaced (chroma lies 2 texels too high)"),
        (format!("{stretched},{RGB}"), 1, "narrow range was expanded twice"),
        (format!("lutyuv=y={decoded}:u={decoded}:v={decoded},{RGB}"), 1, "srgb-planes"),
        (format!("{RGB},drawbox=color=0x4060c0@0.4:t=fill"), 1, "blended (the video has an alpha of 0.60"),
    ]);
}

#[test]
fn planes_that_are_read_in_another_layout_or_from_another_offset_are_named() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    clip(folder, "chart.yuv --size 680x384 --format yuv420p");
    clip(folder, "chart.nv12 --size 680x384");
    let nv12 = std::fs::read(folder.join("chart.nv12")).unwrap();
    // A decoder's 392 rows of luma, of which the reader expects 384.
    let (luma, chroma) = nv12.split_at(680 * 384);
    write(folder, "padded.nv12", &[luma, &[0; 680 * 8], chroma].concat()[..nv12.len()]);
    let rows = [
        ("chart.yuv", "nv12", "plane-layout (planar chroma was read as interleaved"),
        ("chart.nv12", "yuv420p", "plane-layout (interleaved chroma was read as planar"),
        ("padded.nv12", "nv12", "plane-offset (chroma lies 16 texels too low"),
    ];
    for (file, format, said) in rows {
        ffmpeg(
            folder,
            &format!("-f rawvideo -pix_fmt {format} -s 680x384 -i {file} -vf {RGB},{WINDOW} -update 1 shot.png"),
        );
        diagnose(folder, "shot.png").exits(1).says(said);
    }
}

#[test]
fn an_offset_that_moves_chroma_by_over_half_the_picture_is_named() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    clip(folder, "chart.yuv --size 640x336 --format yuv420p");
    let tight = std::fs::read(folder.join("chart.yuv")).unwrap();
    let (luma, chroma) = tight.split_at(640 * 336);
    let (cb, cr) = chroma.split_at(320 * 168);
    write(folder, "padded.yuv", &[luma, &[0; 640 * 48], cb, &[0; 320 * 24], cr].concat()[..tight.len()]);
    ffmpeg(folder, &format!("-f rawvideo -s 640x336 -i padded.yuv -vf {RGB},{WINDOW} -update 1 shot.png"));
    diagnose(folder, "shot.png")
        .exits(1)
        .says("plane-offset (a frame of 384 rows in three planes was read as if it had 336");
}

#[test]
fn a_part_in_other_colours_fails_and_a_covered_video_is_undecided() {
    let turned = "split[all][part];[part]crop=340:120:340:130,hue=h=110,format=rgb24[part];[all][part]overlay=340:130:format=rgb";
    expect(&[
        (format!("{RGB},{turned}"), 1, "unexplained"),
        (format!("{RGB},drawbox=x=40:y=130:w=600:h=254:color=0x303030:t=fill"), 2, "too much of it is covered"),
    ]);
}

#[test]
fn every_copy_is_judged() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    clip(folder, "chart.mp4 --size 680x384");
    for (second, exit) in [(RGB, 0), (WRONG, 1)] {
        let filters = format!(
            "split[a][b];[a]{RGB},{WINDOW}[a];[b]{second},scale=400:226,pad=920:300:60:30:gray[b];[a][b]vstack"
        );
        draw(folder, "chart.mp4", &filters, "shot.png");
        diagnose(folder, "shot.png").exits(exit).says("680x384+170+70").says("400x226+60+574");
        assert_eq!(stored_results(&folder.join("out"))["results"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_zoomed_chart_is_read_though_some_squares_are_in_neither_row() {
    let zoomed = "crop=470:265:105:10,scale=850:480";
    expect(&[(format!("{RGB},{zoomed}"), 0, "of the frame shown"), (format!("{WRONG},{zoomed}"), 1, "wrong-matrix")]);
}

#[test]
fn a_part_of_the_frame_is_judged_and_perspective_is_named() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, &format!("{MOVIE} -c:v ffv1 movie.mkv"));
    let framings =
        [format!("crop=220:124:60:30,scale=640:360,{WINDOW}"), format!("scale=640:360,{WINDOW},crop=iw-370:ih:370:0")];
    for (framing, (conversion, exit)) in framings.iter().flat_map(|it| [(it, (RGB, 0)), (it, (WRONG, 1))]) {
        draw(folder, "movie.mkv", &format!("{conversion},{framing}"), "shot.png");
        diagnose(folder, "shot.png --frame movie.mkv --index 0").exits(exit).says("of the frame shown");
    }
    let slanted = "pad=400:260:40:40:gray,rotate=0.2:c=gray,scale=800:520";
    draw(folder, "movie.mkv", &format!("{RGB},{slanted}"), "shot.png");
    diagnose(folder, "shot.png --frame movie.mkv --index 0").exits(2).says("perspective");
}

#[test]
fn green_that_goes_on_past_the_frame_is_the_desktop_and_a_band_on_such_a_desktop_is_still_padding() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, &format!("{MOVIE} -c:v ffv1 movie.mkv"));
    for (around, exit) in [
        ("pad=iw:ih+12:0:0:0x004d00,pad=iw+200:ih+100:150:30:0x5a8c5a", 1),
        ("pad=iw+200:ih+30:0:0:0x208020,pad=iw:ih+80:0:30:gray", 0),
    ] {
        draw(folder, "movie.mkv", &format!("{RGB},scale=640:360,{around}"), "shot.png");
        diagnose(folder, "shot.png --frame movie.mkv --index 0").exits(exit);
    }
}

#[test]
fn a_wrong_pitch_of_chroma_is_named_by_the_zeros_that_it_reads_in_either_of_two_copies() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    // With little colour, the zeros are all that shows.
    ffmpeg(folder, &format!("{SCENE} -vf hue=s=0.1 -pix_fmt nv12 -f rawvideo right.nv12"));
    let right = std::fs::read(folder.join("right.nv12")).unwrap();
    let (luma, chroma) = right.split_at(320 * 180);
    let padded: Vec<u8> = chroma.chunks(320).flat_map(|row| [row, &[0; 64]].concat()).collect();
    write(folder, "wrong.nv12", &[luma, &padded].concat()[..right.len()]);
    let inputs =
        ["right", "wrong"].map(|name| format!("-f rawvideo -pix_fmt nv12 -s 320x180 -i {name}.nv12")).join(" ");
    let graph = format!("[0]{RGB},scale=640:360,{WINDOW}[a];[1]{RGB},pad=880:260:60:30:0x404040[b];[a][b]vstack");
    ffmpeg(folder, &format!("{inputs} -filter_complex {graph} -update 1 shot.png"));
    diagnose(folder, "shot.png --frame right.nv12 --size 320x180 --model bt709")
        .exits(1)
        .says("the picture is right")
        .says("chroma rows 384 bytes apart were read 320 apart");
}

#[test]
fn a_gradient_is_right_under_controls_though_it_would_fit_as_well_with_them_off_the_screen() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let ramp = "nullsrc=size=640x360,format=yuv420p,geq=lum=120+30*sin(X/90):cb=128+60*cos(X/110):cr=128+60*sin(X/70)";
    ffmpeg(folder, &format!("-f lavfi -i {ramp} -frames:v 1 ramp.y4m"));
    let controls = "drawbox=y=300:h=60:color=black@0.7:t=fill,drawbox=x=160:y=228:w=320:h=40:color=blue:t=fill";
    draw(folder, "ramp.y4m", &format!("{RGB},{controls}"), "shot.png");
    diagnose(folder, "shot.png --frame ramp.y4m --model bt709").exits(0).says("the picture is right");
}

#[test]
fn a_slight_error_with_no_name_is_no_pass() {
    let turned =
        "split[all][part];[part]crop=340:120:340:130,hue=h=6,format=rgb24[part];[all][part]overlay=340:130:format=rgb";
    expect(&[(format!("{RGB},{turned}"), 2, "no known fault fits")]);
}
