//! How the colour formats that can be copied lay out a texel. The layer and the reader of its pictures share this file.

/// How the components of a texel are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Storage {
    /// Unsigned numbers of this many bytes, one after another.
    Whole(usize),
    /// Likewise, with this many bits in the top of each 16.
    High(u32),
    Half,
    Float,
    /// Unsigned fields of one word, as the lowest bit and the width of R, G, B and A.
    Packed([(u32, u32); 4]),
    /// Unsigned floats of 11, 11 and 10 bits.
    SmallFloats,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelFormat {
    pub bytes: usize,
    pub channels: usize,
    /// Whether sampling decodes it, and drawing encodes it.
    pub is_srgb: bool,
    /// Whether a shader sees integers.
    pub is_integer: bool,
    is_blue_first: bool,
    storage: Storage,
}

impl TexelFormat {
    /// `None` for a `VkFormat` that is signed, compressed, of depth or of YCbCr.
    pub fn of(format: i32) -> Option<Self> {
        use Storage::*;
        let (storage, channels, bytes) = match format {
            2 => (Packed([(12, 4), (8, 4), (4, 4), (0, 4)]), 4, 2),
            3 => (Packed([(4, 4), (8, 4), (12, 4), (0, 4)]), 4, 2),
            4 => (Packed([(11, 5), (5, 6), (0, 5), (0, 0)]), 3, 2),
            5 => (Packed([(0, 5), (5, 6), (11, 5), (0, 0)]), 3, 2),
            6 => (Packed([(11, 5), (6, 5), (1, 5), (0, 1)]), 4, 2),
            7 => (Packed([(1, 5), (6, 5), (11, 5), (0, 1)]), 4, 2),
            8 => (Packed([(10, 5), (5, 5), (0, 5), (15, 1)]), 4, 2),
            9 | 13 | 15 => (Whole(1), 1, 1),
            16 | 20 | 22 => (Whole(1), 2, 2),
            23 | 27 | 29 | 30 | 34 | 36 => (Whole(1), 3, 3),
            37 | 41 | 43 | 44 | 48 | 50 | 51 | 55 | 57 => (Whole(1), 4, 4),
            58 | 62 => (Packed([(20, 10), (10, 10), (0, 10), (30, 2)]), 4, 4),
            64 | 68 => (Packed([(0, 10), (10, 10), (20, 10), (30, 2)]), 4, 4),
            70 | 74 => (Whole(2), 1, 2),
            77 | 81 => (Whole(2), 2, 4),
            84 | 88 => (Whole(2), 3, 6),
            91 | 95 => (Whole(2), 4, 8),
            76 => (Half, 1, 2),
            83 => (Half, 2, 4),
            90 => (Half, 3, 6),
            97 => (Half, 4, 8),
            100 => (Float, 1, 4),
            103 => (Float, 2, 8),
            106 => (Float, 3, 12),
            109 => (Float, 4, 16),
            122 => (SmallFloats, 3, 4),
            1_000_156_007 => (High(10), 1, 2),
            1_000_156_008 => (High(10), 2, 4),
            1_000_156_009 => (High(10), 4, 8),
            1_000_156_017 => (High(12), 1, 2),
            1_000_156_018 => (High(12), 2, 4),
            1_000_156_019 => (High(12), 4, 8),
            _ => return None,
        };
        Some(Self {
            bytes,
            channels,
            is_srgb: matches!(format, 15 | 22 | 29 | 36 | 43 | 50 | 57),
            is_integer: matches!(format, 13 | 20 | 27 | 34 | 41 | 48 | 55 | 62 | 68 | 74 | 81 | 88 | 95),
            is_blue_first: matches!(format, 30..=36 | 44..=50),
            storage,
        })
    }

    /// The bits of its red component. `None` for floats.
    pub fn bits(self) -> Option<u32> {
        match self.storage {
            Storage::Whole(bytes) => Some(8 * bytes as u32),
            Storage::High(bits) | Storage::Packed([(_, bits), ..]) => Some(bits),
            Storage::Half | Storage::Float | Storage::SmallFloats => None,
        }
    }

