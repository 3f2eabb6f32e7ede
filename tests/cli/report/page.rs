//! `index.html` in a real browser.

use super::browser::Browser;
use super::*;
use crate::support::{PLAIN_CASE, lacks};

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

/// A red run on lavapipe, and a green one on two drivers.
fn make_runs(here: &Path) {
    let alone = PAIR.split("compilers").next().unwrap();
    write(here, "pair.yaml", PAIR);
    write(here, "alone.yaml", format!("{alone}compilers: dxc"));
    write(here, "broken.yaml", format!("{}compilers: glslang", PLAIN_CASE.replace("uv);", "uv)")));
    write(here, "mutable.yaml", format!("{PLAIN_CASE}compilers: glslang\nhost: mutable-sampler"));
    let chromacheck = |words: &str| run(chromacheck().current_dir(here).args(words.split_whitespace()));
    chromacheck("run pair.yaml alone.yaml broken.yaml mutable.yaml --driver lavapipe --out red").exits(1);
    chromacheck(
        "run --driver lavapipe --driver swiftshader --device all --out green -t founding/(combined-attribute|pair-two-bindings/hlsl)/ \
         -t formats/(every-format|full-hd)/ -t constructs/sample-(projective|sparse)/glsl/glslang/",
    )
    .exits(0);
}

/// One browser for all, since it is slow to start.
#[test]
fn the_page_works_offline() {
    if lacks(&["dxc", "glslang", "slangc", "shaderc", "lavapipe", "swiftshader"]) {
        return;
    }
    let Some(mut browser) = Browser::start() else { return };
    let (browser, runs) = (&mut browser, folder());
    make_runs(runs.path());
    let [red, green, large] = &["red", "green", "large"].map(|name| runs.path().join(name));

    overview::a_green_run_looks_green_and_says_what_was_tested(browser, green);
    overview::each_known_fault_has_its_row_and_disagreements_are_listed(browser, green);
    overview::a_red_run_gives_each_cause_once_with_its_cure(browser, red);
    overview::flakes_time_outs_errors_and_two_drivers_faults_stay_apart(browser);
    overview::the_verdict_is_true_however_the_run_ended(browser);

    navigation::search_finds_drivers_reasons_and_cures(browser, green);
    navigation::typed_links_work_or_say_why_not(browser, green);
    navigation::each_filter_changes_alone(browser, green);
    navigation::nothing_is_out_of_sight_at_any_width(browser, green);
    navigation::a_hundred_thousand_results_make_few_rows(browser, large);
    navigation::the_keyboard_skips_ahead_and_back_keeps_the_place(browser, large);

    test_view::a_real_failure_is_explained(browser, red);
    test_view::a_large_frame_has_numbers_at_its_worst_pixel(browser, red);
    test_view::a_click_holds_a_pixel_and_a_button_returns_to_the_worst(browser, red);
    test_view::commands_and_source_can_be_copied(browser, red);
    test_view::each_kind_of_failure_gets_what_helps_with_it(browser, red);
    test_view::stored_paths_do_not_lead_outside(browser, red);
    test_view::hostile_text_stays_text(browser, red);

    let is_local = |address: &String| address.starts_with("file:") || address.starts_with("data:");
    assert!(!browser.requests.is_empty() && browser.requests.iter().all(is_local), "{:?}", browser.requests);
}

pub fn open_rebuilt(browser: &mut Browser, folder: &Path, results: &Value) {
    write(folder, "results.json", results.to_string());
    report(folder).exits(0);
    browser.open(folder);
}
