//! A program bound to one device: turns a scenario into render requests, and their pixels into an `Ending`.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{Image, Scenario};
use chromacheck_core::frame::{Pattern, Picture, pack};
use chromacheck_core::model::{Blob, DescriptorModel, Filter, SamplerState, Size};
use chromacheck_core::png::Png;
use chromacheck_core::request::{
    Api, DeviceInfo, FrameSource, Pixels, RenderOutcome, RenderRequest, Rendered, Texture, Video, VideoSetup,
};
use chromacheck_core::timing;
use chromacheck_oracle::reading::nearest_reading;
use chromacheck_oracle::reference::{Accuracy, Expectation, Sampling, Swizzle, View};
use chromacheck_oracle::{Comparator, Comparison, Permitted, diagnose};
use chromacheck_screenshot::diagnose_golden;
use chromacheck_spirv::planner::{Feed, Plan, Target, check_target};

use super::control;
use super::feeds::{self, Frames, MOST_PIXELS_WHOLE, Rows};
use super::program::{Access, PlaneAccess, Program};
use super::readings::Lookup;
use super::render_worker::{Isolation, RenderWorker};
use super::serve::Job;
use super::uploads;
use crate::verdict::Ending;

/// Draws go to the worker together, up to this many pixels in all. More would not stay in the processor's cache.
const MOST_PIXELS_AT_ONCE: usize = 12 * 64 * 64;

#[derive(Clone, Copy)]
pub struct BoundProgram<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan,
    pub device: &'a DeviceInfo,
    /// Takes the place of the plan's descriptor model, for a control.
    pub descriptors: Option<DescriptorModel>,
}

/// One draw of a scenario, with the images as declared, before any fault is injected.
pub struct Pass<'a> {
    pub scenario: &'a Scenario,
    pub images: &'a [Image],
    pub pictures: Vec<Arc<Picture>>,
    /// The state that the device samples each image in.
    pub readings: Vec<SamplerState>,
    pub is_earlier: bool,
}

impl<'a> Pass<'a> {
    /// The case's golden, which shows its last draw in the state that it asks for.
    pub fn golden(&self) -> Option<&'a Png> {
        let is_as_asked = self.images.iter().map(|image| &image.sampler).eq(&self.readings);
        self.scenario.usable_golden().filter(|_| !self.is_earlier && is_as_asked)?.png.as_ref()
    }
}

pub struct Staged<'a> {
    pub passes: Vec<Pass<'a>>,
    /// One request for each pass.
    pub job: Job,
}

/// Why one of the further draws that judge a test gave no picture.
pub enum Stop {
    Ended(Ending),
    /// The driver cannot be started.
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    /// How the test ends, for want of the picture that `lack` names.
    pub fn ending(self, lack: &str) -> Result<Ending> {
        match self {
            Self::Failed(error) => Err(error),
            Self::Ended(error @ Ending::Error(_)) => Ok(error),
            Self::Ended(ending) => Ok(Ending::Inconclusive(format!("{lack}: {}", ending.message()))),
        }
    }
}

impl<'a> BoundProgram<'a> {
    pub fn new(program: &'a Program, device: &'a DeviceInfo) -> Result<Self, Ending> {
        Ok(Self { program, plan: program.plan.as_ref().map_err(Ending::clone)?, device, descriptors: None })
    }

    pub fn setup(&self, index: usize, image: &Image) -> VideoSetup {
        VideoSetup { arrayed: self.plan.arrayed()[index], mistake: self.program.host_mistake, ..image.setup() }
    }

    /// Why this image cannot be rendered.
    fn obstacle(&self, index: usize, image: &Image) -> Option<Ending> {
        let (setup, planes) = (self.setup(index, image), image.frame.format.plane_count());
        match self.program.access[index] {
            _ if image.frame.layers > 1 && !setup.arrayed => {
                Some(Ending::Error("the frame has `layers`, but the shader's texture is no array".to_owned()))
            }
            Access::Planes(PlaneAccess::Views(named)) if named != planes || planes == 1 => Some(Ending::Error(
                format!("`planes` names {named} textures, but {} has {planes} planes to view", setup.format),
            )),
            Access::Planes(PlaneAccess::Views(_)) => self.device.lacks_plane_views(&setup).map(Ending::Skipped),
            access @ Access::Planes(_) => uploads::misfit(&access.textures(), &image.frame).map(Ending::Error),
            Access::Conversion | Access::FirstPass => self.device.lacks(&setup).map(Ending::Skipped),
        }
    }

