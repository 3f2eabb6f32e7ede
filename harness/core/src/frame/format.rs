//! Every Vulkan YCbCr format, and the ordinary ones that may have a conversion, in one table.

use crate::model::Size;
use crate::model::words::{Word, word_traits};
use Packing::{ThreePlanes, TwoPlanes, Uyva, Uyvy, Vyua, Yuyv};

/// How a format lays its three channels out in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// Y; Cb Cr pairs.
    TwoPlanes,
    /// Y; Cb; Cr.
    ThreePlanes,
    /// Y0 Cb Y1 Cr for each two texels.
    Yuyv,
    /// Cb Y0 Cr Y1 for each two texels.
    Uyvy,
    /// Cr Y Cb A for each texel.
    Vyua,
    /// Cb Y Cr A for each texel.
    Uyva,
}

/// Whether chroma is halved along x and along y.
type Halved = [bool; 2];
const S420: Halved = [true, true];
const S422: Halved = [true, false];
const S444: Halved = [false, false];

struct Row {
    spellings: &'static [&'static str],
    vk_format: i32,
    packing: Packing,
    halved: Halved,
    bits: u32,
    cr_first: bool,
}

const fn row(spellings: &'static [&'static str], vk_format: i32, packing: Packing, halved: Halved, bits: u32) -> Row {
    Row { spellings, vk_format, packing, halved, bits, cr_first: false }
}

impl Row {
    const fn cr_first(self) -> Self {
        Self { cr_first: true, ..self }
    }
}

