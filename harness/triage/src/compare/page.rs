//! A comparison as a page.

use std::path::Path;

use anyhow::Result;

use chromacheck_report::html::comparison::{self as page, Changed, Effect, Group};

use super::change::Kind;
use super::{Change, Comparison, Entry};

impl Comparison<'_> {
    /// `folders` hold the old results and the new.
    pub fn write_page(&self, folders: [&Path; 2], out: &Path) -> Result<()> {
        let kinds = self.by_kind().map(|(kind, _, groups)| {
            let effect = match kind {
                Kind::Regression => Effect::Broken,
                Kind::Fix => Effect::Mended,
                Kind::ChangedFault | Kind::LostPrecision | Kind::New => Effect::Changed,
            };
            page::Kind { title: kind.to_string(), effect, groups: groups.iter().map(group).collect() }
        });
        let environment = [&self.environment[..], &self.caveats].concat();
        page::Comparison { folders, totals: self.totals(), environment, kinds: kinds.collect() }.write(out)
    }
}

fn group<'a>((change, entries): &'a (Change, Vec<Entry<'a>>)) -> Group<'a> {
    let test = |entry: &'a Entry| Changed { name: entry.name, detail: entry.detail.as_deref(), results: entry.results };
    Group {
        headlines: [&change.was, &change.now],
        suspect: change.suspect,
        device: change.device.as_deref(),
        tests: entries.iter().map(test).collect(),
    }
}
