//! Videos as people have them, and the search for the frame.

use super::*;

const LOSSLESS: &str = "-c:v libvpx-vp9 -lossless 1 -deadline realtime -cpu-used 8";
const AS_BT709: &str = "scale=in_color_matrix=bt709:flags=accurate_rnd+full_chroma_int";
const AS_BT601: &str = "scale=in_color_matrix=bt601:flags=accurate_rnd+full_chroma_int";
const WRONG: &str = "FAIL wrong-matrix (BT.601 was used";
/// A still with sharp edges of many colours.
const LANDSCAPE: &str = "-f lavfi -i mandelbrot=size=640x360:start_scale=1.5:inner=convergence -vf hue=s=0.6,scale=out_color_matrix=bt709,format=yuv420p -frames:v 1 wide.y4m";

/// Makes a tagged film of 25 frames a second from the still.
fn film(folder: &Path, filters: &str, frames: u32, output: &str) {
    ffmpeg(folder, LANDSCAPE);
    let filters = format!("loop=-1:1,setpts=N/25/TB,{filters},setparams=colorspace=bt709:range=tv");
    ffmpeg(folder, &format!("-i wide.y4m -vf {filters} -r 25 -frames:v {frames} -colorspace bt709 {output}"));
}

fn show(folder: &Path, input: &str, index: u32, filters: &str) {
    draw(folder, input, &format!("select=eq(n\\,{index}),{filters},{DESKTOP}"), "shot.png");
}

#[test]
fn the_exact_frame_of_a_pan_is_found_under_any_colour_fault() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    film(folder, "format=yuv444p,crop=320:180:100+n:60,format=yuv420p", 100, &format!("{LOSSLESS} pan.webm"));
    let faults = [
        (37, AS_BT709, 0, "the picture is right"),
        (62, AS_BT601, 1, WRONG),
        (99, "extractplanes=y,format=rgb24,lutrgb=g=0:b=0", 1, "luma-only"),
    ];
    for (index, filters, exit, said) in faults {
        show(folder, "pan.webm", index, filters);
        diagnose(folder, "shot.png --frame pan.webm")
            .exits(exit)
            .says(said)
            .says(&format!("frame {index} of pan.webm"));
    }
    diagnose(folder, "shot.png --frame pan.webm --time 0:03").exits(1).says("frame 99 of pan.webm (3.960 s)");
    diagnose(folder, "shot.png --frame pan.webm --time 1:00").exits(2).says("past the end");

    // On a busy wallpaper, and with no FFmpeg.
    ffmpeg(folder, "-i pan.webm pan.y4m");
    ffmpeg(
        folder,
        &format!(
            "-f lavfi -i testsrc2=1000x600 -i pan.y4m -lavfi [0]null[a];[1]select=eq(n\\,80),setpts=0[b];[a][b]overlay=400:300,{AS_BT709},format=rgb24 -frames:v 1 -update 1 shot.png"
        ),
    );
    for time in ["", "--time 3"] {
        let words = format!("diagnose shot.png --out out --frame pan.y4m {time}");
        run(command(folder, &words).env("PATH", "")).exits(0).says("frame 80 of pan.y4m");
    }
}

#[test]
fn the_frames_of_a_fade_are_told_apart_and_a_black_screen_does_not_pass_for_its_first() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    film(folder, "scale=320:180,fade=in:0:60", 60, &format!("{LOSSLESS} fade.webm"));
    for (index, filters, exit) in [(30, AS_BT709, 0), (52, AS_BT601, 1)] {
        show(folder, "fade.webm", index, filters);
        diagnose(folder, "shot.png --frame fade.webm").exits(exit).says(&format!("frame {index} of fade.webm"));
    }
    show(folder, "fade.webm", 0, AS_BT709);
    let ran = diagnose(folder, "shot.png --frame fade.webm --rect 500x282+320+130");
    assert!(!ran.stdout.contains("pass"), "{}", ran.stdout);
}

#[test]
fn a_long_film_needs_a_time() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    // An hour, of which only the first and the last second have frames.
    let filters = "crop=320:180:4*n:60,setpts=(N+gte(N\\,25)*90000)/25/TB,setparams=colorspace=bt709";
    ffmpeg(folder, LANDSCAPE);
    ffmpeg(
        folder,
        &format!("-stream_loop 49 -r 25 -i wide.y4m -vf {filters} -fps_mode passthrough -c:v ffv1 long.mkv"),
    );
    show(folder, "long.mkv", 45, AS_BT709);
    diagnose(folder, "shot.png --frame long.mkv").exits(2).says("too many to search").says("--time");
    diagnose(folder, "shot.png --frame long.mkv --time 1:00:01").exits(0).says("(3601.800 s)");
}

#[test]
fn an_interlaced_frame_may_be_shown_by_either_field_or_by_both() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    film(folder, "crop=320:180:100+12*n:60,field=top,weave,setfield=tff", 1, "woven.y4m");
    for filters in ["null", "field=top", "field=bottom", "avgblur=1:7:1", "yadif"] {
        show(folder, "woven.y4m", 0, &format!("{filters},{AS_BT709}"));
        diagnose(folder, "shot.png --frame woven.y4m --model bt709").exits(0);
    }
    show(folder, "woven.y4m", 0, &format!("field=bottom,{AS_BT601}"));
    diagnose(folder, "shot.png --frame woven.y4m --model bt709").exits(1).says(WRONG).says("by its bottom field");
}

