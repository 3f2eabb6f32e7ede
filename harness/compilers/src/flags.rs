//! Reading a user's flags, so that the harness adds only what they leave open.

use chromacheck_core::model::Stage;

use crate::build::Build;

/// The word after the last of `names`.
pub fn after<'a>(flags: &'a [String], names: &[&str]) -> Option<&'a str> {
    flags.windows(2).rfind(|pair| names.contains(&pair[0].as_str())).map(|pair| pair[1].as_str())
}

/// The rest of the last flag that starts with `prefix`.
pub fn joined<'a>(flags: &'a [String], prefix: &str) -> Option<&'a str> {
    flags.iter().rev().find_map(|flag| flag.strip_prefix(prefix))
}

/// The first `name` whose value is a match, together with that value.
pub fn with_value(flags: &[String], name: &str, is_match: fn(&str) -> bool) -> Option<String> {
    flags.windows(2).find(|pair| pair[0] == name && is_match(&pair[1])).map(|pair| pair.join(" "))
}

pub fn has(flags: &[String], name: &str) -> bool {
    flags.iter().any(|flag| flag == name)
}

/// Whether the stage needs SPIR-V 1.4, which no compiler but slangc gives unasked.
pub fn needs_vulkan_1_2(stage: Stage) -> bool {
    matches!(stage, Stage::Task | Stage::Mesh) || stage.traces_rays()
}

/// A command line under construction, without the program's name.
#[derive(Default)]
pub struct Arguments(pub Vec<String>);

impl Arguments {
    pub fn add(self, words: &[&str]) -> Self {
        self.add_if(true, words)
    }

    pub fn add_if(mut self, wanted: bool, words: &[&str]) -> Self {
        self.0.extend(words.iter().filter(|_| wanted).map(|&word| word.to_owned()));
        self
    }

    /// The defines, and then the user's flags.
    pub fn add_build(mut self, build: &Build) -> Self {
        self.0.extend(build.defines.iter().map(|define| format!("-D{define}")));
        self.0.extend_from_slice(&build.flags);
        self
    }
}

/// `-D` and `-I`, joined to their values, as every compiler takes them.
pub fn preprocessor_flags(flags: &[String]) -> Vec<String> {
    let joined = |(flag, next): (&String, Option<&String>)| match flag.as_str() {
        "-D" | "-I" | "/D" | "/I" => next.filter(|it| !it.starts_with('-')).map(|it| format!("-{}{it}", &flag[1..])),
        _ => (flag.starts_with("-D") || flag.starts_with("-I")).then(|| flag.clone()),
    };
    flags.iter().zip(flags.iter().skip(1).map(Some).chain([None])).filter_map(joined).collect()
}

/// A register shift: the offset added to the binding numbers of one class of HLSL registers.
pub struct Shift {
    pub letter: &'static str,
    pub class: &'static str,
    pub by: u32,
    /// `None` for every space.
    pub space: Option<u32>,
}

impl Shift {
    pub fn read(words: &[String]) -> Option<Self> {
        const CLASSES: [(&str, &str); 5] =
            [("b", "cbuffer"), ("t", "texture"), ("s", "sampler"), ("u", "uav"), ("b", "UBO")];
        let (letter, class) = CLASSES.into_iter().find(|(letter, class)| {
            let forms =
                [format!("-fvk-{letter}-shift"), format!("--shift-{class}-binding"), format!("-f{class}-binding-base")];
            forms.iter().any(|form| form.eq_ignore_ascii_case(&words[0]))
        })?;
        let space = words.get(2).and_then(|space| space.parse().ok());
        Some(Self { letter, class, by: words.get(1)?.parse().ok()?, space })
    }
}
