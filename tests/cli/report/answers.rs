//! The pages of `check`, `lint`, `compare` and `diagnose`, and of a run of the user's own cases.

use super::browser::{Browser, WIDE};
use super::*;
use crate::support::{PLAIN_CASE, repository, stored_results};

/// With `b0`, `t0` and `s0` on one binding, the usual advice to combine the pair does not compile.
const COLLIDING: &str = "cbuffer Settings : register(b0) { float4 tint; };
Texture2D video : register(t0);
SamplerState linearClamp : register(s0);
float4 main(float2 uv : TEXCOORD0) : SV_Target { return tint * video.Sample(linearClamp, uv); }
";
const SPLIT_GLSL: &str = "#version 450
layout(binding = 0) uniform texture2D video;
layout(binding = 1) uniform sampler state;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(sampler2D(video, state), uv); }
";

fn glsl(colour: &str) -> String {
    format!(
        "#version 450\n#extension GL_ARB_sparse_texture2 : enable\nlayout(binding = 0) uniform sampler2D video;
layout(push_constant) uniform Settings {{ int mode; }};\nlayout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;\nvoid main() {{\n    {colour};\n}}\n"
    )
}

/// Runs chromacheck in `here`, and opens the page that it leaves in `out`.
fn open(browser: &mut Browser, here: &Path, words: &str, code: i32) -> Ran {
    let ran = run(chromacheck().current_dir(here).args(words.split_whitespace())).exits(code);
    browser.open(&here.join("out"));
    ran
}

fn check(browser: &mut Browser, here: &Path, shader: &str, code: i32) -> Ran {
    open(browser, here, &format!("check --driver lavapipe --out out {shader}"), code)
}

/// The address of each picture whose caption has `caption`.
fn pictures(browser: &mut Browser, caption: &str) -> Vec<String> {
    browser.wait_until("[...document.images].every(image => image.naturalWidth > 0)");
    let sources = format!("[...document.images].filter(it => it.alt.includes({})).map(it => it.src)", json!(caption));
    serde_json::from_value(browser.evaluate(&sources)).unwrap()
}

/// One browser for all, since it is slow to start.
#[test]
fn every_command_has_a_page_that_leads_with_its_answer() {
    if lacks(&["dxc", "glslang", "slangc", "lavapipe"]) {
        return;
    }
    let Some(mut browser) = Browser::start() else { return };
    let (browser, here) = (&mut browser, folder());
    let here = here.path();
    check_says_all_that_the_terminal_said(browser, here);
    it_reads_with_no_script_in_the_dark_and_in_a_narrow_window(browser, &here.join("out"));
    only_cures_that_were_tried_are_offered(browser, here);
    a_warning_and_an_open_question_are_not_taken_for_something_else(browser, here);
    a_wrong_weight_is_marked_on_its_line(browser, here);
    lint_marks_its_findings_in_the_source(browser, here);
    own_cases_are_tied_to_known_findings_and_keep_their_reasons(browser, here);
    compare_shows_what_broke_beside_what_was_expected(browser, here);
    thin_and_tall_pictures_can_be_seen(browser, here);
}