/// FFmpeg's name comes first where it has one, then the FourCC, then GStreamer's, then Vulkan's.
#[rustfmt::skip]
const TABLE: &[Row] = &[
    row(&["nv12", "VK_FORMAT_G8_B8R8_2PLANE_420_UNORM", "G8_B8R8_2PLANE_420_UNORM"], 1_000_156_003, TwoPlanes, S420, 8),
    row(&["nv16", "VK_FORMAT_G8_B8R8_2PLANE_422_UNORM", "G8_B8R8_2PLANE_422_UNORM"], 1_000_156_005, TwoPlanes, S422, 8),
    row(&["nv24", "VK_FORMAT_G8_B8R8_2PLANE_444_UNORM", "G8_B8R8_2PLANE_444_UNORM"], 1_000_330_000, TwoPlanes, S444, 8),
    row(&["yuv420p", "i420", "iyuv", "yu12", "VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM", "G8_B8_R8_3PLANE_420_UNORM"], 1_000_156_002, ThreePlanes, S420, 8),
    row(&["yuv422p", "i422", "y42b", "yu16", "VK_FORMAT_G8_B8_R8_3PLANE_422_UNORM", "G8_B8_R8_3PLANE_422_UNORM"], 1_000_156_004, ThreePlanes, S422, 8),
    row(&["yuv444p", "i444", "444p", "yu24", "y444", "VK_FORMAT_G8_B8_R8_3PLANE_444_UNORM", "G8_B8_R8_3PLANE_444_UNORM"], 1_000_156_006, ThreePlanes, S444, 8),
    row(&["yuyv422", "yuy2", "yuyv", "VK_FORMAT_G8B8G8R8_422_UNORM", "G8B8G8R8_422_UNORM"], 1_000_156_000, Yuyv, S422, 8),
    row(&["uyvy422", "uyvy", "VK_FORMAT_B8G8R8G8_422_UNORM", "B8G8R8G8_422_UNORM"], 1_000_156_001, Uyvy, S422, 8),
    row(&["p010", "p010le", "p010_10le", "VK_FORMAT_G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16", "G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16"], 1_000_156_013, TwoPlanes, S420, 10),
    row(&["p210", "p210le", "VK_FORMAT_G10X6_B10X6R10X6_2PLANE_422_UNORM_3PACK16", "G10X6_B10X6R10X6_2PLANE_422_UNORM_3PACK16"], 1_000_156_015, TwoPlanes, S422, 10),
    row(&["p410", "p410le", "VK_FORMAT_G10X6_B10X6R10X6_2PLANE_444_UNORM_3PACK16", "G10X6_B10X6R10X6_2PLANE_444_UNORM_3PACK16"], 1_000_330_001, TwoPlanes, S444, 10),
    row(&["yuv420p10", "yuv420p10le", "i420_10le", "VK_FORMAT_G10X6_B10X6_R10X6_3PLANE_420_UNORM_3PACK16", "G10X6_B10X6_R10X6_3PLANE_420_UNORM_3PACK16"], 1_000_156_012, ThreePlanes, S420, 10),
    row(&["yuv422p10", "yuv422p10le", "i422_10le", "VK_FORMAT_G10X6_B10X6_R10X6_3PLANE_422_UNORM_3PACK16", "G10X6_B10X6_R10X6_3PLANE_422_UNORM_3PACK16"], 1_000_156_014, ThreePlanes, S422, 10),
    row(&["yuv444p10", "yuv444p10le", "y444_10le", "VK_FORMAT_G10X6_B10X6_R10X6_3PLANE_444_UNORM_3PACK16", "G10X6_B10X6_R10X6_3PLANE_444_UNORM_3PACK16"], 1_000_156_016, ThreePlanes, S444, 10),
    row(&["y210", "y210le", "VK_FORMAT_G10X6B10X6G10X6R10X6_422_UNORM_4PACK16", "G10X6B10X6G10X6R10X6_422_UNORM_4PACK16"], 1_000_156_010, Yuyv, S422, 10),
    row(&["uyvy422-10", "VK_FORMAT_B10X6G10X6R10X6G10X6_422_UNORM_4PACK16", "B10X6G10X6R10X6G10X6_422_UNORM_4PACK16"], 1_000_156_011, Uyvy, S422, 10),
    row(&["vyua10", "VK_FORMAT_R10X6G10X6B10X6A10X6_UNORM_4PACK16", "R10X6G10X6B10X6A10X6_UNORM_4PACK16"], 1_000_156_009, Vyua, S444, 10),
    row(&["p012", "p012le", "VK_FORMAT_G12X4_B12X4R12X4_2PLANE_420_UNORM_3PACK16", "G12X4_B12X4R12X4_2PLANE_420_UNORM_3PACK16"], 1_000_156_023, TwoPlanes, S420, 12),
    row(&["p212", "p212le", "VK_FORMAT_G12X4_B12X4R12X4_2PLANE_422_UNORM_3PACK16", "G12X4_B12X4R12X4_2PLANE_422_UNORM_3PACK16"], 1_000_156_025, TwoPlanes, S422, 12),
    row(&["p412", "p412le", "VK_FORMAT_G12X4_B12X4R12X4_2PLANE_444_UNORM_3PACK16", "G12X4_B12X4R12X4_2PLANE_444_UNORM_3PACK16"], 1_000_330_002, TwoPlanes, S444, 12),
    row(&["yuv420p12", "yuv420p12le", "i420_12le", "VK_FORMAT_G12X4_B12X4_R12X4_3PLANE_420_UNORM_3PACK16", "G12X4_B12X4_R12X4_3PLANE_420_UNORM_3PACK16"], 1_000_156_022, ThreePlanes, S420, 12),
    row(&["yuv422p12", "yuv422p12le", "i422_12le", "VK_FORMAT_G12X4_B12X4_R12X4_3PLANE_422_UNORM_3PACK16", "G12X4_B12X4_R12X4_3PLANE_422_UNORM_3PACK16"], 1_000_156_024, ThreePlanes, S422, 12),
    row(&["yuv444p12", "yuv444p12le", "y444_12le", "VK_FORMAT_G12X4_B12X4_R12X4_3PLANE_444_UNORM_3PACK16", "G12X4_B12X4_R12X4_3PLANE_444_UNORM_3PACK16"], 1_000_156_026, ThreePlanes, S444, 12),
    row(&["y212", "y212le", "VK_FORMAT_G12X4B12X4G12X4R12X4_422_UNORM_4PACK16", "G12X4B12X4G12X4R12X4_422_UNORM_4PACK16"], 1_000_156_020, Yuyv, S422, 12),
    row(&["uyvy422-12", "VK_FORMAT_B12X4G12X4R12X4G12X4_422_UNORM_4PACK16", "B12X4G12X4R12X4G12X4_422_UNORM_4PACK16"], 1_000_156_021, Uyvy, S422, 12),
    row(&["vyua12", "VK_FORMAT_R12X4G12X4B12X4A12X4_UNORM_4PACK16", "R12X4G12X4B12X4A12X4_UNORM_4PACK16"], 1_000_156_019, Vyua, S444, 12),
    row(&["p016", "p016le", "VK_FORMAT_G16_B16R16_2PLANE_420_UNORM", "G16_B16R16_2PLANE_420_UNORM"], 1_000_156_030, TwoPlanes, S420, 16),
    row(&["p216", "p216le", "VK_FORMAT_G16_B16R16_2PLANE_422_UNORM", "G16_B16R16_2PLANE_422_UNORM"], 1_000_156_032, TwoPlanes, S422, 16),
    row(&["p416", "p416le", "VK_FORMAT_G16_B16R16_2PLANE_444_UNORM", "G16_B16R16_2PLANE_444_UNORM"], 1_000_330_003, TwoPlanes, S444, 16),
    row(&["yuv420p16", "yuv420p16le", "VK_FORMAT_G16_B16_R16_3PLANE_420_UNORM", "G16_B16_R16_3PLANE_420_UNORM"], 1_000_156_029, ThreePlanes, S420, 16),
    row(&["yuv422p16", "yuv422p16le", "VK_FORMAT_G16_B16_R16_3PLANE_422_UNORM", "G16_B16_R16_3PLANE_422_UNORM"], 1_000_156_031, ThreePlanes, S422, 16),
    row(&["yuv444p16", "yuv444p16le", "y444_16le", "VK_FORMAT_G16_B16_R16_3PLANE_444_UNORM", "G16_B16_R16_3PLANE_444_UNORM"], 1_000_156_033, ThreePlanes, S444, 16),
    row(&["y216", "y216le", "VK_FORMAT_G16B16G16R16_422_UNORM", "G16B16G16R16_422_UNORM"], 1_000_156_027, Yuyv, S422, 16),
    row(&["uyvy422-16", "VK_FORMAT_B16G16R16G16_422_UNORM", "B16G16R16G16_422_UNORM"], 1_000_156_028, Uyvy, S422, 16),
    row(&["nv21"], 1_000_156_003, TwoPlanes, S420, 8).cr_first(),
    row(&["nv61"], 1_000_156_005, TwoPlanes, S422, 8).cr_first(),
    row(&["nv42"], 1_000_330_000, TwoPlanes, S444, 8).cr_first(),
    row(&["yv12"], 1_000_156_002, ThreePlanes, S420, 8).cr_first(),
    row(&["yv16"], 1_000_156_004, ThreePlanes, S422, 8).cr_first(),
    row(&["yv24"], 1_000_156_006, ThreePlanes, S444, 8).cr_first(),
    row(&["yvyu422", "yvyu"], 1_000_156_000, Yuyv, S422, 8).cr_first(),
    row(&["vyuy422", "vyuy"], 1_000_156_001, Uyvy, S422, 8).cr_first(),
    row(&["vyua8", "VK_FORMAT_R8G8B8A8_UNORM", "R8G8B8A8_UNORM"], 37, Vyua, S444, 8),
    row(&["uyva", "VK_FORMAT_B8G8R8A8_UNORM", "B8G8R8A8_UNORM"], 44, Uyva, S444, 8),
    row(&["vyua16", "VK_FORMAT_R16G16B16A16_UNORM", "R16G16B16A16_UNORM"], 91, Vyua, S444, 16),
];

