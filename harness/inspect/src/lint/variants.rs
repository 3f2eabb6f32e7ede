//! Which compilers take the user's file, each with what flags. `lint` and `check` share it.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use chromacheck_case::{Presence, Variant};
use chromacheck_compilers::toolchain::{self, InstalledCompiler, Toolchain};
use chromacheck_compilers::{Build, CompilerKind, Source, Step, carried, refusal, stage_and_entry};
use chromacheck_core::model::Language;
use chromacheck_core::model::words::Word;

use super::build_line::BuildLine;
use super::input::ShaderOptions;

/// What the user said of how a file is built.
#[derive(Clone, Copy)]
pub struct BuildOptions<'a> {
    pub shader: &'a ShaderOptions,
    /// The compilers by name. With none, the one that `pasted` runs, or else every one that takes the language.
    pub with: &'a [String],
    pub pasted: &'a BuildLine,
    /// More flags, each for the compiler of that name.
    pub own: &'a [(String, BuildLine)],
    /// The steps that follow each compiler.
    pub then: &'a [Step],
}

pub struct Variants {
    /// One for each entry point that the file marks, or else just one.
    pub sources: Vec<Source>,
    /// The compiler that the flags were written for comes first. Those that nobody asked for are not `Required`.
    pub variants: Vec<Variant>,
    /// Whether the user named the compilers, or a command line did.
    pub are_named: bool,
    pub notes: Vec<String>,
}

impl Variants {
    pub fn of(path: &Path, options: BuildOptions, toolchain: &Toolchain) -> Result<Self> {
        let BuildOptions { shader, with, pasted, own, then } = options;
        let all = || [pasted].into_iter().chain(own.iter().map(|(_, pasted)| pasted));
        let every_flag = all().flat_map(|pasted| pasted.flags.clone()).collect_vec();
        let mut sources = shader.sources(path, &every_flag)?;
        let entry = CompilerKind::ALL.iter().find_map(|&kind| stage_and_entry(kind, &every_flag).1);
        sources.iter_mut().for_each(|source| source.entry = source.entry.take().or(entry.clone()));

        let language = sources[0].language;
        let chosen = pasted.compiler(toolchain, language).filter(|_| with.is_empty());
        let with = match &chosen {
            Some(chosen) => [chosen].into_iter().chain(own.iter().map(|(typed, _)| typed)).cloned().collect(),
            None => with.to_vec(),
        };
        let compilers = compilers(toolchain, &with, &sources[0], pasted)?;
        let owner = pasted.owner(compilers[0].1);
        let is_for = |typed: &str, name: &str, kind: CompilerKind| typed == name || typed == kind.name();
        for (typed, _) in own {
            let is_used = compilers.iter().any(|(name, kind)| is_for(typed, name, *kind));
            ensure!(is_used, "--flags names {typed}, which is not among the compilers that are run");
        }
        let variants = compilers.iter().sorted_by_key(|(_, kind)| *kind != owner).map(|&(ref name, kind)| {
            let is_owner = kind == owner && !(pasted.is_empty() && with.is_empty());
            let mut flags = if is_owner { pasted.flags_for(kind) } else { carried(&pasted.flags, kind, language) };
            let more = own.iter().filter(|(typed, _)| is_for(typed, name, kind)).collect_vec();
            let added = more.iter().flat_map(|(_, pasted)| pasted.flags_for(kind)).collect_vec();
            flags.retain(|flag| kind.compiler().numbering_flag() != Some(flag) || !added.contains(flag));
            flags.extend(added);
            let is_asked = !with.is_empty() || !more.is_empty() || is_owner;
            let presence = if is_asked { Presence::Required } else { Presence::IfInstalled };
            Variant { presence, ..Variant::new(name.clone(), Build::plain(kind, flags).followed_by(then.to_vec())) }
        });
        let variants = variants.collect_vec();
        if let Some(reason) = variants.iter().find_map(|variant| refusal::of_build(&variant.build)) {
            bail!(reason);
        }
        then.iter().flat_map(|step| &step.compiler).try_for_each(|(name, _)| toolchain.compiler(name).map(drop))?;

        let aside = all().flat_map(|pasted| &pasted.set_aside).join(" ");
        let others = variants.iter().filter(|it| it.build.kind != owner).map(|it| &it.compiler).join(", ");
        let missing =
            pasted.program.filter(|kind| with.is_empty() && kind.takes(language) && *kind != CompilerKind::Spirv);
        let notes = [
            missing.map(|kind| format!("the command line runs {kind}, which is not installed, so the others stand in")),
            chosen.map(|chosen| format!("the command line chooses {chosen}; --with names other compilers to compare")),
            (!aside.is_empty()).then(|| format!("set aside, since chromacheck handles input and output: {aside}")),
            (!others.is_empty() && !pasted.flags.is_empty()).then(|| {
                format!(
                    "the flags are read as {owner}'s; only their defines, includes, register shifts, stage and entry \
                     point go to {others}"
                )
            }),
        ];
        Ok(Self { sources, variants, are_named: !with.is_empty(), notes: notes.into_iter().flatten().collect() })
    }
}

