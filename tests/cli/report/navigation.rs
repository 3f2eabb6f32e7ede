//! Finding one's way in the page: search, links, filters, keys and narrow windows.

use itertools::Itertools;

use super::browser::{Browser, WIDE};
use super::page::open_rebuilt;
use super::*;
use crate::support::stored_results;

/// The tally that the page must show for the stored results that `is` picks.
fn tally(folder: &Path, is: impl Fn(&Value) -> bool) -> [String; 1] {
    let count = stored_results(folder)["results"].as_array().unwrap().iter().filter(|result| is(result)).count();
    assert!(count > 1);
    [format!("{count} tests shown")]
}

fn is_on(device: &str) -> impl Fn(&Value) -> bool {
    move |result| result["device"].as_str().unwrap().starts_with(device)
}

pub fn search_finds_drivers_reasons_and_cures(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    "/swiftshader".chars().for_each(|key| browser.press(&key.to_string()));
    assert_eq!(browser.texts("#tally"), tally(folder, is_on("SwiftShader")));
    browser.go_to("q=subTexelPrecisionBits");
    browser.shows("#tests", "formats/full-hd");
    browser.go_to("q=combinedImageSampler");
    browser.shows("#tests", "founding/pair-two-bindings/hlsl/dxc");
}

pub fn typed_links_work_or_say_why_not(browser: &mut Browser, folder: &Path) {
    browser.open(folder);
    for device in ["llvmpipe", "lavapipe"] {
        browser.go_to(&format!("device={device}"));
        assert_eq!(browser.texts("#tally"), tally(folder, is_on("llvmpipe")));
        assert_eq!(browser.texts("[name=device] :checked"), ["lavapipe"]);
    }
    browser.go_to("compiler=DXC");
    assert_eq!(browser.texts("#tally"), tally(folder, |result| result["compiler"] == "dxc"));
    browser.go_to("status=known");
    assert_eq!(browser.texts("#tally"), tally(folder, |result| result["standing"] == "known"));
    browser.go_to("compiler=fxc&colour=red");
    browser.shows("[role=alert]", "No test has the compiler fxc. This run has: dxc, glslang");
    browser.shows("[role=alert]", "colour is no filter");

    let name = "constructs/sample-projective/glsl/glslang/nv12-64x64-chart/bt709-narrow-cosited-linear";
    browser.go_to(&format!("test={name}"));
    browser.shows("[role=status]", "the worst of its 2 results, on lavapipe");
    browser.follow(".tab[aria-current=false]");
    browser.shows(".tab[aria-current=true]", "SwiftShader ✓ pass");
    browser.go_to(&format!("test={name}&device=radv"));
    browser.shows("main", "only on SwiftShader, lavapipe");
    browser.go_to("test=sample-sparse");
    browser.follow("main a");
    browser.shows("#tests", "constructs/sample-sparse/glsl");
}

pub fn each_filter_changes_alone(browser: &mut Browser, folder: &Path) {
    let tags = |browser: &mut Browser| browser.texts("[role=search] .tag").into_iter().sorted().join(" ");
    browser.open(folder);
    browser.go_to("case=founding/combined-attribute&compiler=dxc");
    "/nv12".chars().for_each(|key| browser.press(&key.to_string()));
    browser.evaluate("var menu = document.querySelector('[name=compiler]'); menu.value = 'glslang'; menu.oninput()");
    browser.follow("[aria-label*='filter case']");
    assert_eq!(tags(browser), "compiler: glslang × q: nv12 ×");
    browser.follow("#devices a[href*='status=known'][href*=lavapipe]");
    assert_eq!(tags(browser), "compiler: glslang × device: lavapipe × q: nv12 × status: known ×");
}

