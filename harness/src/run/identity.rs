//! Whether two sets of results can be parts of one run.

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::case::{Case, Content, Scenario, Test, Variant};
use crate::compile::{Source, included};
use crate::results::{Environment, Results};

/// Of all that the tests' results rest on, wherever the files lie.
pub fn digest(tests: &[Test]) -> String {
    let builds = tests.chunk_by(|a, b| std::ptr::eq(a.variant, b.variant)).map(|tests| {
        let Test { case, variant, .. } = tests[0];
        let Case { name, wishes, shown, output, earlier_descriptors, host_mistake, optional, execute, .. } = case;
        let shaders = (shader(&case.source, variant), case.vertex.as_ref().map(|(source, it)| shader(source, it)));
        let build = (name, shaders, wishes, shown, output, earlier_descriptors, host_mistake, optional, execute);
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{build:?}").as_bytes());
        let goldens = tests.iter().filter_map(|test| test.scenario.golden.as_deref());
        for png in goldens.unique_by(|golden| &golden.name).flat_map(|golden| &golden.png) {
            hasher.update(bytemuck::cast_slice(&png.pixels.values));
        }
        for test in tests {
            hasher.update(test.scenario.name.as_bytes()).update(b"\n");
        }
        for picture in
            tests.iter().flat_map(|test| files(test.scenario)).unique_by(|picture| std::ptr::from_ref(*picture))
        {
            std::hash::Hash::hash(picture, &mut Feeder(&mut hasher));
        }
        *hasher.finalize().as_bytes()
    });
    blake3::hash(&builds.sorted().collect_vec().concat()).to_hex()[..16].to_owned()
}

fn shader<'a>(source: &'a Source, variant: &'a Variant) -> impl std::fmt::Debug + 'a {
    let Variant { label, build, needs, version, expect, .. } = variant;
    let includes = included(source, &build.flags).iter().map(|file| file.short_digest()).sorted().collect_vec();
    (&source.contents, source.stage, &source.entry, includes, label, build, needs, version, expect)
}

fn files(scenario: &Scenario) -> impl Iterator<Item = &crate::frame::Picture> {
    scenario.images.iter().filter_map(|image| match &image.frame.content {
        Content::File { picture, .. } => Some(&**picture),
        Content::Pattern { .. } => None,
    })
}

/// Hands a value's bytes to a hash that is the same in every release of Rust.
struct Feeder<'a>(&'a mut blake3::Hasher);

impl std::hash::Hasher for Feeder<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.count()
    }
}

/// The error names the first difference. Two machines with the same model of device count as the same.
pub fn ensure_alike(ours: &Results, theirs: &Results) -> Result<()> {
    for ((what, ours), (_, theirs)) in facts(&ours.environment).into_iter().zip(facts(&theirs.environment)) {
        ensure!(ours == theirs, "the {what} differ: {ours}, against {theirs}");
    }
    ensure!(
        ours.run.suite == theirs.run.suite,
        "the suites differ: in their cases, their selection, their skips list or their optional compilers"
    );
    Ok(())
}

fn facts(Environment { harness, devices, compilers, .. }: &Environment) -> [(&str, String); 4] {
    let compilers = compilers.iter().map(|it| format!("{} {} ({:.8})", it.name, it.version, it.hash));
    [
        ("versions of chromacheck", harness.clone()),
        ("devices or drivers", devices.iter().map(|device| format!("{device} ({})", device.driver_info)).join("; ")),
        ("layers", devices.iter().map(|device| format!("[{}]", device.layers.join(" "))).join("; ")),
        ("compilers", { compilers }.join(" + ")),
    ]
}
