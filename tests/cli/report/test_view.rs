//! The page of one test.

use itertools::Itertools;

use super::browser::Browser;
use super::page::open_rebuilt;
use super::*;
use crate::support::stored_results;

const HOSTILE: &str =
    "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1><!-- \"'&amp; {{script}} #%";

pub fn a_real_failure_is_explained(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    browser.follow("#tests a[href*='pair/dxc'][href*='64x64']");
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

pub fn a_large_frame_has_numbers_at_its_worst_pixel(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    browser.follow("#tests a[href*='pair/dxc'][href*='320x180']");
    let facts = browser.texts("#facts").remove(0);
    let worst = facts.split_once("the worst, at ").unwrap().1.split_inclusive(')').next().unwrap();
    browser.shows("#readout", &format!("Pixel {worst}"));
    browser.shows("#readout", "This frame is large");
}

pub fn stored_paths_do_not_lead_outside(browser: &mut Browser, outside: &Path) {
    let inner = outside.join("inner");
    std::fs::create_dir(&inner).unwrap();
    std::os::unix::fs::symlink(outside, inner.join("link")).unwrap();
    for escape in ["..", "link", outside.to_str().unwrap()] {
        let moved = |json: String, name| json.replace(&format!("\"{name}/"), &format!("\"{escape}/{name}/"));
        let results = ["images", "spirv"].into_iter().fold(stored_results(outside).to_string(), moved);
        open_rebuilt(browser, &inner, &serde_json::from_str(&results).unwrap());
        browser.follow("#tests a[href*='pair/dxc']");
        browser.shows("#facts", "its pictures are not in the results folder");
        browser.shows("#spirv", "The module is not in the results folder");
        assert!(browser.texts("img, #spirv a, #spirv .listing").is_empty());
    }
    open_rebuilt(browser, &inner, &smallest());
    browser.follow("#unexpected a");
    browser.shows("#facts", "171.3 / 255");
}

pub fn hostile_text_stays_text(browser: &mut Browser, folder: &Path) {
    let mut results = stored_results(folder);
    results["results"].as_array_mut().unwrap().retain(|result| result["name"].as_str().unwrap().starts_with("pair"));
    let build = results["results"][0]["build"].as_str().unwrap().to_owned();
    for key in ["name", "compiler", "device", "message", "evidence", "particulars"] {
        results["results"][0][key] = json!(HOSTILE);
    }
    for key in ["source", "log", "file", "description"] {
        results["builds"][&build][key] = json!(HOSTILE);
    }
    results["builds"][&build]["commands"] = json!([HOSTILE]);
    results["environment"]["devices"][0]["name"] = json!(HOSTILE);
    results["run"]["subject"]["name"] = json!(HOSTILE);
    open_rebuilt(browser, folder, &results);
    for place in ["#verdict", "#devices", "#matrix thead", "#tests a"] {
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

pub fn a_click_holds_a_pixel_and_a_button_returns_to_the_worst(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    browser.follow("#tests a[href*='pair/dxc'][href*='64x64']");
    let worst = browser.texts("#readout strong").remove(0);
    browser.click_at(".canvas", 30.5 / 64.0, 20.5 / 64.0);
    browser.point_at(".canvas", 40.5 / 64.0, 40.5 / 64.0);
    browser.shows("#readout", "Pixel (30, 20)");
    browser.click_at(".canvas", 30.5 / 64.0, 20.5 / 64.0);
    browser.point_at(".canvas", 40.5 / 64.0, 40.5 / 64.0);
    browser.wait_until("document.querySelector('#readout').innerText.includes('Pixel (40, 40)')");
    browser.push("#worst");
    browser.shows("#readout", &worst);
}

pub fn commands_and_source_can_be_copied(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    browser.follow("#tests a[href*='pair/dxc']");
    let starts = [
        ("#facts .copy", "chromacheck repro . pair/dxc/"),
        ("[aria-label='Copy Command']", "dxc -spirv"),
        ("#source .copy", "[[vk::binding(0)]] Texture2D video;\n[[vk::binding(1)]]"),
    ];
    for (button, start) in starts {
        browser.push(button);
        browser.wait_until(&format!("document.querySelector({}).innerText == 'Copied'", json!(button)));
        let copied = browser.evaluate("navigator.clipboard.readText()");
        assert!(copied.as_str().unwrap().starts_with(start), "{copied}");
    }
}

pub fn each_kind_of_failure_gets_what_helps_with_it(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    browser.follow("#tests a[href*='alone/dxc']");
    browser.shows("#spirv select", "breaks no rule");
    browser.shows("#beside", "OpTypeSampledImage");
    assert!(!browser.texts("#beside")[0].contains("OpTypeSampler\n"));

    browser.go_to("q=mutable");
    browser.follow("#tests a");
    browser.shows("#facts", "application: the application's use of the API is invalid");
    browser.shows("#facts", "pImmutableSamplers");

    browser.go_to("q=broken");
    browser.follow("#tests a");
    browser.shows("#source", "Compiler's log");
    assert!(browser.texts("#spirv").is_empty());
}
