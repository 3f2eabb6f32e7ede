//! What a whole target may hold.

use std::borrow::Cow;
use std::sync::Arc;

use chromacheck_core::request::Pixels;

use super::answer::{Answer, Fit, Rgba, distance};
use super::channels::four;
use super::interval::Interval;
use super::lookup::{Lookup, Rgb, RgbAnswer};
use super::ordinary::RgbaLookup;
use super::pixel_cache::PixelCache;
use super::view::View;
use super::ycbcr::Sampling;

/// Images side by side in equal strips. Most targets show one.
pub struct Expectation<'a> {
    view: View,
    images: Vec<Box<dyn Lookup + 'a>>,
    /// The image that each column shows. `None` exactly on the border between two.
    strips: Vec<Option<usize>>,
    pub(crate) pixel_cache: Option<Arc<PixelCache>>,
}

impl<'a> Expectation<'a> {
    pub fn of_ycbcr(images: &[Sampling<'a>], view: View) -> Self {
        Self::new(view, images, |image, coordinates| Box::new(image.over(coordinates, view.accuracy)))
    }

    /// Like [`Self::of_ycbcr`], but shares cached values with other tests. Must not be used for a fault model.
    pub fn shared(images: &[Sampling<'a>], view: View) -> Self {
        Self { pixel_cache: PixelCache::shared(images, view), ..Self::of_ycbcr(images, view) }
    }

    /// The expectation for ordinary RGBA textures under a linear filter.
    pub fn of_rgba(images: &[&'a Pixels], view: View) -> Self {
        Self::new(view, images, |image, coordinates| Box::new(RgbaLookup::new(image, coordinates, view.accuracy)))
    }

    fn new<I: Copy>(view: View, images: &[I], lookup: impl Fn(I, [&[f64]; 2]) -> Box<dyn Lookup + 'a>) -> Self {
        let (columns, rows) = (view.coordinates(view.size.width), view.coordinates(view.size.height));
        let strip = |s: f64| ((s * images.len() as f64) as usize).min(images.len() - 1);
        Self {
            strips: columns.iter().map(|s| Some(strip(s - 1e-5)).filter(|&left| left == strip(s + 1e-5))).collect(),
            images: images.iter().map(|&image| lookup(image, [&columns, &rows])).collect(),
            view,
            pixel_cache: None,
        }
    }

    fn image(&self, x: usize) -> &dyn Lookup {
        &*self.images[self.strips[x].unwrap_or(0)]
    }

    #[inline]
    fn output(&self, [r, g, b]: Rgb) -> Rgba {
        self.view.output.apply([r, g, b, 1.0], 0.0, 1.0)
    }

    /// The tolerance of each output channel. Alpha gets that of the least precise channel, and a constant gets none.
    #[inline]
    fn radius(&self, image: &dyn Lookup) -> Rgba {
        let [r, g, b] = image.radius();
        self.view.output.apply([r, g, b, r.max(g).max(b)], 0.0, 0.0)
    }

    /// The exact value from the specification's formulas, with no optional clamp.
    #[inline]
    pub fn exact(&self, x: usize, y: usize) -> Rgba {
        let work_out = || self.output(self.image(x).exact(x, y));
        self.pixel_cache.as_ref().map_or_else(work_out, |pixel_cache| *pixel_cache.at(x, y).exact.get_or_init(work_out))
    }

    /// The filtered Y, Cb and Cr behind a pixel.
    pub fn codes(&self, x: usize, y: usize) -> Option<[f64; 3]> {
        self.image(x).codes(x, y)
    }

    /// Every distinct legal answer, the formulas' exact one first. Empty for a pixel that is not judged.
    pub fn answers(&self, x: usize, y: usize) -> Cow<'_, [Answer]> {
        match &self.pixel_cache {
            Some(pixel_cache) => {
                Cow::Borrowed(pixel_cache.at(x, y).answers.get_or_init(|| self.work_out_answers(x, y).into()))
            }
            None => Cow::Owned(self.work_out_answers(x, y)),
        }
    }

    fn work_out_answers(&self, x: usize, y: usize) -> Vec<Answer> {
        let mut answers = Vec::new();
        if self.strips[x].is_none() {
            return answers;
        }
        let radius = self.radius(self.image(x));
        for answer in self.image(x).answers(x, y).into_iter().map(|it| self.as_output(it, radius)) {
            if !answers.contains(&answer) {
                answers.push(answer);
            }
        }
        answers
    }

    #[inline]
    fn as_output(&self, RgbAnswer { exact, bounds: [r, g, b] }: RgbAnswer, radius: Rgba) -> Answer {
        let (exact, one) = (self.output(exact), Interval::at(1.0));
        let rounded = self.view.output.apply([r, g, b, one], Interval::at(0.0), one);
        Answer {
            exact,
            bounds: four(|channel| rounded[channel].hull(Interval::around(exact[channel], radius[channel]))),
        }
    }

    /// The same verdict as [`Self::answers`] gives, but skips computing intervals for a pixel near an exact answer.
    pub fn fit(&self, x: usize, y: usize, value: Rgba) -> Fit {
        let image = self.image(x);
        let own = self.exact(x, y);
        if self.strips[x].is_none() || own.iter().any(|channel| channel.is_nan()) {
            return Fit::Unjudged;
        }
        let radius = self.radius(image);
        let is_near = |exact: Rgba| (0..4).all(|channel| (exact[channel] - value[channel]).abs() <= radius[channel]);
        // A value on a limit may be clamped, and then a clamped answer is nearer.
        let may_be_clamped =
            (0..3).any(|channel| value[channel] == own[channel].clamp(0.0, 1.0) && value[channel] != own[channel]);
        if is_near(own) && !may_be_clamped {
            return Fit::Inside(distance(own, value));
        }
        let (mut least, mut near) = (f64::INFINITY, false);
        image.exact_answers(x, y, &mut |exact| {
            let exact = self.output(exact);
            least = least.min(distance(exact, value));
            near |= is_near(exact);
            !near || least > radius[1] / 16.0
        });
        let is_quickly_permitted = || image.is_quickly_permitted(x, y, &|it| self.as_output(it, radius).permits(value));
        if near || is_quickly_permitted() || self.answers(x, y).iter().any(|answer| answer.permits(value)) {
            Fit::Inside(least)
        } else {
            Fit::Outside(least)
        }
    }

    /// The exact picture.
    pub fn picture(&self) -> Pixels {
        Pixels::from_fn(self.view.size, |x, y| self.exact(x, y))
    }
}
