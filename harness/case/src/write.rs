//! A case as YAML that loads back to the same tests.

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_saphyr::{FlowSeq, LitStr};

use chromacheck_compilers::{Build, Route, Source};
use chromacheck_core::frame::raw::Alignment;
use chromacheck_core::model::{AddressMode, DescriptorModel, Siting, text};
use chromacheck_core::request::{FrameSource, Needs, PipelinePath, Tiling};
use chromacheck_oracle::reference::Swizzle;
use chromacheck_spirv::planner::{ImageRef, LayoutEntry, Value};

use super::{Case, Content, Expect, Frame, Image, Output, Recorded, Scenario, Unstated, Variant};

/// The files that the YAML names, relative to it. The caller puts them there.
pub struct FileNames<'a> {
    /// `None` writes the source into the YAML, which cannot hold a SPIR-V binary.
    pub shader: Option<&'a str>,
    pub vertex: Option<&'a str>,
    /// Names the raw file for a frame that is not a pattern. The file holds `frame::pack` of its picture.
    pub frame: &'a dyn Fn(&Frame) -> String,
    /// `None` leaves the expected picture to the reference.
    pub golden: Option<&'a str>,
}

/// The YAML for all of the case's variants, with one scenario.
pub fn yaml(case: &Case, scenario: &Scenario, files: &FileNames) -> String {
    let Case { binding_spec, .. } = case;
    let defines = shared_defines(case);
    let compiler = |variant| compiler(variant, defines.len());
    let vertex = case.vertex.as_ref().map(|(source, variant)| {
        shader(source, files.vertex).into_iter().chain([("compiler", Some(compiler(variant)))]).collect()
    });
    let sole = scenario.images.iter().exactly_one().ok().map(|image| settings(image, scenario.unstated, files));
    let changes = |changed: &Option<Vec<Image>>| Some(changes(&scenario.images, changed.as_ref()?, files));
    let optional = case.optional.iter().map(|(needs, define)| {
        Node::from_iter(requirements(needs).into_iter().chain([("define", Some(word(define)))]))
    });
    let is_default = case.output == Output::Swizzle(Swizzle::RGBA) && sole.is_some() && case.stream.is_none();
    let stream =
        case.stream.map(|it| Node::from_iter([("model", Some(word(it.model))), ("range", Some(word(it.range)))]));
    let values = |is_assumed: bool| {
        let own = binding_spec.values.iter().filter(|(name, _)| binding_spec.assumed.contains(*name) == is_assumed);
        let node = |value: &Value| match value {
            Value::Numbers(numbers) => Node::numbers(numbers.iter().copied()),
            Value::Identity | Value::Layout(_) | Value::Uv => word(value),
        };
        Node::Map(own.map(|(name, value)| (name.clone(), node(value))).collect()).filled()
    };
    let target = [
        ("size", (!scenario.is_one_to_one()).then(|| word(scenario.target.size))),
        ("uv", (scenario.target.uv != [0.0, 1.0]).then(|| Node::numbers(scenario.target.uv.map(f64::from)))),
    ];
    let document = Node::from_iter([
        ("description", (!case.description.is_empty()).then(|| word(&case.description))),
        ("shader", Some(Node::from_iter(shader(&case.source, files.shader)))),
        ("vertex", vertex),
        ("compilers", Some(Node::List(case.variants.iter().map(compiler).collect()))),
        ("defines", words(defines)),
        ("ycbcr", images(case, scenario, files)),
        ("frame", sole.as_ref().and_then(|keys| section(keys, "frame", Setting::is_needed))),
        ("sampler", sole.as_ref().and_then(|keys| section(keys, "sampler", Setting::is_needed))),
        ("target", Node::from_iter(target).filled()),
        ("output", (!is_default).then(|| word(case.output))),
        ("stream", stream),
        ("visible", case.visible.map(word)),
        ("golden", files.golden.map(word)),
        ("layout", binding_spec.layout.as_ref().map(|layout| Node::List(layout.iter().map(layout_entry).collect()))),
        ("values", values(false)),
        ("assumed", values(true)),
        (
            "descriptors",
            (binding_spec.descriptors != DescriptorModel::default()).then(|| word(binding_spec.descriptors)),
        ),
        ("pipeline", (scenario.pipeline != PipelinePath::Whole).then(|| word(scenario.pipeline))),
        ("optional", Node::List(optional.collect()).filled()),
        (
            "after",
            changes(&scenario.earlier).map(|after| after.with("descriptors", case.earlier_descriptors.map(word))),
        ),
        ("inject", changes(&scenario.injected)),
        ("host", case.host_mistake.map(word)),
        ("execute", case.execute.then_some(Node::Flag(true))),
        ("pixels_only", case.pixels_only.then_some(Node::Flag(true))),
        ("recorded", (case.recorded != Recorded::default()).then(|| Node::Recorded(case.recorded.clone()))),
    ]);
    serde_saphyr::to_string(&document).expect("words, lists and mappings can be written")
}