/// A row of the format table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Format(u8);

/// One plane of a tightly packed frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlaneLayout {
    /// Counted in the plane's own texels; for a packed format, in luma texels.
    pub size: Size,
    pub row_bytes: usize,
    /// The `VkFormat` of a view of this plane alone.
    pub vk_view_format: i32,
}

impl PlaneLayout {
    pub fn bytes(&self) -> usize {
        self.row_bytes * self.size.height as usize
    }
}

impl Format {
    pub const NV12: Self = Self(0);

    fn row(self) -> &'static Row {
        &TABLE[usize::from(self.0)]
    }

    /// The value of the `VkFormat`.
    pub fn vk_format(self) -> i32 {
        self.row().vk_format
    }

    pub fn vk_name(self) -> &'static str {
        TABLE
            .iter()
            .filter(|row| row.vk_format == self.vk_format())
            .flat_map(|row| row.spellings)
            .find(|spelling| spelling.starts_with("VK_"))
            .expect("every VkFormat has a row with its name")
    }

    pub fn packing(self) -> Packing {
        self.row().packing
    }

    /// Whether chroma is halved along x and along y.
    pub fn halved(self) -> [bool; 2] {
        self.row().halved
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.row().bits
    }

    /// Whether Cr is stored where the Vulkan format has Cb, so that the conversion must swap them.
    pub fn cr_first(self) -> bool {
        self.row().cr_first
    }

    /// Whether it is one of Vulkan 1.0's RGBA formats, for which a device may offer a conversion too.
    pub fn is_ordinary(self) -> bool {
        self.vk_format() < 1_000_000_000
    }

    pub fn bytes_per_code(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// Rounded up, as in a file of an odd size.
    pub fn chroma_size(self, luma: Size) -> Size {
        let [x, y] = self.halved().map(u32::from);
        Size::new((luma.width + x) >> x, (luma.height + y) >> y)
    }

    pub fn planes(self, luma: Size) -> Vec<PlaneLayout> {
        // The `VkFormat` values of R8, R10X6, R12X4 and R16, each with its two-component form.
        let [one, two] = match self.bits() {
            8 => [9, 16],
            10 => [1_000_156_007, 1_000_156_008],
            12 => [1_000_156_017, 1_000_156_018],
            _ => [70, 77],
        };
        let plane = |size: Size, codes: usize, vk_view_format| PlaneLayout {
            size,
            row_bytes: size.width as usize * codes * self.bytes_per_code(),
            vk_view_format,
        };
        let chroma = self.chroma_size(luma);
        match self.packing() {
            TwoPlanes => vec![plane(luma, 1, one), plane(chroma, 2, two)],
            ThreePlanes => vec![plane(luma, 1, one), plane(chroma, 1, one), plane(chroma, 1, one)],
            Yuyv | Uyvy => vec![plane(Size::new(2 * chroma.width, luma.height), 2, self.vk_format())],
            Vyua | Uyva => vec![plane(luma, 4, self.vk_format())],
        }
    }

    /// How many texels across a plane's texel block is.
    pub fn block_width(self) -> u32 {
        if matches!(self.packing(), Yuyv | Uyvy) { 2 } else { 1 }
    }

    pub fn plane_count(self) -> usize {
        match self.packing() {
            TwoPlanes => 2,
            ThreePlanes => 3,
            Yuyv | Uyvy | Vyua | Uyva => 1,
        }
    }
}

