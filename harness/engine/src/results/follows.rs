//! Which properties of the charts a failure of `play` follows, as in "every full-range chart".

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use chromacheck_oracle::reference::Fault;

use super::properties::{Properties, Property};
use super::record::{Status, TestResult};

/// With more kinds of chart than this, a sentence is no better than the table.
const MOST_KINDS: usize = 3;
/// Far more than the suite has. Trying every kind takes too long for an edited file with thousands.
const MOST_CHARTS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Symptom {
    Fault(Fault),
    /// What happened, where no fault is named.
    Status(Status),
}

impl Symptom {
    fn of(result: &TestResult) -> Vec<Self> {
        match result.fault {
            _ if !result.status.is_bad() => Vec::new(),
            None => vec![Self::Status(result.status)],
            first => first.into_iter().chain(result.second_fault).map(Self::Fault).collect(),
        }
    }

    /// Whether `result` shows that its chart is free of this. A picture that fits badly may hide any fault, and
    /// one with two may hide a third.
    fn is_ruled_out_by(self, result: &TestResult) -> bool {
        let can_tell = match self {
            Self::Fault(fault) => {
                let is_unsure = result.screenshot.as_ref().is_some_and(|shot| !shot.confident);
                let may_hide = is_unsure || result.has_fault(Fault::Unexplained) || result.second_fault.is_some();
                result.ending.has_picture() && !may_hide && !result.unseen.contains(&fault)
            }
            Self::Status(_) => result.status != Status::Skip,
        };
        can_tell && !Self::of(result).contains(&self)
    }
}

/// The charts that have one of these values for each of these properties.
#[derive(Clone)]
struct Kind<'a>(Vec<(Property, Vec<&'a str>)>);

impl Kind<'_> {
    fn has(&self, chart: &Properties) -> bool {
        self.0.iter().all(|(property, values)| chart.get(property).is_some_and(|own| values.contains(&own.as_str())))
    }

    fn words(&self) -> usize {
        self.0.iter().map(|(_, values)| values.len()).sum()
    }

    fn in_words(&self) -> String {
        let (plain, choices): (Vec<_>, Vec<_>) = self.0.iter().partition(|(_, values)| values.len() == 1);
        let before: String = plain.iter().map(|(_, values)| format!("{} ", values[0])).collect();
        let mut choices = choices.iter().map(|(_, values)| values.join(" or "));
        match (before.is_empty(), choices.len()) {
            (_, 0) => format!("every {before}chart"),
            (true, 1) => format!("every {} chart", choices.join("")),
            _ => format!("every {before}chart that is {}", choices.join(", and ")),
        }
    }
}

/// Sets `follows` in each failure of a chart.
pub fn explain(results: &mut [TestResult]) {
    let charts = results.iter().filter(|result| !result.chart.is_empty()).take(MOST_CHARTS + 1).collect_vec();
    if charts.is_empty() || charts.len() > MOST_CHARTS {
        return;
    }
    let symptoms: BTreeSet<_> = charts.iter().flat_map(|result| Symptom::of(result)).collect();
    let accounts: BTreeMap<_, _> = symptoms.into_iter().filter_map(|it| Some((it, account(it, &charts)?))).collect();
    for result in results.iter_mut().filter(|result| !result.chart.is_empty()) {
        let own = Symptom::of(result);
        let sentence = |symptom: &Symptom| match (symptom, accounts.get(symptom)?) {
            (Symptom::Fault(fault), account) if own.len() > 1 => Some(format!("{fault}: {account}")),
            (_, account) => Some(account.clone()),
        };
        result.follows = own.iter().filter_map(sentence).reduce(|one, other| format!("{one}; {other}"));
    }
}

/// The fewest and simplest kinds that take in the charts with the symptom, and none that is free of it.
fn account(symptom: Symptom, charts: &[&TestResult]) -> Option<String> {
    let having = charts.iter().filter(|it| Symptom::of(it).contains(&symptom)).map(|it| &it.chart).collect_vec();
    let free = charts.iter().filter(|it| symptom.is_ruled_out_by(it)).map(|it| &it.chart).collect_vec();
    if having.len() + free.len() < 2 {
        return None;
    }
    let mut kinds = kinds_among(&having);
    kinds.retain(|kind| !free.iter().any(|chart| kind.has(chart)));
    let (mut left, mut chosen) = (having.clone(), Vec::new());
    while chosen.len() < MOST_KINDS {
        let count = |kind: &Kind| left.iter().filter(|chart| kind.has(chart)).count();
        // A kind that takes two properties to describe one chart explains nothing.
        let useful = kinds.iter().filter(|kind| count(kind) > 1 || count(kind) == 1 && kind.words() <= 1);
        let best = useful.min_set_by_key(|kind| (Reverse(count(kind)), kind.words()));
        let Some(first) = best.first() else { break };
        left.retain(|chart| !first.has(chart));
        chosen.push(best);
    }
    if chosen.is_empty() {
        return None;
    }
    let ran = charts.iter().filter(|it| it.status != Status::Skip);
    let taken_in = ran.filter(|it| chosen.iter().any(|best| best[0].has(&it.chart))).count();
    let proviso = if taken_in > having.len() - left.len() { " that can show it" } else { "" };
    // The suite cannot tell apart two properties that always go together, so both are named.
    let rival = match &chosen[..] {
        [best] if best[0].words() == 1 && left.is_empty() => {
            best.get(1).map(|kind| format!(", or else {}", kind.in_words()))
        }
        _ => None,
    };
    let sentence = chosen.iter().map(|best| best[0].in_words()).join(", and ");
    let rest = if left.is_empty() { String::new() } else { format!(", and {} more", left.len()) };
    Some(format!("{sentence}{proviso}{rest}{}", rival.unwrap_or_default()))
}