type Entry = (&'static str, Option<Node>);

/// YAML whose keys keep their order.
#[derive(Clone, PartialEq)]
enum Node {
    Word(String),
    Literal(String),
    Flag(bool),
    Count(u64),
    Number(f64),
    /// A list on one line.
    Row(Vec<Node>),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
    Recorded(Recorded),
}

impl Node {
    fn numbers(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::Row(numbers.into_iter().map(Self::Number).collect())
    }

    fn with(mut self, key: &str, value: Option<Self>) -> Self {
        if let Self::Map(entries) = &mut self {
            entries.extend(value.map(|value| (key.to_owned(), value)));
        }
        self
    }

    fn filled(self) -> Option<Self> {
        let empty = [Self::Row(Vec::new()), Self::List(Vec::new()), Self::Map(Vec::new())];
        (!empty.contains(&self)).then_some(self)
    }

    /// A mapping whose only entry is `key` is written as that entry's value.
    fn shortened(self, key: &str) -> Self {
        match self {
            Self::Map(mut entries) if entries.len() == 1 && entries[0].0 == key => entries.remove(0).1,
            other => other,
        }
    }
}

impl FromIterator<Entry> for Node {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self::Map(entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect())
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Word(word) => word.serialize(to),
            Self::Literal(text) => LitStr(text).serialize(to),
            Self::Flag(flag) => flag.serialize(to),
            Self::Count(count) => count.serialize(to),
            Self::Number(number) => number.serialize(to),
            Self::Row(items) => FlowSeq(items).serialize(to),
            Self::List(items) => items.serialize(to),
            Self::Recorded(recorded) => recorded.serialize(to),
            Self::Map(entries) => to.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

fn word(value: impl ToString) -> Node {
    Node::Word(value.to_string())
}

fn words(values: &[impl ToString]) -> Option<Node> {
    Node::Row(values.iter().map(|value| word(value.to_string())).collect()).filled()
}

fn shader(source: &Source, file: Option<&str>) -> [Entry; 5] {
    [
        ("language", Some(word(source.language))),
        ("stage", Some(word(source.stage))),
        ("entry", source.entry.as_ref().map(word)),
        ("file", file.map(word)),
        ("source", file.is_none().then(|| Node::Literal(text::decode(&source.contents)))),
    ]
}

/// The defines that every build starts with. Written once for the whole case, they stay out of the tests' names.
fn shared_defines(case: &Case) -> &[String] {
    let variants = case.variants.iter().chain(case.vertex.iter().map(|(_, variant)| variant));
    let shared = variants.map(|variant| &variant.build.defines[..]).reduce(|shared, defines| {
        &shared[..shared.iter().zip(defines).take_while(|(one, other)| one == other).count()]
    });
    shared.unwrap_or_default()
}

fn compiler(variant: &Variant, shared_defines: usize) -> Node {
    let Variant { label, compiler, version, .. } = variant;
    let build = Build { defines: variant.build.defines[shared_defines..].to_vec(), ..variant.build.clone() };
    let is_labelled = Variant::new(compiler.clone(), build.clone()).label != *label;
    let version = version.as_ref().map(|version| Node::Map(vec![(build.kind.to_string(), word(version))]));
    let requires = requirements(&variant.needs).into_iter().chain([("compilers", version)]);
    let entry = Node::from_iter([
        ("name", Some(word(compiler))),
        ("label", label.split_once('+').filter(|_| is_labelled).map(|(_, own)| word(own))),
        ("flags", words(&build.flags)),
        ("defines", words(&build.defines)),
        ("route", (build.route != Route::default()).then(|| word(build.route))),
        ("then", words(&build.then)),
        ("requires", Node::from_iter(requires).filled()),
        ("expect", expectation(&variant.expect)),
    ]);
    entry.shortened("name")
}

fn requirements(needs: &Needs) -> [Entry; 2] {
    [("extensions", words(&needs.extensions)), ("features", words(&needs.features))]
}

fn expectation(expect: &Expect) -> Option<Node> {
    let declared = Node::from_iter([("rule", words(&expect.rules)), ("fault", expect.fault.map(word))]);
    if expect.compile_error { Some(word("compile-error")) } else { declared.filled() }
}

fn layout_entry(entry: &LayoutEntry) -> Node {
    Node::from_iter([
        ("set", Some(Node::Count(entry.slot.set.into()))),
        ("binding", Some(Node::Count(entry.slot.binding.into()))),
        ("type", Some(word(entry.kind))),
        ("count", (entry.count != 1).then_some(Node::Count(entry.count.into()))),
        ("immutable", entry.immutable.map(Node::Flag)),
    ])
}

fn images(case: &Case, scenario: &Scenario, files: &FileNames) -> Option<Node> {
    let entry = |((reference, image), shown): ((&ImageRef, &Image), &bool)| {
        let (name, planes) = match reference {
            ImageRef::Only => (None, None),
            ImageRef::Variable { variable, element: None } => (Some(word(variable)), None),
            ImageRef::Variable { variable, element: Some(at) } => (Some(word(format!("{variable}[{at}]"))), None),
            ImageRef::Planes(planes) => (None, Some(planes)),
            ImageRef::Converted(variable) => (variable.as_ref().map(word), None),
        };
        let own = if scenario.images.len() > 1 { settings(image, scenario.unstated, files) } else { Vec::new() };
        let entry = Node::from_iter([
            ("image", name),
            ("planes", planes.and_then(|planes| words(planes.variables()))),
            ("upload", planes.and_then(|planes| words(planes.uploads()))),
            ("first_pass", matches!(reference, ImageRef::Converted(_)).then_some(Node::Flag(true))),
            ("shown", (!shown).then_some(Node::Flag(false))),
            ("frame", section(&own, "frame", Setting::is_needed)),
            ("sampler", section(&own, "sampler", Setting::is_needed)),
        ]);
        entry.shortened("image").filled()
    };
    Node::List(case.binding_spec.images.iter().zip(&scenario.images).zip(&case.shown).filter_map(entry).collect())
        .filled()
}

/// One key of `frame` or `sampler`.
#[derive(PartialEq)]
struct Setting {
    section: &'static str,
    key: &'static str,
    value: Node,
    /// Whether the key can be omitted: it is seldom set, and has its default value.
    goes_unsaid: bool,
}

impl Setting {
    fn is_needed(&self) -> bool {
        !self.goes_unsaid
    }
}

fn settings(Image { frame, sampler }: &Image, unstated: Unstated, files: &FileNames) -> Vec<Setting> {
    let content = match &frame.content {
        Content::Pattern { pattern, seed } => {
            [("pattern", word(pattern), false), ("seed", Node::Count(*seed), *seed == 0)]
        }
        Content::File { .. } => [
            ("file", word((files.frame)(frame)), false),
            ("alignment", word(Alignment::High), frame.format.bits() == 8),
        ],
    };
    let shape = [("format", word(frame.format), false), ("size", word(frame.stated_size()), false)];
    let is_padded_file = matches!(frame.content, Content::File { .. }) && frame.stated_size() != frame.size;
    let shape = shape.into_iter().chain(is_padded_file.then(|| ("coded_size", word(frame.size), false)));
    let memory = [
        ("tiling", word(frame.tiling), frame.tiling == Tiling::Optimal),
        ("disjoint", Node::Flag(frame.disjoint), !frame.disjoint),
        ("source", word(frame.source), frame.source == FrameSource::Upload),
        ("layers", Node::Count(frame.layers.into()), frame.layers == 1),
        ("layer", Node::Count(frame.layer.into()), frame.layer == 0),
    ];
    let siting = |[x, y]: [Siting; 2]| {
        if x == y { word(x) } else { Node::from_iter([("x", Some(word(x))), ("y", Some(word(y)))]) }
    };
    let misuse = sampler.misuse;
    let state = [
        ("model", word(sampler.model), false),
        ("range", word(sampler.range), false),
        ("siting", siting(sampler.siting), unstated.siting),
        ("filter", word(sampler.filter), unstated.filters),
        ("chroma_filter", word(sampler.chroma_filter), unstated.filters),
        ("explicit", Node::Flag(sampler.force_explicit), !sampler.force_explicit),
        ("swap_chroma", Node::Flag(sampler.swap_chroma), !sampler.swap_chroma),
        ("address_mode", word(misuse.address_mode), misuse.address_mode == AddressMode::ClampToEdge),
        ("anisotropy", Node::Count(misuse.anisotropy.into()), misuse.anisotropy == 0),
    ];
    let view = [
        misuse.view_model.map(|model| ("view_model", word(model), false)),
        misuse.view_range.map(|range| ("view_range", word(range), false)),
        misuse.view_siting.map(|both| ("view_siting", siting(both), false)),
    ];
    let state = state.into_iter().chain(view.into_iter().flatten());
    let of = |section| move |(key, value, goes_unsaid)| Setting { section, key, value, goes_unsaid };
    shape.chain(content).chain(memory).map(of("frame")).chain(state.map(of("sampler"))).collect()
}

fn section(settings: &[Setting], name: &str, is_wanted: impl Fn(&Setting) -> bool) -> Option<Node> {
    let wanted = settings.iter().filter(|setting| setting.section == name && is_wanted(setting));
    wanted.map(|setting| (setting.key, Some(setting.value.clone()))).collect::<Node>().filled()
}

/// The keys for `after` or `inject`. They apply to every image, so they are the settings that all images have
/// afterwards and some lacked before.
fn changes(before: &[Image], after: &[Image], files: &FileNames) -> Node {
    let [before, after] =
        [before, after].map(|images| images.iter().map(|it| settings(it, Unstated::default(), files)).collect_vec());
    let is_in_all = |images: &[Vec<Setting>], setting: &Setting| images.iter().all(|image| image.contains(setting));
    let is_change = |setting: &Setting| is_in_all(&after, setting) && (before == after || !is_in_all(&before, setting));
    ["frame", "sampler"].into_iter().map(|name| (name, section(&after[0], name, is_change))).collect()
}
