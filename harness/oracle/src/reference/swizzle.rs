//! The swizzle that a case declares as its shader's `output`.

use std::fmt;
use std::str::FromStr;

use super::channels::four;

const LETTERS: &str = "rgba01";

/// How a shader rearranges a sample: for each output channel, one of r, g, b, a, 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swizzle([u8; 4]);

impl Swizzle {
    pub const RGBA: Self = Self([0, 1, 2, 3]);

    /// Keeps the first `channels` outputs, for a shader that writes no more. The others are taken from opaque black.
    pub fn first(mut self, channels: usize) -> Self {
        self.0[channels..].copy_from_slice(&[4, 4, 4, 5][channels..]);
        self
    }

    #[inline]
    pub fn apply<T: Copy>(self, [r, g, b, a]: [T; 4], zero: T, one: T) -> [T; 4] {
        let sources = [r, g, b, a, zero, one];
        four(|output| sources[usize::from(self.0[output])])
    }
}

impl FromStr for Swizzle {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let source =
            |letter: char| LETTERS.find(letter.to_ascii_lowercase()).or("xyzw".find(letter)).map(|index| index as u8);
        let sources: Option<Vec<u8>> = typed.trim_start_matches('.').chars().map(source).collect();
        sources.and_then(|sources| sources.try_into().ok()).map(Self).ok_or_else(|| {
            format!(
                "`{typed}` is not an output: write four of r, g, b, a, 0 and 1, as in `gbra` or `rrr1`, `custom` or `auto`"
            )
        })
    }
}

impl fmt::Display for Swizzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.apply(['r', 'g', 'b', 'a'], '0', '1').iter().try_for_each(|letter| letter.fmt(f))
    }
}
