//! A use as a case. What its shader does is found out with the host set up rightly; then the program's own state goes in.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use chromacheck_case::{Case, Content, Frame, Image, NamedValue, Output, OwnPicture, Recorded, Scenario};
use chromacheck_compilers::Source;
use chromacheck_core::frame::{Pattern, Picture};
use chromacheck_core::model::{Filter, SamplerMisuse, SamplerState, Size, Stream};
use chromacheck_core::request::DeviceInfo;
use chromacheck_engine::executor::{SerialExecutor, unset_names};
use chromacheck_engine::results::inspection::DetectedEncoding;
use chromacheck_engine::results::{EndingKind, Status, TestResult};
use chromacheck_inspect::check::{assume, builds, judging};
use chromacheck_oracle::reference::Fault;
use chromacheck_spirv::Reflection;
use chromacheck_spirv::planner::{BindingSpec, LayoutEntry, RecordedValues, Target, Value};

use super::by_hand::Search;
use super::recording::Values;
use super::shader_use::{ShaderUse, mismatches};
use super::sighting::Truth;
use super::sighting::shown::Finding;
use super::small::{self, MOST_AREA, SMALL};
use super::uses::Use;
use super::vertex_inputs;
use super::videos::Video;

/// Each set of values takes a replay of its own.
const MOST_SETS: usize = 4;

pub struct Draft {
    /// With the host set up rightly, in the nearest state that the device has.
    pub mended: Case,
    pub result: Option<TestResult>,
    /// What the shader was seen to do with raw codes. `None` if it gets none.
    pub encoding: Option<DetectedEncoding>,
    /// The standard that its sampler or its own arithmetic converts by.
    pub converts: Option<Stream>,
    /// Whether the shader may do more to the colour than that.
    pub grades: bool,
    is_hosts_mistake: bool,
    /// What the replay has in place of the program's own state and values.
    substitutions: Vec<String>,
    assumptions: Vec<String>,
}

pub struct Drafter<'a, 's> {
    pub subject: &'a Use<'a>,
    pub shader: &'a ShaderUse<'a>,
    pub reflection: &'a Reflection,
    pub source: &'a Source,
    pub truth: Option<Truth>,
    /// What the program's own picture shows.
    pub found: &'a Finding<'a>,
    pub given: &'a [NamedValue],
    pub device: &'a DeviceInfo,
    pub serial: &'a mut SerialExecutor<'s>,
}

impl Draft {
    /// Why it cannot be replayed even with the host set up rightly.
    pub fn skipped(&self) -> Option<&str> {
        self.result.as_ref().filter(|result| result.status == Status::Skip).map(|result| result.message.as_str())
    }

    /// Whether values that suit the replay's sizes could say no more.
    fn is_settled(&self) -> bool {
        self.result.as_ref().is_none_or(|result| match result.ending {
            EndingKind::Inconclusive => false,
            EndingKind::ConversionUnjudged => true,
            _ => result.status <= Status::Pass || !result.rules.is_empty(),
        })
    }

    fn priority(&self) -> Priority {
        self.result.as_ref().map_or(Priority::Inconclusive, |result| match result.status {
            _ if result.ending == EndingKind::Inconclusive => Priority::Inconclusive,
            Status::Warn => Priority::Warning,
            _ if self.is_hosts_mistake => Priority::Failure,
            Status::Skip | Status::Pass => Priority::PassOrSkip,
            _ => Priority::Failure,
        })
    }
}

/// Which replay to report, lowest priority first. A pass outranks a warning, since values recorded during a fade can
/// hide the video.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Inconclusive,
    Warning,
    PassOrSkip,
    Failure,
}

impl Drafter<'_, '_> {
    /// Tries the values of several frames, and keeps those that say most.
    pub fn draft(&mut self) -> Draft {
        let (none, ends) = (Values::default(), self.shader.values.iter().copied());
        let pictured = self.subject.frames().find(|it| Some(it.pictures.number) == self.found.frame);
        let pictured = pictured.and_then(|frame| frame.values.as_ref());
        // A right picture leaves only a later change to look for.
        let recorded = match pictured.filter(|_| self.found.is_right()) {
            Some(values) => [values].into_iter().chain(ends.last()).collect_vec(),
            None => pictured.into_iter().chain(ends).chain(self.subject.frames().flat_map(|it| &it.values)).collect(),
        };
        let mut sets = Vec::new();
        for own in recorded.iter().copied().chain(recorded.is_empty().then_some(&none)) {
            let set = (self.values(own), self.own_sizes(own));
            sets.extend((!sets.contains(&set) && sets.len() < MOST_SETS).then_some(set));
        }
        let drafts = sets.iter().enumerate().map(|(index, (values, sizes))| {
            // The picture speaks only for the values of its own frame.
            self.of_set(
                values,
                *sizes,
                self.found.stream.filter(|_| index == 0 && pictured.is_some() && self.found.is_exact),
            )
        });
        // A replay that needed no guess outranks any that did.
        let drafts = drafts.collect_vec().into_iter().rev();
        drafts.max_by_key(|it| (it.mended.binding_spec.assumed.is_empty(), it.priority())).expect("there is a set")
    }

