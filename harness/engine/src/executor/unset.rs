//! The values that a shader reads and the user did not give.

use std::fmt;

use itertools::Itertools;

use chromacheck_spirv::planner::{Plan, Unset, Value};

const MOST_NAMES: usize = 24;

/// A picture depends on these, though the application may give them other values.
#[derive(Clone, Copy)]
pub struct NotGiven<'a> {
    /// Each holds its default: zero, the identity in a square matrix, or a constant's own.
    pub unset: &'a [Unset],
    /// The guesses that it took to show the video.
    pub assumed: &'a [(String, Value)],
}

impl<'a> NotGiven<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        Self { unset: plan.unset(), assumed: plan.assumed() }
    }

    pub fn is_empty(self) -> bool {
        self.unset.is_empty() && self.assumed.is_empty()
    }
}

/// As `Assumed: gain=1. Not set: bias, fade`.
impl fmt::Display for NotGiven<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let assumed = self.assumed.iter().map(|(name, value)| format!("{name}={value}")).join(" ");
        let lists = [("Assumed", assumed), ("Not set", unset_names(self.unset))];
        let lists = lists.iter().filter(|(_, list)| !list.is_empty());
        write!(f, "{}", lists.map(|(label, list)| format!("{label}: {list}")).format(". "))
    }
}

pub fn unset_names<'a>(unset: impl IntoIterator<Item = &'a Unset>) -> String {
    let mut names = unset.into_iter().map(Unset::name);
    let listed = names.by_ref().take(MOST_NAMES).join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

/// The end of a sentence that says that the output shows too little of the video.
pub fn values_to_set(plan: &Plan) -> String {
    match NotGiven::of(plan) {
        none if none.is_empty() => {
            "; the shader has no value left to set, so look at its defines and at the values given".to_owned()
        }
        some => format!(". Set what the application would, with `values` in a case or --set NAME=VALUE. {some}"),
    }
}