impl Word for Format {
    const KIND: &'static str = "format";
    const ALL: &'static [Self] = &{
        let mut all = [Self(0); TABLE.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = Self(index as u8);
            index += 1;
        }
        all
    };

    fn spellings(self) -> &'static [&'static str] {
        self.row().spellings
    }
}

word_traits!(Format);

impl std::fmt::Debug for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_is_the_one_that_vulkan_gives_the_name() {
        for format in Format::ALL {
            let name = format!("VK_FORMAT_{:?}", ash::vk::Format::from_raw(format.vk_format()));
            assert_eq!(name, format.vk_name());
        }
    }

    #[test]
    fn gstreamers_names_are_known() {
        let names = ["I420", "Y42B", "Y444", "I420_10LE", "I422_12LE", "Y444_16LE", "P010_10LE", "P016_LE", "Y212_LE"];
        let ffmpegs = ["yuv420p", "yuv422p", "yuv444p", "yuv420p10", "yuv422p12", "yuv444p16", "p010", "p016", "y212"];
        assert_eq!(names.map(|name| Format::parse(name).unwrap().name()), ffmpegs);
    }

    #[test]
    fn no_spelling_names_two_formats() {
        for &format in Format::ALL {
            for spelling in format.spellings() {
                assert_eq!(Format::parse(&spelling.to_uppercase()), Ok(format));
            }
        }
    }
}
