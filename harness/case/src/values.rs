//! A case's `values` and `assumed`.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use chromacheck_spirv::planner::Value;
use chromacheck_yaml::document::{CaseDocument, ValueWord};
use chromacheck_yaml::syntax::Checked;

/// Every value, and the names of those that are assumed.
pub fn values(document: &CaseDocument) -> Checked<(BTreeMap<String, Value>, BTreeSet<String>)> {
    let mut values = BTreeMap::new();
    for (name, words) in document.values.iter().chain(&document.assumed).flatten() {
        let place = words.0[0].place;
        let value = value(&words.values().map(|word| word.0).collect_vec()).map_err(|error| place.mistake(error))?;
        let is_new = values.insert(name.clone(), value).is_none();
        place.require(is_new, format_args!("`{name}` is in `values`, so take it out of `assumed`"))?;
    }
    Ok((values, document.assumed.iter().flat_map(BTreeMap::keys).cloned().collect()))
}

pub fn value(words: &[ValueWord]) -> Result<Value, &'static str> {
    let number = |word: &ValueWord| match word {
        ValueWord::Number(number) => Ok(*number),
        ValueWord::Identity | ValueWord::Layout(_) | ValueWord::Uv => Err("a list holds numbers only"),
    };
    match words {
        [ValueWord::Identity] => Ok(Value::Identity),
        [ValueWord::Uv] => Ok(Value::Uv),
        [ValueWord::Layout(layout)] => Ok(Value::Layout(*layout)),
        _ => words.iter().map(number).try_collect().map(Value::Numbers),
    }
}
