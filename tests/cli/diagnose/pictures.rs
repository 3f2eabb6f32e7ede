//! Screenshots as people have them: each format, depth, orientation and colour tag, and recordings.

use image::{ImageEncoder, RgbImage};

use super::*;

type Matrix = [[f64; 3]; 3];

const SAME: Matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const TO_BT2020: Matrix = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]];
const TO_PROPHOTO: Matrix = [[0.5293, 0.3301, 0.1406], [0.0984, 0.8735, 0.0282], [0.0169, 0.1177, 0.8655]];
const WRONG: &str = "FAIL wrong-matrix (BT.601 was used where BT.709 was asked)";

/// Writes `right.png` and `wrong.png`: the chart on a desktop, converted with its own matrix and with BT.601.
fn desktops(folder: &Path) {
    clip(folder, "chart.mp4 --size 680x384");
    for (name, matrix) in [("right.png", "bt709"), ("wrong.png", "bt601")] {
        let filters = format!("scale=in_color_matrix={matrix}:flags=accurate_rnd+full_chroma_int,{DESKTOP}");
        draw(folder, "chart.mp4", &filters, name);
        // Saved again, so that it has no tags.
        open(folder, name).save(folder.join(name)).unwrap();
    }
}

fn open(folder: &Path, name: &str) -> RgbImage {
    image::open(folder.join(name)).unwrap().into_rgb8()
}

/// The light of an sRGB picture, in other primaries and under another curve.
fn encoded(picture: &RgbImage, matrix: Matrix, curve: &dyn Fn(f64) -> f64) -> Vec<f64> {
    let light = |level: u8| match f64::from(level) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        level => ((level + 0.055) / 1.055).powf(2.4),
    };
    let mut known = std::collections::HashMap::new();
    let convert = |rgb: [u8; 3]| matrix.map(|row| curve((0..3).map(|at| row[at] * light(rgb[at])).sum()));
    picture.pixels().flat_map(|pixel| *known.entry(pixel.0).or_insert_with(|| convert(pixel.0))).collect()
}

fn srgb(light: f64) -> f64 {
    if light <= 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn pq(nits: f64) -> f64 {
    let power = (nits / 1e4).powf(0.1593017578125);
    ((0.8359375 + 18.8515625 * power) / (1.0 + 18.6875 * power)).powf(78.84375)
}

/// Writes `shot.png`, a desktop with 16 bits a sample and these chunks.
fn write_png(folder: &Path, samples: &[f64], chunks: &[(&[u8; 4], Vec<u8>)]) {
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.join("shot.png")).unwrap(), 1000, 600);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header().unwrap();
    chunks.iter().for_each(|(name, data)| writer.write_chunk(png::chunk::ChunkType(**name), data).unwrap());
    let bytes: Vec<_> = samples.iter().flat_map(|sample| ((sample * 65535.0).round() as u16).to_be_bytes()).collect();
    writer.write_image_data(&bytes).unwrap();
}

fn prophoto_chunk() -> Vec<u8> {
    let mut zlib = flate2::write::ZlibEncoder::new(b"ProPhoto\0\0".to_vec(), flate2::Compression::fast());
    std::io::Write::write_all(&mut zlib, &moxcms::ColorProfile::new_pro_photo_rgb().encode().unwrap()).unwrap();
    zlib.finish().unwrap()
}

#[test]
fn each_format_is_read_and_so_is_what_only_ffmpeg_reads() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    desktops(folder);
    let files = [
        "a.bmp",
        "-pix_fmt rgb48le a.tiff",
        "-q:v 3 a.jpg",
        "-lossless 1 a.webp",
        "-quality 90 b.webp",
        "a.ppm",
        "a.qoi",
        "a.tga",
    ];
    for words in files {
        ffmpeg(folder, &format!("-i wrong.png {words}"));
        diagnose(folder, words.rsplit(' ').next().unwrap()).exits(1).says(WRONG).says("500x282+320+130");
    }
    // Pillow marks every QOI file as linear, unless it is told otherwise.
    let mut qoi = std::fs::read(folder.join("a.qoi")).unwrap();
    qoi[13] = 1;
    write(folder, "linear.qoi", qoi);
    diagnose(folder, "linear.qoi").exits(1).says(WRONG);
    let jpeg = std::fs::read(folder.join("a.jpg")).unwrap();
    write(folder, "short.jpg", &jpeg[..jpeg.len() / 2]);
    diagnose(folder, "short.jpg").exits(2).says("cut short");
}

#[test]
fn exif_orientation_is_heeded() {
    use image::imageops::{flip_horizontal, flip_vertical, rotate90, rotate270};
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    desktops(folder);
    let right = open(folder, "right.png");
    let stored = [
        (2, flip_horizontal(&right)),
        (6, rotate270(&right)),
        (5, flip_vertical(&rotate270(&right))),
        (7, flip_vertical(&rotate90(&right))),
    ];
    for (orientation, picture) in stored {
        let exif = [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]].concat();
        let mut encoder = image::codecs::png::PngEncoder::new(std::fs::File::create(folder.join("shot.png")).unwrap());
        encoder.set_exif_metadata(exif).unwrap();
        picture.write_with_encoder(encoder).unwrap();
        diagnose(folder, "shot.png").exits(0).says("500x282+320+130");
        assert_eq!(result(folder)["screenshot"]["turn"], 0);
    }
}

