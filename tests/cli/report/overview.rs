//! What the page says as it opens.

use super::browser::Browser;
use super::page::open_rebuilt;
use super::*;

/// The text of the one element of `selector` that has `text`.
#[track_caller]
fn only(browser: &mut Browser, selector: &str, text: &str) -> String {
    let all = browser.texts(selector);
    let mut fitting: Vec<_> = all.iter().filter(|row| row.contains(text)).cloned().collect();
    assert_eq!(fitting.len(), 1, "`{text}` in {selector}: {all:#?}");
    fitting.remove(0)
}

#[track_caller]
fn has_all(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "not all of {parts:?} in {text}");
}

pub fn a_green_run_looks_green_and_says_what_was_tested(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    assert_eq!(browser.texts("h1"), ["The run passed"]);
    has_all(&browser.texts("#verdict.good")[0], &["Vulkan", "YCbCr", "suite core -t", " UTC", "glslang"]);
    assert!(browser.texts(".badge.unexpected").is_empty());
    has_all(&only(browser, "#devices li", "lavapipe"), &["device llvmpipe", "lavapipe.txt", " known"]);
    browser.shows("#known", "A baseline lists them");
    browser.shows("#warning li:first-child", "luma-only");
    assert!(browser.texts("#unjudged li").len() <= 3);
    browser.screenshot("report-overview");
}

pub fn each_known_fault_has_its_row_and_disagreements_are_listed(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    let mut results = crate::support::stored_results(folder);
    let known = results["results"].as_array_mut().unwrap().iter().filter(|result| result["standing"] == "known");
    let reasons: std::collections::BTreeSet<_> = known.map(|result| result["remark"].as_str().unwrap()).collect();
    assert!(reasons.len() >= 4 && browser.texts("#known li").len() == reasons.len(), "{reasons:?}");
    reasons.iter().for_each(|reason| drop(only(browser, "#known .reason", &reason.replace('`', ""))));

    has_all(&only(browser, "#drivers li", "sample-projective"), &[" lavapipe", "pass SwiftShader"]);
    has_all(&only(browser, "#drivers li", "pair-two-bindings"), &["luma-only lavapipe", "lucky SwiftShader"]);
    // SwiftShader skips this one, and a skip is no disagreement.
    assert!(!browser.texts("#drivers")[0].contains("sample-sparse"));
    has_all(&only(browser, "#compilers li", "combined-attribute"), &["lucky glslang, shaderc, slangc", "pass dxc"]);

    browser.go_to("status=known");
    has_all(&only(browser, "#matrix tbody", "sample-projective"), &["SwiftShader", "pass", "lavapipe", "known"]);
    let formats = only(browser, "#matrix tbody", "every-format");
    assert!(formats.split_once("lavapipe").unwrap().1.contains("skipped"), "{formats}");
}

pub fn a_red_run_gives_each_cause_once_with_its_cure(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    assert_eq!(browser.texts("#verdict.bad h1"), ["The run failed"]);
    browser.shows("#verdict", "7 tests ran. 5 results are not as expected.");
    assert_eq!(browser.texts("#unexpected li").len(), 3);
    let pair = only(browser, "#unexpected li", "must not be a variable of its own");
    has_all(&pair, &["FAIL luma-only", "3 tests", "Blame: shader", "combinedImageSampler"]);
    has_all(&only(browser, "#unexpected li", "immutable sampler"), &["Blame: application", "pImmutableSamplers"]);
    only(browser, "#unexpected li", "syntax error");
    assert!(browser.texts("#drivers").is_empty());
}

