//! Keeps a replay small. Some hundreds of draws probe a shader, which at a film's size takes minutes on a software driver.

use std::collections::BTreeMap;

use chromacheck_core::model::Size;
use chromacheck_oracle::reference::Fault;
use chromacheck_spirv::planner::Value;

pub const SMALL: Size = Size::new(64, 64);
/// The largest frame or target of the program's own that a replay takes.
pub const MOST_AREA: usize = 128 * 128;

/// With the sides of `sizes` and of their chroma, and the reciprocals of those, as they are in a small replay.
pub fn resized(values: &BTreeMap<String, Value>, sizes: [Size; 2]) -> BTreeMap<String, Value> {
    let sides = sizes.iter().flat_map(|size| [size.width, size.height]).map(f64::from);
    let forms = [|side: f64| side, |side: f64| side.recip(), |side| side / 2.0, |side| 2.0 / side, |side| side - 1.0];
    let pairs = itertools::iproduct!(forms, sides).map(|(form, side)| (form(side), form(SMALL.width.into())));
    let number =
        |number: &f64| pairs.clone().find(|(own, _)| (number / own - 1.0).abs() < 1e-6).map_or(*number, |it| it.1);
    let value = |value: &Value| match value {
        Value::Numbers(numbers) => Value::Numbers(numbers.iter().map(number).collect()),
        other => other.clone(),
    };
    values.iter().map(|(name, own)| (name.clone(), value(own))).collect()
}

/// Whether values that were meant for other sizes could bring this about. They cannot change a matrix.
pub fn can_cause(fault: Fault) -> bool {
    fault.entry().is_degenerate && fault != Fault::Grey
        || matches!(
            fault,
            Fault::WrongSiting | Fault::Misplaced | Fault::Undrawn | Fault::NotANumber | Fault::Transparent
        )
}
