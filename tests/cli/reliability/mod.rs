//! Ordinary files, limits, and text that must stay text. The cache is in `compile`, and the machine's trouble in `ci`.

mod frames;
mod limits;
mod lists;

use std::path::Path;

use crate::support::{PLAIN_CASE, Ran, chromacheck, folder, lacks, run, write};

const SHADER: &str = "#version 450
layout(binding = 0) uniform sampler2D video;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(video, uv); }
";

/// `words` are split at spaces.
fn on_lavapipe(folder: &Path, words: &str) -> Ran {
    run(chromacheck().current_dir(folder).args(words.split(' ')).args(["--driver", "lavapipe", "--out", "out"]))
}

#[test]
fn control_characters_in_a_source_reach_no_terminal() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.frag", "#version 450\n#error \x1b[2J \x1b[32m \x07\n");
    write(folder.path(), "a.yaml", "shader: {file: a.frag}\ncompilers: glslang");
    write(folder.path(), "b.yaml", "\"\\e[2J\": 1");
    for words in ["run a.yaml --driver lavapipe", "lint a.frag", "list b.yaml"] {
        let mut command = chromacheck();
        command.current_dir(&folder).args(words.split(' ')).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
        let Ran { stdout, stderr, .. } = run(&mut command);
        let printed = stdout + &stderr;
        assert!(printed.contains("[2J") && !printed.contains("\x1b[2J") && !printed.contains('\x07'), "{printed}");
        assert!(!printed.contains("\x1b[32m "), "{printed}");
        assert_eq!(printed.contains("\x1b[1m"), words.starts_with("run"), "{printed}");
    }
}
