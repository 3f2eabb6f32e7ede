//! What is expected of one device's tests: its baseline, the flakes list and the user's options.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::baseline::Baseline;
use super::baseline_status::BaselineStatus;
use super::lists::Patterns;
use super::outcome::BaselineContext;
use super::stale::stale_names;
use super::{RunOptions, Work};
use crate::executor::{Driver, Forecast, position_of};
use crate::results::{BaselineRecord, Results, RunRecord, TestResult};

pub struct Expectations<'a> {
    baseline: Baseline,
    flakes: &'a Patterns,
    options: &'a RunOptions,
    /// The compilers of each build that has several steps, by the build's name.
    compilers: HashMap<String, Vec<String>>,
}

impl<'a> Expectations<'a> {
    /// The expectations for each driver. Notes in `record` which baselines apply.
    pub fn gather(
        work: &Work,
        options: &'a RunOptions,
        flakes: &'a Patterns,
        drivers: &[Driver],
        Results { environment, run: record, .. }: &mut Results,
    ) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (device, path) in environment.devices.iter().zip(assign(&options.baselines, drivers)?) {
            let (baseline, stale) = match path {
                Some(path) => {
                    let mut baseline = Baseline::read(path)?;
                    baseline.rename_former_labels(work.suite);
                    let stale = stale_names(baseline.lines.keys(), work)?;
                    (Some(baseline), stale)
                }
                // One of the project's own tests keeps the embedded baselines free of stale lines.
                None if work.is_built_in => (
                    Baseline::embedded(work.embedded, work.suite.built_in, device, &environment.compilers)?,
                    Vec::new(),
                ),
                None => (None, Vec::new()),
            };
            if let Some(baseline) = &baseline {
                let (device, source) = (device.name.clone(), baseline.source.clone());
                record.baselines.push(BaselineRecord { device, source, stale });
                record.notes.extend(baseline.caveats());
            }
            all.push(Self {
                baseline: baseline.unwrap_or_default(),
                flakes,
                options,
                compilers: compilers_by_build(work),
            });
        }
        Ok(all)
    }

    /// For tests that run on no device. `names` are all that there are. Notes in `record` which baseline applies.
    pub fn of_list(
        names: &[String],
        options: &'a RunOptions,
        flakes: &'a Patterns,
        record: &mut RunRecord,
    ) -> Result<Self> {
        let baseline = options.baselines.first().map(|path| Baseline::read(path)).transpose()?;
        if let Some(Baseline { source, lines, .. }) = &baseline {
            let names: HashSet<_> = names.iter().collect();
            let stale = lines.keys().filter(|name| !names.contains(name)).sorted().cloned().collect();
            record.baselines.push(BaselineRecord { device: String::new(), source: source.clone(), stale });
        }
        Ok(Self { baseline: baseline.unwrap_or_default(), flakes, options, compilers: HashMap::new() })
    }

    pub fn forecasts(&self) -> impl Iterator<Item = (&str, Forecast)> {
        self.baseline.lines.iter().filter_map(|(name, line)| match line.status {
            BaselineStatus::Crash => Some((&**name, Forecast::Crash)),
            BaselineStatus::Warn => Some((&**name, Forecast::Hazard(line.picture?))),
            _ => None,
        })
    }

    pub fn apply(&self, result: &mut TestResult) {
        let of_steps = self.compilers.get(&result.build).into_iter().flatten();
        let compilers = of_steps.chain([&result.compiler]).map(String::as_str).collect_vec();
        let context = BaselineContext {
            line: self.baseline.lines.get(&result.name),
            applicability: self.baseline.applicability(&compilers),
            is_listed_flake: self.flakes.matches(&result.name),
            skips_are_pinned: self.options.pin_skips,
            policy: &self.options.policy,
        };
        context.apply(result);
    }
}

fn compilers_by_build(work: &Work) -> HashMap<String, Vec<String>> {
    let builds = work.suite.cases.iter().flat_map(|case| case.variants.iter().map(move |variant| (case, variant)));
    let named = builds.filter(|(_, variant)| !variant.build.then.is_empty()).map(|(case, variant)| {
        (format!("{}/{}", case.name, variant.label), variant.compilers().map(|(name, _)| name.to_owned()).collect())
    });
    named.collect()
}

/// Each driver's baseline: the one given as `DEVICE=FILE`, or else the one given without a device.
fn assign<'a>(given: &'a [PathBuf], drivers: &[Driver]) -> Result<Vec<Option<&'a Path>>> {
    let (mut shared, mut own) = (None, vec![None; drivers.len()]);
    for path in given {
        let (slot, file) = match path.to_str().filter(|_| !path.exists()).and_then(|text| text.split_once('=')) {
            Some((device, file)) => {
                let context = || format!("--baseline {} is no file, nor DEVICE=FILE", path.display());
                (&mut own[position_of(drivers, device).with_context(context)?], Path::new(file))
            }
            None => (&mut shared, path.as_path()),
        };
        ensure!(slot.replace(file).is_none(), "--baseline {} is a second one for its device", path.display());
    }
    Ok(own.into_iter().map(|own| own.or(shared)).collect_vec())
}
