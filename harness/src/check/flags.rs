//! A command line pasted from a build script, and what of it the other compilers should hear.

use std::path::Path;

use itertools::Itertools;

use crate::compile::{CompilerKind, dxc_profile, preprocessor_flags};
use crate::model::Language;
use CompilerKind::{Dxc, Glslang, Shaderc, Slangc, Spirv};

/// Each takes a value, and says where or in what form the output goes.
const OUTPUT_FLAGS: [&str; 10] = [
    "-o",
    "--vn",
    "--variable-name",
    "--depfile",
    "-depfile",
    "-MF",
    "-MT",
    "-reflection-json",
    "-source-embed-style",
    "-source-embed-name",
];
/// The same in DXC, after `-` or `/`, and with the value joined or not.
const DXC_OUTPUT_FLAGS: [&str; 9] = ["Fo", "Fh", "Fc", "Fd", "Fe", "Fre", "Frs", "Fsh", "Vn"];

#[derive(Default)]
pub struct Pasted {
    pub flags: Vec<String>,
    /// The program, the input and the outputs.
    pub set_aside: Vec<String>,
    program: Option<CompilerKind>,
}

impl Pasted {
    pub fn new(words: &[String], shader: &Path) -> Self {
        let file_name = |word: &str| word.rsplit(['/', '\\']).next().unwrap_or(word).to_owned();
        let program = words.first().filter(|word| !word.starts_with('-'));
        let program = program.and_then(|word| file_name(word).trim_end_matches(".exe").parse().ok());
        let mut pasted = Self { program, ..Self::default() };
        let mut words = words.iter().cloned().peekable();
        pasted.set_aside.extend(words.next_if(|_| program.is_some()));
        let is_input = |word: &String| !word.starts_with('-') && Some(file_name(word).as_ref()) == shader.file_name();
        while let Some(word) = words.next() {
            let of_dxc = word.strip_prefix(['-', '/']).unwrap_or_default();
            // Without a language after it, glslang's `-x` asks for the module as text.
            let is_text_form = word == "-x" && words.peek().is_none_or(|next| next.parse::<Language>().is_err());
            if OUTPUT_FLAGS.contains(&word.as_str()) || DXC_OUTPUT_FLAGS.contains(&of_dxc) {
                pasted.set_aside.extend([word].into_iter().chain(words.next()));
            } else if is_input(&word)
                || is_text_form
                || word == "-MD"
                || word.starts_with("-mfmt=")
                || DXC_OUTPUT_FLAGS.iter().any(|flag| of_dxc.starts_with(flag))
            {
                pasted.set_aside.push(word);
            } else if ["-I", "/I", "-D", "/D"].contains(&word.as_str()) {
                let value = words.next_if(|next| !is_input(next) && !next.starts_with('-'));
                pasted.flags.extend([word].into_iter().chain(value));
            } else {
                pasted.flags.push(word);
            }
        }
        pasted
    }

    /// The compiler that the flags were written for. `likely` settles it where they do not.
    pub fn owner(&self, likely: CompilerKind) -> CompilerKind {
        let has = |names: &[&str]| self.flags.iter().any(|flag| names.contains(&flag.as_str()));
        let starts = |starts: &[&str]| self.flags.iter().any(|flag| starts.iter().any(|it| flag.starts_with(it)));
        let is_spelt_for = |kind: &CompilerKind| match kind {
            Slangc => has(&["-entry", "-stage", "-profile", "-target"]),
            Shaderc => starts(&["-fshader-stage=", "-fentry-point=", "-fauto-", "--target-env="]),
            Dxc => dxc_profile(&self.flags).is_some() || has(&["-spirv", "/spirv", "-E", "/E"]),
            Glslang => has(&["-V", "-S", "-e", "--target-env"]) || starts(&["--auto-", "--shift-"]),
            Spirv => false,
        };
        self.program.or([likely, Slangc, Shaderc, Dxc, Glslang].into_iter().find(is_spelt_for)).unwrap_or(likely)
    }

