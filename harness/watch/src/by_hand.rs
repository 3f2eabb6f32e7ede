//! Finds the matrix and the range of a shader that converts by hand, by judging it against each in turn.

use itertools::{Itertools, iproduct};

use chromacheck_case::{Case, Output};
use chromacheck_core::frame::Format;
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Range, SamplerState, Stream};
use chromacheck_core::request::upload::Upload;
use chromacheck_engine::executor::SerialExecutor;
use chromacheck_engine::results::inspection::DetectedEncoding;
use chromacheck_inspect::check::judging;
use chromacheck_oracle::reference::Fault;
use chromacheck_spirv::planner::{ImageRef, Planes, Value};

use super::sighting::Truth;
use super::videos::{Access, Video};

/// Each other value of a switch may take a new pipeline.
const MOST_SWITCHES_TRIED: usize = 12;

pub struct Found {
    /// Holds the shader to the stream, unless the host has told it another.
    pub case: Case,
    pub encoding: DetectedEncoding,
    /// Whether the matrix is not the stream's, and values of the host's make it so.
    pub is_hosts_mistake: bool,
    pub substitution: Option<String>,
}

pub struct Search<'a, 's> {
    pub videos: &'a [Video],
    pub truth: Option<Truth>,
    /// The standard that the program's own picture fits.
    pub pictured: Option<Stream>,
    pub is_known_video: bool,
    pub serial: &'a mut SerialExecutor<'s>,
}

impl Search<'_, '_> {
    pub fn identify(&mut self, case: &Case) -> Found {
        // Only a conversion tells Vulkan where chroma lies.
        let case = judging::with_siting_stated(case, self.videos.iter().any(|video| video.planes().is_empty()));
        let all = iproduct!(Range::ALL, ColourModel::WITH_MATRIX).map(|(&range, model)| Stream { model, range });
        let all = all.sorted_by_key(|&stream| Some(stream) != self.truth.map(|truth| truth.stream));
        let streams = self.pictured.map_or_else(|| all.collect(), |stream| vec![stream]);
        let layouts = self.layouts(case, streams[0]);
        let mut trials = iproduct!(&streams, &layouts).map(|(&stream, case)| (stream, with_stream(case, stream)));
        let Some((own, case)) = trials.find(|(_, case)| self.converts(case)) else {
            return self.of_no_standard(&layouts[0], &streams);
        };
        let case = judging::with_own_siting(&case, self.serial).unwrap_or(case);
        let held = self.truth.map_or(own, |truth| truth.for_choice(own));
        let is_hosts_mistake = held != own && self.is_told_by_host(&case, held);
        let case = if is_hosts_mistake { case } else { with_stream(&case, held) };
        Found { case, encoding: DetectedEncoding::Known(own.model, own.range), is_hosts_mistake, substitution: None }
    }

    fn is_loose(&self) -> bool {
        self.videos.iter().any(|video| matches!(video.access, Access::LoosePlanes(_)))
    }

    fn converts(&mut self, case: &Case) -> bool {
        case.tests().take(1).any(|test| self.serial.converts_under_controls(test))
    }

    /// Nothing says which of three images holds Cb, or where 10 bits lie in 16. A quick look mostly settles it.
    fn layouts(&mut self, case: Case, stream: Stream) -> Vec<Case> {
        let [ImageRef::Planes(Planes::Views(planes))] = &case.binding_spec.images[..] else { return vec![case] };
        if !self.is_loose() || planes.len() != 3 {
            return vec![case];
        }
        let own = case.scenarios[0].images[0].frame.format;
        let is_shallower = |it: &&Format| {
            own.bits() == 16
                && [10, 12].contains(&it.bits())
                && (it.packing(), it.halved()) == (own.packing(), own.halved())
        };
        let formats = [own].into_iter().chain(Format::ALL.iter().filter(is_shallower).copied());
        let layout = |(format, order): (Format, [usize; 3])| {
            let (mut case, mut images) = (case.clone(), case.scenarios[0].images.clone());
            let variables = order.map(|plane| planes[plane].clone()).to_vec();
            let uploads = vec![Upload::R; 3];
            let planes = if format == own { Planes::Views(variables) } else { Planes::Textures { variables, uploads } };
            (case.binding_spec.images, images[0].frame.format) = (vec![ImageRef::Planes(planes)], format);
            judging::with_images(&case, images)
        };
        let all = formats.cartesian_product([[0, 1, 2], [0, 2, 1]]).map(layout).collect_vec();
        let mut looks_right =
            |it: &&Case| with_stream(it, stream).tests().any(|test| self.serial.looks_converted(test));
        all.iter().find(&mut looks_right).map_or_else(|| all.clone(), |case| vec![case.clone()])
    }

