//! A device as the page names it.

use itertools::Itertools;
use serde::Serialize;

use chromacheck_engine::results::{DeviceRecord, Results};

use super::markup::{Html, each, h};

#[derive(Serialize)]
pub struct Device<'a> {
    pub name: &'a str,
    /// Short enough for a cell, and unique in the run.
    label: &'a str,
    driver: Option<&'a str>,
    #[serde(skip)]
    record: Option<&'a DeviceRecord>,
    #[serde(skip)]
    baseline: Option<&'a str>,
}

/// Those that the environment lists, and then any other that a result names.
pub fn devices(Results { environment, run, results, .. }: &Results) -> Vec<Device<'_>> {
    let records = &environment.devices;
    let names = records.iter().map(|record| &record.name).chain(results.iter().map(|result| &result.device).dedup());
    let labels = records.iter().map(DeviceRecord::short_name).counts();
    let devices = names.unique().map(|name| {
        let record = records.iter().find(|record| record.name == *name);
        let label = record.map(DeviceRecord::short_name).filter(|label| labels[label] == 1).unwrap_or(name);
        let baseline = run.baselines.iter().find(|baseline| baseline.device == *name);
        Device {
            name,
            label,
            driver: record.map(|it| it.driver_name.as_str()),
            record,
            baseline: baseline.map(|baseline| baseline.source.as_str()),
        }
    });
    devices.collect()
}

/// The page's script adds each device's totals to these rows.
pub fn list(results: &Results) -> Option<Html> {
    let row = |(index, Device { name, label, record, baseline, .. }): (usize, Device)| {
        let particulars = name.strip_prefix(label).filter(|rest| rest.is_empty() || rest.starts_with(" ("));
        let facts = [
            Some(particulars.map_or(format!("device {name}"), |rest| rest.trim().to_owned())),
            record.map(|it| format!("driver {} {}", it.driver_name, it.driver_version)),
            record.filter(|it| it.software).map(|_| "in software".to_owned()),
            record.filter(|it| !it.drawn).map(|_| "under a shim".to_owned()),
            record.map(|it| it.layers.join(", ")),
            baseline.map(|source| format!("baseline: {source}")),
        ];
        let facts = facts.into_iter().flatten().filter(|fact| !fact.is_empty()).join(" · ");
        let description = h!("span", h!("strong", label), " ", h!("span.quiet", facts)).with("data-device", index);
        (!name.is_empty()).then(|| h!("li.device", description))
    };
    h!("ul.card", each(devices(results).into_iter().enumerate().map(row))).if_any()
}
