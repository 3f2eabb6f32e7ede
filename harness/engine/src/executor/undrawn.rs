//! Judges a pipeline that is built and not drawn, by whether the colour model changes its statistics.
//!
//! The pipeline is built as the test has it, and again with `RGB_IDENTITY`. If the statistics are the same, two more
//! modules are built both ways. One repeats each sample 16 times, since a driver may round a size up and so hide one
//! matrix: without it, 82 right pictures of `full` would be accused on an H100. The other, the control, takes the samples
//! from a plain `sampler2D`. radv's statistics leave out some ray-tracing stages, and turnip's fast link has none that vary.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{Expect, Test};
use chromacheck_core::model::{ColourModel, DescriptorKind, Size, Slot};
use chromacheck_core::request::{
    Binding, DeviceInfo, FrameSource, HostMistake, Launch, LayerMessage, PipelinePath, RenderOutcome, RenderRequest,
    Resource, Statistics, Tiling, Video,
};
use chromacheck_oracle::reference::Fault;
use chromacheck_spirv::planner::ImageRef;
use chromacheck_spirv::{Module, with_plain_samples, with_repeated_samples};

use super::Executor;
use super::bound_program::BoundProgram;
use super::render_worker::{Isolation, RenderWorker};
use crate::verdict::Ending;

const NO_MATRIX: &str = "this sampler state has no matrix to look for";
const NO_STATISTICS: &str = "the driver gives no statistics";
const NO_IDENTITY: &str = "the pipeline does not build without the matrix";
const TOO_COARSE: &str = "the statistics show the matrix only once each sample is repeated";
const PATH_UNSEEN: &str = "on this path the statistics do not change with the shader's samples";
const NO_CONTROL: &str = "no control could be built that uses a plain sample in the same way";
const CONTROL_UNCHANGED: &str =
    "the matrix does not change the statistics of a control that uses a plain sample in the same way either";

/// Why a device that draws nothing skips this test, if it does.
pub fn only_about_pixels(Test { case, variant, scenario }: &Test) -> Option<String> {
    let has_conversion = |image: &ImageRef| matches!(image, ImageRef::Only | ImageRef::Variable { .. });
    let is_about_pixels = case.pixels_only
        || scenario.injected.is_some()
        || scenario.earlier.is_some()
        || scenario.images.iter().any(|image| image.frame.source != FrameSource::Upload)
        || case.host_mistake == Some(HostMistake::ViewWithoutConversion)
        || !case.binding_spec.images.iter().all(has_conversion)
        || (variant.expect.rules.is_empty() && variant.expect.fault != without_pixels(&variant.expect).fault);
    is_about_pixels.then(|| "the test is only about pixels, and this device draws nothing".to_owned())
}

/// What is left of a case's expectations where there is no picture.
pub fn without_pixels(expect: &Expect) -> Expect {
    Expect { fault: expect.fault.filter(|&fault| fault == Fault::NotConverted), ..expect.clone() }
}

/// The requests whose statistics tell whether one converts. Each pair is with the matrix, and then without it.
pub struct Comparisons {
    pub own: [RenderRequest; 2],
    /// The pair with the samples repeated, and then that of a control.
    pub controls: Option<[[RenderRequest; 2]; 2]>,
}

impl Comparisons {
    pub fn of(bound: BoundProgram, request: &RenderRequest) -> Self {
        let pair = |request: &RenderRequest| [request.clone(), without_matrix(request)];
        Self {
            own: pair(request),
            controls: Controls::of(bound, request).map(|it| [pair(&it.repeated), pair(&it.plain[0])]),
        }
    }
}

fn without_matrix(request: &RenderRequest) -> RenderRequest {
    request.with_videos(|video| video.setup.sampler.model = ColourModel::RgbIdentity)
}

/// What must be built before a pipeline is said to lack its conversion.
struct Controls {
    /// See [`with_repeated_samples`]. The matrix must not change this either.
    repeated: RenderRequest,
    /// The same [`with_plain_samples`], which the matrix must change. There is one for each format and sampler state,
    /// since a driver may leave some to its hardware. Each is a whole pipeline, since another path may lose every
    /// conversion.
    plain: Vec<RenderRequest>,
}

