//! A decoder's planes are larger than its frame, and nothing that the layer sees says by how much.

use chromacheck_core::frame::Picture;
use chromacheck_core::model::Size;

/// Codecs round each side up to their blocks, and drivers round rows up further.
const MOST_COLUMNS: u32 = 255;
const MOST_ROWS: u32 = 63;

/// The likeliest size of the frame in these planes, if that leaves any padding. It is `known`, or the size that the frame
/// is `drawn` at, or the one that has the shape of that or of 16:9.
pub fn frame_size(planes: Size, known: Option<Size>, drawn: Size) -> Option<Size> {
    let shaped = |Size { width, height }| {
        let rows = u64::from(planes.width) * u64::from(height) / u64::from(width);
        Some(Size::new(planes.width, u32::try_from(rows).ok()?.next_multiple_of(2)))
    };
    let fits = |frame: &Size| {
        let padding = planes.width.checked_sub(frame.width).zip(planes.height.checked_sub(frame.height));
        padding.is_some_and(|(columns, rows)| columns <= MOST_COLUMNS.min(frame.width / 4) && rows <= MOST_ROWS)
    };
    // A window may have any size, so a guess must be one that whole blocks would explain.
    let is_rounded = |frame: &Size| {
        let sides = [(frame.width, planes.width), (frame.height, planes.height)];
        sides.iter().all(|&(own, coded)| own == coded || (3..=8).any(|bits| own.next_multiple_of(1 << bits) == coded))
    };
    let guesses = [Some(drawn), shaped(drawn), shaped(Size::new(16, 9))].into_iter().flatten().filter(is_rounded);
    known.into_iter().chain(guesses).find(fits).filter(|frame| *frame != planes)
}

pub fn cropped(planes: &Picture, size: Size) -> Option<Picture> {
    let is_possible = Picture::misfit(planes.format(), size).is_none();
    is_possible.then(|| Picture::from_fn(planes.format(), size, |channel, x, y| planes.code(channel, x, y)))
}

#[test]
fn padding_is_guessed_only_where_blocks_explain_it() {
    let size = |(width, height)| Size::new(width, height);
    for (planes, known, drawn, frame) in [
        ((1920, 1088), None, (1920, 1080), Some((1920, 1080))),
        ((1920, 1088), None, (1280, 720), Some((1920, 1080))),
        ((1920, 1088), None, (900, 900), Some((1920, 1080))),
        ((1376, 768), None, (1366, 768), Some((1366, 768))),
        ((1376, 768), Some((1360, 768)), (500, 500), Some((1360, 768))),
        ((1920, 1088), None, (1920, 1088), None),
        ((1920, 1080), None, (1920, 1050), None),
        ((480, 272), Some((480, 272)), (960, 540), None),
    ] {
        assert_eq!(frame_size(size(planes), known.map(size), size(drawn)), frame.map(size), "{planes:?} {drawn:?}");
    }
}
