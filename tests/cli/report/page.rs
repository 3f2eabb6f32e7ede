//! `index.html` in a real browser.

use itertools::Itertools;

use super::browser::Browser;
use super::*;
use crate::support::{lacks, stored_results};

/// DXC keeps the pair apart, which lavapipe samples as luma alone. glslang is told to combine it.
const PAIR: &str = "shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D video;
    [[vk::binding(1)]] SamplerState videoSampler;
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
compilers: [dxc, {name: glslang, flags: [--auto-sampled-textures]}]
frame: {pattern: bars, size: [64x64, 320x180]}
";

const HOSTILE: &str =
    "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1><!-- \"'&amp; {{script}} #%";

/// One browser for all, since it is slow to start.
#[test]
fn the_page_works_offline() {
    if lacks(&["dxc", "glslang", "lavapipe"]) {
        return;
    }
    let Some(mut browser) = Browser::start() else { return };
    let real = folder();
    let case = write(real.path(), "pair.yaml", PAIR);
    run(chromacheck().arg("run").arg(case).args(["--driver", "lavapipe", "--out"]).arg(real.path())).exits(1);
    a_real_failure_is_explained(&mut browser, real.path());
    a_large_frame_has_numbers_at_its_worst_pixel(&mut browser, real.path());
    stored_paths_do_not_lead_outside(&mut browser, real.path());
    hostile_text_stays_text(&mut browser, real.path());
    many_results_make_few_rows(&mut browser);
    a_run_that_failed_as_a_whole_is_not_called_expected(&mut browser);
    let is_local = |address: &String| address.starts_with("file:") || address.starts_with("data:");
    assert!(!browser.requests.is_empty() && browser.requests.iter().all(is_local), "{:?}", browser.requests);
}

fn open_rebuilt(browser: &mut Browser, folder: &Path, results: &Value) {
    write(folder, "results.json", results.to_string());
    report(folder).exits(0);
    browser.open(folder);
}

fn a_real_failure_is_explained(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    browser.shows("h1", "2 unexpected results in 4 tests");
    browser.shows("#findings tbody tr:only-child", "FAIL luma-only");
    assert_eq!(browser.texts("#matrix td"), ["✗ FAIL luma-only", "✓ pass"]);
    browser.follow("#tests a[href*=dxc][href*='64x64']");
    browser.shows("#facts", "shader: the module breaks a rule");
    browser.shows("#source", "[[vk::binding(1)]] SamplerState videoSampler;");
    browser.shows("#source", "dxc -spirv");
    browser.shows("#spirv mark", "= OpVariable");
    browser.shows("#spirv select", "glslang+auto-sampled-textures: pass");
    browser.shows("#beside", "OpImageSampleImplicitLod");
    browser.wait_until("[...document.images].filter(image => image.naturalWidth == 64).length == 3");
    assert_eq!(browser.evaluate("getComputedStyle(document.images[0]).imageRendering"), "pixelated");

    // The second bar is yellow, so its green is far from the 0 that luma alone gives.
    browser.point_at(".canvas", 12.5 / 64.0, 5.5 / 64.0);
    browser.wait_until("document.querySelector('#readout').innerText.includes('Pixel (12, 5)')");
    let green = browser.texts("#readout tbody tr:nth-child(2).outside td").join(" ").replace(" to", "");
    let (actual, exact, low, high) = green.split(' ').map(|it| it.parse::<f64>().unwrap()).collect_tuple().unwrap();
    assert!(actual == 0.0 && 0.7 < low && low < exact && exact < high && high - low < 0.05, "{green}");
    browser.shows("#readout", "Filtered codes Y ");
    browser.evaluate("document.querySelector('.viewport').focus()");
    ["ArrowRight", "ArrowDown", "ArrowDown"].into_iter().for_each(|key| browser.press(key));
    browser.shows("#readout", "Pixel (13, 7)");
    browser.screenshot("report-test");
}

fn a_large_frame_has_numbers_at_its_worst_pixel(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    browser.follow("#tests a[href*=dxc][href*='320x180']");
    let facts = browser.texts("#facts").remove(0);
    let worst = facts.split_once("the worst, at ").unwrap().1.split_inclusive(')').next().unwrap();
    browser.shows("#readout", &format!("Pixel {worst}"));
    browser.shows("#readout", "This frame is large");
}

