//! What the project tells its users: the schema, the cases in the docs, the help and the completions.

use std::path::PathBuf;
use std::process::Command;

use itertools::Itertools;

use crate::support::{PLAIN_CASE, chromacheck, find, folder, lacks, repository, run, write};

/// The text of each file at or below `relative` that has this extension.
fn texts(relative: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = walkdir::WalkDir::new(repository(relative)).into_iter().map(|entry| entry.unwrap().into_path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    wanted.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Each block of YAML in the README and the docs. One that shows only some keys gets a shader.
fn documented_cases() -> Vec<(PathBuf, String)> {
    let mut cases = Vec::new();
    for (path, page) in [texts("README.md", "md"), texts("docs", "md")].concat() {
        for block in page.split("```yaml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0) {
            let is_whole = block.lines().any(|line| line.starts_with("shader:"));
            cases.push((path.clone(), format!("{}{block}", if is_whole { "" } else { PLAIN_CASE })));
        }
    }
    assert!(cases.len() >= 3);
    cases
}

#[test]
fn every_case_in_the_docs_loads() {
    for (page, case) in documented_cases() {
        let folder = folder();
        let listed = run(chromacheck().arg("list").arg(write(folder.path(), "example.yaml", case)));
        assert!(listed.code == Some(0) && listed.stdout.starts_with("example/"), "{}: {listed:?}", page.display());
    }
}

#[test]
fn each_test_that_the_findings_name_fails_in_a_baseline() {
    let baselines: String = texts("ci/baselines", "txt").into_iter().map(|(_, text)| text).collect();
    let page = std::fs::read_to_string(repository("docs/findings.md")).unwrap();
    let last_cells = page.lines().filter_map(|row| row.strip_suffix("` |")?.rsplit_once("| `"));
    let names: Vec<_> = last_cells.map(|(_, name)| name).filter(|&name| name != "TEST").collect();
    assert!(names.len() > 20);
    for name in names {
        let name = name.replace('…', "nv12-64x64-chart/bt709-narrow-cosited-linear");
        assert!(["Fail", "Crash"].iter().any(|status| baselines.contains(&format!("\n{name},{status}"))), "{name}");
    }
}

#[test]
fn the_schema_takes_every_built_in_and_documented_case_and_no_misspelt_key() {
    if lacks(&["check-jsonschema"]) {
        return;
    }
    let folder = folder();
    let schema = write(folder.path(), "schema.json", run(chromacheck().arg("schema")).exits(0).stdout);
    // The validator takes one document a file.
    let validate = |cases: &[(PathBuf, String)]| {
        let documents = cases.iter().flat_map(|(path, text)| text.split("\n---\n").map(move |it| (path, it)));
        let files = documents.enumerate().map(|(number, (path, document))| {
            write(folder.path(), &format!("{number}-{}.yaml", path.file_stem().unwrap().display()), document)
        });
        run(Command::new(find("check-jsonschema").unwrap()).arg("--schemafile").arg(&schema).args(files))
    };
    let built_in = texts("cases", "yaml");
    assert!(built_in.len() > 100);
    validate(&[built_in, documented_cases()].concat()).exits(0);

    let mistakes = ["samplr: {}", "frame: {patern: bars}", "compilers: [{name: glslang, flag: -Od}]"];
    let refused = validate(&mistakes.map(|line| ("mistake".into(), format!("{PLAIN_CASE}{line}")))).exits(1);
    refused.says("'samplr' was unexpected").says("1-mistake.yaml::").says("2-mistake.yaml::");
}

#[test]
#[cfg(unix)]
fn each_example_in_the_help_has_real_options() {
    let folder = folder();
    for named in ["build/bin/dxc", "build/bin/slangc", "new/lvp_icd.json"] {
        write(folder.path(), named, "");
        run(Command::new("chmod").arg("+x").arg(folder.path().join(named))).exits(0);
    }
    let help = |words: &[&str]| run(chromacheck().current_dir(&folder).args(words).arg("--help")).exits(0).stdout;
    for subcommand in [
        "", "setup", "run", "list", "check", "lint", "repro", "compare", "bisect", "merge", "pack", "watch", "clip",
        "diagnose", "play",
    ] {
        let page = help(&Vec::from_iter(subcommand.split_whitespace()));
        let examples = page.lines().filter_map(|line| line.strip_prefix("  chromacheck ")).collect::<Vec<_>>();
        assert!(!examples.is_empty(), "`{subcommand} --help` has no example");
        for example in examples.into_iter().filter(|example| !example.starts_with("help")) {
            let words = shell_words::split(example).unwrap();
            help(&words.iter().map(String::as_str).take_while(|word| *word != "--").collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_help_leads_with_examples_and_a_few_options() {
    for subcommand in ["run", "check", "lint", "watch", "play", "diagnose", "repro", "bisect"] {
        let help = run(chromacheck().args([subcommand, "--help"])).exits(0).stdout;
        let (before, rest) = help.split_once("\nOptions:\n").unwrap();
        let (usual, groups) = rest.split_once("\n\n").unwrap();
        let count = usual.lines().filter(|line| line.trim_start().starts_with('-')).count();
        assert!(before.contains("Example") && (3..=7).contains(&count) && groups.contains(":\n"), "{help}");
    }
}

#[test]
fn bash_completes_subcommands_and_their_options() {
    if lacks(&["bash"]) {
        return;
    }
    let folder = folder();
    let script = write(folder.path(), "script", run(chromacheck().args(["completions", "bash"])).exits(0).stdout);
    let complete = |words: &[&str]| {
        let ask = r#"source "$0"; COMP_WORDS=(chromacheck "$@") COMP_CWORD=$#
            _chromacheck chromacheck "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[*]}""#;
        run(Command::new("bash").args(["-c", ask]).arg(&script).args(words)).exits(0).stdout
    };
    assert_eq!(complete(&["comp"]), "compare completions\n");
    assert_eq!(complete(&["run", "--base"]), "--baseline\n");
}

#[test]
fn a_green_run_fits_one_screen() {
    if lacks(&["glslang", "shaderc", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let core = |options: &[&str]| {
        run(chromacheck().current_dir(&folder).args(["run", "--driver", "lavapipe"]).args(options)).exits(0).stdout
    };
    let brief = core(&[]);
    // A machine with no GPU is told so in three more.
    assert!(brief.lines().count() <= 37, "{brief}");
    // Each known finding is tied to the tests that the baseline lists under one cause.
    let results = crate::support::stored_results(&folder.path().join("chromacheck-results"));
    let tied = results["results"].as_array().unwrap().iter().filter_map(|it| Some((it["finding"]["id"].as_str()?, it)));
    let causes = tied.map(|(id, result)| (id, result["known_as"].as_str().unwrap())).unique().collect_vec();
    assert!(
        causes.len() > 5 && causes.iter().map(|it| it.0).all_unique() && causes.iter().map(|it| it.1).all_unique(),
        "{causes:#?}"
    );
    let verbose = core(&["--verbose", "--resume"]);
    assert!(verbose.contains(".actual.png") && !brief.contains(".actual.png"), "{verbose}");
}