    /// Builds the render requests for a scenario. The inner error ends a test that cannot be rendered.
    pub fn stage<'s>(
        &self,
        scenario: &'s Scenario,
        frames: &mut Frames,
        renderer: &mut RenderWorker,
    ) -> Result<Result<Staged<'s>, Ending>> {
        let given = scenario.injected.as_ref().unwrap_or(&scenario.images);
        let draws = || {
            scenario.earlier.iter().map(|earlier| (earlier, earlier, true)).chain([(&scenario.images, given, false)])
        };
        let obstacle = draws()
            .flat_map(|(_, given, _)| given.iter().enumerate())
            .find_map(|(index, image)| self.obstacle(index, image));
        let obstacle = obstacle.or_else(|| self.plan.cannot_fill(&scenario.target).map(Ending::NotRendered));
        if let Some(ending) =
            obstacle.or_else(|| check_target(self.program.stage, &scenario.target).err().map(Ending::Error))
        {
            return Ok(Err(ending));
        }
        let mut staged = Staged { passes: Vec::new(), job: Vec::new() };
        for (images, given, is_earlier) in draws() {
            let mut feeds = Vec::new();
            for (index, image) in given.iter().enumerate() {
                feeds.push(match self.program.access[index] {
                    Access::FirstPass => match self.first_pass(index, image, scenario.target, frames, renderer)? {
                        Ok(feed) => feed,
                        Err(ending) => return Ok(Err(ending)),
                    },
                    _ => self.packed_feed(index, self.setup(index, image), frames.packed(&image.frame).layers),
                });
            }
            let pictures = images.iter().map(|image| frames.packed(&image.frame).picture).collect();
            let readings = images.iter().map(|image| self.reading(image, renderer)).collect::<Result<_>>()?;
            staged.passes.push(Pass { scenario, images, pictures, readings, is_earlier });
            let request = self.plan.request(&feeds, &scenario.target).along(scenario.pipeline, self.device);
            let descriptors = self
                .program
                .earlier_descriptors
                .filter(|_| is_earlier)
                .or(self.descriptors)
                .unwrap_or(request.descriptors);
            staged.job.push(RenderRequest { descriptors, ..request });
        }
        Ok(Ok(staged))
    }

    /// The state that the device samples `image` in. Fails only when the driver cannot be started.
    fn reading(&self, image: &Image, renderer: &mut RenderWorker) -> Result<SamplerState> {
        if self.device.api != Api::Gles {
            return Ok(image.sampler);
        }
        let sampled = self.measure_reading(Lookup::Sample, image, renderer)?;
        if !self.program.fetches {
            return Ok(sampled);
        }
        // A fetch has the sample's matrix and range. It has no filter, so it may find its chroma in a way of its own.
        let SamplerState { siting, chroma_filter, .. } = self.measure_reading(Lookup::Fetch, image, renderer)?;
        Ok(SamplerState { siting, chroma_filter, filter: Filter::Nearest, force_explicit: true, ..sampled })
    }

    fn measure_reading(&self, lookup: Lookup, image: &Image, renderer: &mut RenderWorker) -> Result<SamplerState> {
        let (known, format, asked) = (&renderer.driver.readings, image.frame.format, image.sampler);
        if let Some(&read) = known.lock().unwrap().get(&(format, asked, lookup)) {
            return Ok(read);
        }
        let program = if lookup == Lookup::Fetch { &control::GLES_FETCH } else { control::plain(Api::Gles) };
        let control = BoundProgram::new(program, self.device).expect("the control can be planned");
        let picture = Pattern::Noise.draw(format, Lookup::FRAME, 0);
        let (setup, layers) = (VideoSetup::plain(format, Lookup::FRAME, asked), vec![Blob::new(pack(&picture))]);
        let read = match control.draw(&[Feed::Video(Video { setup, layers })], &lookup.target(), renderer) {
            Ok(pixels) => nearest_reading(&picture, asked, control.view(lookup.target()), &pixels),
            // The test then meets the same trouble, and reports it.
            Err(Stop::Ended(_)) => return Ok(asked),
            Err(Stop::Failed(error)) => return Err(error),
        };
        known.lock().unwrap().insert((format, asked, lookup), read);
        Ok(read)
    }

    pub fn of_control(device: &'a DeviceInfo) -> Self {
        Self::new(control::plain(device.api), device).expect("the control can be planned")
    }

    /// Converts the image to RGBA with the control shader, as an application's first pass would.
    fn first_pass(
        &self,
        index: usize,
        image: &Image,
        target: Target,
        frames: &mut Frames,
        renderer: &mut RenderWorker,
    ) -> Result<Result<Feed, Ending>> {
        let (bound, scenario) = (Self::of_control(self.device), control::scenario(image, None, target));
        let rendered = match bound.stage(&scenario, frames, renderer)? {
            Ok(staged) => renderer.draw_one(&staged.job, Isolation::Shared)?,
            Err(ending) => Err(ending),
        };
        let pixels = rendered.and_then(|mut rendered| bound.pixels(rendered.remove(0)));
        Ok(pixels.map(|pixels| self.texture_feed(index, image, &pixels, Filter::Nearest)))
    }

    /// A YCbCr image of these packed layers, or the textures that they are uploaded to.
    fn packed_feed(&self, index: usize, setup: VideoSetup, layers: Vec<Blob>) -> Feed {
        match &self.program.access[index].textures()[..] {
            [] => Feed::Video(Video { setup, layers }),
            textures => uploads::feed(textures, &setup, &layers),
        }
    }

    /// The image with `picture` in every layer. That is for probes of the shader alone, so it takes the ordinary path.
    pub fn picture_feed(&self, index: usize, image: &Image, picture: &Picture) -> Feed {
        let setup = VideoSetup { source: FrameSource::Upload, ..self.setup(index, image) };
        self.packed_feed(index, setup, vec![Blob::new(pack(picture)); image.frame.layers as usize])
    }

    pub fn texture_feed(&self, index: usize, image: &Image, pixels: &Pixels, filter: Filter) -> Feed {
        Feed::Texture(feeds::texture(pixels, &image.frame, self.plan.arrayed()[index], filter, self.device))
    }

    /// The same with a linear filter. A large one is sent as its distinct rows.
    pub fn rows_feed(&self, index: usize, image: &Image, rows: &Rows) -> Feed {
        let texture =
            |pixels| feeds::texture(pixels, &image.frame, self.plan.arrayed()[index], Filter::Linear, self.device);
        let size = Size::new(rows.distinct.size.width, rows.order.len() as u32);
        Feed::Texture(match self.takes_in_parts(size) {
            true => Texture { size, rows: rows.order.clone(), ..texture(&rows.distinct) },
            false => texture(&rows.whole()),
        })
    }

    pub fn whole_feed(&self, index: usize, image: &Image, pixels: Pixels) -> Feed {
        match self.takes_in_parts(pixels.size) {
            true => self.rows_feed(index, image, &Rows::of(pixels)),
            false => self.texture_feed(index, image, &pixels, Filter::Linear),
        }
    }

    /// Whether a picture of this size is worth sending or reading back in parts.
    pub fn takes_in_parts(&self, size: Size) -> bool {
        self.device.api.is_vulkan() && size.area() > MOST_PIXELS_WHOLE
    }

    /// The rendered pixels, with the channels that the shader does not write taken from opaque black.
    pub fn pixels(&self, rendered: Rendered) -> Result<Pixels, Ending> {
        let mut pixels = match rendered.outcome {
            RenderOutcome::Pixels(pixels) => pixels,
            RenderOutcome::Built(_) => return Err(Ending::CannotTell("there is no picture")),
            RenderOutcome::Unsupported(reason) => return Err(Ending::Skipped(reason)),
            RenderOutcome::Refused(reason) => return Err(Ending::Refused(reason)),
            RenderOutcome::Misdecoded(difference) => return Err(Ending::Misdecoded(difference)),
            RenderOutcome::DeviceLost(reason) | RenderOutcome::Error(reason) => return Err(Ending::Error(reason)),
        };
        let written = self.plan.channels();
        if written < 4 {
            pixels
                .values
                .iter_mut()
                .for_each(|pixel| pixel[written..].copy_from_slice(&[0.0, 0.0, 0.0, 1.0][written..]));
        }
        Ok(pixels)
    }

    pub fn view(&self, target: Target) -> View {
        let Program { output, precision, .. } = self.program;
        let swizzle = output.swizzle().unwrap_or(Swizzle::RGBA);
        let accuracy = Accuracy {
            sub_texel_bits: self.device.sub_texel_bits,
            half_result: precision.result,
            half_coordinates: precision.coordinates,
            low_result: precision.low_result,
            low_coordinates: precision.low_coordinates,
        };
        View { size: target.size, uv: target.uv, output: swizzle.first(self.plan.channels()), accuracy }
    }

    pub fn sampling<'p>(&self, index: usize, image: &Image, picture: &'p Picture, state: SamplerState) -> Sampling<'p> {
        let explicit = match self.program.access[index] {
            // Both pixels of a packed pair take its chroma however that is sited, as nearest explicit reconstruction has it.
            Access::Planes(_) if image.frame.format.plane_count() == 1 && state.chroma_filter == Filter::Nearest => {
                true
            }
            Access::Planes(_) => image.sampler.force_explicit,
            _ => state.force_explicit || self.device.reconstructs_explicitly(&self.setup(index, image)),
        };
        Sampling::new(picture, state, explicit)
    }

    /// The reference's model of how each image is sampled.
    pub fn samplings<'p>(&self, pass: &'p Pass) -> Vec<Sampling<'p>> {
        let sampling = |(index, image)| self.sampling(index, image, &pass.pictures[index], pass.readings[index]);
        pass.images.iter().enumerate().map(sampling).collect()
    }

    /// The reference's model of each image that the output shows, with any conversion that the shader does by hand.
    pub fn shown_samplings<'p>(&self, pass: &'p Pass) -> Vec<Sampling<'p>> {
        let sampling = |(index, image): (usize, &Image)| {
            let state = self.program.by_hand(index, image.sampler).unwrap_or(pass.readings[index]);
            self.sampling(index, image, &pass.pictures[index], state)
        };
        self.shown(pass.images.iter().enumerate().map(sampling).collect())
    }

    /// Draws in the shared worker, so a module that breaks a rule must get no YCbCr conversion.
    pub fn draw(&self, feeds: &[Feed], target: &Target, renderer: &mut RenderWorker) -> Result<Pixels, Stop> {
        self.draw_request(self.plan.request(feeds, target), renderer)
    }

    /// One draw for each set of feeds, whose picture goes to `take`. Small ones share a submission.
    pub fn draw_each(
        &self,
        feeds: impl Iterator<Item = Vec<Feed>>,
        scenario: &Scenario,
        renderer: &mut RenderWorker,
        take: &mut dyn FnMut(Pixels),
    ) -> Result<(), Stop> {
        let sizes = scenario.images.iter().map(|image| image.frame.size).chain([scenario.target.size]);
        let at_once = MOST_PIXELS_AT_ONCE / sizes.map(Size::area).fold(1, usize::max);
        for some in &feeds.chunks(at_once.max(1)) {
            let jobs = some.map(|feeds| vec![self.plan.request(&feeds, &scenario.target)]).collect_vec();
            let drawn = renderer.draw_auxiliary(&jobs.iter().collect_vec(), Isolation::Shared)?;
            drop(jobs);
            for rendered in drawn {
                take(rendered.and_then(|mut all| self.pixels(all.remove(0))).map_err(Stop::Ended)?);
            }
        }
        Ok(())
    }

    /// The same draw, of which only the `wanted` pixels are needed. They have the values that the whole picture has.
    pub fn draw_at(
        &self,
        feeds: &[Feed],
        target: &Target,
        wanted: &[usize],
        renderer: &mut RenderWorker,
    ) -> Result<Vec<[f32; 4]>, Stop> {
        if wanted.is_empty() || !self.takes_in_parts(target.size) {
            let whole = self.draw(feeds, target, renderer)?;
            return Ok(wanted.iter().map(|&at| whole.values[at]).collect());
        }
        let distinct = wanted.iter().map(|&at| at as u32).sorted().dedup().collect_vec();
        let request = RenderRequest { wanted: distinct.clone(), ..self.plan.request(feeds, target) };
        let drawn = self.draw_request(request, renderer)?;
        Ok(wanted.iter().map(|&at| drawn.values[distinct.partition_point(|&it| (it as usize) < at)]).collect())
    }

    fn draw_request(&self, request: RenderRequest, renderer: &mut RenderWorker) -> Result<Pixels, Stop> {
        let rendered = renderer.draw_one(&vec![request], Isolation::Shared)?;
        rendered.and_then(|mut all| self.pixels(all.remove(0))).map_err(Stop::Ended)
    }

    /// A module that breaks a rule may harm its worker, and so gets one of its own.
    pub fn isolation(&self, scenario: &Scenario) -> Isolation {
        if self.program.broken_in(scenario).is_empty() { Isolation::Shared } else { Isolation::Alone }
    }

    /// The last draw, for a shortcut. If the driver fails in it, that is left for the long way to meet and report.
    pub fn picture_if_any(&self, staged: &Staged, renderer: &mut RenderWorker) -> Option<Pixels> {
        let drawn = renderer.draw(&[&staged.job], self.isolation(staged.passes.last()?.scenario)).ok()?.pop()?;
        self.pixels(drawn.rendered.ok()?.pop()?).ok()
    }

    fn shown<T>(&self, all: Vec<T>) -> Vec<T> {
        all.into_iter().zip(&self.program.shown).filter(|(_, shown)| **shown).map(|(item, _)| item).collect()
    }

    /// The converted frames at the target's size, with no swizzle of the shader's.
    pub fn video(&self, pass: &Pass) -> Pixels {
        let view = View { output: Swizzle::RGBA, ..self.view(pass.scenario.target) };
        let exact = Comparator { expectation: Expectation::shared(&self.shown_samplings(pass), view), golden: None };
        Pixels::from_fn(view.size, |x, y| exact.centre(x, y))
    }

    pub fn comparator<'p>(&self, pass: &'p Pass) -> Comparator<'p> {
        Comparator {
            expectation: Expectation::shared(&self.shown_samplings(pass), self.view(pass.scenario.target)),
            golden: pass.golden(),
        }
    }

    pub fn judge(&self, pass: &Pass, pixels: &Pixels) -> Ending {
        let comparator = self.comparator(pass);
        let comparison = timing::COMPARING.count(|| comparator.compare(pixels));
        let max_error = comparison.max_error;
        if comparison.is_right() {
            return Ending::Right(max_error);
        }
        let draw = if pass.is_earlier { "in the earlier draw, " } else { "" };
        let description = format!("{draw}{}", comparison.describe(&comparator, pixels));
        if let Some(golden) = comparator.golden
            && Comparison::of(&Comparator { golden: None, ..comparator }, pixels).is_right()
        {
            let diagnosis =
                diagnose_golden(&self.shown_samplings(pass), self.view(pass.scenario.target), &golden.pixels);
            return Ending::NotTheGolden { max_error, diagnosis, description };
        }
        let diagnosis = diagnose(&self.shown_samplings(pass), self.view(pass.scenario.target), pixels);
        Ending::Wrong { max_error, diagnosis, description }
    }

    /// Renders a scenario, and judges its last draw by the reference. Fails only when the driver cannot be started.
    pub fn ending(&self, scenario: &Scenario, renderer: &mut RenderWorker, isolation: Isolation) -> Result<Ending> {
        let Staged { passes, job } = match self.stage(scenario, &mut Frames::default(), renderer)? {
            Ok(staged) => staged,
            Err(ending) => return Ok(ending),
        };
        let pixels = renderer.draw_one(&job, isolation)?.and_then(|mut all| self.pixels(all.remove(all.len() - 1)));
        Ok(pixels.map_or_else(|ending| ending, |pixels| self.judge(&passes[passes.len() - 1], &pixels)))
    }

    /// The same shader on RGBA textures of the converted frames. `None` for a shader that reads planes.
    pub fn twin(&self, pass: &Pass) -> Option<Twin> {
        if self.program.reads_planes() {
            return None;
        }
        let converted = |(sampling, image): (Sampling, &Image)| {
            Expectation::of_ycbcr(&[sampling], View::of_centres(image.frame.size)).picture()
        };
        let textures: Vec<_> = self.samplings(pass).into_iter().zip(pass.images).map(converted).collect();
        // A linear filter exposes any coordinate error, even a sub-texel one that would move only nearest chroma.
        let feed = |(index, pixels)| self.texture_feed(index, &pass.images[index], pixels, Filter::Linear);
        let request =
            self.plan.request(&textures.iter().enumerate().map(feed).collect::<Vec<_>>(), &pass.scenario.target);
        Some(Twin { request, shown: self.shown(textures), view: self.view(pass.scenario.target) })
    }
}

/// How the control for `access` ends in a [`control::scenario`]. Fails only when the driver cannot be started.
pub fn run_control(
    access: Access,
    scenario: &Scenario,
    renderer: &mut RenderWorker,
    isolation: Isolation,
) -> Result<Ending> {
    let planes = control::of_planes(access, scenario);
    let plain = control::plain(renderer.driver.device.api);
    let (program, scenario) = planes.as_ref().map_or((plain, scenario), |(program, it)| (program, it));
    let bound = BoundProgram::new(program, &renderer.driver.device).expect("the control can be planned");
    bound.ending(scenario, renderer, isolation)
}

pub struct Twin {
    pub request: RenderRequest,
    shown: Vec<Pixels>,
    view: View,
}

impl Twin {
    /// Compares `pixels` with the CPU's model of ordinary RGBA sampling.
    pub fn compare(&self, pixels: &Pixels) -> Comparison {
        let images: Vec<_> = self.shown.iter().collect();
        Comparison::of(&Comparator { expectation: Expectation::of_rgba(&images, self.view), golden: None }, pixels)
    }
}