#[test]
fn colour_tags_are_heeded_in_their_order() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    desktops(folder);
    let linear = || (b"gAMA", 100_000u32.to_be_bytes().to_vec());
    let tagged: [(_, &dyn Fn(f64) -> f64, Vec<_>); 5] = [
        (SAME, &|light| light, vec![linear()]),
        (SAME, &srgb, vec![(b"sRGB", vec![0]), linear()]),
        (TO_PROPHOTO, &|light| light.powf(1.0 / 1.8), vec![(b"iCCP", prophoto_chunk()), linear()]),
        (TO_BT2020, &|light| light, vec![(b"cICP", vec![9, 8, 0, 1]), (b"iCCP", prophoto_chunk())]),
        (SAME, &|light| (16.0 + 219.0 * srgb(light)) * 256.0 / 65535.0, vec![(b"cICP", vec![1, 13, 0, 0])]),
    ];
    for (matrix, curve, chunks) in tagged {
        for (name, exit, said) in [("right.png", 0, "the picture is right"), ("wrong.png", 1, WRONG)] {
            write_png(folder, &encoded(&open(folder, name), matrix, curve), &chunks);
            diagnose(folder, "shot.png --unmanaged").exits(exit).says(said);
        }
    }
    // Right levels under a tag that no display has are shown washed out.
    write_png(folder, &encoded(&open(folder, "right.png"), SAME, &srgb), &[linear()]);
    diagnose(folder, "shot.png").exits(1).says("srgb-twice");
    // FFmpeg's frame grabs repeat the video's tags.
    write_png(folder, &encoded(&open(folder, "right.png"), SAME, &srgb), &[(b"cICP", vec![9, 1, 0, 1])]);
    diagnose(folder, "shot.png --unmanaged").exits(0);
}

#[test]
fn an_hdr_desktop_may_have_any_white() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    desktops(folder);
    let chunks = [(b"cICP", vec![9, 16, 0, 1])];
    for (name, white, exit, said) in [("right.png", 80.0, 0, "as 80 nits"), ("wrong.png", 300.0, 1, WRONG)] {
        write_png(folder, &encoded(&open(folder, name), TO_BT2020, &|light| pq(light * white)), &chunks);
        diagnose(folder, "shot.png").exits(exit).says(said);
    }
    // Neither this scene nor its desktop has any white.
    ffmpeg(folder, &format!("{SCENE} movie.y4m"));
    draw(
        folder,
        "movie.y4m",
        &format!("scale=in_color_matrix=bt709:flags=accurate_rnd+full_chroma_int,{DESKTOP}"),
        "dim.png",
    );
    write_png(folder, &encoded(&open(folder, "dim.png"), TO_BT2020, &|light| pq(light * 280.0)), &chunks);
    let ran = diagnose(folder, "shot.png --frame movie.y4m --model bt709").exits(0);
    let white: f64 = ran.stdout.split_once("white taken as ").unwrap().1[..3].parse().unwrap();
    assert!((white - 280.0).abs() < 8.0, "{white}");
}

#[test]
fn transparency_is_laid_over_grey_unless_it_hides_everything() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    desktops(folder);
    let right = open(folder, "right.png");
    let verdict = |inside: u8, outside: u8| {
        let picture = image::RgbaImage::from_fn(1000, 600, |x, y| {
            let ([r, g, b], is_inside) = (right[(x, y)].0, (100..900).contains(&x) && (90..450).contains(&y));
            [r, g, b, if is_inside { inside } else { outside }].into()
        });
        picture.save(folder.join("shot.png")).unwrap();
        diagnose(folder, "shot.png")
    };
    verdict(255, 0).exits(0).says("pass the picture is right");
    verdict(0, 0).exits(0).says("wholly transparent");
    verdict(0, 255).exits(2).says("48% of shot.png is transparent");
}

#[test]
fn a_recording_accuses_no_player_of_its_own_matrix_or_range() {
    if lacks(&["ffmpeg"]) {
        return;
    }
    let folder = folder();
    let folder = folder.path();
    desktops(folder);
    let record = |input: &str, encoding: &str, tags: &str, output: &str| {
        let filters = format!("scale={encoding},format=yuv420p,setparams={tags},tpad=start=2");
        ffmpeg(folder, &format!("-loop 1 -r 5 -i {input} -vf {filters} -frames:v 6 -c:v ffv1 {output}"));
    };
    let none = "colorspace=unknown:range=unknown";
    for encoding in ["out_color_matrix=bt709", "out_color_matrix=bt601:out_range=pc"] {
        record("right.png", encoding, none, "untagged.avi");
        diagnose(folder, "untagged.avi").exits(0).says("wrong-matrix: the recording names no matrix");
        assert!(result(folder)["unseen"].as_array().unwrap().contains(&"wrong-matrix".into()));
    }
    diagnose(folder, "untagged.avi --shot-time 0").exits(2).says("--shot-time takes another");
    record(
        "wrong.png",
        "out_color_matrix=bt709",
        "colorspace=bt709:range=tv",
        "-colorspace bt709 -color_range tv tagged.mkv",
    );
    diagnose(folder, "tagged.mkv").exits(1).says(WRONG);
    draw(folder, "right.png", "colorchannelmixer=0:0:1:0:0:1:0:0:1:0:0:0", "swapped.png");
    record("swapped.png", "out_color_matrix=bt601", none, "untagged.avi");
    diagnose(folder, "untagged.avi").exits(1).says("FAIL channel-order");
}
