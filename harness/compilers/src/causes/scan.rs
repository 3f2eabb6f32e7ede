//! Finding things in shader source without parsing it.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use chromacheck_core::model::Slot;

/// The same text with each byte of a comment turned into a space, so that offsets and lines stay as they were.
pub fn without_comments(code: &str) -> String {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[^"\n]*"|(//[^\n]*|(?s:/\*.*?\*/))"#).unwrap());
    let blank = |found: &Captures| match found.get(1) {
        Some(comment) => comment.as_str().bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect(),
        None => found[0].to_owned(),
    };
    COMMENT.replace_all(code, blank).into_owned()
}

/// Each line and column at which a texture or sampler may be declared, given its name as compiled.
pub fn declarations(code: &str, compiled_name: &str) -> Vec<(u32, u32)> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(?:[iu]?sampler|[iu]?texture|Sampler|Texture|SampledTexture)\w*(?:\s*<[^;(){}]*>)?([^;{}]*);")
            .unwrap()
    });
    static DECLARED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:^|,)\s*(\w+)").unwrap());
    static WGSL_VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bvar\s+(\w+)\s*:\s*(?:texture_|sampler|binding_array)").unwrap());
    let plain = without_comments(code);
    let lists = DECLARATION.captures_iter(&plain).filter_map(|found| found.get(1));
    let names = lists.filter(|list| !list.as_str().starts_with(['(', '.'])).flat_map(|list| {
        let names = DECLARED.captures_iter(list.as_str()).filter_map(|found| found.get(1));
        names.map(move |name| (name.as_str(), list.start() + name.start()))
    });
    let in_wgsl = WGSL_VARIABLE.captures_iter(&plain).filter_map(|found| found.get(1));
    let names = names.chain(in_wgsl.map(|name| (name.as_str(), name.start())));
    let fits = names.filter_map(|(name, offset)| Some((chromacheck_spirv::name_match(compiled_name, name)?, offset)));
    let position = |(_, offset)| {
        let before: &str = &code[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() as u32 + 1, before[line_start..].chars().count() as u32 + 1)
    };
    fits.min_set_by_key(|(name_match, _)| *name_match).into_iter().map(position).collect()
}

/// A resource's first `register(...)`, such as `t3`, and the binding that it stands for.
pub fn register(code: &str, compiled_name: &str) -> Option<(String, Slot)> {
    static REGISTER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\w+)\s*(?:\[\w*\]\s*)?:\s*register\s*\(\s*([btsu](\d+))\s*(?:,\s*space(\d+))?").unwrap()
    });
    let found =
        REGISTER.captures_iter(code).find(|it| chromacheck_spirv::name_match(compiled_name, &it[1]).is_some())?;
    let set = found.get(4).map_or(Some(0), |space| space.as_str().parse().ok())?;
    Some((found[2].to_owned(), Slot { set, binding: found[3].parse().ok()? }))
}

/// The column of a variable on a line, or else of the line's first word.
pub fn column(line: &str, compiled_name: &str) -> u32 {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").unwrap());
    let named = WORD.find_iter(line).find(|word| chromacheck_spirv::name_match(compiled_name, word.as_str()).is_some());
    let offset = named.or_else(|| WORD.find(line)).map_or(0, |word| word.start());
    line[..offset].chars().count() as u32 + 1
}

/// A pattern for shader source, in which any name is a word.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("names in patterns are words")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_is_not_a_comment_a_parameter_or_a_longer_name() {
        let code = "// Texture2D video;\n\
                    float4 tap(Texture2D video, float2 uv) { return 0; }\n\
                    Texture2D videoOld;\n\
                    /* é */ Texture2D<float4> logo : register(t1), video : register(t0);\n\
                    struct P { SamplerState linear; };";
        assert_eq!(declarations(code, "video"), [(4, 48)]);
        assert_eq!(declarations(code, "params.linear"), [(5, 25)]);
        assert_eq!(declarations(code, "params_linear_0"), [(5, 25)]);
        assert_eq!(declarations(code, "absent"), []);
    }
}