    /// R, G, B and A as they are stored, with the largest code as 1 and no sRGB decoding. `texel` has `self.bytes`.
    pub fn decode(self, texel: &[u8]) -> [f32; 4] {
        let word = |index: usize, bytes: usize| {
            texel[index * bytes..][..bytes].iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
        };
        let field = |word: u32, lowest: u32, bits: u32| (word >> lowest) & ((1 << bits) - 1);
        let fraction = |word, lowest, bits| field(word, lowest, bits) as f32 / ((1 << bits) - 1) as f32;
        let mut rgba = [0.0, 0.0, 0.0, 1.0];
        for (channel, value) in rgba.iter_mut().enumerate().take(self.channels) {
            *value = match self.storage {
                Storage::Whole(bytes) => fraction(word(channel, bytes), 0, 8 * bytes as u32),
                Storage::High(bits) => fraction(word(channel, 2), 16 - bits, bits),
                Storage::Half => half(word(channel, 2)),
                Storage::Float => f32::from_bits(word(channel, 4)),
                Storage::Packed(fields) => fraction(word(0, self.bytes), fields[channel].0, fields[channel].1),
                Storage::SmallFloats => {
                    let (lowest, bits) = [(0, 11), (11, 11), (22, 10)][channel];
                    half(field(word(0, 4), lowest, bits) << (15 - bits))
                }
            };
        }
        if self.is_blue_first {
            rgba.swap(0, 2);
        }
        rgba
    }
}

fn half(bits: u32) -> f32 {
    let (sign, rest) = ((bits & 0x8000) << 16, (bits & 0x7fff) << 13);
    let is_finite = bits & 0x7c00 != 0x7c00;
    // A float's exponent has a bias that is 112 larger.
    let size = if is_finite { f32::from_bits(rest) * 2f32.powi(112) } else { f32::from_bits(rest | 0x7f80_0000) };
    f32::from_bits(size.to_bits() | sign)
}

/// Each component's letter and width, in the order of the name that Vulkan gives the format.
#[cfg(test)]
fn components_of(name: &str) -> Vec<(char, u32)> {
    let letters = name.split('_').next().unwrap();
    let starts = letters.match_indices(['R', 'G', 'B', 'A']);
    let width = |rest: &str| rest.split(char::is_alphabetic).next().unwrap().parse().unwrap();
    starts.map(|(at, letter)| (letter.chars().next().unwrap(), width(&letters[at + 1..]))).collect()
}

#[test]
fn each_component_lies_where_the_name_of_its_format_says() {
    for (number, format) in
        (0..200).chain(1_000_156_000..1_000_156_040).filter_map(|it| Some((it, TexelFormat::of(it)?)))
    {
        let name = format!("{:?}", ash::vk::Format::from_raw(number));
        let mut components = components_of(&name);
        assert_eq!((format.is_srgb, format.is_integer), (name.contains("SRGB"), name.contains("UINT")), "{name}");
        assert_eq!(format.channels, components.len(), "{name}");
        // A packed word is named from its top bit.
        if name.contains("_PACK") {
            components.reverse();
        }
        let mut lowest = 0;
        for (letter, bits) in components {
            lowest += if name.contains('X') { 16 - bits } else { 0 };
            let one: u128 = match (name.contains("FLOAT"), bits) {
                (false, _) => (1 << bits) - 1,
                (true, 32) => 1f32.to_bits().into(),
                (true, 16) => 15 << 10,
                (true, _) => 15 << (bits - 5),
            };
            let mut expected = [0.0, 0.0, 0.0, if format.channels == 4 { 0.0 } else { 1.0 }];
            expected["RGBA".find(letter).unwrap()] = 1.0;
            assert_eq!(format.decode(&(one << lowest).to_le_bytes()[..format.bytes]), expected, "{letter} of {name}");
            lowest += bits;
        }
        assert_eq!(8 * format.bytes as u32, lowest, "{name}");
    }
}