fn check_says_all_that_the_terminal_said(browser: &mut Browser, here: &Path) {
    for name in ["player.hlsl", "include/bindings.hlsli", "include/colour.hlsli"] {
        write(here, name, std::fs::read(repository("tests/shaders").join(name)).unwrap());
    }
    let ran = check(browser, here, "player.hlsl --ycbcr video --with dxc -- -E PSMain -I include -D VIDEO=1", 1);
    let gist = browser.texts(".gist dd");
    assert!(gist[0].contains("red") && gist[1].contains("shader's") && gist[3].contains("cure 1"), "{gist:?}");
    assert_eq!(gist[2], "include/bindings.hlsli:14");

    let plain = |text: &str| text.replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ");
    let page = plain(&browser.texts("main")[0]);
    let said = ran.stdout.lines().map(|line| line.trim_start().trim_start_matches("descriptor "));
    let starts = ["Cure ", "The shader ", "It shows", "Its alpha", "assumed, ", "+", "-", "1:0 "];
    let values = said.clone().filter_map(|line| {
        ["tried: ", "command: ", "apply with: ", "note: "].iter().find_map(|it| line.strip_prefix(it))
    });
    let lines: Vec<_> = said.filter(|line| starts.iter().any(|it| line.starts_with(it))).chain(values).collect();
    assert!(lines.len() > 30);
    lines.iter().for_each(|line| assert!(page.contains(&plain(line)), "no `{line}` in {page}"));

    let [video, drawn, cured] = ["The video", "shader drew", "this cure"].map(|caption| pictures(browser, caption));
    assert!(video.len() == 1 && drawn.len() == 1 && video != drawn && !cured.contains(&drawn[0]));
    assert_eq!(cured.len(), ran.stdout.matches("\nCure ").count());
    browser.push("#source details:not([open]) summary");
    browser.shows("#source", "float3 reinhard(");
    browser.push(".gist a");
    let focused = browser.evaluate("document.activeElement.matches('mark') && document.activeElement.innerText");
    assert!(focused.as_str().unwrap().starts_with("SamplerState bilinear"), "{focused}");
    report(&here.join("out")).exits(0).says("+#define YCBCR_VIDEO").says("--set tint=1,1,1,1");
}

fn it_reads_with_no_script_in_the_dark_and_in_a_narrow_window(browser: &mut Browser, out: &Path) {
    // The least contrast of any text against what lies behind it, as WCAG measures it.
    let contrast = r"(() => {
        const light = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((it) => ((it / 255 + 0.055) / 1.055) ** 2.4)
            .reduce((sum, it, at) => sum + it * [0.2126, 0.7152, 0.0722][at], 0.05);
        const behind = (it) => getComputedStyle(it).backgroundColor.startsWith('rgba') ? behind(it.parentElement)
            : getComputedStyle(it).backgroundColor;
        const ratios = [...document.querySelectorAll('body :not(hr)')].map((it) => light(getComputedStyle(it).color) / light(behind(it)));
        return [light(behind(document.body)), Math.min(...ratios.map((it) => Math.max(it, 1 / it)))];
    })()";
    for scheme in ["dark", "light"] {
        browser.prefer(scheme);
        let [page, least]: [f64; 2] = serde_json::from_value(browser.evaluate(contrast)).unwrap();
        assert!((page < 0.2) == (scheme == "dark") && least >= 4.5, "{scheme}: {page}, {least}");
    }
    browser.resize(390);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    browser.resize(WIDE);

    let alone = folder();
    std::fs::copy(out.join("index.html"), alone.path().join("index.html")).unwrap();
    browser.open(alone.path());
    browser.shows("#verdict", "include/bindings.hlsli:14");
    browser.without_scripts(out, |browser| {
        browser.shows("#verdict", "A fault was found");
        browser.shows(".diff ins", "vk::combinedImageSampler");
        browser.shows("mark", "SamplerState bilinear");
    });
}

fn only_cures_that_were_tried_are_offered(browser: &mut Browser, here: &Path) {
    write(here, "colliding.hlsl", COLLIDING);
    let ran = check(browser, here, "colliding.hlsl --with dxc", 1);
    let untried = ran.stdout.lines().find_map(|line| line.strip_prefix("    fix: Put ")).unwrap().replace('`', "");
    assert!(!browser.texts("main")[0].contains(&untried));
    browser.shows(".cure", "renders right");
    browser.follow("#answer td a");
    assert!(!browser.texts("main")[0].contains(&untried));
}

fn a_warning_and_an_open_question_are_not_taken_for_something_else(browser: &mut Browser, here: &Path) {
    write(here, "red.frag", glsl("colour = vec4(texture(video, uv).r, 0, 0, 1)"));
    check(browser, here, "red.frag --with glslang", 0);
    browser.shows(".gist", "one-channel");
    assert_ne!(pictures(browser, "The video"), pictures(browser, "shader drew"));

    write(here, "modal.frag", glsl("colour = mode == 7 ? texture(video, uv) : vec4(0)"));
    check(browser, here, "modal.frag --with glslang", 1);
    browser.shows(".gist", "mode");
    browser.shows("#answer .badge", "INCONCLUSIVE");
    assert!(!browser.texts("main")[0].contains("ERROR"));

    write(here, "graded.frag", glsl("colour = textureGrad(video, uv, vec2(0), vec2(0))"));
    check(browser, here, "graded.frag --with glslang", 0);
    browser.shows(".gist", "graded.frag:8");
    browser.shows("#answer", "It passes through glslang with");
    assert!(browser.texts("#answer .badge.fine, #tests .badge.fine").is_empty());
    browser.go_to("q=gradients");
    browser.shows("#tests", "pass, with a warning");
}

