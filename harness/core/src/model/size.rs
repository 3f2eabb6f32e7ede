//! The size of a frame or a target, and its limits.

use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;

use super::words::stored_as_text;

/// A width and a height in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    const MAX_SIDE: u32 = 16_384;
    /// 8192x8192, twice an 8K frame. A float target of this size takes 1 GiB.
    const MAX_AREA: usize = 1 << 26;

    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// Checks a size from untrusted input against the limits.
    pub fn checked(width: u64, height: u64) -> Result<Self, String> {
        let sides = 1..=u64::from(Self::MAX_SIDE);
        if sides.contains(&width) && sides.contains(&height) && width * height <= Self::MAX_AREA as u64 {
            return Ok(Self::new(width as u32, height as u32));
        }
        Err(format!(
            "the size {width}x{height} is outside the limits: 1 to {} a side, and {} pixels in all",
            Self::MAX_SIDE,
            Self::MAX_AREA
        ))
    }

    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Calls `row` for each row, on all cores if there are enough pixels to pay for it.
    pub fn map_rows<T: Send>(self, row: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        let rows = 0..self.height as usize;
        if self.pays_for_threads() { rows.into_par_iter().map(row).collect() } else { rows.map(row).collect() }
    }

    /// The same, for rows that are written in place.
    pub fn fill_rows<T: Send>(self, values: &mut [T], fill: impl Fn(usize, &mut [T]) + Sync + Send) {
        let (width, fill) = (self.width.max(1) as usize, |(y, row): (usize, &mut [T])| fill(y, row));
        match self.pays_for_threads() {
            true => values.par_chunks_mut(width).enumerate().for_each(fill),
            false => values.chunks_mut(width).enumerate().for_each(fill),
        }
    }

    fn pays_for_threads(self) -> bool {
        self.area() > 1 << 16
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let sides = typed
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some((width.trim().parse().ok()?, height.trim().parse().ok()?)));
        let (width, height) =
            sides.ok_or_else(|| format!("`{typed}` is not a size; write WIDTHxHEIGHT, as in 64x64"))?;
        Self::checked(width, height)
    }
}

stored_as_text!(Size);