    /// Whether the values that the host gives hold the matrix, or choose it among those that the shader has.
    fn is_told_by_host(&mut self, case: &Case, truth: Stream) -> bool {
        let numbers = case.binding_spec.values.iter().filter(|(name, _)| !case.binding_spec.assumed.contains(*name));
        let numbers =
            numbers.filter_map(|(name, it)| if let Value::Numbers(it) = it { Some((name, it)) } else { None });
        let (mut bent, mut factors) = (case.clone(), [0.7, 1.2, 0.85, 1.1, 0.6].into_iter().cycle());
        for (name, numbers) in numbers.clone() {
            let bend = |&it: &f64| if it.fract() == 0.0 { it } else { it * factors.next().unwrap_or(1.0) };
            bent.binding_spec.values.insert(name.clone(), Value::Numbers(numbers.iter().map(bend).collect()));
        }
        if bent.binding_spec != case.binding_spec && !self.converts(&bent) {
            return true;
        }
        let switches =
            numbers.filter(|(_, it)| matches!(it[..], [number] if number.fract() == 0.0 && number.abs() < 16.0));
        let others = iproduct!([0.0, 1.0, 2.0, 3.0], switches).filter(|(other, (_, own))| *other != own[0]);
        others.take(MOST_SWITCHES_TRIED).any(|(other, (name, _))| {
            let mut switched = with_stream(case, truth);
            switched.binding_spec.values.insert(name.clone(), Value::Numbers(vec![other]));
            self.converts(&switched)
        })
    }

    /// A shader is held to a standard only if it sets out to convert. A scaler reads planes too, and gives no RGB.
    fn of_no_standard(&mut self, case: &Case, streams: &[Stream]) -> Found {
        let raw = with_planes(case, |state| SamplerState { model: ColourModel::RgbIdentity, ..state });
        let takes_codes = raw.tests().any(|test| self.serial.takes_raw_codes(test));
        let is_video = takes_codes || self.is_known_video || !self.is_loose();
        let encoding = if is_video { DetectedEncoding::Unknown } else { DetectedEncoding::NoVideo };
        let held = with_stream(case, self.truth.map_or(streams[0], |truth| truth.stream));
        let held = is_video.then(|| judging::with_own_siting(&held, self.serial)).flatten().unwrap_or(held);
        let result = held.tests().filter(|_| is_video).find_map(|test| self.serial.result(test).ok());
        let faults = result.iter().flat_map(|it| it.fault.into_iter().chain(it.second_fault)).collect_vec();
        let is_slip = |fault: &Fault| match fault {
            Fault::LumaOnly | Fault::WrongSiting => false,
            // With no truth the frames may be NV21, or be meant to stay YCbCr.
            Fault::ChromaSwapped | Fault::NoConversion => self.truth.is_some(),
            _ => !fault.entry().is_degenerate,
        };
        let is_held = (takes_codes && self.truth.is_some()) || (!faults.is_empty() && faults.iter().all(is_slip));
        let is_guessed = self.is_loose() && (!self.is_known_video || faults.contains(&Fault::ChromaSwapped));
        let substitution = (is_held && is_guessed).then(|| "a guess of which image holds which plane".to_owned());
        let case = match () {
            () if is_held => held,
            () if self.videos.iter().all(|video| video.planes().is_empty()) => case.clone(),
            () => Case { output: Output::Custom, ..held },
        };
        Found { case, encoding, is_hosts_mistake: false, substitution }
    }
}

/// Plane views have no conversion of their own, so their test is named for the stream.
fn with_stream(case: &Case, stream: Stream) -> Case {
    Case { stream: Some(stream), ..with_planes(case, |state| stream.converted_by(state)) }
}

fn with_planes(case: &Case, change: impl Fn(SamplerState) -> SamplerState) -> Case {
    let mut images = case.scenarios[0].images.clone();
    for (image, _) in
        images.iter_mut().zip(&case.binding_spec.images).filter(|(_, it)| matches!(it, ImageRef::Planes(_)))
    {
        image.sampler = change(image.sampler);
    }
    judging::with_images(case, images)
}
