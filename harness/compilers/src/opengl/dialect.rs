//! Telling OpenGL's GLSL from Vulkan's, and what textures its version has.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use chromacheck_core::model::Language;

use super::code::{self, Global, mentions, pattern};
use crate::job::Source;

pub(super) static VERSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*#[ \t]*version[ \t]+(?<number>[0-9]+)[ \t]*(?<profile>\w*)"));

/// Words that only one of the two APIs has, in the versions that both take.
static ONLY_VULKAN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:set\s*=\s*\w+\s*(?:,\s*binding|\))|push_constant|constant_id|uniform\s+(?:texture2D|sampler)\s)")
});
static ONLY_OPENGL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:(?:varying|attribute|sampler2DRect)\s+\w|texture2D\s*\(|gl_FragColor|gl_FragData|gl_VertexID)")
});

static NUMERIC: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:float|u?int|bool|[biu]?vec\d|mat\d(?:x\d)?)$"));

/// A version of OpenGL's or OpenGL ES's shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// As `#version` writes it, such as 120.
    pub version: u32,
    pub is_es: bool,
    is_compatibility: bool,
}

impl Dialect {
    /// `None` for Vulkan's GLSL and for other languages. It goes by the text alone, so it also names the dialect of a
    /// source that flags or defines make fit for Vulkan.
    pub fn of(source: &Source) -> Option<Self> {
        (source.language == Language::Glsl).then(|| Self::of_code(&code::of(source)))?
    }

    /// Whether Vulkan's rules refuse the source whatever is defined. Macros could fit a later version for them.
    pub fn is_certain(source: &Source) -> bool {
        Self::of(source).is_some_and(|dialect| {
            let code = code::of(source);
            dialect.is_too_old() || !VERSION.is_match(&code) || !mentions(&code, "if|ifdef|ifndef|define|include")
        })
    }

    fn is_too_old(self) -> bool {
        self.version < if self.is_es { 310 } else { 140 }
    }

    fn of_code(code: &str) -> Option<Self> {
        let dialect = Self::declared(code).unwrap_or_else(|| Self::implied(code));
        let lacks_place = |it: Global| !it.has_layout && !it.is_block;
        let is_loose = |it: Global| it.storage == "uniform" && NUMERIC.is_match(it.kind);
        let is_opengl = || {
            !VERSION.is_match(code)
                || dialect.is_compatibility
                || ONLY_OPENGL.is_match(code)
                || dialect.is_es && code.contains("samplerExternal")
                || code::globals(code).any(lacks_place)
                || code::globals(code).any(is_loose)
        };
        let is_vulkan = ONLY_VULKAN.is_match(&code::unconditional(code));
        (!is_vulkan && (dialect.is_too_old() || is_opengl())).then_some(dialect)
    }

    pub(super) fn declared(code: &str) -> Option<Self> {
        let found = VERSION.captures(code)?;
        let (version, profile) = (found["number"].parse().ok()?, &found["profile"]);
        Some(Self { version, is_es: version == 100 || profile == "es", is_compatibility: profile == "compatibility" })
    }

    /// With no `#version`, a shader has the first version, unless it needs a later one that its program puts before it.
    fn implied(code: &str) -> Self {
        let certain = code::unconditional(code);
        let is_es = mentions(code, "lowp|mediump|highp|samplerExternalOES");
        let version = match (is_es, code::globals(&certain).any(|it| it.storage != "uniform")) {
            (true, false) => 100,
            (true, true) => 300,
            (false, false) => 110,
            (false, true) => 330,
        };
        Self { version, is_es, is_compatibility: false }
    }

    /// Whether its API has LUMINANCE, ALPHA and LUMINANCE_ALPHA textures. OpenGL 3.1 removed them from the core.
    pub fn has_luminance_textures(self) -> bool {
        self.is_es || self.version < 140 || self.is_compatibility
    }

    pub(super) fn has_in_and_out(self) -> bool {
        self.version >= 130
    }
}

/// For example `GLSL ES 1.00`.
impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GLSL {}{}.{:02}", if self.is_es { "ES " } else { "" }, self.version / 100, self.version % 100)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dialect_is_told_by_its_version_or_by_what_vulkan_lacks() {
        for (code, expected) in [
            ("precision mediump float; varying vec2 at;", Some(("GLSL ES 1.00", true))),
            ("varying vec2 at;", Some(("GLSL 1.10", true))),
            ("in vec2 at;", Some(("GLSL 3.30", false))),
            ("#version 130\n", Some(("GLSL 1.30", true))),
            ("#version 300 es\n", Some(("GLSL ES 3.00", true))),
            ("#version 150 compatibility\n", Some(("GLSL 1.50", true))),
            ("#version 330 core\nuniform sampler2D y;", Some(("GLSL 3.30", false))),
            ("#version 450\nlayout(location = 1) uniform float gain;", Some(("GLSL 4.50", false))),
            ("#version 450\nlayout(location = 0) flat in int at; void f(in vec2 a, out vec4 b) {}", None),
            ("#version 450\nlayout(binding = 0, rgba8) uniform writeonly image2D to;", None),
            ("#version 450\nin vec4 gl_FragCoord; layout(binding = (1 + 1))\nuniform U { uniform float gain; };", None),
            ("#version 450\nBINDING(0) uniform SAMPLER video;", None),
            ("#version 450\nout gl_PerVertex { vec4 gl_Position; }; layout(local_size_x = 8) in;", None),
            ("#version 450\nlayout(set = 0, binding = 0) uniform sampler2D video; uniform float forgotten;", None),
        ] {
            let found = Dialect::of_code(code).map(|it| (it.to_string(), it.has_luminance_textures()));
            assert_eq!(found, expected.map(|(name, luminance)| (name.to_owned(), luminance)), "{code}");
        }
    }
}
