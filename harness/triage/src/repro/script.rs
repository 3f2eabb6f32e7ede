//! The compiler's commands, as a script.

use std::borrow::Cow;

use itertools::Itertools;
use shell_words::quote;

pub const NAME: &str = "compile.sh";

/// The Makefile for a shader that fails to compile.
pub const MAKEFILE: &str = "\
# make run    runs the compiler; fails while the fault is there. compile.sh says how to choose the compiler.

run:
\tsh compile.sh

.PHONY: run
";

/// The commands that make one module, and the folder that they run in.
pub struct Steps {
    pub folder: String,
    pub commands: Vec<Vec<String>>,
    /// The file that the C program loads the module from.
    pub loaded_as: String,
}

/// The variable that chooses a program: `SPIRV_VAL` for `spirv-val`.
pub fn variable(program: &str) -> String {
    program.chars().map(|c| if c.is_ascii_alphabetic() { c.to_ascii_uppercase() } else { '_' }).collect()
}

/// The file that a command writes, quoted.
fn output(words: &[String]) -> Option<Cow<'_, str>> {
    let outputs = words.iter().tuple_windows().filter(|(flag, _)| ["-o", "-Fo", "--output"].contains(&flag.as_str()));
    // naga has no flag for it, and takes it last.
    let unflagged = words.last().filter(|_| words[0] == "naga");
    outputs.last().map(|(_, file)| file).or(unflagged).map(|file| quote(file))
}

pub fn text(all: &[Steps]) -> String {
    let programs = all.iter().flat_map(|steps| &steps.commands).filter_map(|command| command.first()).unique();
    let defaults = programs.map(|name| format!("{0}=${{{0}:-{1}}}\n", variable(name), quote(name))).join("");
    let groups = all.iter().filter(|steps| !steps.commands.is_empty()).map(|Steps { folder, commands, loaded_as }| {
        let mut lines = vec![format!("cd {}", quote(folder))];
        for (program, arguments) in commands.iter().filter_map(|command| command.split_first()) {
            lines.extend(output(arguments).map(|file| format!("rm -f -- {file}")));
            lines.push(format!("\"${}\" {}", variable(program), shell_words::join(arguments)));
        }
        // This also fails after a compiler that succeeds and writes nothing.
        let module = commands.iter().rev().find_map(|command| output(command));
        lines.extend(module.map(|file| format!("cp -- {file} \"$top/{loaded_as}\"")));
        format!("(\n    {}\n)\n", lines.join("\n    "))
    });
    format!(
        "#!/bin/sh\n# Makes the SPIR-V anew from the source, for the next `make run`.\n\
         # To use another build of a program, set its variable to the absolute path.\n\
         set -eu\ncd \"$(dirname \"$0\")\"\ntop=$PWD\n{defaults}\n{}",
        { groups }.join("")
    )
}
