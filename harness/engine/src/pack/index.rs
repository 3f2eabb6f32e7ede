//! The index as it is stored. These types are the format: a key may be added, with a default, but never changed.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use chromacheck_case::{BuiltIn, CaseSource, Excerpt, Files, Includes, path_text};
use chromacheck_compilers::toolchain::compiler_name;
use chromacheck_compilers::{CompileOutcome, Compiled};
use chromacheck_core::model::Blob;

use super::{Key, Pack};
use crate::results::CompilerRecord;

/// An index into the list of blobs.
type BlobId = usize;

#[derive(Serialize, Deserialize)]
pub struct Index {
    /// The version of chromacheck that wrote it.
    harness: String,
    suite: Option<BuiltIn>,
    cases: Vec<CaseEntry>,
    versions: Vec<String>,
    patterns: Vec<String>,
    builds: Vec<String>,
    tests: usize,
    compilers: Vec<CompilerRecord>,
    compiled: Vec<CompileEntry>,
    /// Outside the stable format: a release ignores any device that it cannot parse.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    devices: Vec<serde_json::Value>,
    /// The length of each blob.
    pub blobs: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct CaseEntry {
    name: String,
    path: String,
    files: BTreeMap<String, FileEntry>,
    includes: BTreeMap<String, IncludesEntry>,
}

#[derive(Serialize, Deserialize)]
struct IncludesEntry {
    files: BTreeMap<String, BlobId>,
    flags: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct FileEntry {
    length: u64,
    /// The parts of the file that were kept, each with its byte offset.
    pieces: Vec<(u64, BlobId)>,
}

#[derive(Serialize, Deserialize)]
struct CompileEntry {
    #[serde(flatten)]
    key: Key,
    outcome: StoredOutcome,
    module: Option<BlobId>,
    reason: String,
    commands: Vec<Vec<String>>,
    log: String,
    #[serde(default)]
    step: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredOutcome {
    Module,
    Rejected,
    Invalid,
    Crashed,
    TimedOut,
    Unsupported,
    Error,
}

/// Holds each blob once.
#[derive(Default)]
struct BlobTable(HashMap<Blob, BlobId>);

impl BlobTable {
    fn id(&mut self, blob: &Blob) -> BlobId {
        let next = self.0.len();
        *self.0.entry(blob.clone()).or_insert(next)
    }
}

fn blob(blobs: &[Blob], id: BlobId) -> Result<Blob> {
    blobs.get(id).cloned().with_context(|| format!("its index names blob {id}, which it does not hold"))
}

impl Index {
    pub fn of(pack: &Pack) -> (Self, Vec<Blob>) {
        let mut table = BlobTable::default();
        let cases = pack.sources.iter().map(|source| CaseEntry::of(source, &mut table)).collect();
        let compiled = pack.compiled.iter().map(|(key, it)| CompileEntry::of(key, it, &mut table)).collect();
        let blobs = table.0.into_iter().sorted_by_key(|(_, id)| *id).map(|(blob, _)| blob).collect_vec();
        let index = Self {
            harness: env!("CARGO_PKG_VERSION").to_owned(),
            suite: pack.built_in,
            cases,
            versions: pack.versions.iter().map(|(name, _)| name.clone()).collect(),
            patterns: pack.patterns.clone(),
            builds: pack.builds.iter().cloned().collect(),
            tests: pack.tests,
            compilers: pack.compilers.clone(),
            compiled,
            devices: pack.devices.iter().flat_map(serde_json::to_value).collect(),
            blobs: blobs.iter().map(|blob| blob.len()).collect(),
        };
        (index, blobs)
    }

