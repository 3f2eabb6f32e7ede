//! The builds of the user's shader, and of its own vertex stage.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use chromacheck_case::{Variant, split_arguments};
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_compilers::{Build, CompilerKind, Source, carried, opengl, preprocessor_flags, refusal};
use chromacheck_core::model::Stage;
use chromacheck_core::model::words::Word;

use super::options::CheckOptions;
use crate::lint::{BuildLine, BuildOptions, ShaderOptions, Variants, compilers};

pub struct Builds {
    /// As in [`Variants`].
    pub sources: Vec<Source>,
    pub variants: Vec<Variant>,
    pub vertex: Option<(Source, Variant)>,
    pub notes: Vec<String>,
}

pub fn variant(compiler: &str, kind: CompilerKind, flags: Vec<String>) -> Variant {
    Variant::new(compiler.to_owned(), Build::plain(kind, flags))
}

/// The variant that takes SPIR-V as it is.
pub fn ready_module() -> Variant {
    variant(CompilerKind::Spirv.name(), CompilerKind::Spirv, Vec::new())
}

impl Builds {
    pub fn new(options: &CheckOptions, toolchain: &Toolchain) -> Result<Self> {
        let shader = &[options.path.as_path()];
        let pasted = BuildLine::parse(&options.flags, shader)?;
        let own =
            options.own_flags.iter().map(|it| (it.compiler.clone(), BuildLine::new(&it.words, shader))).collect_vec();
        let asked = BuildOptions {
            shader: &options.shader,
            with: &options.with,
            pasted: &pasted,
            own: &own,
            then: &options.then,
        };
        let Variants { sources, variants, notes, .. } = Variants::of(&options.path, asked, toolchain)?;
        ensure!(
            options.stream.is_some() || !opengl::reads_raw_samples(&sources[0]),
            "its sampler gives Y, Cb and Cr unconverted, so say what the frame is, as in --stream bt709,narrow"
        );
        let vertex = options.vertex.as_ref().map(|path| vertex(path, options, &variants[0], toolchain)).transpose()?;
        Ok(Self { sources, variants, vertex, notes })
    }
}

fn vertex(path: &Path, options: &CheckOptions, main: &Variant, toolchain: &Toolchain) -> Result<(Source, Variant)> {
    let words = split_arguments(options.vertex_flags.as_deref().unwrap_or_default()).map_err(|error| anyhow!(error))?;
    let own = BuildLine::new(&words, &[path]);
    let language = options.shader.language.filter(|_| path == options.path);
    let shader = ShaderOptions { language, stage: Some(Stage::Vertex), entry: options.vertex_entry.clone() };
    let source = shader.sources(path, &own.flags).map_err(|error| error.context(path.display().to_string()))?.remove(0);
    let (name, kind) = match own.compiler(toolchain, source.language) {
        None if main.build.kind.is_usual_for(&source) => (main.compiler.clone(), main.build.kind),
        chosen => compilers(toolchain, chosen.as_slice(), &source, &own)?.remove(0),
    };
    let inherits = kind != CompilerKind::Spirv && own.program.is_none();
    let inherited = if inherits { carried(&main.build.flags, kind, source.language) } else { Vec::new() };
    let variant = variant(&name, kind, overriding(inherited, own.flags_for(kind)));
    refusal::of_build(&variant.build).map_or(Ok((source, variant)), |reason| Err(anyhow!(reason)))
}

/// `own` after `inherited`, less the inherited defines that it defines anew or drops with `-U`. Not every compiler takes
/// `-U`, so it is not passed on.
fn overriding(mut inherited: Vec<String>, own: Vec<String>) -> Vec<String> {
    let join = |flag: String, next: String| if flag == "-U" { Ok(flag + &next) } else { Err((flag, next)) };
    let (dropped, own): (Vec<_>, Vec<_>) = own.into_iter().coalesce(join).partition(|flag| flag.starts_with("-U"));
    let defined = |flag: &str| Some(flag.strip_prefix("-D")?.split('=').next()?.to_owned());
    let redefined = preprocessor_flags(&own).into_iter().filter_map(|flag| defined(&flag));
    let overridden = redefined.chain(dropped.iter().map(|flag| flag[2..].to_owned())).collect_vec();
    inherited.retain(|flag| defined(flag).is_none_or(|name| !overridden.contains(&name)));
    [inherited, own].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vertex_stage_drops_or_replaces_the_defines_that_it_names() {
        let words = |line| split_arguments(line).unwrap();
        let flags = overriding(words("-DFRAG -DFRAGILE -DN=1 -DOLD -Iinc"), words("-UFRAG -U OLD -D N=2 -O"));
        assert_eq!(flags.join(" "), "-DFRAGILE -Iinc -D N=2 -O");
    }
}
