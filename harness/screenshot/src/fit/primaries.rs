//! The matrices between the primaries of video and of displays.

use std::sync::LazyLock;

use chromacheck_oracle::primaries::{ADOBE_RGB, BT601_525, BT601_625, BT709, BT2020, DISPLAY_P3, Matrix, Primaries};

/// [`Primaries::to`], which is worked out once for each pair: a picture is tried under thousands of managements.
pub fn conversion(from: Primaries, to: Primaries) -> Matrix {
    const ALL: [Primaries; 6] = [BT709, DISPLAY_P3, ADOBE_RGB, BT2020, BT601_525, BT601_625];
    static MATRICES: LazyLock<[[Matrix; 6]; 6]> = LazyLock::new(|| ALL.map(|from| ALL.map(|to| from.to(to))));
    let [from, to] = [from, to].map(|own| ALL.iter().position(|it| *it == own).expect("these are all the primaries"));
    MATRICES[from][to]
}
