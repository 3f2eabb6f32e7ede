//! The descriptor layout: worked out from the variables, or the application's own checked against them.

use std::collections::BTreeMap;

use itertools::Itertools;

use chromacheck_core::model::{DescriptorKind, Slot};

use super::binding_spec::LayoutEntry;
use super::error::{PlanError, refuse};
use super::images::Images;
use crate::Variable;

/// The descriptor count for an unsized array. Every device has room for this many, and a few more.
const UNSIZED: u32 = 8;
const MAX_COUNT: u32 = 4096;
/// No device binds more.
const MAX_SETS: u32 = 32;

/// One binding, and the variables that see it.
pub struct Descriptor<'a> {
    pub slot: Slot,
    pub kind: DescriptorKind,
    pub count: u32,
    pub variables: Vec<&'a Variable>,
}

pub fn describe<'a>(
    variables: impl IntoIterator<Item = &'a Variable>,
    images: &Images,
    given: Option<&[LayoutEntry]>,
) -> Result<Vec<Descriptor<'a>>, PlanError> {
    let mut by_slot: BTreeMap<Slot, Vec<&Variable>> = BTreeMap::new();
    for variable in variables {
        by_slot.entry(variable.slot).or_default().push(variable);
    }
    let reflected = by_slot.into_iter().map(|(slot, variables)| reflect(slot, variables, images)).try_collect()?;
    let descriptors = match given {
        Some(entries) => fit(reflected, entries)?,
        None => reflected,
    };
    for Descriptor { slot, count, .. } in &descriptors {
        if *count > MAX_COUNT || slot.set >= MAX_SETS {
            refuse!(NotRunnable, "the binding {slot} is past the limits of {MAX_SETS} sets and {MAX_COUNT} elements");
        }
    }
    Ok(descriptors)
}

fn reflect<'a>(slot: Slot, variables: Vec<&'a Variable>, images: &Images) -> Result<Descriptor<'a>, PlanError> {
    let candidates = [variables[0].kind, DescriptorKind::CombinedImageSampler];
    let Some(kind) = candidates.into_iter().find(|kind| variables.iter().all(|it| kind.serves(it.kind))) else {
        let all = variables.iter().map(|it| format!("`{}` ({})", it.label(), it.kind)).unique().join(", ");
        refuse!(
            Misfit,
            "{all} collide on the binding {slot}, which has one descriptor type. Vulkan does not keep HLSL's b, t, s \
             and u registers apart: give each its own [[vk::binding]], or shift the registers"
        );
    };
    let named = images.0.iter().filter(|image| {
        image.variables.image.slot == slot || image.variables.samplers.iter().any(|sampler| sampler.slot == slot)
    });
    let unsized_count = named.filter_map(|image| image.element).fold(UNSIZED, |n, last| n.max(last.saturating_add(1)));
    let count = variables.iter().map(|variable| variable.count().unwrap_or(unsized_count)).fold(1, u32::max);
    Ok(Descriptor { slot, kind, count, variables })
}

fn fit<'a>(reflected: Vec<Descriptor<'a>>, entries: &[LayoutEntry]) -> Result<Vec<Descriptor<'a>>, PlanError> {
    if let Some(slot) = entries.iter().map(|entry| entry.slot).duplicates().next() {
        refuse!(Mistake, "`layout` has the binding {slot} twice");
    }
    let variables = reflected.into_iter().flat_map(|descriptor| descriptor.variables).collect_vec();
    let misfits = variables.iter().filter_map(|variable| misfit(variable, entries)).unique().join("; ");
    if !misfits.is_empty() {
        refuse!(Misfit, "the shader does not fit the layout: {misfits}");
    }
    let descriptors =
        entries.iter().filter(|entry| entry.count > 0).map(|&LayoutEntry { slot, kind, count, .. }| {
            let variables = variables.iter().copied().filter(|variable| variable.slot == slot).collect();
            Descriptor { slot, kind, count, variables }
        });
    // An unused acceleration structure would make the device need ray tracing for nothing.
    let matters = |it: &Descriptor| it.kind != DescriptorKind::AccelerationStructure || !it.variables.is_empty();
    Ok(descriptors.filter(matters).sorted_by_key(|descriptor| descriptor.slot).collect())
}

fn misfit(variable: &Variable, entries: &[LayoutEntry]) -> Option<String> {
    let at = |slot: Slot| entries.iter().find(|entry| entry.slot == slot);
    let (kind, needed) = (variable.kind, variable.count().unwrap_or(1));
    let found = match at(variable.slot) {
        None => "nothing".to_owned(),
        Some(entry) if !entry.kind.serves(kind) => format!("a {} descriptor", entry.kind),
        Some(entry) if entry.count < needed => {
            return Some(format!("{variable} needs {needed} descriptors, and the layout has {}", entry.count));
        }
        Some(_) => return None,
    };
    let swapped = Slot { set: variable.slot.binding, binding: variable.slot.set };
    let hint = at(swapped).filter(|entry| entry.kind.serves(kind)).map(|_| {
        format!(
            " ({swapped} would fit, so set and binding look swapped: the order is [[vk::binding({}, {})]], binding first)",
            swapped.binding, swapped.set
        )
    });
    Some(format!("{variable} needs a {kind} descriptor, and the layout has {found} there{}", hint.unwrap_or_default()))
}
