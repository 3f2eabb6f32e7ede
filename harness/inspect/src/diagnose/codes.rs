//! Whether a frame's codes contradict the range that its file names.

use itertools::{Itertools, iproduct};

use chromacheck_core::frame::{Picture, Y};
use chromacheck_core::model::{Range, Size};

/// Luma is averaged over squares of this side, since compression rings past the range at any sharp edge.
const BLOCK: u32 = 4;
/// How many squares are sampled along each side.
const SAMPLES: u32 = 96;
/// In 8-bit codes: black and white in narrow range, and how far beyond them a camera or an encoder may stray.
const BLACK: f32 = 16.0;
const WHITE: f32 = 235.0;
const STRAY: f32 = 8.0;
/// The share of the frame that must lie further out for it to be full range.
const MIN_SHARE_OUTSIDE: f32 = 0.005;
/// A flat scene in full range stays within the narrow codes too. So to be narrow range, this share of the frame must
/// sit at each of its two ends, within [`AT_END`], and none beyond.
const MIN_SHARE_AT_END: f32 = 0.002;
const AT_END: f32 = 1.5;

/// The warning, for a file that is taken as `range`.
pub fn contradiction(picture: &Picture, range: Range, is_tagged: bool, name: &str) -> Option<String> {
    let Size { width, height } = picture.size_without_padding().unwrap_or(picture.size());
    let scale = ((BLOCK * BLOCK) << (picture.format().bits() - 8)) as f32;
    let block = |(column, row): (u32, u32)| {
        let [left, top] = [(column, width), (row, height)].map(|(at, side)| at * (side - BLOCK) / (SAMPLES - 1));
        let codes = iproduct!(top..top + BLOCK, left..left + BLOCK).map(|(y, x)| f32::from(picture.code(Y, x, y)));
        codes.sum::<f32>() / scale
    };
    let means = iproduct!(0..SAMPLES, 0..SAMPLES).map(block).collect_vec();
    let share = |holds: &dyn Fn(f32) -> bool| means.iter().filter(|it| holds(**it)).count() as f32 / means.len() as f32;
    let beyond = |margin: f32| share(&|code| !(BLACK - margin..=WHITE + margin).contains(&code));
    let (least, most) = means.iter().copied().minmax().into_option()?;
    let is_at = |end: f32| share(&|code| (code - end).abs() <= AT_END) >= MIN_SHARE_AT_END;
    match range {
        Range::Narrow if beyond(STRAY) >= MIN_SHARE_OUTSIDE => Some(format!(
            "{name} {} narrow range, but its luma runs from {least:.0} to {most:.0} in 8-bit codes, with {:.1}% of the frame \
             well outside 16 to 235. If it is really full range, a player that believes it crushes blacks and whites",
            if is_tagged { "is tagged as" } else { "names no range and is taken as" },
            100.0 * beyond(STRAY)
        )),
        Range::Full if is_at(BLACK) && is_at(WHITE) && beyond(2.0 * AT_END) == 0.0 => Some(format!(
            "{name} is tagged as full range, but its luma stops at 16 and 235 in 8-bit codes. If it is really narrow range, a \
             player that believes it shows grey blacks and dull whites"
        )),
        _ => None,
    }
}