/// Each kind of up to two properties with up to two values each, from the values that `charts` have.
fn kinds_among<'a>(charts: &[&'a Properties]) -> Vec<Kind<'a>> {
    let pairs: BTreeSet<_> = charts.iter().copied().flatten().map(|(key, value)| (*key, value.as_str())).collect();
    let conditions = pairs.into_iter().into_group_map().into_iter().sorted().flat_map(|(property, values)| {
        (1..=2).flat_map(move |count| values.clone().into_iter().combinations(count).map(move |it| (property, it)))
    });
    let conditions = conditions.collect_vec();
    let kinds = (0..=2).flat_map(|count| conditions.iter().cloned().combinations(count));
    kinds.filter(|kind| kind.iter().map(|(property, _)| property).all_unique()).map(Kind).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::EndingKind;

    /// From a chart's adjectives to its faults or its status.
    type Verdict = fn(&str) -> &'static str;

    /// What the first failure follows, among twelve charts.
    fn follows(verdict: Verdict) -> Option<String> {
        let all = itertools::iproduct!(["BT.601", "BT.709", "BT.2020"], ["narrow-range", "full-range"], [8, 10]);
        let result = |(matrix, range, bits)| {
            let values = [matrix, range, &*format!("{bits}-bit"), if bits == 8 { "H.264" } else { "HEVC" }];
            let keys = [Property::Matrix, Property::Range, Property::Depth, Property::Codec];
            let chart = keys.into_iter().zip(values.map(str::to_owned)).collect();
            let verdict = verdict(&values.join(" "));
            let mut faults = verdict.split('+').filter_map(|name| name.parse().ok());
            let (fault, second_fault) = (faults.next(), faults.next());
            let (status, ending) = match verdict.parse() {
                Ok(Status::Pass) => (Status::Pass, EndingKind::Right),
                Ok(status) => (status, EndingKind::NotShown),
                Err(_) => (Status::Fail, EndingKind::Wrong),
            };
            TestResult { chart, status, ending, fault, second_fault, ..TestResult::default() }
        };
        let mut results = all.map(result).collect_vec();
        explain(&mut results);
        assert!(results.iter().all(|it| it.status.is_bad() || it.follows.is_none()));
        results.into_iter().find(|it| it.status.is_bad()).unwrap().follows
    }

    #[test]
    fn a_failure_follows_the_simplest_properties_that_set_it_apart() {
        let rows: [(Verdict, &str); 8] = [
            (|_| "black", "every chart"),
            (
                |it| if it.contains("601") || it.contains("709 full-range 8") { "black" } else { "pass" },
                "every BT.601 chart, and 1 more",
            ),
            (|it| if it.contains("full") { "wrong-range" } else { "pass" }, "every full-range chart"),
            (|it| if it.contains("601") { "pass" } else { "wrong-matrix" }, "every BT.2020 or BT.709 chart"),
            (|it| if it.contains("full-range 10") { "crash" } else { "pass" }, "every full-range 10-bit chart"),
            (|it| if it.contains("10") { "timeout" } else { "pass" }, "every 10-bit chart, or else every HEVC chart"),
            (
                |it| if it.contains("full") || it.contains("601") { "black" } else { "pass" },
                "every full-range chart, and every BT.601 chart",
            ),
            (
                |it| match (it.contains("narrow"), it.contains("601")) {
                    (true, true) => "wrong-matrix+wrong-range",
                    (true, false) => "wrong-range",
                    (false, true) => "wrong-matrix",
                    (false, false) => "pass",
                },
                "wrong-matrix: every BT.601 chart; wrong-range: every narrow-range chart",
            ),
        ];
        for (verdict, sentence) in rows {
            assert_eq!(follows(verdict).as_deref(), Some(sentence));
        }
    }

    #[test]
    fn a_chart_with_no_picture_neither_shows_a_fault_nor_rules_it_out() {
        let verdict = |chart: &str| match (chart.contains("narrow"), chart.contains("10")) {
            (_, true) => "crash",
            (true, false) => "wrong-range",
            (false, false) => "pass",
        };
        assert_eq!(follows(verdict).as_deref(), Some("every narrow-range chart that can show it"));
    }

    #[test]
    fn a_failure_that_no_property_sets_apart_follows_none() {
        assert_eq!(follows(|it| if it.contains("BT.709 full-range 8") { "black" } else { "pass" }), None);
    }
}