pub fn flakes_time_outs_errors_and_two_drivers_faults_stay_apart(browser: &mut Browser) {
    let wrong = |fault| json!({"status": "fail", "fault": fault, "blame": "driver", "evidence": "right with RGBA"});
    let crash = |constructs: &[&str]| json!({"status": "crash", "message": "SIGSEGV", "constructs": constructs});
    let rows = [
        ("flaky", "A", json!({"status": "pass", "standing": "flake", "flake": "crash"})),
        ("slow", "A", json!({"status": "timeout", "message": "no answer in 5s"})),
        ("slower", "A", json!({"status": "timeout", "message": "no answer in 60s"})),
        ("lost", "A", json!({"status": "error", "message": "the disk is full"})),
        ("mended", "A", json!({"status": "pass", "standing": "improved", "remark": "the baseline says Crash"})),
        ("sited", "A", wrong("wrong-siting")),
        ("sited-too", "A", wrong("wrong-siting")),
        ("sited", "B", wrong("wrong-siting")),
        ("odd", "A", wrong("unexplained")),
        ("odder", "A", wrong("unexplained")),
        ("graded", "A", crash(&["gradient"])),
        ("graded-too", "A", crash(&["gradient"])),
        ("projected", "A", crash(&["projective"])),
        ("plain", "A", crash(&[])),
        ("plainer", "A", crash(&[])),
    ];
    let results = rows.map(|(case, device, mut result)| {
        (result["name"], result["build"]) = (json!(format!("{case}/dxc/x")), json!(format!("{case}/dxc")));
        result["device"] = json!(device);
        result
    });
    let folder = folder();
    open_rebuilt(browser, folder.path(), &json!({"format": 1, "results": results}));
    browser.shows("#verdict", "15 results are not as expected. They have 12 causes.");
    assert_eq!(browser.texts("#unexpected li").len(), 12);
    has_all(&only(browser, "#unexpected li", "graded-too"), &["CRASH", "2 tests"]);
    has_all(&only(browser, "#unexpected li", "run again"), &["flake: pass"]);
    has_all(&only(browser, "#unexpected li", "no answer"), &["TIMEOUT", "2 tests"]);
    has_all(&only(browser, "#unexpected li", "disk is full"), &["ERROR"]);
    has_all(&only(browser, "#unexpected li", "out of date"), &["improved: pass", "the baseline says Crash"]);
    has_all(&only(browser, "#unexpected li", "sited-too"), &["wrong-siting A", "2 tests"]);
}

pub fn the_verdict_is_true_however_the_run_ended(browser: &mut Browser) {
    let status = |status: &str| json!({"status": status});
    let shader = || json!({"subject": {"kind": "shader", "name": "player.hlsl"}});
    let built = || json!({"status": "pass", "drawn": false, "ending": "built"});
    let screenshot = || json!({"subject": {"kind": "screenshot", "name": "shot.png"}});
    let seen = |fault: Option<&str>, confident: bool, message: &str| {
        let shot = json!({"rect": "8x8+0+0", "turn": 0, "confident": confident, "fit": 1});
        json!({"status": fault.map_or("pass", |_| "fail"), "fault": fault, "message": message, "screenshot": shot})
    };
    let rows = [
        (screenshot(), seen(None, true, "the player assumed BT.601"), "No fault was found", "assumed BT.601"),
        (screenshot(), seen(Some("luma-only"), true, "luma-only (red)"), "A fault was found", "luma-only (red)"),
        (screenshot(), seen(Some("wrong-range"), false, "likely"), "A fault is likely", "The screenshot shot.png"),
        (screenshot(), seen(Some("unexplained"), false, "?"), "The picture is wrong, and no known fault fits it", ""),
        (json!({"stopped": "power cut"}), status("pass"), "The run failed", "power cut"),
        (json!({"teardown": ["leak"]}), status("pass"), "The run failed", "leak"),
        (json!({}), status("skip"), "The run failed, with no verdict", "all were skipped"),
        (json!({}), status("error"), "The run failed, with no verdict", "no test could be carried out"),
        (json!({"may_be_empty": true}), status("skip"), "The run passed, but no test ran", ""),
        (json!({"stopped": "--max-fails 1 was reached"}), status("skip"), "The run failed", "--max-fails"),
        (json!({}), built(), "The run passed, with nothing drawn", "No pixel was judged"),
        (shader(), status("pass"), "No fault was found", "The shader player.hlsl"),
        (shader(), status("fail"), "A fault was found", ""),
        (shader(), json!({"status": "pass", "warnings": ["NVIDIA crashes on it"]}), "There are warnings", "NVIDIA"),
        (shader(), json!({"status": "error", "ending": "inconclusive"}), "There is no verdict", ""),
        (shader(), json!({"status": "skip", "ending": "not-rendered"}), "There is no verdict", "no picture was judged"),
        (shader(), built(), "No fault was found, with nothing drawn", ""),
    ];
    let folder = folder();
    for (run, mut result, title, detail) in rows {
        (result["name"], result["device"]) = (json!("t"), json!("A"));
        let environment = json!({"devices": [{"name": "A", "drawn": result["drawn"] != false}]});
        let results = json!({"format": 1, "environment": environment, "run": run, "results": [result]});
        open_rebuilt(browser, folder.path(), &results);
        assert_eq!(browser.texts("h1"), [title]);
        browser.shows("#verdict", detail);
        assert_eq!(browser.texts("#verdict")[0].contains("no test ran on"), detail == "all were skipped");
    }
}
