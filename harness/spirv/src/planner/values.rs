//! The case's `values`: finding them by name, and turning numbers into bytes.

use std::collections::{BTreeMap, BTreeSet};

use half::f16;
use itertools::{Itertools, iproduct};

use chromacheck_core::model::{FloatLayout, words};

use super::binding_spec::Value;
use super::error::{PlanError, refuse};
use super::unset::{self, Unset};
use crate::types::Numeric;
use crate::{Scalar, ScalarKind};

/// Hands out the case's values, and records the names that the shader offers, what is unset, and the host set-up.
pub struct Values<'a> {
    given: &'a BTreeMap<String, Value>,
    taken: BTreeSet<&'a str>,
    valid: BTreeSet<String>,
    assumed: Vec<String>,
    unset: Vec<Unset>,
}

impl<'a> Values<'a> {
    pub fn new(given: &'a BTreeMap<String, Value>) -> Self {
        Self { given, taken: BTreeSet::new(), valid: BTreeSet::new(), assumed: Vec::new(), unset: Vec::new() }
    }

    /// The values whose names `fits` accepts. `label` is how to name the thing, for when a name is misspelt.
    pub fn take_all(&mut self, label: &str, fits: impl Fn(&str) -> bool) -> Vec<(&'a str, &'a Value)> {
        self.valid.insert(label.to_owned());
        let found = self.given.iter().filter(|(name, _)| fits(name));
        let found = found.map(|(name, value)| (name.as_str(), value)).collect_vec();
        self.taken.extend(found.iter().map(|(name, _)| name));
        found
    }

    /// The value of one thing and the name that it is given under, if the case gives one.
    pub fn take_one(
        &mut self,
        label: &str,
        fits: impl Fn(&str) -> bool,
    ) -> Result<Option<(&'a str, &'a Value)>, PlanError> {
        match self.take_all(label, fits)[..] {
            [(one, _), (other, _), ..] => refuse!(Mistake, "`values` sets `{label}` twice, as `{one}` and `{other}`"),
            ref found => Ok(found.first().copied()),
        }
    }

    pub fn assume(&mut self, sentence: String) {
        if !self.assumed.contains(&sentence) {
            self.assumed.push(sentence);
        }
    }

    pub fn note_unset(&mut self, unset: impl IntoIterator<Item = Unset>) {
        self.unset.extend(unset);
    }

    /// The assumed host set-up and what is unset, or an error if a value matched nothing in the shader.
    pub fn finish(self) -> Result<(Vec<String>, Vec<Unset>), PlanError> {
        match self.given.keys().find(|name| !self.taken.contains(name.as_str())) {
            None => Ok((self.assumed, unset::tidy(self.unset))),
            Some(name) if self.valid.is_empty() => {
                refuse!(Mistake, "`values` has `{name}`, but the shader has nothing to set")
            }
            Some(name) => {
                refuse!(Mistake, "{}", words::unknown("name in `values`:", name, self.valid.iter().map(String::as_str)))
            }
        }
    }
}

/// The value's numbers, which must be so many.
pub fn numbers<'v>(name: &str, components: usize, value: &'v Value) -> Result<&'v [f64], PlanError> {
    match value {
        Value::Numbers(numbers) if numbers.len() == components => Ok(numbers),
        Value::Numbers(numbers) => Err(wrong_length(name, components, numbers)),
        Value::Identity => Err(no_identity(name)),
        Value::Layout(layout) => Err(no_layout(name, *layout)),
        Value::Uv => Err(no_uv(name)),
    }
}

pub fn no_uv(name: &str) -> PlanError {
    PlanError::Mistake(format!("`{name}` takes numbers: only an input that is a vector of floats can be `uv`"))
}

pub fn no_layout(name: &str, layout: FloatLayout) -> PlanError {
    PlanError::Mistake(format!(
        "`{name}` takes numbers: only an array of floats that gets the picture can be `{layout}`"
    ))
}

/// The components of an identity matrix, column by column. One that is not square has its ones on the diagonal too.
pub fn identity(name: &str, numeric: Numeric) -> Result<Vec<f64>, PlanError> {
    let places = iproduct!(0..numeric.columns, 0..numeric.rows);
    let components = places.map(|(column, row)| f64::from(column == row));
    if numeric.columns > 1 { Ok(components.collect()) } else { Err(no_identity(name)) }
}

fn no_identity(name: &str) -> PlanError {
    PlanError::Mistake(format!("`{name}` takes numbers: only a matrix or a look-up table can be `identity`"))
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

/// The number that a scalar's bits stand for.
pub fn decode(scalar: Scalar, bits: u64) -> f64 {
    match (scalar.kind, scalar.bits) {
        (ScalarKind::Float, 16) => f16::from_bits(bits as u16).to_f64(),
        (ScalarKind::Float, 32) => f32::from_bits(bits as u32).into(),
        (ScalarKind::Float, _) => f64::from_bits(bits),
        (ScalarKind::Signed, width) => ((bits << (64 - width)).cast_signed() >> (64 - width)) as f64,
        _ => bits as f64,
    }
}

/// A value as a user would write it.
pub fn show(value: &[f64]) -> String {
    match value {
        [number] => number.to_string(),
        _ => format!("[{}]", value.iter().join(", ")),
    }
}
