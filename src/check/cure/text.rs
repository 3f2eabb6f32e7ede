//! Editing shader source by pattern. An edit may be wrong: only compiling and rendering it tells.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use chromacheck_spirv::name_match;

use crate::lint::without_comments;

/// The pattern of an index inside `[]`, which may hold one more level of brackets.
pub const INDEX: &str = r"(?:[^\[\]]|\[[^\[\]]*\])+";

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("names in patterns are words")
}

/// A match outside comments, whose groups are read from the text with its comments.
pub struct Found<'a> {
    code: &'a str,
    groups: Captures<'a>,
}

impl Found<'_> {
    /// The text of a capture group, or empty if the group did not match.
    pub fn get(&self, group: &str) -> &str {
        self.groups.name(group).map_or("", |found| &self.code[found.range()])
    }
}

/// `change` gives `None` to leave a match alone.
pub fn replace(code: &str, pattern: &Regex, change: &dyn Fn(&Found) -> Option<String>) -> String {
    let (plain, mut edited, mut done) = (without_comments(code), String::new(), 0);
    for groups in pattern.captures_iter(&plain) {
        let range = groups.get_match().range();
        if let Some(text) = change(&Found { code, groups }) {
            edited.extend([&code[done..range.start], &text]);
            done = range.end;
        }
    }
    edited + &code[done..]
}

/// One texture or sampler, out of a statement that may declare several.
#[derive(Clone)]
pub struct Declaration {
    pub indent: String,
    /// Attributes, `layout(...)` and qualifiers.
    pub prefix: String,
    /// The type, such as `Texture2D`.
    pub kind: String,
    /// The template argument, such as `<float4>`.
    pub argument: String,
    pub name: String,
    /// Its `[N]` and its `: register(...)`.
    pub suffix: String,
}

impl std::fmt::Display for Declaration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { prefix, kind, argument, name, suffix, .. } = self;
        write!(f, "{prefix}{kind}{argument} {name}{suffix};")
    }
}

const DECLARATOR: &str = r"\w+(?:\s*\[[^\]]*\])?(?:\s*:\s*\w+(?:\s*\([^)]*\))?)?";

static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let prefix = r"(?:(?:\[+[^\[\];]*\]+|(?:layout|[A-Z_]*BINDING\w*)\s*\([^)]*\)|uniform|static|\w+p\b)\s*)*";
    let kind = r"(?:[Tt]exture|[Ss]ampler)2D(?:Array)?|SamplerState|sampler";
    pattern(&format!(
        r"(?m)(?<indent>^[ \t]*)?(?<prefix>{prefix})\b(?<kind>{kind})\b(?<argument>\s*<[^;(){{}}]*>)?\s*(?<list>{DECLARATOR}(?:\s*,\s*{DECLARATOR})*)\s*;(?<end>[ \t]*\n)?"
    ))
});

fn declared(statement: &Found) -> Vec<Declaration> {
    static ONE: LazyLock<Regex> = LazyLock::new(|| pattern(DECLARATOR));
    let one = |text: &str| {
        let (name, suffix) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
        let [indent, prefix, kind, argument] =
            ["indent", "prefix", "kind", "argument"].map(|it| statement.get(it).into());
        Declaration { indent, prefix, kind, argument, name: name.to_owned(), suffix: suffix.to_owned() }
    };
    ONE.find_iter(&without_comments(statement.get("list"))).map(|found| one(found.as_str())).collect()
}

/// A shader and the files that it includes.
#[derive(Clone, PartialEq)]
pub struct Texts(pub Vec<String>);

impl Texts {
    pub fn replace(&mut self, pattern: &Regex, change: &dyn Fn(&Found) -> Option<String>) {
        self.0.iter_mut().for_each(|code| *code = replace(code, pattern, change));
    }

    pub fn count(&self, pattern: &Regex) -> usize {
        self.0.iter().map(|code| pattern.find_iter(&without_comments(code)).count()).sum()
    }

    /// A variable's declarations, each with its file's index. There are several where the preprocessor picks one.
    pub fn declarations(&self, compiled_name: &str) -> Vec<(usize, Declaration)> {
        let in_file = |(file, code): (usize, &String)| {
            let plain = without_comments(code);
            let all = STATEMENT.captures_iter(&plain).flat_map(|groups| declared(&Found { code, groups }));
            all.map(|declaration| (file, declaration)).collect_vec()
        };
        let all = self.0.iter().enumerate().flat_map(in_file);
        let fits = all.filter_map(|found| Some((name_match(compiled_name, &found.1.name)?, found)));
        fits.min_set_by_key(|(name_match, _)| *name_match).into_iter().map(|(_, found)| found).collect()
    }

    /// Puts `lines` in the place of each declaration of `name`.
    pub fn redeclare(&mut self, name: &str, lines: &dyn Fn(Declaration) -> Vec<String>) {
        self.replace(&STATEMENT, &|statement| {
            let (own, others): (Vec<_>, Vec<_>) = declared(statement).into_iter().partition(|it| it.name == name);
            let own = own.into_iter().next()?;
            let indent = own.indent.clone();
            let all = others.iter().map(Declaration::to_string).chain(lines(own));
            let all = all.map(|line| if line.is_empty() { line } else { format!("{indent}{line}") }).join("\n");
            Some(if all.is_empty() { all } else { all + statement.get("end") })
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_is_replaced_and_its_neighbours_and_comments_stay() {
        let code = "// Texture2D video;\n  Texture2D<half4> logo : register(t1), video : register(t0, space1); // both\n\
                    float4 tap(Texture2D video, float2 uv);\n[[vk::binding(2)]]\nSamplerState gone;\n";
        let mut texts = Texts(vec![code.to_owned()]);
        texts.redeclare("video", &|old| vec![Declaration { kind: "Sampler2D".into(), ..old }.to_string()]);
        texts.redeclare("gone", &|_| Vec::new());
        assert_eq!(
            texts.0[0],
            "// Texture2D video;\n  Texture2D<half4> logo : register(t1);\n  Sampler2D<half4> video : register(t0, space1); \
             // both\nfloat4 tap(Texture2D video, float2 uv);\n"
        );
    }
}
