//! The manual is true: its commands give the output that it shows, and its links lead somewhere.

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

use crate::support::{EXECUTABLE, chromacheck, find, folder, lacks, repository, run};

/// So that a newcomer can read it all.
const MOST_WORDS: usize = 24_000;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([repository("README.md")]);
    paths.sorted().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The lines of the page's blocks in `language`. A line that ends in a backslash is joined to the next.
fn lines_of(page: &str, language: &str) -> Vec<String> {
    let blocks = page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split_once("```").unwrap().0).join("");
    blocks.replace("\\\n", "").lines().map(str::to_owned).collect()
}

/// `...` in `shown` stands for any text.
fn fits(printed: &str, shown: &str) -> bool {
    let pattern = shown.split("...").map(regex::escape).join(".*");
    regex::Regex::new(&format!("^{pattern}$")).unwrap().is_match(printed)
}

/// Runs a page's `$` lines in order, in a copy of docs/examples. The lines under each must be among what it prints.
fn follow(path: &Path, page: &str) -> usize {
    let (here, lines) = (folder(), lines_of(page, "console"));
    for file in std::fs::read_dir(repository("docs/examples")).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), here.path().join(file.file_name())).unwrap();
    }
    let steps = lines.chunk_by(|_, next| !next.starts_with("$ ")).collect_vec();
    for step in &steps {
        let words = shell_words::split(&step[0][2..]).unwrap();
        let mut command = if words[0] == "chromacheck" { chromacheck() } else { Command::new(&words[0]) };
        // The guides show a machine with no GPU.
        let ran = run(command.args(&words[1..]).current_dir(&here).env("VK_DRIVER_FILES", find("lavapipe").unwrap()));
        let context = format!("{}: {}\n{}{}", path.display(), step[0], ran.stdout, ran.stderr);
        assert!(matches!(ran.code, Some(0 | 1)), "{context}");
        let mut printed = ran.stdout.lines().chain(ran.stderr.lines());
        for shown in step[1..].iter().filter(|line| !["...", ""].contains(&line.as_str())) {
            assert!(printed.any(|line| fits(line, shown)), "no `{shown}`, or out of order, in {context}");
        }
    }
    steps.len()
}

#[test]
fn each_guide_gives_the_output_that_it_shows() {
    if lacks(&["dxc", "glslang", "shaderc", "slangc", "lavapipe", "swiftshader", "ffmpeg", "make"]) {
        return;
    }
    if lacks(&["clang", "naga", "spirv-cross"]) {
        return;
    }
    let has_mesa = run(chromacheck().arg("doctor")).stdout.contains("mesa:radv");
    if !has_mesa {
        crate::support::skip("Mesa is missing, so its guide is left out; scripts/test installs it");
    }
    let pages = pages().into_iter().filter(|(path, _)| has_mesa || !path.ends_with("mesa.md"));
    assert!(pages.map(|(path, page)| follow(&path, &page)).sum::<usize>() > 15);
}

/// These need a GPU, a player or files of the reader's, so they are only parsed.
#[test]
fn every_other_command_has_real_options() {
    let commands = pages().iter().flat_map(|(_, page)| lines_of(page, "sh")).collect_vec();
    let commands = commands.iter().filter_map(|line| line.strip_prefix("chromacheck ")).collect_vec();
    assert!(commands.len() > 15);
    for command in commands {
        let words = shell_words::split(command).unwrap().into_iter().take_while(|word| word != "--");
        run(Command::new(EXECUTABLE).args(words).arg("--help")).exits(0);
    }
}

#[test]
fn every_link_leads_somewhere_and_every_page_has_one() {
    let others = ["CHANGELOG.md", "CONTRIBUTING.md"].map(repository).into_iter().filter(|path| path.exists());
    let others = others.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()));
    let (link, mut linked) = (regex::Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap(), Vec::new());
    for (path, page) in pages().into_iter().chain(others) {
        for found in link.captures_iter(&page) {
            let target = if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            let target = target.canonicalize().unwrap_or_else(|_| panic!("{}: {}", path.display(), &found[0]));
            if let Some(anchor) = found.get(2) {
                let text = std::fs::read_to_string(&target).unwrap().to_lowercase();
                let titles =
                    text.lines().filter(|line| line.starts_with('#')).map(|it| it.trim_start_matches(['#', ' ']));
                let plain =
                    |title: &str| title.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "");
                assert!(titles.map(plain).contains(anchor.as_str()), "{}: {}", path.display(), &found[0]);
            }
            linked.push(target);
        }
    }
    for (path, _) in pages().iter().filter(|(path, _)| !path.ends_with("README.md")) {
        assert!(linked.contains(&path.canonicalize().unwrap()), "nothing links to {}", path.display());
    }
}

#[test]
fn the_manual_stays_short() {
    let words: usize = pages().iter().map(|(_, page)| page.split_whitespace().count()).sum();
    assert!(words < MOST_WORDS, "{words} words: say less, or move detail to the code");
}
