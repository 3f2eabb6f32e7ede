//! From the names in a module back to the names in its source.

/// How closely a name that the user typed matches a compiled one. Closer matches sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    Exact,
    /// Equal except for separators and the number that a compiler appended.
    Mangled,
    /// The typed name is the last parts of a member's path.
    Tail,
}

pub fn name_match(compiled: &str, typed: &str) -> Option<NameMatch> {
    if compiled == typed {
        return Some(NameMatch::Exact);
    }
    let typed = flatten(typed);
    let forms = [compiled, without_number(compiled)].map(flatten);
    if forms.contains(&typed) {
        return Some(NameMatch::Mangled);
    }
    // An underscore stands for a dot only in what slangc wrote as GLSL, and it numbers every name there.
    let via_glsl = without_number(compiled) != compiled;
    let starts = compiled.match_indices(|c| c == '.' || (c == '_' && via_glsl)).map(|(at, _)| &compiled[at + 1..]);
    starts.flat_map(|tail| [tail, without_number(tail)]).any(|tail| flatten(tail) == typed).then_some(NameMatch::Tail)
}

/// Turns `a.b[0].c` into `a_b_0_c`.
fn flatten(name: &str) -> String {
    name.replace("::", "_").replace(['.', '['], "_").replace(']', "")
}

/// Turns `video_0` into `video`.
pub(super) fn without_number(name: &str) -> &str {
    match name.rsplit_once('_') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}

/// Whether a sampler is named after a texture: `video_sampler`, `videoSampler`, `sampler_video`.
pub(super) fn is_sampler_of(sampler: &str, texture: &str) -> bool {
    let fold = |name: &str| name.to_lowercase().replace(['_', '.'], "");
    let pairs = [(sampler, texture), (without_number(sampler), without_number(texture))];
    let numbered_alike = sampler[pairs[1].0.len()..] == texture[pairs[1].1.len()..];
    pairs.iter().take(if numbered_alike { 2 } else { 1 }).any(|(sampler, texture)| {
        let (sampler, texture) = (fold(sampler), fold(texture));
        let stem = ["texture", "tex"].iter().find_map(|word| texture.strip_suffix(word)).unwrap_or(&texture);
        ["sampler", "samplerstate", "samp", "smp"].iter().any(|word| {
            let rest = sampler.strip_suffix(word).or_else(|| sampler.strip_prefix(word));
            rest.is_some_and(|rest| !rest.is_empty() && (rest == texture || rest == stem))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_names_fit_what_compilers_make_of_them() {
        assert_eq!(name_match("params.video", "params.video"), Some(NameMatch::Exact));
        assert_eq!(name_match("params_video_0", "params.video"), Some(NameMatch::Mangled));
        assert_eq!(name_match("params_video_0", "video"), Some(NameMatch::Tail));
        assert_eq!(name_match("params.video", "video"), Some(NameMatch::Tail));
        assert_eq!(name_match("other_video", "video"), None);
        assert_eq!(name_match("video2", "video"), None);
    }

    #[test]
    fn samplers_are_known_by_their_affixes() {
        for sampler in ["video_sampler", "videoSampler", "sampler_video"] {
            assert!(is_sampler_of(sampler, "video") && is_sampler_of(sampler, "videoTex"), "{sampler}");
        }
        assert!(is_sampler_of("videoSampler_0", "video_0"));
        assert!(!is_sampler_of("video_sampler_1", "video_0"));
        assert!(!is_sampler_of("overlaySampler", "video"));
    }
}
