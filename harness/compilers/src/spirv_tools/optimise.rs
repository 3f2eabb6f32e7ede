//! Completing spirv-opt's flags for a module.

use itertools::Itertools;

use chromacheck_core::model::{Blob, DescriptorKind, Slot};
use chromacheck_spirv::Module;

use crate::build::COMBINE;

pub fn completed(flags: &[String], module: &Blob) -> Vec<String> {
    let complete = |flag: &String| {
        if flag != COMBINE {
            return Some(flag.clone());
        }
        let shared = shared_bindings(module).unwrap_or_default();
        (!shared.is_empty()).then(|| format!("{COMBINE}={}", shared.iter().join(" ")))
    };
    flags.iter().filter_map(complete).collect()
}

fn shared_bindings(module: &Blob) -> anyhow::Result<Vec<Slot>> {
    let module = Module::parse(module)?;
    let entries: Vec<_> = module.entry_points(None, None)?.iter().map(|entry| module.reflect(entry)).try_collect()?;
    let slots_of = |kind| {
        let variables = entries.iter().flat_map(|reflection| &reflection.variables);
        variables.filter(move |variable| variable.kind == kind).map(|variable| variable.slot)
    };
    let has_sampler = |slot: &Slot| slots_of(DescriptorKind::Sampler).contains(slot);
    Ok(slots_of(DescriptorKind::SampledImage).filter(has_sampler).sorted().dedup().collect())
}
