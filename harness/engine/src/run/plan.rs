//! Which tests this run carries out, and which the user has excused.

use anyhow::{Result, ensure};
use itertools::{Either, Itertools};

use chromacheck_case::Test;
use chromacheck_compilers::toolchain::Tool;
use chromacheck_core::model::Language;
use chromacheck_core::model::words::Word;

use super::lists::Patterns;
use super::{RunOptions, Work, identity};
use crate::results::{CompilerRecord, TestResult};
use crate::verdict::{Ending, result_of};

pub struct Plan<'a> {
    pub tests: Vec<Test<'a>>,
    /// The tests that are skipped at the user's request, each with the reason.
    excused: Vec<(Test<'a>, String)>,
    /// The compilers in use, including those of other shards, so that all shards record the same list.
    pub compilers: Vec<CompilerRecord>,
    pub digest: String,
}

impl<'a> Plan<'a> {
    pub fn new(work: &Work<'a>, skips: &Patterns, options: &RunOptions) -> Result<Self> {
        let listed = |test: &Test| !options.skips.is_empty() && skips.matches(&test.name());
        let (mut compilers, mut missing) = (Vec::new(), Vec::new());
        let wanted = || work.tests.iter().filter(|test| !listed(test));
        let mut lack = |name, cure: anyhow::Error| {
            missing.push(name);
            let error = cure.context("a compiler is missing (--allow-missing-compilers skips its tests)");
            if options.allow_missing_compilers { Ok(()) } else { Err(error) }
        };
        for name in wanted().flat_map(compilers_of).dedup().unique().sorted() {
            work.compilers.compiler(name).map(|compiler| compilers.push(compiler)).or_else(|cure| lack(name, cure))?;
        }
        for tool in wanted().flat_map(tools_of).sorted().dedup() {
            work.compilers.tool(tool).or_else(|cure| lack(tool.name(), cure))?;
        }
        let excuse = |test: &Test| match listed(test) {
            true => Some("the skips list has it".to_owned()),
            false => {
                let mut needed = compilers_of(test).chain(tools_of(test).map(|tool| tool.name()));
                needed.find(|name| missing.contains(name)).map(|name| format!("{name} is not installed"))
            }
        };
        let digest = identity::digest(&work.tests.iter().copied().filter(|test| excuse(test).is_none()).collect_vec());
        let share = options.fraction.of(work.tests)?;
        ensure!(
            options.allow_empty || !work.tests.is_empty(),
            "no test matches; `chromacheck list` prints their names"
        );
        options.fraction.require_tests(share.len(), work.tests.len(), options.allow_empty)?;
        let (tests, excused) = share.into_iter().partition_map(|test| match excuse(&test) {
            None => Either::Left(test),
            Some(reason) => Either::Right((test, reason)),
        });
        Ok(Self { tests, excused, compilers, digest })
    }

    pub fn excused_on(&self, device: &str, drawn: bool) -> impl Iterator<Item = TestResult> {
        self.excused.iter().map(move |(test @ Test { case, variant, .. }, reason)| TestResult {
            build: format!("{}/{}", case.name, variant.label),
            compiler: variant.compiler.clone(),
            stage: Some(case.source.stage),
            device: device.to_owned(),
            drawn,
            ..result_of(test.name(), Ending::Skipped(reason.clone()).into())
        })
    }
}

fn compilers_of<'a>(test: &Test<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let variants = test.case.vertex.iter().map(|(_, variant)| variant).chain([test.variant]);
    variants.flat_map(|variant| variant.compilers()).map(|(name, _)| name)
}

/// The SPIR-V tools that it needs beside the validator.
fn tools_of(test: &Test) -> impl Iterator<Item = Tool> + use<> {
    let assembler = (test.case.source.language == Language::SpirvAsm).then_some(Tool::SpirvAs);
    assembler.into_iter().chain(test.variant.build.runs_spirv_opt().then_some(Tool::SpirvOpt))
}
