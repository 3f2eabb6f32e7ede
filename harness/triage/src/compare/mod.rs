//! What differs between two runs.

mod change;
mod devices;
mod page;
mod print;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use chromacheck_engine::results::{DeviceRecord, Environment, Results, TestResult};
use chromacheck_report::headline;

use change::{Kind, suspect};
use devices::Side;

pub use devices::sides;
pub use print::Form;

pub struct Comparison<'a> {
    environment: Vec<String>,
    /// The changed tests in groups, the most important first.
    groups: Vec<(Change, Vec<Entry<'a>>)>,
    unchanged: usize,
    /// For each run in which some device draws nothing, that no pixel was judged.
    caveats: Vec<String>,
}

/// What the tests of one group share.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Change {
    kind: Kind,
    was: String,
    now: String,
    suspect: Option<&'static str>,
    /// The device's name, left out when only one device is compared.
    device: Option<String>,
}

struct Entry<'a> {
    name: &'a str,
    detail: Option<String>,
    /// The old result and the new.
    results: [Option<&'a TestResult>; 2],
}

impl<'a> Comparison<'a> {
    pub fn new(runs: [&Results; 2], old: Vec<Side<'a>>, new: Vec<Side<'a>>) -> Self {
        let pairs = devices::pair(old, new);
        let tests = pairs.iter().flat_map(|pair| {
            let names = pair[0].tests.keys().merge(pair[1].tests.keys()).dedup();
            names.map(|name| change_of(pair, name, pairs.len() > 1))
        });
        let tests = tests.collect_vec();
        let unchanged = tests.iter().filter(|change| change.is_none()).count();
        let mut groups = tests.into_iter().flatten().into_group_map().into_iter().collect_vec();
        groups.sort_by(|(a, these), (b, those)| {
            (a.kind, Reverse(these.len()), a).cmp(&(b.kind, Reverse(those.len()), b))
        });
        let caveat = |(run, name): (&&Results, &str)| Some(format!("The {name} run: {}", run.note_on_pixels()?));
        let caveats = runs.iter().zip(["old", "new"]).filter_map(caveat).collect();
        Self { environment: environment_changes(runs, &pairs), groups, unchanged, caveats }
    }

    /// The groups of each kind, with the number of their tests.
    fn by_kind(&self) -> impl Iterator<Item = (Kind, usize, &[(Change, Vec<Entry<'a>>)])> {
        let kinds = self.groups.chunk_by(|(a, _), (b, _)| a.kind == b.kind);
        kinds.map(|groups| (groups[0].0.kind, groups.iter().map(|(_, entries)| entries.len()).sum(), groups))
    }

    /// As in `Fixes: 1. Unchanged: 2.`
    fn totals(&self) -> String {
        let counts = self.by_kind().map(|(kind, count, _)| format!("{kind}: {count}. "));
        format!("{}Unchanged: {}.", counts.collect::<String>(), self.unchanged)
    }

    pub fn has_regressions(&self) -> bool {
        self.groups.iter().any(|(change, _)| change.kind == Kind::Regression)
    }
}

fn change_of<'a>(pair: &[Side<'a>; 2], name: &'a str, names_device: bool) -> Option<(Change, Entry<'a>)> {
    let [old, new] = pair.each_ref().map(|side| side.tests.get(name).copied());
    let kind = Kind::of(old, new)?;
    let [was, now] = [old, new].map(|result| result.map_or("absent".to_owned(), headline));
    let detail = old.zip(new).and_then(|(old, new)| detail(kind, old, new));
    let device = names_device.then(|| pair[1].device.name.clone());
    Some((Change { kind, was, now, suspect: suspect(pair, name), device }, Entry { name, detail, results: [old, new] }))
}

/// The differences that the old and the new headline do not show.
fn detail(kind: Kind, old: &TestResult, new: &TestResult) -> Option<String> {
    let finer = |result: &TestResult| {
        let blame = result.blame.map(|blame| format!("blame {blame}"));
        result.particulars.iter().chain(&result.rules).chain(&blame).join(", ")
    };
    match kind {
        Kind::LostPrecision => Some(format!("worst error {} -> {} in 255", old.max_error?, new.max_error?)),
        Kind::ChangedFault if headline(old) == headline(new) => Some(format!("{} -> {}", finer(old), finer(new))),
        Kind::Regression if new.fault.is_none() => Some(new.gist().to_owned()).filter(|gist| !gist.is_empty()),
        _ => None,
    }
}

fn environment_changes(runs: [&Results; 2], pairs: &[[Side; 2]]) -> Vec<String> {
    let environments = runs.map(|run| &run.environment);
    let changed = |what: &str, [was, now]: [String; 2]| (was != now).then(|| format!("{what}: {was} -> {now}"));
    let mut changes = vec![
        changed("chromacheck", environments.map(|it| it.harness.clone())),
        changed("platform", environments.map(|it| it.platform.clone())),
        changed("player", runs.map(|it| it.run.player().unwrap_or("none").to_owned())),
    ];
    for pair in pairs {
        let told = |side: &Side| if side.tests.is_empty() { "absent".to_owned() } else { describe(&side.device) };
        changes.push(changed("device", pair.each_ref().map(told)));
    }
    let names: BTreeSet<&String> = environments.iter().flat_map(|it| &it.compilers).map(|it| &it.name).collect();
    changes.extend(names.into_iter().map(|name| changed(name, compiler_builds(environments, name))));
    for (which, run) in ["old", "new"].into_iter().zip(runs) {
        changes.push(run.run.stopped.as_ref().map(|reason| format!("the {which} run is incomplete: {reason}")));
        changes.push(run.run.shard.map(|shard| format!("the {which} run is shard {} of {}", shard.number, shard.of)));
    }
    changes.into_iter().flatten().collect()
}

fn describe(device: &DeviceRecord) -> String {
    let info = Some(&device.driver_info).filter(|info| !info.is_empty()).map(|info| format!(" ({info})"));
    let layers = device.layers.iter().map(|layer| format!(", {layer}"));
    [device.to_string()].into_iter().chain(info).chain(layers).collect()
}

/// The compiler's version in each run, with its hash if the versions are equal.
fn compiler_builds(environments: [&Environment; 2], name: &str) -> [String; 2] {
    match environments.map(|it| it.compilers.iter().find(|compiler| compiler.name == name)) {
        [Some(old), Some(new)] if old.version == new.version => {
            [old, new].map(|it| format!("{} (build {:.8})", it.version, it.hash))
        }
        both => both.map(|compiler| compiler.map_or("absent".to_owned(), |it| it.version.clone())),
    }
}