fn stored_paths_do_not_lead_outside(browser: &mut Browser, outside: &Path) {
    let inner = outside.join("inner");
    std::fs::create_dir(&inner).unwrap();
    std::os::unix::fs::symlink(outside, inner.join("link")).unwrap();
    for escape in ["..", "link", outside.to_str().unwrap()] {
        let moved = |json: String, name| json.replace(&format!("\"{name}/"), &format!("\"{escape}/{name}/"));
        let results = ["images", "spirv"].into_iter().fold(stored_results(outside).to_string(), moved);
        open_rebuilt(browser, &inner, &serde_json::from_str(&results).unwrap());
        browser.follow("#tests a");
        browser.shows("#facts", "its pictures are not in the results folder");
        browser.shows("#spirv", "The module is not in the results folder");
        assert!(browser.texts("img, #spirv a, #spirv .listing").is_empty());
    }
    open_rebuilt(browser, &inner, &smallest());
    browser.follow("#matrix td a");
    browser.shows("#facts", "171.3 / 255");
}

fn hostile_text_stays_text(browser: &mut Browser, folder: &Path) {
    let mut results = stored_results(folder);
    let build = results["results"][0]["build"].as_str().unwrap().to_owned();
    for key in ["name", "compiler", "device", "message", "evidence", "particulars"] {
        results["results"][0][key] = json!(HOSTILE);
    }
    for key in ["source", "log", "file", "description"] {
        results["builds"][&build][key] = json!(HOSTILE);
    }
    results["builds"][&build]["commands"] = json!([HOSTILE]);
    results["environment"]["devices"][0]["name"] = json!(HOSTILE);
    open_rebuilt(browser, folder, &results);
    for place in ["header", "#matrix thead", "#tests a"] {
        browser.shows(place, HOSTILE);
    }
    browser.follow("#tests a[href*=hacked]");
    for place in ["h1", "#facts", "#source .listing", "#source pre.padded"] {
        browser.shows(place, HOSTILE);
    }
    assert_eq!(browser.evaluate("[window.hacked, document.images.length]"), json!([null, 3]));
    let command = shell_words::split(&browser.texts("#facts kbd")[0]).unwrap();
    assert!(command.iter().any(|word| word == HOSTILE), "{command:?}");
}

fn many_results_make_few_rows(browser: &mut Browser) {
    let died = |index| format!("$ dxc shader.hlsl\nerror at line {index} in '{}'", "x".repeat(index));
    let result = |index: usize| {
        let compiler = ["dxc", "glslang", "slangc"][index % 3];
        let name = format!("constructs/case-{}/{compiler}/state-{}", index / 60, index % 60 / 6);
        let mut result =
            json!({"name": name, "compiler": compiler, "device": (["A", "B"][index % 2]), "status": "pass"});
        let more = match index {
            _ if index % 6 == 5 => json!({"status": "fail", "fault": "wrong-siting", "blame": "driver"}),
            0 | 6 => json!({"status": "crash", "standing": "known", "message": died(index)}),
            5998 => json!({"standing": "improved", "remark": "the baseline has it as a crash"}),
            _ => json!({}),
        };
        result.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        result
    };
    let folder = folder();
    open_rebuilt(browser, folder.path(), &json!({"format": 1, "results": (0..6000).map(result).collect_vec()}));
    browser.shows("h1", "1,001 unexpected results in 6,000 tests");
    assert_eq!(browser.texts("#findings .number"), ["1,000 tests", "1 test", "2 tests"]);
    browser.shows("#findings", "error at line 0");
    assert_eq!(browser.texts("#findings .tag"), ["improved", "known"]);
    assert_eq!(browser.texts("#matrix th[colspan]"), ["A", "B"]);
    assert!(browser.texts("tr").len() < 100);
    assert!(folder.path().join("index.html").metadata().unwrap().len() < 150_000);
    browser.screenshot("report-overview");
    browser.follow("#findings .number a");
    browser.shows("#tally", "1,000 tests shown");
    browser.follow("[role=search] a");
    browser.evaluate("document.querySelector('#tests button').focus()");
    browser.press("Enter");
    assert_eq!(browser.texts("#tests tbody tr").len(), 250);

    "/case-99/ GLSLANG".chars().for_each(|key| browser.press(&key.to_string()));
    browser.shows("#tally", "20 tests shown");
    browser.follow("#tests a");
    browser.shows("h1", "constructs/case-99/glslang/state-9");
    browser.shows("#facts", "the baseline has it as a crash");
}

fn a_run_that_failed_as_a_whole_is_not_called_expected(browser: &mut Browser) {
    let folder = folder();
    let runs =
        [(json!({"stopped": "power cut"}), "pass"), (json!({"teardown": ["leak"]}), "pass"), (json!({}), "skip")];
    for (run, status) in runs {
        let results = json!({"format": 1, "run": run, "results": [{"name": "t", "status": status}]});
        open_rebuilt(browser, folder.path(), &results);
        browser.shows("h1", "but the run failed");
    }
}