    /// Values often hold the program's sizes, and a shader that finds its own pixel depends on them.
    fn of_set(
        &mut self,
        values: &BTreeMap<String, Value>,
        sizes: Option<[Size; 2]>,
        pictured: Option<Stream>,
    ) -> Draft {
        let first =
            (self.source.stage.receives_uv() || sizes.is_none()).then(|| self.trial(values, [SMALL; 2], pictured));
        let (sizes, first) = match (sizes, first) {
            (Some(sizes), first) if !first.as_ref().is_some_and(Draft::is_settled) => (sizes, first),
            (_, first) => return first.expect("there are no sizes only after a trial"),
        };
        if sizes.iter().all(|size| size.area() <= MOST_AREA) {
            return self.trial(values, sizes, pictured);
        }
        let resized = small::resized(values, sizes);
        let mut draft =
            first.filter(|_| resized == *values).unwrap_or_else(|| self.trial(&resized, [SMALL; 2], pictured));
        let result = draft.result.as_ref().filter(|result| result.ending == EndingKind::OwnArithmetic);
        if result.and_then(|result| result.fault).is_some_and(small::can_cause) {
            draft.assumptions.push(format!("a frame and a target of {SMALL}"));
        }
        draft
    }

    fn values(&self, recorded: &Values) -> BTreeMap<String, Value> {
        let draw = self.shader.draw;
        let bytes = RecordedValues {
            constants: draw.state.constants.iter().map(|it| (it.id, &it.bytes.0[..])).collect(),
            push_constants: &recorded.push_constants.0,
            buffers: recorded.uniforms.iter().map(|it| (it.slot, &it.bytes.0[..])).collect(),
        };
        let vertices = recorded.vertices.as_ref().or(draw.values.first().and_then(|it| it.vertices.as_ref()));
        let inputs = draw.vertex_shader.as_ref().zip(vertices);
        let inputs = inputs.and_then(|(shader, vertices)| vertex_inputs::values(self.reflection, shader, vertices));
        bytes.for_shader(self.reflection).into_iter().chain(inputs.unwrap_or_default()).collect()
    }

    /// The frame's and the target's, if the shader has values that might depend on them.
    fn own_sizes(&self, recorded: &Values) -> Option<[Size; 2]> {
        let size = |[width, height]: [u32; 2]| Size::checked(width.into(), height.into()).ok();
        let sizes = [size(recorded.frame?)?, size(recorded.target.or(recorded.frame)?)?];
        let fits = self.shader.videos.all.iter().all(|video| Picture::misfit(video.format, sizes[0]).is_none());
        let has_numbers = self.values(recorded).values().any(|value| *value != Value::Uv);
        ((fits || sizes[0].area() > MOST_AREA) && sizes != [SMALL; 2] && has_numbers).then_some(sizes)
    }