#[test]
fn odd_sizes_rgb_and_full_range_in_another_layout_are_judged() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let files = [
        ("scale=321:181", "-c:v ffv1 odd.mkv"),
        ("scale=321:181,format=yuv420p10le", "-c:v ffv1 deep.mkv"),
        ("scale=320:180:out_range=pc,format=yuva420p,setparams=range=pc", "-c:v ffv1 alpha.mkv"),
    ];
    for (filters, output) in files {
        let name = output.rsplit(' ').next().unwrap();
        ffmpeg(folder, LANDSCAPE);
        ffmpeg(folder, &format!("-i wide.y4m -vf {filters},setparams=colorspace=bt709 -colorspace bt709 {output}"));
        for (filters, exit, said) in [(AS_BT709, 0, "pass the picture is right"), (AS_BT601, 1, WRONG)] {
            show(folder, name, 0, filters);
            diagnose(folder, &format!("shot.png --frame {name}")).exits(exit).says(said);
        }
    }
    ffmpeg(folder, "-i wide.y4m -vf format=rgb24 -c:v png rgb.mov");
    show(folder, "rgb.mov", 0, "null");
    diagnose(folder, "shot.png --frame rgb.mov").exits(0).says("pass the picture is right").says("it is RGB");
}

#[test]
fn a_matrix_that_vulkan_lacks_is_named_and_not_judged() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    ffmpeg(folder, LANDSCAPE);
    show(folder, "wide.y4m", 0, AS_BT709);
    for (tag, name) in [("ycgco", "YCgCo"), ("smpte240m", "SMPTE 240M")] {
        ffmpeg(folder, &format!("-i wide.y4m -vf setparams=colorspace={tag} -colorspace {tag} -c:v ffv1 other.mkv"));
        diagnose(folder, "shot.png --frame other.mkv").exits(2).says(&format!("the matrix of other.mkv is {name}"));
    }
    diagnose(folder, "shot.png --frame other.mkv --model bt709").exits(0);
}

#[test]
fn a_mirror_in_the_metadata_is_the_right_picture() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    film(folder, "crop=320:180:100+20*n:60", 3, &format!("{LOSSLESS} plain.mp4"));
    let plain = std::fs::read(folder.join("plain.mp4")).unwrap();
    let at = plain.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
    let matrices = [([-1, 0, 0, 1], "hflip", 1), ([0, 1, 1, 0], "vflip", 1), ([-1, 0, 0, -1], "hflip,vflip", 0)];
    for ([a, b, c, d], asked, exit_if_ignored) in matrices {
        let mut file = plain.clone();
        file.splice(at..at + 20, [a, b, 0, c, d].into_iter().flat_map(|it: i32| (it << 16).to_be_bytes()));
        write(folder, "asking.mp4", file);
        show(folder, "plain.mp4", 1, &format!("{AS_BT709},{asked}"));
        diagnose(folder, "shot.png --frame asking.mp4").exits(0).says("frame 1 of").says("its metadata asks for");
        show(folder, "plain.mp4", 1, AS_BT709);
        diagnose(folder, "shot.png --frame asking.mp4").exits(exit_if_ignored);
    }
}

#[test]
fn codes_that_contradict_the_range_tag_get_a_warning() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    let files = [
        ("full", "LIMITED", "is tagged as narrow range, but its luma runs from 0 to 255"),
        ("narrow", "FULL", "is tagged as full range, but its luma stops at 16 and 235"),
    ];
    for (range, tag, warning) in files {
        let (black, white) = if range == "full" { (0, 255) } else { (16, 235) };
        let stretch = format!("lutyuv=y=clip((val-105)*3+128\\,{black}\\,{white})");
        ffmpeg(folder, &format!("{SCENE} -vf {stretch} -f rawvideo codes.yuv"));
        let header = format!("YUV4MPEG2 W320 H180 F1:1 XCOLORRANGE={tag}\nFRAME\n");
        write(folder, "movie.y4m", [header.into_bytes(), std::fs::read(folder.join("codes.yuv")).unwrap()].concat());
        show(folder, "movie.y4m", 0, AS_BT709);
        diagnose(folder, "shot.png --frame movie.y4m").exits(0).says(warning);
        assert_eq!(result(folder)["status"], "warn");
        diagnose(folder, &format!("shot.png --frame movie.y4m --range {range}")).exits(1).says("wrong-range");
    }
    // A flat scene in full range has neither end.
    ffmpeg(folder, &format!("{SCENE} -vf setparams=range=pc -color_range pc flat.y4m"));
    show(folder, "flat.y4m", 0, AS_BT709);
    diagnose(folder, "shot.png --frame flat.y4m").exits(0);
    assert_eq!(result(folder)["status"], "pass");
}
