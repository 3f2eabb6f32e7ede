//! The frames that the layer copied: a video's planes, and the pictures that the program made of them.
//!
//! The recording describes them. Their bytes are in a [folder of their own](PictureFolder), and are read on demand.

mod folder;
mod missing;
mod planes;
mod shot;
#[path = "../layer/texels.rs"]
mod texels;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

pub use folder::{PictureFolder, kept_in, own_files};
pub use missing::Missing;
pub use planes::{Plane, Planes};
pub use shot::{Company, Fate, Rectangle, Shot};
pub use texels::TexelFormat;

/// A picture, or why it was not taken.
pub type Taken<T> = Result<T, Missing>;

/// One frame of a video on its way through the program.
#[derive(Clone, Deserialize)]
pub struct Frame {
    /// How many submits converted a frame in the same way before this one.
    pub number: u32,
    /// The spread of its picture's colours, in steps of about a tenth. `None` if it has one colour, or was not taken.
    pub contrast: Option<i32>,
    pub planes: Taken<Planes>,
    /// The first image of three or four channels that depends on all the planes. It may be in linear light, and a
    /// program may also keep YCbCr in it.
    pub first: Taken<Shot>,
    /// The last image that depends on them. With one pass, it has the same `pixels` as `first`.
    pub last: Taken<Shot>,
}

impl Frame {
    /// Looks for its files in `folder`, and counts a picture whose files are not there as not kept.
    pub(crate) fn find_in(&mut self, folder: &Path) {
        if self.planes.as_mut().is_ok_and(|it| !it.planes.iter_mut().all(|plane| plane.pixels.find_in(folder))) {
            self.planes = Err(Missing::NotKept);
        }
        for shot in [&mut self.first, &mut self.last] {
            if shot.as_mut().is_ok_and(|shot| !shot.pixels.find_in(folder)) {
                *shot = Err(Missing::NotKept);
            }
        }
    }
}

/// A file of texels in tight rows. Files are named by their contents, so two from one device are equal if their bytes are.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Pixels {
    file: PathBuf,
    pub size: [u32; 2],
    /// The `VkFormat` of the file. It is the image's own, unless `is_sampled`.
    pub format: i32,
    /// Whether the image could not be copied, so that a shader read it into 16 bits for each of four channels.
    pub is_sampled: bool,
}

impl Pixels {
    /// Only the file's name is taken from the recording, which may come from anywhere.
    fn find_in(&mut self, folder: &Path) -> bool {
        self.file = folder.join(self.file.file_name().unwrap_or_default());
        self.file.is_file()
    }

    fn read(&self, texel_bytes: usize) -> Result<Vec<u8>> {
        let path = self.file.display();
        let length = self.file.metadata().with_context(|| format!("cannot read {path}"))?.len();
        let expected = u128::from(self.size[0]) * u128::from(self.size[1]) * texel_bytes as u128;
        ensure!(
            expected > 0 && expected == length.into(),
            "{path} has {length} bytes, and its picture needs {expected}"
        );
        std::fs::read(&self.file).with_context(|| format!("cannot read {path}"))
    }

    fn texel_format(&self) -> Result<TexelFormat> {
        TexelFormat::of(self.format).with_context(|| format!("a picture has the unknown format {}", self.format))
    }
}
