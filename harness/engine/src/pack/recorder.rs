//! Keeping what a run compiles, so that its results folder can make reproducers anywhere.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::Suite;
use chromacheck_compilers::toolchain::Tool;
use chromacheck_compilers::{CompileJob, Compiled};
use chromacheck_core::home;

use super::{Key, Pack};
use crate::executor::{Driver, Modules};
use crate::results::CompilerRecord;

/// Wraps a source of modules, and records each compile result in a pack.
pub struct Recorder<'a> {
    modules: &'a dyn Modules,
    pack: Mutex<Pack>,
    /// Whether the snapshots hide the home folder, as they do for cases from the disk. The keys must then match them.
    hides_home: bool,
}

impl<'a> Recorder<'a> {
    /// Snapshots the suite's files as they are now.
    pub fn new(suite: &Suite, modules: &'a dyn Modules) -> Result<Self> {
        let pack = Pack {
            built_in: suite.built_in,
            sources: suite.sources.iter().map(|source| source.snapshot(&suite.cases).map(Arc::new)).try_collect()?,
            versions: suite.versions.clone(),
            ..Pack::default()
        };
        let hides_home = suite.sources.iter().all(|source| source.files.is_disk());
        Ok(Self { modules, pack: Mutex::new(pack), hides_home })
    }

    pub(super) fn into_pack(self) -> Pack {
        self.pack.into_inner().unwrap()
    }

    /// The pack for a results folder.
    pub fn finish(&self, drivers: &[Driver]) -> Pack {
        let devices = drivers.iter().map(|driver| driver.device.clone()).collect();
        Pack { devices, ..self.pack.lock().unwrap().clone() }
    }
}

impl Modules for Recorder<'_> {
    fn compiler(&self, name: &str) -> Result<CompilerRecord> {
        self.modules.compiler(name)
    }

    fn tool(&self, tool: Tool) -> Result<()> {
        self.modules.tool(tool)
    }

    fn compile(&self, case: &str, job: &CompileJob) -> Arc<Compiled> {
        let compiled = self.modules.compile(case, job);
        let (mut key, mut kept) = (Key::of(case, job), compiled.clone());
        if self.hides_home {
            let hide = |text: &mut String| *text = home::hidden(text).into_owned();
            let later = key.then.iter_mut().map(|step| &mut step.flags).chain(&mut key.spirv_opt).flatten();
            key.flags.iter_mut().chain(&mut key.defines).chain(later).for_each(hide);
            let Compiled { commands, log, .. } = Arc::make_mut(&mut kept);
            commands.iter_mut().flatten().chain([log]).for_each(hide);
        }
        self.pack.lock().unwrap().compiled.insert(key, kept);
        compiled
    }

    fn forget_deaths(&self) {
        self.modules.forget_deaths();
    }
}
