//! The mastering data of a PQ chart.
//!
//! Before version 9 FFmpeg has no option that sets it, but every version copies it from its input. So the chart goes
//! to FFmpeg as one uncompressed frame in a Matroska file that holds the data.

use chromacheck_core::frame::Format;
use chromacheck_core::model::Size;

/// In nits: the mastering display's peak and the chart's brightest patch, then a bound on the chart's mean.
pub const PEAK: u32 = 1000;
const MEAN: u32 = 400;
const BLACK: f64 = 0.0001;
/// The x and y of BT.2020's red, green, blue and white.
const CHROMATICITIES: [f64; 8] = [0.708, 0.292, 0.170, 0.797, 0.131, 0.046, 0.3127, 0.3290];

/// The options with which an encoder also writes the data into its bitstream, where hardware decoders look for it.
pub fn bitstream_options(encoder: &str) -> String {
    let [rx, ry, gx, gy, bx, by, wx, wy] = CHROMATICITIES.map(|it| (it * 50_000.0).round());
    let luminance = format!("L({},{})", PEAK * 10_000, (BLACK * 10_000.0).round());
    let display = format!("G({gx},{gy})B({bx},{by})R({rx},{ry})WP({wx},{wy}){luminance}");
    match encoder {
        "libx265" => format!("-x265-params hdr10=1:master-display={display}:max-cll={PEAK},{MEAN}"),
        "libx264" => format!("-x264-params mastering-display={display}:cll={PEAK},{MEAN}"),
        _ => String::new(),
    }
}

/// `planes` are one second of video, as FFmpeg stores three planes.
pub fn matroska(format: Format, size: Size, planes: &[u8]) -> Vec<u8> {
    let subsampling = match format.halved() {
        [true, true] => 11,
        [true, false] => 10,
        _ => 0,
    };
    let fourcc = match (format.bits(), subsampling) {
        (8, 11) => *b"I420",
        (8, 10) => *b"Y42B",
        (8, _) => *b"444P",
        (bits, _) => [b'Y', b'3', subsampling, bits as u8],
    };
    let numbers = CHROMATICITIES.into_iter().chain([PEAK.into(), BLACK]);
    let mastering: Vec<_> = (PRIMARY_R_X..).zip(numbers).map(|(id, it)| element(id, &it.to_be_bytes())).collect();
    let colour = [integer(MAX_CLL, PEAK), integer(MAX_FALL, MEAN), parent(MASTERING_METADATA, &mastering)];
    let video = [
        integer(PIXEL_WIDTH, size.width),
        integer(PIXEL_HEIGHT, size.height),
        element(UNCOMPRESSED_FOURCC, &fourcc),
        parent(COLOUR, &colour),
    ];
    let track = [
        integer(TRACK_NUMBER, 1),
        integer(TRACK_TYPE, 1),
        integer(DEFAULT_DURATION, 1_000_000_000),
        element(CODEC_ID, b"V_UNCOMPRESSED"),
        parent(VIDEO, &video),
    ];
    // Track 1, at time 0, and a key frame.
    let block = [&[0x81, 0, 0, 0x80], planes].concat();
    let segment = [
        parent(INFO, &[integer(TIMESTAMP_SCALE, 1_000_000)]),
        parent(TRACKS, &[parent(TRACK_ENTRY, &track)]),
        parent(CLUSTER, &[integer(TIMESTAMP, 0), element(SIMPLE_BLOCK, &block)]),
    ];
    [parent(EBML, &[element(DOC_TYPE, b"matroska")]), parent(SEGMENT, &segment)].concat()
}

fn element(id: u32, content: &[u8]) -> Vec<u8> {
    let length = content.len() as u64 | 1 << 56;
    [&id.to_be_bytes()[id.leading_zeros() as usize / 8..], &length.to_be_bytes(), content].concat()
}

fn integer(id: u32, value: u32) -> Vec<u8> {
    element(id, &value.to_be_bytes())
}

fn parent(id: u32, children: &[Vec<u8>]) -> Vec<u8> {
    element(id, &children.concat())
}

// Matroska's element IDs, from RFC 9559.
const EBML: u32 = 0x1a45_dfa3;
const DOC_TYPE: u32 = 0x4282;
const SEGMENT: u32 = 0x1853_8067;
const INFO: u32 = 0x1549_a966;
const TIMESTAMP_SCALE: u32 = 0x2a_d7b1;
const TRACKS: u32 = 0x1654_ae6b;
const TRACK_ENTRY: u32 = 0xae;
const TRACK_NUMBER: u32 = 0xd7;
const TRACK_TYPE: u32 = 0x83;
const DEFAULT_DURATION: u32 = 0x23_e383;
const CODEC_ID: u32 = 0x86;
const VIDEO: u32 = 0xe0;
const PIXEL_WIDTH: u32 = 0xb0;
const PIXEL_HEIGHT: u32 = 0xba;
const UNCOMPRESSED_FOURCC: u32 = 0x2e_b524;
const COLOUR: u32 = 0x55b0;
const MAX_CLL: u32 = 0x55bc;
const MAX_FALL: u32 = 0x55bd;
const MASTERING_METADATA: u32 = 0x55d0;
/// The other chromaticities follow it, and then the highest and the lowest luminance.
const PRIMARY_R_X: u32 = 0x55d1;
const CLUSTER: u32 = 0x1f43_b675;
const TIMESTAMP: u32 = 0xe7;
const SIMPLE_BLOCK: u32 = 0xa3;
