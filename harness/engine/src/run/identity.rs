//! Whether two sets of results can be parts of one run.

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use chromacheck_case::{Case, Content, Expect, Recorded, Scenario, Test, Variant};
use chromacheck_compilers::{Source, included};

use crate::results::{Environment, Results};

/// A digest of everything that the tests' results depend on, regardless of where the files are.
pub fn digest(tests: &[Test]) -> String {
    let builds = tests.chunk_by(|a, b| std::ptr::eq(a.variant, b.variant)).map(|tests| {
        let Test { case, variant, .. } = tests[0];
        // Every field is named, so that a new one cannot be forgotten. Variants and scenarios come from `tests`.
        let Case {
            name,
            description: _,
            source,
            vertex,
            variants: _,
            names_options: _,
            scenarios: _,
            binding_spec,
            shown,
            output,
            stream,
            visible,
            earlier_descriptors,
            host_mistake,
            optional,
            execute,
            pixels_only,
            recorded,
            is_built_in: _,
        } = case;
        let shaders = (shader(source, variant), vertex.as_ref().map(|(source, variant)| shader(source, variant)));
        let output = (output.to_string(), stream, visible);
        let build = (name, shaders, binding_spec, shown, output, earlier_descriptors, host_mistake, optional, execute);
        let mut hasher = blake3::Hasher::new();
        serde_json::to_writer(&mut hasher, &build).expect("it is plain data");
        if *pixels_only {
            hasher.update(b"pixels_only");
        }
        if *recorded != Recorded::default() {
            serde_json::to_writer(&mut hasher, recorded).expect("it is plain data");
        }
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
            std::hash::Hash::hash(picture, &mut Blake3Hasher(&mut hasher));
        }
        *hasher.finalize().as_bytes()
    });
    blake3::hash(&builds.sorted().collect_vec().concat()).to_hex()[..16].to_owned()
}

fn shader<'a>(source: &'a Source, variant: &'a Variant) -> impl Serialize + 'a {
    let Source { name: _, language, stage, entry, contents, folder: _, working_folder: _, embedded: _ } = source;
    let Variant {
        label,
        former_label: _,
        compiler,
        build,
        presence: _,
        version,
        needs,
        expect: Expect { rules, fault, compile_error },
    } = variant;
    let includes = included(source, &build.flags).iter().map(|file| file.short_digest()).sorted().collect_vec();
    (
        contents.short_digest(),
        language,
        stage,
        entry,
        includes,
        label,
        compiler,
        build,
        needs,
        version,
        rules,
        fault,
        compile_error,
    )
}

fn files(scenario: &Scenario) -> impl Iterator<Item = &chromacheck_core::frame::Picture> {
    scenario.images.iter().filter_map(|image| match &image.frame.content {
        Content::File { picture, .. } => Some(&**picture),
        Content::Pattern { .. } => None,
    })
}

/// Adapts `std::hash::Hash` to BLAKE3, which, unlike the standard hasher, is the same in every release of Rust.
struct Blake3Hasher<'a>(&'a mut blake3::Hasher);

impl std::hash::Hasher for Blake3Hasher<'_> {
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
        "the suites differ: in their cases, their selection, their skips list, their optional compilers or the \
         program that plays them"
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