    pub fn into_pack(self, blobs: &[Blob]) -> Result<Pack> {
        Ok(Pack {
            built_in: self.suite,
            sources: self.cases.into_iter().map(|case| case.into_source(blobs).map(Arc::new)).try_collect()?,
            versions: self.versions.iter().map(|name| compiler_name(name).map_err(anyhow::Error::msg)).try_collect()?,
            patterns: self.patterns,
            builds: self.builds.into_iter().collect(),
            tests: self.tests,
            compilers: self.compilers,
            devices: self.devices.into_iter().flat_map(serde_json::from_value).collect(),
            compiled: self.compiled.into_iter().map(|entry| entry.into_compiled(blobs)).try_collect()?,
        })
    }
}

impl CaseEntry {
    fn of(source: &CaseSource, table: &mut BlobTable) -> Self {
        let Files::Memory(files) = &source.files else { unreachable!("a pack's files are in memory") };
        let entry = |(path, Excerpt { length, pieces }): (&PathBuf, &Excerpt)| {
            let pieces = pieces.iter().map(|(offset, piece)| (*offset, table.id(piece))).collect();
            (path_text(path), FileEntry { length: *length, pieces })
        };
        let files = files.iter().map(entry).collect();
        let includes = source.includes.iter().map(|(case, Includes { files, flags })| {
            let files = files.iter().map(|(name, file)| (name.clone(), table.id(file))).collect();
            (case.clone(), IncludesEntry { files, flags: flags.clone() })
        });
        Self { name: source.name.clone(), path: path_text(&source.path), files, includes: includes.collect() }
    }

    fn into_source(self, blobs: &[Blob]) -> Result<CaseSource> {
        let mut files = BTreeMap::new();
        for (path, FileEntry { length, pieces }) in self.files {
            let pieces = pieces.into_iter().map(|(offset, id)| blob(blobs, id).map(|piece| (offset, piece)));
            files.insert(path.into(), Excerpt { length, pieces: pieces.try_collect()? });
        }
        let mut includes = BTreeMap::new();
        for (case, IncludesEntry { files, flags }) in self.includes {
            let files = files.into_iter().map(|(name, id)| blob(blobs, id).map(|file| (name, file)));
            includes.insert(case, Includes { files: files.try_collect()?, flags });
        }
        Ok(CaseSource { name: self.name, path: self.path.into(), files: Files::Memory(files), includes })
    }
}

impl CompileEntry {
    fn of(key: &Key, compiled: &Compiled, table: &mut BlobTable) -> Self {
        let Compiled { outcome, commands, log, step } = compiled.clone();
        let (outcome, module, reason) = match outcome {
            CompileOutcome::Module(spirv) => (StoredOutcome::Module, Some(spirv), String::new()),
            CompileOutcome::Rejected => (StoredOutcome::Rejected, None, String::new()),
            CompileOutcome::Invalid { spirv, reason } => (StoredOutcome::Invalid, spirv, reason),
            CompileOutcome::Crashed(reason) => (StoredOutcome::Crashed, None, reason),
            CompileOutcome::TimedOut(reason) => (StoredOutcome::TimedOut, None, reason),
            CompileOutcome::Unsupported(reason) => (StoredOutcome::Unsupported, None, reason),
            CompileOutcome::Error(reason) => (StoredOutcome::Error, None, reason),
        };
        let module = module.map(|spirv| table.id(&spirv));
        Self { key: key.clone(), outcome, module, reason, commands, log, step }
    }

    fn into_compiled(self, blobs: &[Blob]) -> Result<(Key, Arc<Compiled>)> {
        let Self { key, outcome, module, reason, commands, log, step } = self;
        let spirv = module.map(|id| blob(blobs, id)).transpose()?;
        let outcome = match outcome {
            StoredOutcome::Module => CompileOutcome::Module(spirv.context("its index leaves out a module")?),
            StoredOutcome::Rejected => CompileOutcome::Rejected,
            StoredOutcome::Invalid => CompileOutcome::Invalid { spirv, reason },
            StoredOutcome::Crashed => CompileOutcome::Crashed(reason),
            StoredOutcome::TimedOut => CompileOutcome::TimedOut(reason),
            StoredOutcome::Unsupported => CompileOutcome::Unsupported(reason),
            StoredOutcome::Error => CompileOutcome::Error(reason),
        };
        Ok((key, Arc::new(Compiled { outcome, commands, log, step })))
    }
}
