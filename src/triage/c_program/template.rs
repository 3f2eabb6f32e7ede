//! The C templates from which every reproducer is assembled.

use std::collections::BTreeSet;

use itertools::Itertools;

pub const MAKEFILE: &str = include_str!("templates/Makefile");
pub const UNDER_SHIM: &str = include_str!("templates/under-shim.sh");
pub const CMAKE_LISTS: &str = include_str!("templates/CMakeLists.txt");

const FRAGMENTS: [&str; 15] = [
    include_str!("templates/prelude.c"),
    include_str!("templates/device.c"),
    include_str!("templates/objects.c"),
    include_str!("templates/memory.c"),
    include_str!("templates/images.c"),
    include_str!("templates/video.c"),
    include_str!("templates/geometry.c"),
    include_str!("templates/target.c"),
    include_str!("templates/layout.c"),
    include_str!("templates/descriptors.c"),
    include_str!("templates/pipelines.c"),
    include_str!("templates/rays.c"),
    include_str!("templates/judge.c"),
    include_str!("templates/statistics.c"),
    include_str!("templates/main.c"),
];

/// An optional part of the templates, which mark it with `#ifdef USES_` and its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Part {
    Addresses,
    Box,
    BufferDescriptors,
    Compute,
    Conversions,
    DescriptorBuffer,
    DescriptorCounts,
    DescriptorSets,
    DescriptorWrites,
    Disjoint,
    ExtensionCommands,
    Features,
    FilledBuffers,
    FormatFeatures,
    FreeSiting,
    Geometry,
    InvalidModule,
    LinearVideo,
    LoadedBuffers,
    OptimalVideo,
    Pixels,
    Properties,
    PushDescriptors,
    Rays,
    RenderPass,
    Samplers,
    Statistics,
    StorageTarget,
    TargetBuffer,
    TargetImage,
    Tessellation,
    TexelBuffers,
    Textures,
    Triangle,
    Video,
}

impl Part {
    /// The other parts that this one's code calls.
    pub fn calls(self) -> &'static [Self] {
        match self {
            Self::Box | Self::Triangle => &[Self::Geometry],
            Self::Geometry => &[Self::Addresses, Self::ExtensionCommands, Self::FilledBuffers],
            Self::Rays => &[Self::Addresses, Self::ExtensionCommands],
            Self::DescriptorBuffer => {
                &[Self::Addresses, Self::ExtensionCommands, Self::Properties, Self::DescriptorCounts]
            }
            Self::DescriptorSets => &[Self::DescriptorWrites, Self::DescriptorCounts],
            Self::PushDescriptors => &[Self::DescriptorWrites, Self::ExtensionCommands],
            Self::LinearVideo => &[Self::Video],
            Self::OptimalVideo => &[Self::Video, Self::FilledBuffers],
            Self::Textures => &[Self::LoadedBuffers],
            Self::LoadedBuffers => &[Self::FilledBuffers],
            Self::Statistics => &[Self::ExtensionCommands, Self::Features],
            Self::FreeSiting => &[Self::FormatFeatures],
            _ => &[],
        }
    }
}

/// The fragments less the parts that are not used, with each `$NAME` filled in.
pub fn source(uses: &BTreeSet<Part>, fillings: &[(&str, String)]) -> String {
    let fill = |line: &str| match fillings.iter().find(|(name, _)| line.contains(name)) {
        Some((name, text)) => line.replace(name, text),
        None => line.to_owned(),
    };
    let lines = FRAGMENTS.iter().flat_map(|fragment| select(fragment, uses).chain([""]));
    let text = lines.dedup_by(|one, next| one.is_empty() && next.is_empty()).map(fill).join("\n");
    format!("{}\n", text.trim_end())
}

fn select<'a>(fragment: &'a str, uses: &'a BTreeSet<Part>) -> impl Iterator<Item = &'a str> {
    // Whether each enclosing `#ifdef` holds.
    let mut holding = Vec::new();
    fragment.lines().filter(move |&line| {
        match (line.strip_prefix("#ifdef USES_"), line) {
            (Some(name), _) => holding.push(uses.contains(&name.parse().expect("the templates name known parts"))),
            (_, "#else") => *holding.last_mut().expect("the templates nest properly") ^= true,
            (_, "#endif") => drop(holding.pop()),
            _ => return holding.iter().all(|&holds| holds),
        }
        false
    })
}
