//! GLSL ES as an OpenGL ES driver gets it, and what it declares of extensions and precision.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use chromacheck_core::model::{Language, Stage, text};
use chromacheck_spirv::Precision;
use chromacheck_spirv::planner::GlesSource;

use super::code::{self, mentions, pattern};
use super::dialect::{Dialect, VERSION};
use crate::flags::preprocessor_flags;
use crate::job::CompileJob;

/// The source with the job's defines, and with the `#version` that its program would put before it. The error says why
/// no OpenGL ES driver can be given it.
pub fn as_written(CompileJob { source, build, .. }: &CompileJob) -> Result<GlesSource, String> {
    let code = code::of(source);
    let dialect = Dialect::of(source).or_else(|| Dialect::declared(&code));
    let Some(Dialect { version, .. }) = dialect.filter(|it| it.is_es && source.language == Language::Glsl) else {
        return Err("an OpenGL ES driver compiles GLSL ES alone".to_owned());
    };
    if pattern(r"(?m)^[ \t]*#[ \t]*include\b").is_match(&code) {
        return Err("an OpenGL ES driver takes no #include: give it the preprocessed source".to_owned());
    }
    let flags = preprocessor_flags(&build.flags);
    let defines = build.defines.iter().map(String::as_str).chain(flags.iter().filter_map(|it| it.strip_prefix("-D")));
    let defines = defines.map(|define| define.split_once('=').unwrap_or((define, "1")));
    let mut added = defines.map(|(name, value)| format!("#define {name} {value}\n")).join("");
    let written = text::decode(&source.contents);
    // Blanking a comment keeps its length, so an offset into the code is one into the text.
    let line_end = |from: usize| code[from..].find('\n').map_or(code.len(), |end| from + end + 1);
    let (before, after) = written.split_at(VERSION.find(&code).map_or(0, |found| line_end(found.end())));
    if before.is_empty() && version != 100 {
        added.insert_str(0, &format!("#version {version} es\n"));
    }
    if !added.is_empty() {
        // In 1.00, `#line` numbers its own line, and from 3.00 on the next.
        added += &format!("#line {}\n", before.lines().count() + usize::from(version != 100));
    }
    let between_stages = if source.stage == Stage::Vertex { "out" } else { "in" };
    Ok(GlesSource {
        text: format!("{before}{added}{after}"),
        version,
        has_locations: code::globals(&code).any(|it| it.storage == between_stages && it.has_layout),
    })
}

/// The extensions that the source names whatever is defined, each with whether it requires it.
pub fn extensions(source: &GlesSource) -> Vec<(String, bool)> {
    let code = crate::causes::scan::without_comments(&source.text);
    let mut depth = 0_usize;
    let named = code.lines().filter_map(|line| {
        let mut words = code::words(line.trim_start().strip_prefix('#')?);
        match words.next()? {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" => depth = depth.saturating_sub(1),
            "extension" if depth == 0 => {
                return words.next_tuple().map(|(name, how)| (name.to_owned(), how == "require"));
            }
            _ => {}
        }
        None
    });
    named.filter(|(name, _)| name != "all").collect()
}

/// The least precision that any of a program's sources declares. It goes by the text, and so errs towards the lower.
///
/// A sample has the precision of its sampler, which is `lowp` unless the shader says otherwise.
pub fn declared_precision(sources: &[&GlesSource]) -> Precision {
    static SAMPLER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?<default>precision\s+)?(?:(?<qualifier>lowp|mediump|highp)\s+)?samplerExternalOES\b")
    });
    static OF_OTHERS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:lowp|mediump)\s+(?:u?int|[iu]vec\d|[iu]?(?:sampler|image)\w+)\b"));
    let mut precision = Precision::default();
    for source in sources {
        let code = crate::causes::scan::without_comments(&source.text);
        let mut default = "lowp";
        for found in SAMPLER.captures_iter(&code) {
            let own = found.name("qualifier").map_or(default, |it| it.as_str());
            if found.name("default").is_some() {
                default = own;
            } else {
                precision.result |= own != "highp";
                precision.low_result |= own == "lowp";
            }
        }
        let of_floats = OF_OTHERS.replace_all(&code, "");
        precision.coordinates |= mentions(&of_floats, "lowp|mediump");
        precision.low_coordinates |= mentions(&of_floats, "lowp");
        // `gl_FragColor` is `mediump`, and 1.00 has no other output.
        precision.result |= precision.coordinates || source.version == 100;
        precision.low_result |= precision.low_coordinates;
    }
    precision
}

#[cfg(test)]
mod tests {
    use chromacheck_core::model::Blob;

    use super::*;
    use crate::{Build, CompilerKind, Source};

    fn written(text: &str, flags: &[&str]) -> Result<GlesSource, String> {
        let source = Source {
            name: "a.frag".to_owned(),
            language: Language::Glsl,
            stage: Stage::Fragment,
            entry: None,
            contents: Blob::new(text.as_bytes()),
            folder: None,
            working_folder: None,
            embedded: Vec::new(),
        };
        let build = Build::plain(CompilerKind::Glslang, flags.iter().map(|&it| it.to_owned()).collect());
        as_written(&CompileJob { source, build, compiler: "glslang".to_owned() })
    }

    #[test]
    fn only_defines_and_a_missing_version_are_added() {
        let text = |text, flags| written(text, flags).map(|it| it.text);
        assert_eq!(text("// é\n#version 100\nx", &[]).unwrap(), "// é\n#version 100\nx");
        assert_eq!(text("#version 300 es\nx", &["-DA=2"]).unwrap(), "#version 300 es\n#define A 2\n#line 2\nx");
        assert_eq!(text("in highp vec2 uv;", &[]).unwrap(), "#version 300 es\n#line 1\nin highp vec2 uv;");
        assert!(text("#version 450\n", &[]).is_err() && text("#version 100\n#include \"a\"", &[]).is_err());
        let source = written("#version 100\n#extension A : require\n#if B\n#extension B : require\n#endif\n", &[]);
        assert_eq!(extensions(&source.unwrap()), [("A".to_owned(), true)]);
    }

    #[test]
    fn a_sample_is_lowp_unless_the_shader_says_otherwise() {
        for (code, expected) in [
            ("uniform samplerExternalOES v;", [true, true, false, false]),
            ("precision mediump int; uniform highp samplerExternalOES v; // lowp", [false; 4]),
            ("precision highp samplerExternalOES; uniform samplerExternalOES v;", [false; 4]),
            ("uniform highp samplerExternalOES v; vec4 f(samplerExternalOES s);", [true, true, false, false]),
            ("uniform mediump samplerExternalOES v;", [true, false, false, false]),
            ("precision mediump float; uniform highp samplerExternalOES v;", [true, false, true, false]),
            ("in lowp vec2 uv; uniform highp samplerExternalOES v;", [true; 4]),
        ] {
            let it = declared_precision(&[&written(&format!("#version 300 es\n{code}"), &[]).unwrap()]);
            assert_eq!([it.result, it.low_result, it.coordinates, it.low_coordinates], expected, "{code}");
        }
    }
}
