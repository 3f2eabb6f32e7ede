//! The case's `values`: finding them by name, and turning numbers into bytes.

use std::collections::{BTreeMap, BTreeSet};

use half::f16;
use itertools::Itertools;

use chromacheck_core::model::words;

use super::binding_spec::Value;
use super::error::{PlanError, refuse};
use crate::{Scalar, ScalarKind};

/// Hands out the case's values, and records the names that the shader offers and the host set-up that was assumed.
pub struct Values<'a> {
    given: &'a BTreeMap<String, Value>,
    taken: BTreeSet<&'a str>,
    valid: BTreeSet<String>,
    assumed: Vec<String>,
}

impl<'a> Values<'a> {
    pub fn new(given: &'a BTreeMap<String, Value>) -> Self {
        Self { given, taken: BTreeSet::new(), valid: BTreeSet::new(), assumed: Vec::new() }
    }

    /// The values whose names `fits` accepts. `label` is how to name the thing, for when a name is misspelt.
    pub fn take_all(&mut self, label: &str, fits: impl Fn(&str) -> bool) -> Vec<(&'a str, &'a [f64])> {
        self.valid.insert(label.to_owned());
        let found = self.given.iter().filter(|(name, _)| fits(name));
        let found = found.map(|(name, value)| (name.as_str(), value.as_slice())).collect_vec();
        self.taken.extend(found.iter().map(|(name, _)| name));
        found
    }

    /// The value of a thing with that many components, if the case gives one.
    pub fn take(
        &mut self,
        label: &str,
        components: usize,
        fits: impl Fn(&str) -> bool,
    ) -> Result<Option<&'a [f64]>, PlanError> {
        match self.take_all(label, fits)[..] {
            [] => Ok(None),
            [(_, value)] if value.len() == components => Ok(Some(value)),
            [(name, value)] => Err(wrong_length(name, components, value)),
            [(one, _), (other, _), ..] => refuse!(Mistake, "`values` sets `{label}` twice, as `{one}` and `{other}`"),
        }
    }

    pub fn assume(&mut self, sentence: String) {
        if !self.assumed.contains(&sentence) {
            self.assumed.push(sentence);
        }
    }

    /// The assumed host set-up, or an error if a value matched nothing in the shader.
    pub fn finish(self) -> Result<Vec<String>, PlanError> {
        match self.given.keys().find(|name| !self.taken.contains(name.as_str())) {
            None => Ok(self.assumed),
            Some(name) if self.valid.is_empty() => {
                refuse!(Mistake, "`values` has `{name}`, but the shader has nothing to set")
            }
            Some(name) => {
                refuse!(Mistake, "{}", words::unknown("name in `values`:", name, self.valid.iter().map(String::as_str)))
            }
        }
    }
}

pub fn wrong_length(name: &str, components: usize, value: &[f64]) -> PlanError {
    let noun = if components == 1 { "number" } else { "numbers" };
    PlanError::Mistake(format!("`{name}` takes {components} {noun}, but `values` gives {}", value.len()))
}

/// The little-endian bytes of `number` as the scalar called `name`.
pub fn encode(name: &str, scalar: Scalar, number: f64) -> Result<Vec<u8>, PlanError> {
    let whole = |range: std::ops::Range<i128>| {
        if number.fract() != 0.0 || !range.contains(&(number as i128)) {
            let (least, most) = (range.start, range.end - 1);
            refuse!(Mistake, "`{name}` takes whole numbers from {least} to {most}, but `values` gives {number}");
        }
        Ok(number as i128 as u64)
    };
    let bits = match (scalar.kind, scalar.bits) {
        (ScalarKind::Float, 16) => f16::from_f64(number).to_bits().into(),
        (ScalarKind::Float, 32) => (number as f32).to_bits().into(),
        (ScalarKind::Float, _) => number.to_bits(),
        (ScalarKind::Bool, _) => whole(0..2)?,
        (ScalarKind::Signed, bits) => whole(-(1 << (bits - 1))..1 << (bits - 1))?,
        (ScalarKind::Unsigned | ScalarKind::Address, bits) => whole(0..1 << bits)?,
    };
    Ok(bits.to_le_bytes()[..scalar.bytes() as usize].to_vec())
}

/// A value as a user would write it.
pub fn show(value: &[f64]) -> String {
    match value {
        [number] => number.to_string(),
        _ => format!("[{}]", value.iter().join(", ")),
    }
}