impl Controls {
    /// Every video must have a matrix, or a control could convert what the shader should not.
    fn of(bound: BoundProgram, request: &RenderRequest) -> Option<Self> {
        let holders =
            request.bindings.iter().filter(|it| it.holds_image() && it.videos().next().is_some()).collect_vec();
        let has_matrix = |it: &Resource| matches!(it, Resource::Video(video) if video.setup.sampler.model.has_matrix());
        holders.iter().flat_map(|binding| &binding.elements).all(has_matrix).then_some(())?;
        let (set, slots) = (holders.first()?.slot.set, holders.iter().map(|it| it.slot).collect_vec());
        let index = request.program.stages.iter().position(|shader| shader.stage == bound.program.stage)?;
        let read = |request: &RenderRequest| {
            let shader = &request.program.stages[index];
            let module = Module::parse(&shader.spirv).ok()?;
            let reflection = module.reflect(&module.entry_point(shader.stage, Some(&shader.entry)).ok()?).ok()?;
            Some((module, reflection))
        };

        let (mut repeated, (module, reflection)) = (request.clone(), read(request)?);
        repeated.program.stages[index].spirv = with_repeated_samples(&module, &reflection, &slots)?;
        let (module, reflection) = read(&repeated)?;
        let taken = request.bindings.iter().map(|it| it.slot).chain(reflection.variables.iter().map(|it| it.slot));
        let binding = taken.filter(|slot| slot.set == set).map(|slot| slot.binding).max()?.checked_add(1)?;
        let (slot, kind) = (Slot { set, binding }, DescriptorKind::CombinedImageSampler);
        let spirv = with_plain_samples(&module, &reflection, &slots, slot)?;
        let plain = |video: &Video| {
            let (mut plain, mut video) = (request.clone().along(PipelinePath::Whole, bound.device), video.clone());
            video.layers.truncate(1);
            (video.setup.arrayed, video.setup.mistake) = (false, None);
            plain.program.stages[index].spirv = spirv.clone();
            plain.bindings.push(Binding { slot, kind, elements: vec![Resource::Video(video)] });
            plain.bindings.sort_by_key(|binding| binding.slot);
            plain
        };
        let videos = holders.iter().flat_map(|binding| binding.videos());
        Some(Self { repeated, plain: videos.unique_by(|it| (it.setup.format, it.setup.sampler)).map(plain).collect() })
    }
}

/// What building one pipeline gave.
#[derive(Clone)]
struct Build {
    statistics: Result<Statistics, Ending>,
    messages: Vec<LayerMessage>,
}

/// The pipelines that one device has been asked for, by a hash of what defines each, so that none is built twice.
#[derive(Default)]
pub struct Builds {
    hasher: RandomState,
    known: Mutex<HashMap<u64, Arc<Mutex<Option<Build>>>>>,
}

impl Builds {
    fn entry(&self, request: &RenderRequest, device: &DeviceInfo) -> Arc<Mutex<Option<Build>>> {
        let RenderRequest { program, bindings, descriptors, pipeline, primers, push_constants, target: _, wanted: _ } =
            request.with_videos(|video| {
                let setup = &mut video.setup;
                setup.sampler.siting = device.siting_for(setup);
                (setup.size, setup.tiling, setup.disjoint) = (Size::new(1, 1), Tiling::Optimal, false);
                video.layers.clear();
            });
        let attributes = if let Launch::Draw { attributes, .. } = &program.launch { &attributes[..] } else { &[] };
        let key = (
            &program.stages,
            &program.needs,
            attributes,
            bindings,
            descriptors,
            pipeline,
            primers,
            push_constants.len(),
        );
        self.known.lock().unwrap().entry(self.hasher.hash_one(key)).or_default().clone()
    }
}

