//! Upgrades results that the first release stored. It had no `ending` key, so only here is a message parsed.

use super::ending::SpecialEnding;
use super::record::{Status, TestResult};

pub fn recover_ending(result: &mut TestResult) {
    let TestResult { status, message, max_error, .. } = &*result;
    let told = match status {
        _ if result.ending.is_some() => return,
        Status::Error if message.starts_with("inconclusive") => SpecialEnding::Inconclusive,
        Status::Skip if message.starts_with("not rendered, only compiled") => SpecialEnding::NotRendered,
        _ if max_error.is_none() => return,
        _ if message.contains("fits the specification, but not the golden") => SpecialEnding::NotTheGolden,
        _ if message.contains("in the earlier draw, ") => SpecialEnding::WrongInEarlierDraw,
        _ => return,
    };
    result.ending = Some(told);
}
