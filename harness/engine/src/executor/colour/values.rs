//! Whether a finding rests on a value that the user did not give.

use std::collections::BTreeMap;

use itertools::Itertools;

use chromacheck_spirv::planner::Value;

use crate::executor::unset::NotGiven;

/// With more than this many, trying others would take too long, and the finding is taken to rest on them.
const MOST_OPEN: usize = 16;

/// A value that the product chose: by default, or to make the video show.
pub struct Open {
    pub name: String,
    pub value: Value,
}

pub fn open_values(NotGiven { unset, assumed }: NotGiven) -> Vec<Open> {
    let unset = unset.iter().map(|unset| Open { name: unset.name().to_owned(), value: unset.default.clone() });
    assumed.iter().cloned().map(|(name, value)| Open { name, value }).chain(unset).collect()
}

/// What one trial with other values gave.
#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    /// The values do not fit the shader.
    Unfit,
    /// The same finding, or no video to find anything in.
    Same,
    Different,
}

/// The values that the finding may rest on. Empty if it stands whatever they are.
pub fn decisive<E>(
    open: &[Open],
    mut trial: impl FnMut(BTreeMap<String, Value>) -> Result<Trial, E>,
) -> Result<Vec<&Open>, E> {
    let all = || open.iter().collect_vec();
    if open.len() > MOST_OPEN {
        return Ok(all());
    }
    let (mut decisive, mut ones) = (Vec::new(), BTreeMap::new());
    for one @ Open { name, value } in open {
        let mut with = |other: &Value| {
            if other == value { Ok(Trial::Same) } else { trial([(name.clone(), other.clone())].into()) }
        };
        let changes = match value {
            Value::Numbers(numbers) => {
                let filled = |number| Value::Numbers(vec![number; numbers.len()]);
                ones.insert(name.clone(), filled(1.0));
                match with(&filled(0.5))? {
                    Trial::Different => true,
                    // What takes no fraction may choose among several paths.
                    Trial::Unfit => any_differs([0.0, 1.0, 2.0, 3.0, 4.0].map(filled), with)?,
                    Trial::Same => any_differs([filled(0.0), filled(1.0), skewed(numbers.len())], with)?,
                }
            }
            // A matrix's size is not known here, and a look-up table takes one colour.
            Value::Identity => any_differs([16, 12, 9, 4].map(skewed), with)?,
            // Any finding may come of reading an output buffer the wrong way.
            Value::Layout(_) | Value::Uv => true,
        };
        decisive.extend(changes.then_some(one));
    }
    // A path may take two values at once to reach.
    Ok(if decisive.is_empty() && ones.len() > 1 && trial(ones)? == Trial::Different { all() } else { decisive })
}

fn any_differs<E>(
    values: impl IntoIterator<Item = Value>,
    mut with: impl FnMut(&Value) -> Result<Trial, E>,
) -> Result<bool, E> {
    values.into_iter().map(|value| with(&value)).process_results(|mut trials| trials.contains(&Trial::Different))
}

/// Numbers that make a vector or a matrix with no symmetry.
fn skewed(count: usize) -> Value {
    Value::Numbers((0..count).map(|at| 0.1 + (at * at % 7) as f64 / 10.0).collect())
}