/// The names and kinds of the compilers to use, the one that the user most likely builds with first.
pub fn compilers(
    toolchain: &Toolchain,
    with: &[String],
    source: &Source,
    line: &BuildLine,
) -> Result<Vec<(String, CompilerKind)>> {
    let is_translator = |(_, kind): &(String, CompilerKind)| kind.compiler().output(&[]) != Language::Spirv;
    if let Some((name, _)) = with.iter().flat_map(|name| toolchain::compiler_name(name)).find(is_translator) {
        bail!("{name} is a later step of a build, as in --then {name} --then glslang");
    }
    if CompilerKind::Spirv.takes(source.language) {
        return Ok(vec![(CompilerKind::Spirv.to_string(), CompilerKind::Spirv)]);
    }
    let found = compilers_for(toolchain, with, source, line)?.into_iter().map(|it| (it.name.clone(), it.kind));
    let rank = |kind| [CompilerKind::Slangc, CompilerKind::Dxc].iter().position(|it| *it == kind);
    Ok(found.sorted_by_key(|(_, kind)| std::cmp::Reverse(rank(*kind).filter(|_| with.is_empty()))).collect())
}

/// The compilers that `with` names, or else every one that takes the language.
fn compilers_for<'a>(
    toolchain: &'a Toolchain,
    with: &[String],
    source: &Source,
    line: &BuildLine,
) -> Result<Vec<&'a InstalledCompiler>> {
    let language = source.language;
    if with.is_empty() {
        // Other versions are installed for comparing and bisecting, perhaps by the dozen.
        let usual =
            |it: &&InstalledCompiler| !it.name.contains('@') || it.program.origin == toolchain::Origin::Override;
        // A compiler's own flags may fit an OpenGL source for Vulkan.
        let takes = |kind: CompilerKind| {
            kind.is_usual_for(source) || kind.takes(language) && kind.compiler().recognises(&line.flags)
        };
        // One that is used on request is listed only if `--compiler` asks for it, or if no other takes the language.
        let is_asked = |kind: CompilerKind| kind.compiler().is_on_request() && kind.compiler().accepts(language);
        let mut all =
            toolchain.compilers().iter().filter(usual).filter(|it| takes(it.kind) || is_asked(it.kind)).collect_vec();
        if let Some(only) = CompilerKind::ALL.iter().find(|&&kind| all.is_empty() && takes(kind) && is_asked(kind)) {
            all.push(toolchain.compiler(only.name())?);
        }
        ensure!(!all.is_empty(), "no compiler for {language} was found: run `chromacheck setup`, or pass --compiler");
        return Ok(all);
    }
    let named: Vec<_> = with.iter().map(|name| toolchain.compiler(name)).try_collect()?;
    let able = named.into_iter().filter(|it| it.kind.compiler().accepts(language));
    let able = able.unique_by(|compiler| &compiler.name).collect_vec();
    ensure!(!able.is_empty(), "{} cannot compile {language}", with.join(" and "));
    Ok(able)
}