    /// As written, except that glslang is given `-D` and `-I` joined to their values, the only way it takes them.
    pub fn flags_for(&self, kind: CompilerKind) -> Vec<String> {
        let join = |flag: String, next: String| {
            let is_pair = kind == Glslang && ["-D", "-I"].contains(&flag.as_str()) && !next.starts_with('-');
            if is_pair { Ok(flag + &next) } else { Err((flag, next)) }
        };
        self.flags.iter().cloned().coalesce(join).collect()
    }
}

/// What makes the same program with the same bindings under another compiler: defines, includes and register shifts.
pub fn carried(flags: &[String], to: CompilerKind, language: Language) -> Vec<String> {
    // DXC and slangc number the resources that have no register, and glslang must be asked to.
    let numbering = match (to, language) {
        (Glslang, Language::Hlsl) => Some("--auto-map-bindings"),
        (Shaderc, Language::Hlsl) => Some("-fauto-bind-uniforms"),
        _ => None,
    };
    let shifts = (0..flags.len()).filter_map(|at| Shift::read(&flags[at..])).flat_map(|shift| shift.words(to));
    preprocessor_flags(flags).into_iter().chain(numbering.map(str::to_owned)).chain(shifts).collect()
}

/// What is added to the numbers of one class of HLSL's registers.
struct Shift {
    letter: &'static str,
    class: &'static str,
    by: u32,
    /// `None` for every space.
    space: Option<u32>,
}

impl Shift {
    fn read(words: &[String]) -> Option<Self> {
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

    fn words(self, kind: CompilerKind) -> Vec<String> {
        let Self { letter, class, by, space } = self;
        let (flag, space) = match kind {
            Dxc | Slangc => (format!("-fvk-{letter}-shift"), Some(space.map_or("all".to_owned(), |it| it.to_string()))),
            Glslang => (format!("--shift-{class}-binding"), space.map(|space| space.to_string())),
            Shaderc | Spirv => (format!("-f{}-binding-base", class.to_lowercase()), None),
        };
        [flag, by.to_string()].into_iter().chain(space).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::split_arguments;

    #[test]
    fn a_pasted_line_loses_its_program_input_and_outputs_and_tells_whose_it_is() {
        for (line, kept, owner) in [
            (r"C:\sdk\dxc.exe -O3 src\a.hlsl /Fo a.spv -Fha.h /I /Foo", "-O3 /I /Foo", Dxc),
            ("-V -D a.hlsl -D X=1 -x --vn code -o a.h", "-V -D -DX=1", Glslang),
            ("-x hlsl -fshader-stage=frag -MD -MF a.d -mfmt=c", "-x hlsl -fshader-stage=frag", Shaderc),
            ("a.hlsl -profile ps_6_0 -o a.spv", "-profile ps_6_0", Slangc),
            ("-D X", "-D X", Dxc),
        ] {
            let pasted = Pasted::new(&split_arguments(line).unwrap(), Path::new("shaders/a.hlsl"));
            assert_eq!((pasted.flags_for(owner).join(" ").as_str(), pasted.owner(Dxc)), (kept, owner), "{line}");
        }
    }

    #[test]
    fn only_defines_includes_and_shifts_reach_another_compiler() {
        let flags = split_arguments("-T ps_6_0 -HV 2021 /D A=1 -I inc -fvk-t-shift 10 all -fvk-s-shift 20 1").unwrap();
        let carried = |kind| carried(&flags, kind, Language::Hlsl).join(" ");
        assert_eq!(carried(Slangc), "-DA=1 -Iinc -fvk-t-shift 10 all -fvk-s-shift 20 1");
        assert_eq!(
            carried(Glslang),
            "-DA=1 -Iinc --auto-map-bindings --shift-texture-binding 10 --shift-sampler-binding 20 1"
        );
    }
}
