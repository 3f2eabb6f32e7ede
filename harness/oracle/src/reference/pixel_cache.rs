//! A cache of the reference's values for each pixel, shared by tests with the same frame, sampler state and view.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use chromacheck_core::frame::Picture;
use chromacheck_core::model::{SamplerState, Size};
use chromacheck_core::request::Pixels;

use super::answer::{Answer, Comparison, Rgba};
use super::view::View;
use super::ycbcr::Sampling;

/// The largest frame or target that is cached. Larger ones are rare, and would cost too much memory.
const MOST_PIXELS: usize = 64 * 64;
const MOST_KEPT: usize = 64;

/// Each part is worked out when it is first needed.
#[derive(Default)]
pub(crate) struct Pixel {
    pub exact: OnceLock<Rgba>,
    pub answers: OnceLock<Box<[Answer]>>,
}

pub(crate) struct PixelCache {
    view: View,
    images: Vec<(SamplerState, bool, Picture)>,
    pixels: Box<[Pixel]>,
    /// The picture that was compared last. Most tests that differ only in compiler or tiling draw the very same.
    compared: Mutex<Option<(Pixels, Comparison)>>,
}

impl PixelCache {
    /// `images` must be as [`Sampling::new`] made them, with no fault applied.
    pub fn shared(images: &[Sampling], view: View) -> Option<Arc<Self>> {
        static RECENT: Mutex<VecDeque<Arc<PixelCache>>> = Mutex::new(VecDeque::new());
        let is_small = |size: Size| size.area() <= MOST_PIXELS;
        if !is_small(view.size) || !images.iter().all(|image| is_small(image.picture.size())) {
            return None;
        }
        let mut recent = RECENT.lock().unwrap();
        let kept = recent.iter().position(|kept| kept.is_of(images, view)).and_then(|at| recent.remove(at));
        let pixel_cache = kept.unwrap_or_else(|| Arc::new(Self::new(images, view)));
        recent.truncate(MOST_KEPT - 1);
        recent.push_front(Arc::clone(&pixel_cache));
        Some(pixel_cache)
    }

    fn new(images: &[Sampling], view: View) -> Self {
        Self {
            view,
            images: images.iter().map(|image| (image.state, image.explicit, image.picture.clone())).collect(),
            pixels: (0..view.size.area()).map(|_| Pixel::default()).collect(),
            compared: Mutex::default(),
        }
    }

    fn is_of(&self, images: &[Sampling], view: View) -> bool {
        let own = self.images.iter().map(|(state, explicit, picture)| (*state, *explicit, picture));
        self.view == view && own.eq(images.iter().map(|image| (image.state, image.explicit, image.picture)))
    }

    /// What `compare` gives, unless it has just given that for the same `pixels`.
    pub fn comparison(&self, pixels: &Pixels, compare: impl FnOnce() -> Comparison) -> Comparison {
        let known = self.compared.lock().unwrap().as_ref().filter(|it| it.0 == *pixels).map(|it| it.1);
        known.unwrap_or_else(|| {
            let comparison = compare();
            *self.compared.lock().unwrap() = Some((pixels.clone(), comparison));
            comparison
        })
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> &Pixel {
        &self.pixels[y * self.view.size.width as usize + x]
    }
}
