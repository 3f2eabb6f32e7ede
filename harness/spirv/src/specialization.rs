//! What follows from the values that a case gives a module's specialization constants.

use std::collections::HashMap;
use std::fmt;

use itertools::Itertools;

use super::constants::SpecConstant;
use super::dead_code::LiveCode;
use super::entry::EntryPoint;
use super::module::Module;
use super::operands::{Id, Operands};
use super::planner::{BindingSpec, Value};
use super::reflect::Reflection;
use super::resources::Variable;
use super::types::{Peeled, ScalarKind};

/// One specialization constant and its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its name among a case's values.
    label: String,
    kind: ScalarKind,
    bits: u32,
    origin: Origin,
    result: Id,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Given,
    Assumed,
    Default,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = match self.kind {
            ScalarKind::Float => f32::from_bits(self.bits).to_string(),
            ScalarKind::Signed => self.bits.cast_signed().to_string(),
            ScalarKind::Bool | ScalarKind::Unsigned | ScalarKind::Address => self.bits.to_string(),
        };
        let origin = match self.origin {
            Origin::Given => "",
            Origin::Assumed => " (assumed)",
            Origin::Default => " (its default)",
        };
        write!(f, "{}={value}{origin}", self.label)
    }
}

pub struct Specialization<'a> {
    module: &'a Module,
    entry: &'a EntryPoint,
    /// The Boolean and 32-bit constants. Nothing is concluded from the others.
    settings: Vec<Setting>,
}

impl<'a> Specialization<'a> {
    /// A constant that the case does not name has its default.
    pub fn new(module: &'a Module, reflection: &'a Reflection, case: &BindingSpec) -> Self {
        let constants = &reflection.spec_constants;
        let setting = |constant: &SpecConstant| {
            let place = format!("constant:{}", constant.id);
            // Constants that share an id are set together, by the name of any of them.
            let is_it = |typed: &str| constants.iter().any(|it| it.id == constant.id && it.is_called(typed));
            let (origin, given) = match case.values.iter().find(|(typed, _)| **typed == place || is_it(typed)) {
                Some((name, Value::Numbers(numbers))) if case.assumed.contains(name) => {
                    (Origin::Assumed, numbers.first())
                }
                Some((_, Value::Numbers(numbers))) => (Origin::Given, numbers.first()),
                Some((_, Value::Identity | Value::Layout(_) | Value::Uv)) | None => (Origin::Default, None),
            };
            let bits = match (given, constant.scalar.kind) {
                (Some(&number), ScalarKind::Float) => (number as f32).to_bits(),
                (Some(&number), _) => number as i64 as u32,
                (None, _) => constant.default as u32,
            };
            let label = constant.name.clone().unwrap_or(place);
            Setting { label, kind: constant.scalar.kind, bits, origin, result: constant.result }
        };
        Self {
            module,
            entry: &reflection.entry,
            settings: constants.iter().filter(|it| it.scalar.bits == 32).map(setting).collect(),
        }
    }

    /// Tells whether the instruction at an index may run.
    pub fn may_run(&self) -> impl Fn(usize) -> bool {
        let live = LiveCode::of(self.module, self.entry, known(&self.settings));
        move |index| live.contains(index)
    }

    /// The constants that keep the instruction at `index` from running, or `None` if it may run.
    pub fn why_dead(&self, index: usize) -> Option<Vec<Setting>> {
        let is_dead = |settings: &Vec<Setting>| !LiveCode::of(self.module, self.entry, known(settings)).contains(index);
        let all = Some(self.settings.clone()).filter(is_dead)?;
        Some(self.settings.iter().fold(all, |needed, setting| {
            Some(needed.iter().filter(|it| *it != setting).cloned().collect()).filter(is_dead).unwrap_or(needed)
        }))
    }

    /// The length of an array of descriptors. `None` if it depends on a constant that is not given, or has none.
    pub fn length(&self, array: &Variable) -> Option<u32> {
        let (array_type, _) = Peeled::behind(self.module, array.id).ok()?.arrays.into_iter().exactly_one().ok()?;
        let given = known(self.settings.iter().filter(|setting| setting.origin == Origin::Given));
        LiveCode::of(self.module, self.entry, given).value(self.module.definition(array_type)?.id(1))
    }
}

fn known<'s>(settings: impl IntoIterator<Item = &'s Setting>) -> HashMap<Id, u32> {
    settings.into_iter().map(|setting| (setting.result, setting.bits)).collect()
}
