//! The C templates from which every reproducer is assembled.

use std::collections::BTreeSet;

use itertools::Itertools;
use regex::Regex;

pub const MAKEFILE: &str = include_str!("templates/Makefile");
pub const UNDER_SHIM: &str = include_str!("templates/under-shim.sh");
pub const CMAKE_LISTS: &str = include_str!("templates/CMakeLists.txt");
pub const GLES_MAKEFILE: &str = include_str!("templates/gles/Makefile");

pub const OF_GLES: [&str; 5] = [
    include_str!("templates/gles/prelude.c"),
    include_str!("templates/common.c"),
    include_str!("templates/gles/objects.c"),
    include_str!("templates/judge.c"),
    include_str!("templates/gles/main.c"),
];

pub const OF_VULKAN: [&str; 20] = [
    include_str!("templates/prelude.c"),
    include_str!("templates/common.c"),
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
    include_str!("templates/shader_objects.c"),
    include_str!("templates/sources.c"),
    include_str!("templates/planes.c"),
    include_str!("templates/decode.c"),
    include_str!("templates/judge.c"),
    include_str!("templates/statistics.c"),
    include_str!("templates/main.c"),
];

/// An optional part of the templates, which mark it with `#ifdef USES_` and its name. A whole function, structure or
/// macro needs no such mark, since [`source`] leaves out each one that nothing uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Part {
    Addresses,
    BufferDescriptors,
    Decode,
    ExternalImages,
    Geometry,
    Graphics,
    Imported,
    IndependentSets,
    Libraries,
    OtherQueues,
    Parts,
    Pixels,
    Rays,
    RenderPass,
    ShaderObjects,
    Statistics,
    Tessellation,
    TexelBuffers,
    UpdateTemplates,
}

impl Part {
    /// The other parts that this one's code calls.
    pub fn calls(self) -> &'static [Self] {
        match self {
            Self::Geometry | Self::Rays => &[Self::Addresses],
            Self::Imported => &[Self::ExternalImages],
            Self::ExternalImages => &[Self::Parts],
            Self::Decode => &[Self::OtherQueues],
            Self::RenderPass => &[Self::Graphics],
            _ => &[],
        }
    }
}

/// The fragments less the parts and the definitions that are not used, with each `$NAME` filled in.
pub fn source(fragments: &[&str], uses: &BTreeSet<Part>, fillings: &[(&str, String)]) -> String {
    let fill = |line: &str| match fillings.iter().find(|(name, _)| line.contains(name)) {
        Some((name, text)) => line.replace(name, text),
        None => line.to_owned(),
    };
    let lines = fragments.iter().flat_map(|fragment| select(fragment, uses).chain([""]));
    let text = without_unused(&lines.map(fill).join("\n"));
    format!("{}\n", text.lines().dedup_by(|one, next| one.is_empty() && next.is_empty()).join("\n").trim_end())
}

/// Removes each function, structure and macro that no later code names. So the templates define each above its uses.
fn without_unused(source: &str) -> String {
    let comment = r"/\*(?:[^*]|\*[^/])*\*/\n";
    let function = r"static [\w *]*?(\w+\()(?s:.*?)\n\}\n";
    let structure = r"(struct \w+) \{(?s:.*?)\n\};\n";
    let define = r"#define (\w+\(?)(?:.*\\\n)*.*\n";
    let definition = format!("(?m)^(?:{comment})?(?:{function}|{structure}|{define})");
    let definition = Regex::new(&definition).expect("the pattern is constant");
    let mut kept = source.to_owned();
    // From the end, so that what only a removed definition used is removed too.
    for found in definition.captures_iter(source).collect_vec().iter().rev() {
        let (place, (_, [name])) = (found.get_match().range(), found.extract());
        if !kept[place.end..].contains(name) {
            kept.replace_range(place, "");
        }
    }
    kept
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
