//! The built-in `core` suite on lavapipe: one trial for each case, held against the embedded baseline.
//!
//! A process runs the cases of all its trials at once. That is one run under `cargo test`, and one case under nextest.

#[allow(dead_code, reason = "most of it serves the other test binary")]
#[path = "cli/support.rs"]
mod support;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use serde_json::Value;

use support::{chromacheck, lacks, run};

const COMPILERS: [&str; 5] = ["dxc", "glslang", "shaderc", "slangc", "spirv"];

/// What comes before the compiler.
fn case_of(test: &str) -> &str {
    let is_compiler = |at: &usize| test[at + 1..].split(['/', '+']).next().is_some_and(|it| COMPILERS.contains(&it));
    &test[..test.rmatch_indices('/').map(|(at, _)| at).find(is_compiler).expect("a test's name has a compiler")]
}

enum Outcome {
    Results(Vec<Value>),
    LacksTools,
    /// With all that the run printed.
    Broken(String),
}

fn run_cases(cases: &[String]) -> Outcome {
    let name = if let [case] = cases { case.replace('/', "-") } else { "core".to_owned() };
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("trials").join(name);
    let pattern = format!("^({})/", cases.iter().map(|case| regex::escape(case)).collect::<Vec<_>>().join("|"));
    let ran =
        run(chromacheck().args(["run", "--driver", "lavapipe", "--allow-empty", "-t", &pattern, "--out"]).arg(&out));
    if !matches!(ran.code, Some(0 | 1)) {
        let is_lacking = lacks(&["lavapipe", "glslang", "dxc", "slangc"]);
        return if is_lacking { Outcome::LacksTools } else { Outcome::Broken(ran.stdout + &ran.stderr) };
    }
    let mut stored: Value = serde_json::from_slice(&std::fs::read(out.join("results.json")).unwrap()).unwrap();
    Outcome::Results(serde_json::from_value(stored["results"].take()).unwrap())
}

fn judge(case: &str, outcome: &Outcome) -> Result<Completion, Failed> {
    let results = match outcome {
        Outcome::Results(results) => results,
        Outcome::LacksTools => return Ok(Completion::ignored_with("the toolchain is not installed")),
        Outcome::Broken(printed) => return Err(printed.into()),
    };
    let text = |result: &Value, key: &str| result[key].as_str().unwrap_or_default().to_owned();
    let own: Vec<_> = results.iter().filter(|result| result["name"].as_str().map(case_of) == Some(case)).collect();
    let is_news = |result: &&&Value| !["expected", "known", "known-flake"].contains(&&*text(result, "standing"));
    let account = |result: &&Value| {
        ["name", "standing", "status", "remark", "flake", "message"].map(|key| text(result, key)).join(" ")
    };
    let news: Vec<_> = own.iter().filter(is_news).map(account).collect();
    match own.first() {
        None => Err("the run has no result of this case".into()),
        Some(_) if !news.is_empty() => Err(news.join("\n").into()),
        Some(first) if own.iter().all(|result| result["status"] == "skip") => {
            Ok(Completion::ignored_with(text(first, "message")))
        }
        Some(_) => Ok(Completion::Completed),
    }
}

fn main() {
    let arguments = Arguments::from_args();
    let listed = run(chromacheck().arg("list")).exits(0).stdout;
    let cases: BTreeSet<_> = listed.lines().map(|test| case_of(test).to_owned()).collect();
    let is_chosen = |case: &&String| !arguments.is_filtered_out(&Trial::test(*case, || Ok(())));
    let chosen: Vec<_> = cases.iter().filter(is_chosen).cloned().collect();
    let outcome = Arc::new(LazyLock::new(move || run_cases(&chosen)));
    let trials = cases.into_iter().map(|case| {
        let outcome = Arc::clone(&outcome);
        Trial::ignorable_test(case.clone(), move || judge(&case, &outcome))
    });
    libtest_mimic::run(&arguments, trials.collect()).exit();
}