    fn trial(&mut self, values: &BTreeMap<String, Value>, sizes: [Size; 2], pictured: Option<Stream>) -> Draft {
        let mut substitutions = self.shader.videos.substitutions.clone();
        substitutions.extend(self.shader.shortened_array(self.reflection));
        let mut case = self.plain(values.clone(), sizes);
        self.given.iter().for_each(|value| give(&mut case, value, self.reflection, self.serial));
        match shown_videos(&case, self.serial) {
            Some(shown) => case.shown = shown,
            None => _ = assume::neutral_values(&mut case, self.serial),
        }

        let videos = &self.shader.videos.all;
        let is_plain = matches!(&videos[..], [video] if !video.is_by_hand());
        let returns_it = is_plain && case.tests().any(|test| self.serial.returns_the_sample(test) == Some(true));
        if !returns_it {
            case = with_output(&case, Output::Auto);
        }
        let (mut encoding, mut is_hosts_mistake) = (None, false);
        let mut converts = videos.iter().map(Video::asked).all_equal_value().ok().flatten();
        if videos.iter().any(Video::is_by_hand) {
            let (truth, is_known_video) = (self.truth, self.subject.is_known_video());
            let found = Search { videos, truth, pictured, is_known_video, serial: self.serial }.identify(&case);
            substitutions.extend(found.substitution);
            (case, encoding, is_hosts_mistake) = (found.case, Some(found.encoding), found.is_hosts_mistake);
            if let DetectedEncoding::Known(model, range) = found.encoding {
                converts = Some(Stream { model, range });
            }
        }
        let result = case.tests().next().and_then(|test| self.serial.result(test).ok());
        let has_fault = |fault| result.as_ref().is_some_and(|result| result.has_fault(fault));
        let is_followed = self.subject.frames().any(|it| it.pictures.last.as_ref().is_ok_and(|last| last.passes > 1));
        if has_fault(Fault::NoConversion) && is_followed {
            substitutions.push("no later pass, which may convert".to_owned());
        }
        if has_fault(Fault::ChromaSwapped) && self.subject.sightings.iter().any(|it| it.is_cr_first()) {
            substitutions.push("Cb before Cr".to_owned());
        }
        if has_fault(Fault::BitShift) && self.subject.sightings.iter().any(|it| it.has_low_codes) && encoding.is_some()
        {
            substitutions.push("codes in the high bits".to_owned());
        }

        let mut assumptions = self.assumptions(&case, has_fault(Fault::NotANumber));
        // Until the conversion is found, any of them may be a part of it.
        if converts.is_none() && encoding.is_some() {
            substitutions.append(&mut assumptions);
        }
        let grades = !returns_it;
        Draft { mended: case, result, encoding, converts, grades, is_hosts_mistake, substitutions, assumptions }
    }

    fn assumptions(&mut self, case: &Case, writes_nan: bool) -> Vec<String> {
        let BindingSpec { values, assumed, .. } = &case.binding_spec;
        let guesses = assumed.iter().map(|name| format!("a guess of {name}={}", values[name]));
        // A constant that the pipeline leaves alone has its default in the program too.
        let unset = case.tests().find_map(|test| self.serial.unset(test)).unwrap_or_default();
        let unset = Some(unset_names(unset.iter().filter(|it| !it.is_constant))).filter(|names| !names.is_empty());
        // The slope of an input that has one value is 0, and a shader may divide by it.
        let inputs =
            self.given.iter().filter(|it| writes_nan && self.reflection.inputs.iter().any(|own| own.is_called(&it.0)));
        let flat = inputs.map(|NamedValue(name, _)| format!("one value of {name} for every pixel"));
        guesses.chain(unset.map(|names| format!("defaults for {names}"))).chain(flat).collect()
    }

    fn plain(&self, values: BTreeMap<String, Value>, [size, target]: [Size; 2]) -> Case {
        let videos = &self.shader.videos.all;
        let image = |video: &Video| {
            let &Video { format, tiling, disjoint, .. } = video;
            let content = Content::Pattern { pattern: Pattern::Chart, seed: 0 };
            let (source, padding) = Default::default();
            let frame = Frame { format, size, content, tiling, disjoint, source, padding, layers: 1, layer: 0 };
            let image = Image { frame, sampler: SamplerState { misuse: SamplerMisuse::default(), ..video.state } };
            if video.planes().is_empty() { nearest_allowed(image, self.device) } else { image }
        };
        let layout = self.shader.layout(self.reflection).into_iter().map(|it| LayoutEntry { immutable: None, ..it });
        let path = Some(self.shader.draw.state.path).filter(|&path| self.device.lacks_pipeline(path).is_none());
        let target = Target { size: target, uv: [0.0, 1.0] };
        let scenario =
            Scenario::new(videos.iter().map(image).collect(), None, None, target).along(path.unwrap_or_default());
        let (images, layout) = (videos.iter().map(Video::image_ref).collect(), Some(layout.collect()));
        let binding_spec =
            BindingSpec { images, layout, values, descriptors: self.shader.model, ..BindingSpec::default() };
        Case::new(self.subject.name.clone(), self.source.clone(), vec![builds::ready_module()], binding_spec, scenario)
    }

