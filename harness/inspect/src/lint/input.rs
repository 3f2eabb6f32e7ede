//! From a user's shader file and compiler flags to what a compiler is asked.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use regex::Regex;

use chromacheck_compilers::causes::scan::without_comments;
use chromacheck_compilers::{CompilerKind, Source, after, dxc_profile, refusal, stage_and_entry};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{Blob, Language, Stage, spirv_array, spirv_words, text};

/// File names that OpenGL's programs use, beyond those that glslang knows.
const OPENGL_ENDINGS: [(&str, Stage); 6] = [
    (".fsh", Stage::Fragment),
    (".fp", Stage::Fragment),
    (".glslf", Stage::Fragment),
    (".vsh", Stage::Vertex),
    (".vp", Stage::Vertex),
    (".glslv", Stage::Vertex),
];

/// The user's options for a shader, which override what its name, flags and text suggest.
#[derive(Clone, Debug, Default)]
pub struct ShaderOptions {
    pub language: Option<Language>,
    pub stage: Option<Stage>,
    pub entry: Option<String>,
}

impl ShaderOptions {
    /// One source, or one for each `[shader("...")]` or `@fragment` function when nothing names an entry point.
    pub fn sources(&self, path: &Path, flags: &[String]) -> Result<Vec<Source>> {
        let bytes = text::read_bytes(path, text::MAX_TEXT_BYTES)?;
        ensure!(!bytes.is_empty(), "the file is empty");
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(reason) = refusal::of_source(&name, &bytes) {
            bail!(reason);
        }
        let Some(language) = self.language.or_else(|| language(&name, &bytes, flags)) else {
            bail!("cannot tell its language from its name; give --language");
        };
        let code = if language == Language::Spirv { String::new() } else { text::decode(&bytes) };
        let plain = without_comments(&code);
        let readings: Vec<_> = CompilerKind::ALL.iter().map(|&kind| stage_and_entry(kind, flags)).collect();
        let stage = self.stage.or_else(|| readings.iter().find_map(|(stage, _)| *stage));
        let whole = Source {
            stage: stage
                .or_else(|| stage_of_pragma(&plain))
                .or_else(|| Stage::of_file(&name))
                .or_else(|| OPENGL_ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, stage)| *stage))
                .unwrap_or(Stage::Fragment),
            entry: self.entry.clone(),
            contents: Blob::new(if language == Language::Spirv {
                spirv_array::unwrapped(bytes)?
            } else {
                code.into_bytes()
            }),
            folder: std::path::absolute(path)?.parent().map(Path::to_owned),
            working_folder: Some(std::env::current_dir()?),
            embedded: Vec::new(),
            name,
            language,
        };
        let flagged = readings.iter().find_map(|(_, entry)| entry.as_deref());
        let named = flagged.or(self.entry.as_deref());
        let is_library = dxc_profile(flags).is_some_and(|profile| profile.starts_with("lib_"));
        let is_wanted = |&(entry, marked): &(&str, Stage)| {
            is_library || (named.is_none_or(|named| named == entry) && stage.is_none_or(|stage| stage == marked))
        };
        let marked: Vec<Source> = marked_entries(&plain)
            .filter(is_wanted)
            .unique()
            // One compilation of a library gives all of its entry points.
            .take(if is_library { 1 } else { usize::MAX })
            .map(|(entry, stage)| Source { stage, entry: flagged.is_none().then(|| entry.to_owned()), ..whole.clone() })
            .collect();
        Ok(if marked.is_empty() { vec![whole] } else { marked })
    }
}

fn language(name: &str, bytes: &[u8], flags: &[String]) -> Option<Language> {
    if spirv_words::is_binary(bytes) || Language::of_file(name).is_none() && spirv_array::is_in(bytes) {
        return Some(Language::Spirv);
    }
    // glslang's `-D` alone means HLSL; followed by a word it is DXC's way to define one.
    let bare_d =
        flags.iter().zip(1..).any(|(it, next)| it == "-D" && flags.get(next).is_none_or(|it| it.starts_with('-')));
    let is_hlsl = bare_d || dxc_profile(flags).is_some();
    (after(flags, &["-x", "-lang"]).and_then(|language| language.parse().ok()))
        .or(is_hlsl.then_some(Language::Hlsl))
        .or_else(|| Language::of_file(name))
        .or_else(|| OPENGL_ENDINGS.iter().any(|(ending, _)| name.ends_with(ending)).then_some(Language::Glsl))
}

fn stage_of_pragma(code: &str) -> Option<Stage> {
    static PRAGMA: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"#\s*pragma\s+shader_stage\s*\(\s*(\w+)").unwrap());
    Stage::of_abbreviation(&PRAGMA.captures(code)?[1])
}

/// The functions that an attribute marks as entry points.
fn marked_entries(code: &str) -> impl Iterator<Item = (&str, Stage)> {
    static MARKED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\[\s*shader\s*\(\s*"(\w+)"\s*\)\s*\]+(?:\s*\[+[^\]]*\]+)*[^(){};\[]*\b(\w+)\s*\("#).unwrap()
    });
    static IN_WGSL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"@\s*(vertex|fragment|compute|task|mesh)\b[^{};]*?\bfn\s+(\w+)").unwrap());
    MARKED
        .captures_iter(code)
        .chain(IN_WGSL.captures_iter(code))
        .filter_map(|found| Some((found.get(2)?.as_str(), Stage::of_abbreviation(&found[1])?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Language::{Glsl, Hlsl, Slang};

    fn guess(name: &str, code: &str, flags: &str) -> Vec<(Language, Stage, Option<String>)> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, code).unwrap();
        let sources = ShaderOptions::default().sources(&path, &shell_words::split(flags).unwrap()).unwrap();
        sources.into_iter().map(|source| (source.language, source.stage, source.entry)).collect()
    }

    #[test]
    fn language_and_stage_follow_from_the_name_or_the_flags() {
        for (name, flags, language, stage) in [
            ("a.comp", "", Glsl, Stage::Compute),
            ("a.vert.glsl", "", Glsl, Stage::Vertex),
            ("mesh.hlsl", "", Hlsl, Stage::Fragment),
            ("scale_CS.HLSL", "", Hlsl, Stage::Compute),
            ("a.txt", "-Tvs_6_0", Hlsl, Stage::Vertex),
            ("a.frag", "-D -e main", Hlsl, Stage::Fragment),
            ("a.frag", "-D VIDEO", Glsl, Stage::Fragment),
            ("a.glsl", "-x hlsl -fshader-stage=compute", Hlsl, Stage::Compute),
            ("a.slang", "-profile spirv_1_5 -stage closesthit", Slang, Stage::ClosestHit),
        ] {
            assert_eq!(guess(name, " ", flags), [(language, stage, None)], "{name} {flags}");
        }
    }

    #[test]
    fn marked_functions_are_the_entry_points_unless_one_is_named() {
        let code = r#"// [shader("miss")] void old() {}
            [shader("vertex")] vector<float, 4> vs() : SV_Position { return 0; }
            [shader("compute")] [numthreads(8, 8, 1)] void cs() {}"#;
        let all = [(Slang, Stage::Vertex, Some("vs".into())), (Slang, Stage::Compute, Some("cs".into()))];
        assert_eq!(guess("a.slang", code, ""), all);
        assert_eq!(guess("a.slang", code, "-entry cs"), [(Slang, Stage::Compute, None)]);
    }
}
