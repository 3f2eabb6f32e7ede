//! Draws the shader with known colours in place of one of its videos.

use std::rc::Rc;

use itertools::{Itertools, iproduct};

use chromacheck_case::Image;
use chromacheck_core::frame::Picture;
use chromacheck_core::model::{SamplerState, Size};
use chromacheck_core::request::{Pixels, SENTINEL};
use chromacheck_oracle::colour::{Rgb, encoded};
use chromacheck_oracle::converted;
use chromacheck_spirv::planner::Feed;

use crate::executor::bound_program::{BoundProgram, Pass, Stop};
use crate::executor::feeds::{MOST_PIXELS_WHOLE, Rows};
use crate::executor::program::{Access, Program};
use crate::executor::render_worker::RenderWorker;

pub const MID_GREY: Rgb = [0.5; 3];
/// A large target is sampled at this many places along each side, from edge to edge.
const LATTICE: usize = 17;
/// Nor are more of its pixels followed than this, since each takes a draw call of its own.
pub const MOST_SAMPLED: usize = 1024;

/// Along which of x and y the colours of a frame change.
type Varying = [bool; 2];

pub struct Probe<'p, 'g> {
    pub bound: BoundProgram<'p>,
    pub pass: &'p Pass<'p>,
    /// The index of the video that gets the colours.
    pub video: usize,
    renderer: &'p mut RenderWorker<'g>,
    /// One for each video. The others are mid-grey.
    feeds: Vec<Feed>,
    /// The flat colours that have been drawn. Several probes ask for the same ones.
    flats: Vec<(Rgb, Rc<Pixels>)>,
}

impl<'p, 'g> Probe<'p, 'g> {
    pub fn new(bound: BoundProgram<'p>, pass: &'p Pass<'p>, video: usize, renderer: &'p mut RenderWorker<'g>) -> Self {
        let mut probe = Self { bound, pass, video, renderer, feeds: Vec::new(), flats: Vec::new() };
        probe.feeds = (0..pass.images.len()).map(|video| probe.feed(video, [false; 2], &|_| MID_GREY)).collect();
        probe
    }