fn a_wrong_weight_is_marked_on_its_line(browser: &mut Browser, here: &Path) {
    let expanded = "vec3 c = (texture(video, uv).gbr * 255.0 - vec3(16, 128, 128)) / vec3(219, 224, 224)";
    let converted = "vec4(c.x + 1.5748 * c.z, c.x - 0.1873 * c.y - 0.6481 * c.z, c.x + 1.8556 * c.y, 1)";
    write(here, "typo.frag", glsl(&format!("{expanded};\n    colour = {converted}")));
    check(browser, here, "typo.frag --with glslang --model rgb-identity --stream bt709,narrow", 1);
    assert_eq!(browser.texts(".gist a"), ["typo.frag:9"]);
    browser.shows("#source mark", "0.6481");
    browser.shows("#source mark em", "-0.468");
}

fn lint_marks_its_findings_in_the_source(browser: &mut Browser, here: &Path) {
    write(here, "screen.hlsl", std::fs::read(repository("tests/shaders/screen.hlsl")).unwrap());
    let ran = open(browser, here, "lint screen.hlsl --out out --with dxc -- -T lib_6_3", 1);
    assert_eq!(ran.stdout.matches("`television`").count(), 1);
    assert_eq!(browser.texts("#source mark").len(), 2);
    browser.shows("#source mark", "screenSampler is a separate sampler variable");
    open(browser, here, "lint red.frag --out out --with glslang", 0);
    assert_eq!(browser.texts("h1"), ["No rule is broken"]);
}

fn own_cases_are_tied_to_known_findings_and_keep_their_reasons(browser: &mut Browser, here: &Path) {
    write(here, "sparse.frag", glsl("if (!sparseTexelsResidentARB(sparseTextureARB(video, uv, colour))) discard"));
    write(here, "split.frag", SPLIT_GLSL);
    write(here, "pair.h", "[[vk::binding(0)]] Texture2D video;\n[[vk::binding(1)]] SamplerState state;\n");
    write(
        here,
        "split.hlsl",
        "#include \"pair.h\"\nfloat4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(state, uv); }",
    );
    let case = |shader, compilers| format!("shader: {{file: {shader}}}\ncompilers: {compilers}\n");
    write(here, "own/a.yaml", case("../sparse.frag", "glslang") + "description: Asks whether it is resident");
    write(here, "own/b.yaml", case("../sparse.frag", "glslang"));
    write(here, "own/c.yaml", case("../split.frag", "glslang"));
    write(here, "own/d.yaml", case("../split.hlsl", "[dxc, {name: slangc, route: glsl}]"));
    let ran = open(browser, here, "run own --driver lavapipe --out out", 1);
    let ran = ran.says("5 tests went wrong, from 2 causes").says("Workaround: Take an ordinary sample.");
    assert!(!ran.stdout.contains("video_0"));
    assert_eq!(stored_results(&here.join("out"))["results"][0]["finding"]["id"], "lavapipe-sparse");
    let has_causes = |browser: &mut Browser| {
        let causes = browser.texts("#unexpected li");
        let [crash, pair] = &causes[..] else { panic!("{causes:?}") };
        assert!(crash.contains("lavapipe-sparse") && crash.contains("Workaround: Take") && crash.contains("2 tests"));
        assert!(
            ["glslang (glsl): Make video a sampler2D", "dxc (hlsl): Put"].iter().all(|it| pair.contains(it)),
            "{pair}"
        );
        assert!(!pair.contains("video_0"), "{pair}");
    };
    has_causes(browser);
    for (words, count) in [("SIGSEGV", "2 tests"), ("resident", "1 test "), ("dxc", "1 test "), ("dent", "0 tests")] {
        browser.go_to(&format!("q={words}"));
        browser.shows("#tally", count);
    }
    browser.go_to("q=dxc");
    assert_eq!(browser.texts("#devices a"), ["✗ 1 unexpected"]);
    browser.follow("#tests a");
    browser.shows("#source", "[[vk::binding(1)]] SamplerState state;");
    browser.without_scripts(&here.join("out"), has_causes);

    let next = std::fs::read_to_string(here.join("out/next-baseline.txt")).unwrap();
    let lines: Vec<_> = next.lines().filter(|line| line.contains(',') && !line.starts_with('#')).collect();
    write(here, "known.txt", format!("# Ticket 12, which is ours.\n{}\n", lines.join("\n")));
    open(browser, here, "run own --driver lavapipe --baseline known.txt --out out", 0);
    assert_eq!(browser.texts("#known .reason"), ["Ticket 12, which is ours."]);
}