impl Executor<'_> {
    /// How a test with this request ends, and what the layers said of it. Fails only when the driver cannot be started.
    pub(super) fn judge_undrawn(
        &self,
        bound: BoundProgram,
        request: &RenderRequest,
        renderer: &mut RenderWorker,
    ) -> Result<(Ending, Vec<LayerMessage>)> {
        let Build { statistics, messages } = self.pipeline(request, renderer)?;
        let has_matrix =
            request.bindings.iter().flat_map(Binding::videos).any(|it| it.setup.sampler.model.has_matrix());
        let ending = match statistics {
            Err(ending) => ending,
            Ok(_) if !has_matrix => Ending::CannotTell(NO_MATRIX),
            Ok(own) if own.0.is_empty() => Ending::CannotTell(NO_STATISTICS),
            Ok(own) => match differ(Some(own), self.pipeline(&without_matrix(request), renderer)?.statistics.ok()) {
                None => Ending::CannotTell(NO_IDENTITY),
                Some(true) => Ending::Built,
                Some(false) => self.ask_controls(bound, request, renderer)?,
            },
        };
        Ok((ending, messages))
    }

    /// How a test ends whose own statistics the matrix does not change.
    fn ask_controls(
        &self,
        bound: BoundProgram,
        request: &RenderRequest,
        renderer: &mut RenderWorker,
    ) -> Result<Ending> {
        let Some(Controls { repeated, plain }) = Controls::of(bound, request) else {
            return Ok(Ending::CannotTell(NO_CONTROL));
        };
        let mut of = |request: &RenderRequest| anyhow::Ok(self.pipeline(request, renderer)?.statistics.ok());
        // The control is a whole pipeline, so it cannot show that this path's statistics cover the shader at all.
        if request.pipeline != PipelinePath::Whole && differ(of(request)?, of(&repeated)?) != Some(true) {
            return Ok(Ending::CannotTell(PATH_UNSEEN));
        }
        let mut changes = |request: &RenderRequest| anyhow::Ok(differ(of(request)?, of(&without_matrix(request))?));
        match changes(&repeated)? {
            None => return Ok(Ending::CannotTell(NO_CONTROL)),
            Some(true) => return Ok(Ending::CannotTell(TOO_COARSE)),
            Some(false) => {}
        }
        Ok(match plain.iter().map(changes).collect::<Result<Vec<_>>>()?.into_iter().min().flatten() {
            None => Ending::CannotTell(NO_CONTROL),
            Some(false) => Ending::CannotTell(CONTROL_UNCHANGED),
            Some(true) => Ending::NotConverted,
        })
    }

    fn pipeline(&self, request: &RenderRequest, renderer: &mut RenderWorker) -> Result<Build> {
        let device = &self.driver.device;
        // This depends on more than the pipeline, such as the size of the frame.
        if let Some(lack) = device.lacks_for(request) {
            return Ok(Build { statistics: Err(Ending::Skipped(lack)), messages: Vec::new() });
        }
        let entry =
            if self.isolation == Isolation::Alone { Arc::default() } else { self.builds.entry(request, device) };
        let mut known = entry.lock().unwrap();
        if let Some(build) = &*known {
            return Ok(build.clone());
        }
        let build = match renderer.draw_one(&vec![request.clone()], self.isolation)?.map(|mut all| all.remove(0)) {
            Err(ending) => Build { statistics: Err(ending), messages: Vec::new() },
            Ok(rendered) => Build { statistics: statistics(rendered.outcome), messages: rendered.messages },
        };
        // An error may be the machine's, and pass.
        *known = Some(build.clone()).filter(|build| !matches!(build.statistics, Err(Ending::Error(_))));
        Ok(build)
    }
}

fn statistics(outcome: RenderOutcome) -> Result<Statistics, Ending> {
    match outcome {
        RenderOutcome::Built(statistics) => Ok(statistics),
        RenderOutcome::Pixels(_) | RenderOutcome::Misdecoded(_) => unreachable!("the device draws nothing"),
        RenderOutcome::Unsupported(reason) => Err(Ending::Skipped(reason)),
        RenderOutcome::Refused(reason) => Err(Ending::Refused(reason)),
        RenderOutcome::DeviceLost(reason) | RenderOutcome::Error(reason) => Err(Ending::Error(reason)),
    }
}

/// `None` unless both pipelines were built, and have statistics.
fn differ(one: Option<Statistics>, other: Option<Statistics>) -> Option<bool> {
    let (one, other) = (one?, other?);
    (!one.0.is_empty() && !other.0.is_empty()).then(|| one != other)
}