    /// The case as the program has it. A conversion that is not the stream's is given as a fault to inject.
    pub fn recorded(&self, draft: &Draft, picture: OwnPicture) -> Case {
        let Draft { mended, substitutions, assumptions, .. } = draft;
        let mut found = self.shader.mismatches(self.truth, &picture);
        if let Some((own, truth)) = draft.converts.zip(self.truth).filter(|_| draft.is_hosts_mistake) {
            let (how, call) = ("the host's values make the shader convert", &self.shader.draw.state.command);
            found.extend(mismatches(how, own, truth.for_choice(own), Some(call)));
        }
        let (videos, scenario) = (&self.shader.videos.all, &mended.scenarios[0]);
        let own = |(image, video): (&Image, &Video)| match video.planes() {
            [] => Image { sampler: video.state, ..image.clone() },
            _ => image.clone(),
        };
        let asked = scenario.images.iter().zip(videos).map(own).collect_vec();
        // A case injects one change into all its images.
        let is_uniform = videos.iter().map(|it| (it.state.model, it.state.range)).all_equal()
            && !videos.iter().any(Video::is_by_hand);
        let truth = self.truth.zip(draft.converts).map(|(truth, own)| truth.for_choice(own));
        let meant = truth.filter(|_| is_uniform && !found.is_empty()).map(|stream| {
            asked.iter().map(|it| Image { sampler: stream.converted_by(it.sampler), ..it.clone() }).collect_vec()
        });
        let scenario = match meant.filter(|meant| *meant != asked) {
            Some(meant) => Scenario::new(meant, None, Some(asked), scenario.target),
            None => Scenario::new(asked, None, None, scenario.target),
        };
        Case {
            description: [&self.subject.title].into_iter().chain(&self.subject.summaries).join("\n"),
            recorded: Recorded {
                mismatches: found,
                substitutions: substitutions.clone(),
                assumptions: assumptions.clone(),
                picture: Some(picture),
                ..self.shader.recorded()
            },
            scenarios: [scenario.along(self.shader.draw.state.path)].into(),
            binding_spec: BindingSpec {
                layout: Some(self.shader.layout(self.reflection)),
                ..mended.binding_spec.clone()
            },
            host_mistake: videos.iter().find_map(|video| video.mistake),
            ..mended.clone()
        }
    }
}

/// Sets one of the user's values, in place of the recorded one, if this shader has it.
fn give(case: &mut Case, NamedValue(name, value): &NamedValue, shader: &Reflection, serial: &SerialExecutor) {
    let mut changed = case.clone();
    let input = shader.inputs.iter().find(|it| it.is_called(name)).map(|it| format!("location:{}", it.location));
    let is_it = |recorded: &str| {
        input.as_deref() == Some(recorded) || recorded.split_once('.').is_some_and(|(_, member)| member == name)
    };
    changed.binding_spec.values.retain(|recorded, _| !is_it(recorded));
    changed.binding_spec.values.insert(name.clone(), value.clone());
    if changed.tests().all(|test| serial.unset(test).is_some()) {
        *case = changed;
    }
}

/// Which of several videos reach the output, if any does. A program may fill the bindings of a branch that it does not
/// take with whatever it has.
fn shown_videos(case: &Case, serial: &mut SerialExecutor) -> Option<Vec<bool>> {
    let images = Some(&case.scenarios[0].images).filter(|images| images.len() > 1)?;
    let mut picture =
        |case: &Case| case.tests().find_map(|test| serial.twin_picture(test).or_else(|| serial.picture(test)));
    let own = picture(case)?;
    let shown = (0..images.len()).map(|index| {
        let mut images = images.clone();
        images[index].frame.content = Content::Pattern { pattern: Pattern::Noise, seed: 0 };
        Some(picture(&judging::with_images(case, images))? != own)
    });
    shown.collect::<Option<Vec<_>>>().filter(|shown| shown.contains(&true))
}

fn with_output(case: &Case, output: Output) -> Case {
    let mut images = case.scenarios[0].images.clone();
    for (image, pattern) in images.iter_mut().zip(judging::patterns(output, &case.binding_spec.images)) {
        image.frame.content = Content::Pattern { pattern, seed: 0 };
    }
    Case { output, ..judging::with_images(case, images) }
}

/// The image as it is, if the device has no state for it at all.
fn nearest_allowed(image: Image, device: &DeviceInfo) -> Image {
    let (own, siting) = (image.sampler, device.siting_for(&image.setup()));
    let filters = [(own.filter, own.chroma_filter), (own.filter, own.filter), (Filter::Nearest, Filter::Nearest)];
    let others = iproduct!([own.siting, siting], filters, [own.force_explicit, false]);
    let mut others = others.map(|(siting, (filter, chroma_filter), force_explicit)| Image {
        sampler: SamplerState { siting, filter, chroma_filter, force_explicit, ..own },
        ..image.clone()
    });
    others.find(|other| device.lacks(&other.setup()).is_none()).unwrap_or(image)
}