fn compare_shows_what_broke_beside_what_was_expected(browser: &mut Browser, here: &Path) {
    let swapped = PLAIN_CASE.replace("uv);", "uv).bgra;");
    for (name, [first, second]) in [("old", [PLAIN_CASE, &swapped]), ("new", [&swapped, PLAIN_CASE])] {
        write(here, "two/breaks.yaml", format!("{first}compilers: glslang"));
        write(here, "two/mends.yaml", format!("{second}compilers: glslang"));
        run(chromacheck().current_dir(here).args(["run", "two", "--driver=lavapipe", "--out", name])).exits(1);
    }
    let mut old = stored_results(&here.join("old"));
    old["environment"]["compilers"][0]["version"] = json!("<i>1.0");
    write(here, "old/results.json", old.to_string());
    let compare = |out| run(chromacheck().current_dir(here).args(["compare", "old", "new", "--out", out]));
    compare("old").exits(2).says("holds the results of a run");
    write(here, "mine/index.html", "mine");
    compare("mine").exits(2).says("--force");
    compare("changes").exits(1);
    compare("changes").exits(1).says("Regressions: 1");
    std::fs::remove_dir_all(here.join("new")).unwrap();
    browser.open(&here.join("changes"));
    assert_eq!(browser.texts("h1"), ["There are regressions"]);
    browser.shows("#environment", "glslang: <i>1.0 ->");
    browser.shows("#regressions", "breaks/glslang");
    assert_eq!(
        browser.texts("#regressions figcaption, #fixes figcaption"),
        ["Expected", "New", "Difference", "Expected", "Old", "Difference"]
    );
    assert_ne!(pictures(browser, "Expected")[0], pictures(browser, "New")[0]);
}

fn thin_and_tall_pictures_can_be_seen(browser: &mut Browser, here: &Path) {
    let is_in_sight = "[...document.images].every(it => it.height >= 40 && it.width >= 40 && it.height < innerHeight)";
    write(here, "thin.yaml", format!("{PLAIN_CASE}compilers: glslang\nframe: {{size: [1920x2, 16x256]}}"));
    open(browser, here, "run thin.yaml --driver lavapipe --images all --out out", 0);
    for size in ["1920x2", "16x256"] {
        browser.go_to(&format!("q={size}"));
        browser.follow("#tests a");
        assert_eq!(pictures(browser, "Actual").len(), 1);
        assert_eq!(browser.evaluate(is_in_sight), true, "{size}");
    }

    let wrong = image::open(repository("docs/images/faults/luma-only.png")).unwrap().into_rgb8();
    let mut phone = image::RgbImage::from_pixel(200, 900, image::Rgb([30; 3]));
    let video = image::imageops::resize(&wrong, 192, 192, image::imageops::FilterType::Nearest);
    image::imageops::replace(&mut phone, &video, 4, 690);
    phone.save(here.join("phone.png")).unwrap();
    open(browser, here, "diagnose phone.png --pattern chart --rect 192x192+4+690 --out out", 1);
    browser.resize(390);
    assert_eq!(pictures(browser, "Where the video is").len(), 1);
    assert_eq!(browser.evaluate(&format!("{is_in_sight} && document.images[0].width > 300")), true);
    browser.resize(WIDE);
    browser.without_scripts(&here.join("out"), |browser| browser.shows("#verdict", "luma-only"));
}
