//! The ways in which a test can be changed, one thing at a time.

use std::sync::Arc;

use itertools::Itertools;

use chromacheck_case::{Content, Image};
use chromacheck_compilers::{Build, Route};
use chromacheck_core::frame::{Format, Picture};
use chromacheck_core::model::{ColourModel, Filter, Range, Siting, Size};
use chromacheck_core::request::{FrameSource, PipelinePath, Tiling};
use chromacheck_spirv::planner::Target;

use super::owned_test::OwnedTest;

/// One format for each memory layout.
const FORMATS: [&str; 4] = ["nv12", "yuv420p", "p010", "yuyv422"];

pub struct Axis {
    pub name: &'static str,
    /// The test's own value.
    pub value: String,
    /// Each value to try, with the test changed to use it, the simplest first.
    pub choices: Vec<(String, OwnedTest)>,
}

fn axis<T: Copy + ToString>(
    subject: &OwnedTest,
    name: &'static str,
    value: impl ToString,
    values: &[T],
    set: impl Fn(&mut Image, T),
) -> Axis {
    let choices = values.iter().map(|&value| (value.to_string(), subject.with_images(|image| set(image, value))));
    Axis { name, value: value.to_string(), choices: choices.collect() }
}

/// The test with built-in frames in place of the user's files, and with no golden. `None` if it has neither.
pub fn without_own_pictures(subject: &OwnedTest) -> Option<OwnedTest> {
    let pattern = subject.case.output.pattern(&subject.case.binding_spec.images);
    let drawn = |Image { frame, .. }: &mut Image| {
        if matches!(frame.content, Content::File { .. }) {
            frame.content = Content::Pattern { pattern, seed: 0 };
        }
    };
    subject.scenario.has_own_pictures().then(|| subject.with_images(drawn))
}

/// The axes of the frame, the sampler and the target.
pub fn of_scenario(subject: &OwnedTest) -> Vec<Axis> {
    let OwnedTest { case, scenario, .. } = subject;
    let Image { frame, sampler } = &scenario.images[0];
    let sole = |name, value: String, plain: &str, changed| Axis { name, value, choices: vec![(plain.into(), changed)] };
    let pattern = case.output.pattern(&case.binding_spec.images);
    let is_drawn = |image: &&Image| matches!(image.frame.content, Content::Pattern { .. });
    let formats = FORMATS.map(|name| name.parse::<Format>().expect("the table names real formats"));
    let fits = |format: &Format| {
        subject.images().iter().all(|image| is_drawn(image) && Picture::misfit(*format, image.frame.size).is_none())
    };
    let plain_target = Target { size: frame.size, uv: [0.0, 1.0] };
    let Target { size, uv: [from, to] } = scenario.target;
    let models = [ColourModel::Bt709, ColourModel::Bt601, ColourModel::Bt2020, ColourModel::RgbIdentity];
    let filters = [Filter::Nearest, Filter::Linear];
    vec![
        sole("earlier draw", "one".into(), "none", subject.with_scenario(|scenario| scenario.earlier = None)),
        sole(
            "target",
            format!("{size}, uv {from} to {to}"),
            "one to one",
            subject.with_scenario(|scenario| scenario.target = plain_target),
        ),
        Axis {
            name: "content",
            value: "a file".to_owned(),
            choices: without_own_pictures(subject).map(|public| (pattern.to_string(), public)).into_iter().collect(),
        },
        sole(
            "pipeline",
            scenario.pipeline.to_string(),
            "whole",
            subject.with_scenario(|scenario| scenario.pipeline = PipelinePath::Whole),
        ),
        axis(subject, "source", frame.source, &[FrameSource::Upload], |image, source| image.frame.source = source),
        axis(subject, "layers", frame.layers, &[1], |image, _| (image.frame.layers, image.frame.layer) = (1, 0)),
        axis(subject, "tiling", frame.tiling, &[Tiling::Optimal], |image, tiling| image.frame.tiling = tiling),
        axis(subject, "disjoint", true, &[false], |image, disjoint| image.frame.disjoint = disjoint),
        axis(subject, "swap_chroma", true, &[false], |image, swap| image.sampler.swap_chroma = swap),
        axis(subject, "explicit", true, &[false], |image, explicit| image.sampler.force_explicit = explicit),
        axis(subject, "format", frame.format, &formats.into_iter().filter(fits).collect_vec(), |image, format| {
            image.frame.format = format
        }),
        axis(subject, "model", sampler.model, &models, |image, model| image.sampler.model = model),
        axis(subject, "range", sampler.range, &[Range::Narrow, Range::Full], |image, range| {
            image.sampler.range = range
        }),
        axis(
            subject,
            "siting",
            sampler.siting.iter().dedup().join(" and "),
            &[Siting::Cosited, Siting::Midpoint],
            |image, siting| image.sampler.siting = [siting; 2],
        ),
        // Both filters change together, since many devices cannot set them separately.
        axis(
            subject,
            "filter",
            [sampler.filter, sampler.chroma_filter].iter().dedup().join(", chroma "),
            &filters,
            |image, filter| (image.sampler.filter, image.sampler.chroma_filter) = (filter, filter),
        ),
    ]
}

/// For each flag, define or step: its text as typed, and the test without it.
pub fn without_each_flag(subject: &OwnedTest) -> Vec<(String, OwnedTest)> {
    let build = &subject.variant.build;
    let mut others = Vec::new();
    let mut start = 0;
    // A flag goes together with the values that follow it.
    for words in build.flags.chunk_by(|_, next| !next.starts_with('-')) {
        let flags = [&build.flags[..start], &build.flags[start + words.len()..]].concat();
        others.push((words.join(" "), Build { flags, ..build.clone() }));
        start += words.len();
    }
    for define in &build.defines {
        let defines = build.defines.iter().filter(|other| *other != define).cloned().collect();
        others.push((format!("-D{define}"), Build { defines, ..build.clone() }));
    }
    if build.route != Route::Direct {
        others.push(("-emit-spirv-via-glsl".to_owned(), Build { route: Route::Direct, ..build.clone() }));
    }
    for shorter in build.shortened() {
        let programs: Vec<_> = build.then[shorter.then.len()..].iter().map(|step| step.program()).collect();
        others.push((programs.join(" then "), shorter));
    }
    others.into_iter().map(|(typed, build)| (typed, subject.with_build(build))).collect()
}

/// The test with smaller frames, the smallest first. A file's picture keeps its top left corner.
pub fn smaller(subject: &OwnedTest) -> impl Iterator<Item = OwnedTest> {
    let now = subject.scenario.images[0].frame.size;
    let sides = std::iter::successors(Some(2), |side| Some(side * 2));
    sides.take_while(move |&side| side < now.width.max(now.height)).map(|side: u32| {
        subject.with_images(|Image { frame, .. }| {
            frame.size = Size::new(frame.size.width.min(side), frame.size.height.min(side));
            if let Content::File { picture, .. } = &mut frame.content {
                *picture = Arc::new(Picture::from_fn(frame.format, frame.size, |at, x, y| picture.code(at, x, y)));
            }
        })
    })
}