pub fn nothing_is_out_of_sight_at_any_width(browser: &mut Browser, folder: &Path) {
    let overflows =
        "[...document.querySelectorAll('main *')].filter(it => it.getBoundingClientRect().right > innerWidth
        && !it.closest('.viewport')).map(it => it.outerHTML.slice(0, 200))[0] ?? null";
    let tallest = "Math.max(...[...document.querySelectorAll('li, tr')].map(it => it.offsetHeight))";
    for width in [390, 800, WIDE] {
        browser.resize(width);
        browser.open(folder);
        assert_eq!(browser.evaluate(overflows), Value::Null, "at {width}");
        assert!(browser.evaluate(tallest).as_u64().unwrap() < 400, "at {width}");
        browser.evaluate("document.querySelector('#matrix tbody:nth-of-type(3)').scrollIntoView()");
        let top = browser.evaluate("Math.round(document.querySelector('#matrix thead').getBoundingClientRect().top)");
        assert_eq!(top, 0, "at {width}");
        browser.follow("#known a");
        browser.go_to("q=pair-two-bindings luma-only dxc");
        browser.follow("#tests a");
        assert_eq!(browser.evaluate(overflows), Value::Null, "at {width}");
    }
}

pub fn a_hundred_thousand_results_make_few_rows(browser: &mut Browser, folder: &Path) {
    let died = |index| format!("$ dxc shader.hlsl\nerror at line {index} in '{}'", "x".repeat(index));
    let result = |index: usize| {
        let build = format!("case-{}/{}", index / 1000, ["dxc", "glslang+O", "slangc", "shaderc"][index / 2 % 4]);
        let compiler = build.split(['/', '+']).nth(1);
        let mut result = match index {
            _ if index % 8 == 5 => json!({"status": "fail", "fault": "wrong-siting", "blame": "driver"}),
            0 | 8 => json!({"status": "crash", "standing": "known", "message": died(index)}),
            _ => json!({"status": "pass"}),
        };
        (result["name"], result["device"]) =
            (json!(format!("{build}/state-{}", index % 1000 / 8)), json!(["A", "B"][index % 2]));
        (result["compiler"], result["build"]) = (json!(compiler), json!(build));
        result
    };
    open_rebuilt(browser, folder, &json!({"format": 1, "results": (0..100_000).map(result).collect_vec()}));
    browser.shows("#verdict", "100,000 tests ran. 12,500 results are not as expected.");
    assert_eq!(browser.texts("#unexpected li > a, #known li > a"), ["12,500 tests", "2 tests"]);
    assert_eq!(browser.texts("#drivers li > a"), ["25,000 tests", "4 tests"]);
    browser.shows("#known", "error at line 0");
    assert!(browser.texts("tr, li").len() < 120);
    assert!(folder.join("index.html").metadata().unwrap().len() < 1_500_000);
    browser.follow("#unexpected li > a");
    browser.shows("#tally", "12,500 tests shown");
    browser.go_to("all");
    browser.follow("#drivers li > a");
    browser.shows("#tally", "25,000 tests shown");
    browser
        .evaluate("var menu = document.querySelector('[name=disagreement]'); menu.value = 'drivers'; menu.oninput()");
    browser.shows("#tally", "25,004 tests shown");
    browser.go_to("test=case-99/glslang+O/state-124&device=a");
    assert_eq!(browser.texts("h1"), ["case-99/glslang+O/state-124"]);
}

pub fn the_keyboard_skips_ahead_and_back_keeps_the_place(browser: &mut Browser, folder: &Path) {
    let focused = "document.activeElement.innerText";
    browser.open(folder);
    let presses = (1..=10).find(|_| {
        browser.press("Tab");
        browser.evaluate(focused) == "Tests"
    });
    assert!(presses.is_some());
    ["Enter", "Tab"].into_iter().for_each(|key| browser.press(key));
    assert_eq!(browser.evaluate(focused), browser.texts("#tests a")[0]);

    browser.push("#tests .more");
    browser.evaluate("document.querySelector('#tests li:nth-child(101) a').focus()");
    let place = format!("[scrollY, {focused}, document.querySelectorAll('#tests li').length]");
    let before = browser.evaluate(&place);
    assert!(before[0].as_f64().unwrap() > 1000.0 && before[2] == 250, "{before}");
    browser.follow("#tests li:nth-child(101) a");
    assert_eq!(browser.texts("h1")[0], before[1]);
    browser.reload();
    browser.navigate("history.back()");
    assert_eq!(browser.evaluate(&place), before);
}