    /// A probe of the same video in a copy of the shader.
    pub fn of_copy<'c>(&'c mut self, program: &'c Program) -> Result<Probe<'c, 'g>, Stop> {
        let bound = BoundProgram::new(program, self.bound.device).map_err(Stop::Ended)?;
        Ok(Probe::new(bound, self.pass, self.video, self.renderer))
    }

    pub fn image(&self) -> &'p Image {
        &self.pass.images[self.video]
    }

    /// The conversion that the shader must do by hand, if any.
    pub fn by_hand(&self) -> Option<SamplerState> {
        self.bound.program.by_hand(self.video, self.image().sampler)
    }

    /// Whether the colours that it draws are RGB, and not raw codes.
    pub fn is_converted(&self) -> bool {
        self.by_hand().is_some() || self.image().sampler.model.has_matrix()
    }

    /// Gives the shader what a right driver would for a frame of these colours, without the driver's conversion.
    fn feed(&self, video: usize, varying: Varying, colour: &(dyn Fn([f64; 2]) -> Rgb + Sync)) -> Feed {
        let (bound, image) = (self.bound, &self.pass.images[video]);
        let size = image.frame.size;
        // Along a side on which nothing changes, one sample of chroma stands for all.
        let [width, height] = [0, 1].map(|axis| if varying[axis] { [size.width, size.height][axis] } else { 2 });
        let thin = Size::new(width, height);
        let at = |x: f64, y: f64| colour([(x + 0.5) / f64::from(width), (y + 0.5) / f64::from(height)]);
        let frame = |state| encoded(image.frame.format, thin, state, |x, y| at(x.into(), y.into()));
        let texels = match (bound.program.access[video], bound.program.by_hand(video, image.sampler)) {
            (Access::Planes(_), state) => {
                return self.video_feed(video, &frame(state.unwrap_or(image.sampler)).resized(size));
            }
            (_, Some(state)) => converted(thin, bound.sampling(video, image, &frame(state), image.sampler)),
            (_, None) => Pixels::from_fn(thin, |x, y| {
                let [r, g, b] = at(x as f64, y as f64);
                [r, g, b, 1.0]
            }),
        };
        let texel = |x: usize, y: usize| texels.at(x * usize::from(varying[0]), y * usize::from(varying[1]));
        let key = |y: usize| (texel(0, y).map(f64::to_bits), if varying == [true; 2] { y } else { 0 });
        bound.rows_feed(video, image, &Rows::new(size, key, texel))
    }

    fn video_feed(&self, video: usize, picture: &Picture) -> Feed {
        self.bound.picture_feed(video, &self.pass.images[video], picture)
    }

    /// `colour` takes a place in the frame, from 0 to 1 along each side.
    pub fn draw(&mut self, colour: impl Fn([f64; 2]) -> Rgb + Sync) -> Result<Pixels, Stop> {
        self.draw_feed(self.feed(self.video, [true; 2], &colour))
    }

    pub fn flat(&mut self, colour: Rgb) -> Result<Rc<Pixels>, Stop> {
        if let Some((_, pixels)) = self.flats.iter().find(|(drawn, _)| *drawn == colour) {
            return Ok(pixels.clone());
        }
        let pixels = Rc::new(self.draw_feed(self.feed(self.video, [false; 2], &|_| colour))?);
        self.flats.extend((pixels.values.len() <= MOST_PIXELS_WHOLE).then(|| (colour, pixels.clone())));
        Ok(pixels)
    }

    /// Draws at once those of these flat colours that [`Self::flat`] would draw one by one and keep.
    pub fn prepare_flats(&mut self, colours: &[Rgb]) -> Result<(), Stop> {
        if [self.pass.scenario.target.size, self.image().frame.size].iter().any(|it| it.area() > MOST_PIXELS_WHOLE) {
            return Ok(());
        }
        let new = colours.iter().copied().filter(|it| self.flats.iter().all(|(drawn, _)| drawn != it)).collect_vec();
        let feeds = |&colour: &Rgb| {
            let mut feeds = self.feeds.clone();
            feeds[self.video] = self.feed(self.video, [false; 2], &|_| colour);
            feeds
        };
        let (all, mut new) = (new.iter().map(feeds).collect_vec(), new.into_iter());
        let keep = &mut |pixels| self.flats.extend(new.next().map(|colour| (colour, Rc::new(pixels))));
        self.bound.draw_each(all.into_iter(), self.pass.scenario, self.renderer, keep)
    }

    /// Some pixels of [`Self::flat`].
    pub fn flat_at(&mut self, colour: Rgb, wanted: &[usize]) -> Result<Vec<[f32; 4]>, Stop> {
        if self.is_sampled() {
            return self.draw_feed_at(self.feed(self.video, [false; 2], &|_| colour), wanted);
        }
        let whole = self.flat(colour)?;
        Ok(wanted.iter().map(|&at| whole.values[at]).collect())
    }

    /// Some pixels of the picture of a frame whose colour changes along one axis, from 0 to 1.
    pub fn striped_at(
        &mut self,
        axis: usize,
        colour: impl Fn(f64) -> Rgb + Sync,
        wanted: &[usize],
    ) -> Result<Vec<[f32; 4]>, Stop> {
        self.draw_feed_at(self.feed(self.video, [axis == 0, axis == 1], &|place| colour(place[axis])), wanted)
    }

    /// Whether the target is so large that a probe costs less for each pixel that it does without.
    pub fn is_sampled(&self) -> bool {
        self.bound.takes_in_parts(self.pass.scenario.target.size)
    }

    /// The pixels that stand for the whole target: all of a small one, and a lattice over a large one.
    pub fn overview(&self) -> Vec<usize> {
        let size = self.pass.scenario.target.size;
        let lines = |side: u32| (0..LATTICE).map(move |nth| nth * (side as usize - 1) / (LATTICE - 1)).dedup();
        match self.is_sampled() {
            true => {
                iproduct!(lines(size.height), lines(size.width)).map(|(y, x)| y * size.width as usize + x).collect()
            }
            false => (0..size.area()).collect(),
        }
    }

    /// Draws the test's own frame, without the driver's conversion.
    pub fn draw_own_frame(&mut self) -> Result<Pixels, Stop> {
        let (Self { bound, pass, video, .. }, image) = (&*self, self.image());
        if let Access::Planes(_) = bound.program.access[*video] {
            return self.draw_frame(&self.pass.pictures[self.video]);
        }
        let texels = converted(image.frame.size, bound.samplings(pass)[*video]);
        self.draw_feed(bound.whole_feed(*video, image, texels))
    }

    /// Draws through the test's own sampler, whose filters reach differently from those of an RGBA texture.
    pub fn draw_frame(&mut self, picture: &Picture) -> Result<Pixels, Stop> {
        self.draw_feed(self.video_feed(self.video, picture))
    }

    fn draw_feed(&mut self, feed: Feed) -> Result<Pixels, Stop> {
        self.feeds[self.video] = feed;
        self.bound.draw(&self.feeds, &self.pass.scenario.target, self.renderer)
    }

    fn draw_feed_at(&mut self, feed: Feed, wanted: &[usize]) -> Result<Vec<[f32; 4]>, Stop> {
        self.feeds[self.video] = feed;
        self.bound.draw_at(&self.feeds, &self.pass.scenario.target, wanted, self.renderer)
    }
}

pub fn is_written(pixel: &[f32; 4]) -> bool {
    pixel[0] != SENTINEL[0]
}

/// At most `count` of `pixels`, in their order. Multiples of the golden ratio spread evenly, and never line up with a column.
pub fn spread(pixels: &[usize], count: usize) -> Vec<usize> {
    if pixels.len() <= count {
        return pixels.to_vec();
    }
    let places = (0..count).map(|nth| (nth as f64 * 0.618_033_988_75).fract() * pixels.len() as f64);
    places.map(|at| pixels[at as usize]).sorted().dedup().collect()
}
