//! How one test differs between two runs, and what can have caused it.

use std::path::Path;

use chromacheck_core::model::words::words;
use chromacheck_engine::results::{Blame, Status, TestResult};

use super::devices::Side;

/// Precision is lost when the worst error, in 1/255, grows by this much.
const LARGE_LOSS: f64 = 0.25;
/// Precision is also lost when the worst error doubles and grows by this much, as it does in a format of many bits.
const SMALL_LOSS: f64 = 0.02;

words! {
    /// Each is printed as the title of its section, the most important first.
    pub enum Kind as "change" {
        Regression = "Regressions",
        ChangedFault = "Changed faults",
        LostPrecision = "Lost precision",
        Fix = "Fixes",
        New = "New tests",
    }
}

impl Kind {
    pub fn of(old: Option<&TestResult>, new: Option<&TestResult>) -> Option<Self> {
        let (old, new) = match (old, new) {
            (Some(old), Some(new)) => (old, new),
            (_, None) => return Some(Self::Regression),
            (None, _) => return Some(Self::New),
        };
        match (old.status, new.status) {
            (Status::Skip, Status::Skip) => None,
            // A failure that is no longer run is a regression, since nothing shows that it is fixed.
            (_, Status::Skip) => Some(Self::Regression),
            (Status::Skip, now) => Some(if now.is_bad() { Self::Regression } else { Self::New }),
            // A result that could not have shown the old fault, as when nothing is drawn now, is never a fix.
            (was, now) if was >= now && is_weaker(old, new) => Some(Self::ChangedFault),
            (Status::Pass, Status::Pass) => has_lost_precision(old, new).then_some(Self::LostPrecision),
            (was, now) if was < now && was <= Status::Fail => Some(Self::Regression),
            (was, now) if was > now && !now.is_bad() => Some(Self::Fix),
            _ => (symptoms(old) != symptoms(new)).then_some(Self::ChangedFault),
        }
    }
}

/// Whether the new result could not have shown what the old one did.
fn is_weaker(old: &TestResult, new: &TestResult) -> bool {
    let is_hidden = old.has_wrong_pixels() && new.is_built();
    is_hidden || (new.cannot_tell() && !old.drawn && !old.cannot_tell() && old.status <= Status::Fail)
}

fn symptoms(result: &TestResult) -> impl PartialEq {
    (result.status, result.faults(), &result.particulars, &result.rules, result.blame)
}

fn has_lost_precision(old: &TestResult, new: &TestResult) -> bool {
    let is_loss = |(old, new): (f64, f64)| new - old >= LARGE_LOSS || (new >= 2.0 * old && new - old >= SMALL_LOSS);
    old.max_error.zip(new.max_error).is_some_and(is_loss)
}

/// Whether the test's SPIR-V changed, and which component that points to. Modules are named by their contents.
pub fn suspect([old, new]: &[Side; 2], name: &str) -> Option<&'static str> {
    if [old, new].iter().all(|side| side.run.run.player().is_some()) {
        return None;
    }
    let [was, now] = [old, new].map(|side| side.tests.get(name).map(|test| side.run.builds.get(&test.build)));
    let (Some(was), Some(now)) = (was?, now?) else { return Some("one run did not record a build") };
    let is_same_device = old.device == new.device;
    let is_compiler_blamed = [old, new].iter().any(|side| side.tests[name].blame == Some(Blame::Compiler));
    let [old_compiler, new_compiler] =
        [old, new].map(|side| side.run.environment.compilers.iter().find(|it| it.name == side.tests[name].compiler));
    let is_same_build = old_compiler == new_compiler && was.commands == now.commands;
    let [old_module, new_module] = [was, now].map(|build| build.spirv.as_ref().map(|path| Path::new(path).file_name()));
    Some(match (old_module, new_module) {
        (Some(a), Some(b)) if a == b && is_same_device => {
            "same SPIR-V and driver version, so a rebuilt driver, a flake or an edited case"
        }
        (Some(a), Some(b)) if a == b => "same SPIR-V, so the driver",
        _ if was.source != now.source => "the shader's source changed",
        _ if is_same_build => "the same compiler and flags, so an edited include or module, or a flake",
        (None, None) => "no SPIR-V in either run, so the compiler",
        (None, Some(_)) | (Some(_), None) => "SPIR-V in only one run, so the compiler",
        _ if !is_same_device && !is_compiler_blamed => "SPIR-V and driver both changed, so either",
        _ if was.commands.first() != now.commands.first() => "SPIR-V changed, so the compiler or its changed flags",
        _ => "SPIR-V changed, so the compiler",
    })
}
