//! `chromacheck report`, and the page that it writes.

#[cfg(unix)]
mod answers;
#[cfg(unix)]
pub mod browser;
#[cfg(unix)]
mod navigation;
#[cfg(unix)]
mod overview;
#[cfg(unix)]
mod page;
#[cfg(unix)]
mod test_view;

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Ran, chromacheck, folder, lacks, run, write};

fn report(folder: &Path) -> Ran {
    run(chromacheck().arg("report").arg(folder))
}

fn smallest() -> Value {
    json!({"format": 1, "environment": {"devices": [], "compilers": []}, "results": [{
        "name": "pair/dxc/nv12", "compiler": "dxc", "stage": "fragment", "device": "gpu", "status": "fail",
        "fault": "luma-only", "blame": "shader", "rules": ["VUID-RuntimeSpirv-OpTypeImage-12204"], "message": "red",
        "max_error": 171.3, "seconds": 0.004, "images": {"expected": "e.png", "actual": "a.png", "diff": "d.png"}}]})
}

#[test]
fn every_report_is_rebuilt_from_the_smallest_results_which_stay_as_they_are() {
    let folder = folder();
    let stored = format!("\u{feff}{:#}", smallest()).replace('\n', "\r\n");
    let file = write(folder.path(), "results.json", &stored);
    let stale = write(folder.path(), "index.files/tests-1.js", "");
    run(chromacheck().args(["report", "."]).current_dir(&folder)).exits(0).says("FAIL luma-only").says("index.html");
    for name in ["index.html", "results.csv", "failures.csv", "junit.xml"] {
        assert!(std::fs::read_to_string(folder.path().join(name)).unwrap().contains("pair/dxc"), "{name}");
    }
    assert_eq!(std::fs::read_to_string(file).unwrap(), stored);
    assert!(!stale.exists());
}

#[test]
fn names_and_messages_stay_text_in_junit() {
    if lacks(&["python3"]) {
        return;
    }
    let (folder, mut results, markup) = (folder(), smallest(), "]]><x a=\"1\">&amp;");
    results["results"][0]["name"] = json!(markup);
    results["results"][0]["message"] = json!(format!("{markup}\u{1}"));
    write(folder.path(), "results.json", results.to_string());
    report(folder.path()).exits(0);
    let read = "import xml.etree.ElementTree as E; t = E.parse('junit.xml').find('.//testcase'); print(t.get('name'), t[0].text)";
    let ran = run(std::process::Command::new("python3").args(["-c", read]).current_dir(&folder)).exits(0);
    ran.says(&format!("{markup} {markup}"));
}

#[test]
fn a_folder_without_usable_results_is_bad_input() {
    let folder = folder();
    report(folder.path()).exits(2).says("results.json");
    write(folder.path(), "results.json", r#"{"format": 1, "results": [{"name": "a", "#);
    report(folder.path()).exits(2).says("results.json");
    report(&folder.path().join("nowhere")).exits(2).says("is not a folder");
    assert!(!folder.path().join("index.html").exists());
}

#[test]
fn an_empty_run_is_told_in_words() {
    let folder = folder();
    write(folder.path(), "results.json", r#"{"format": 1, "results": []}"#);
    report(folder.path()).exits(0).says("There were no tests. Results are in");
}
