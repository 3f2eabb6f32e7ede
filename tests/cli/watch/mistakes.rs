//! Each mistake of the host in turn.

use super::{Cinema, rules};
use crate::agreement::verdicts;
use crate::support::{PLAIN_CASE, lacks, run, write};

/// The player breaks these rules, in this call, and `run` says the same of the saved case.
#[track_caller]
fn finds(shader: &str, mistake: &str, broken: &[&str], call: &str) -> Option<Cinema> {
    let cinema = Cinema::new(shader)?;
    cinema.watch("", mistake).says(call).says("blame: application").exits(1);
    let result = cinema.result("out");
    assert_eq!((rules(&result), result["blame"].as_str()), (broken.to_vec(), Some("application")), "{result:#}");
    assert!(result["message"].as_str().unwrap().contains(call), "{result:#}");
    run(&mut cinema.chromacheck("run out/uses --out again")).exits(1);
    assert_eq!(verdicts(&cinema.path("again")), verdicts(&cinema.path("out")));
    Some(cinema)
}

const LAYOUT: &str = "call: vkCreateDescriptorSetLayout, for the set layout `film layout`";
const SAMPLER: &str = "call: vkCreateSampler, for the sampler `film sampler`";
const VIEW: &str = "call: vkCreateImageView, for the view of the image `film frame`";
const CONVERSION: &str = "call: vkCreateSamplerYcbcrConversion, for the conversion `film conversion`";

#[test]
fn no_immutable_sampler() {
    let Some(cinema) = finds("video.frag", "mutable", &["02738"], LAYOUT) else { return };
    assert_eq!(cinema.result("out")["fault"], "luma-only");
    let page = std::fs::read_to_string(cinema.path("out/index.html")).unwrap();
    let gist = page.split_once("<dl class=\"gist\">").unwrap().1.split_once("</dl>").unwrap().0;
    let parts = ["has no immutable sampler", "vkCreateDescriptorSetLayout", "film layout", "pImmutableSamplers"];
    assert!(parts.iter().all(|part| gist.contains(part)), "{gist}");
}

#[test]
fn the_immutable_sampler_on_another_binding() {
    let place = "the video at 0:1 has no immutable sampler: the layout has one on 0:0";
    let Some(cinema) = finds("video.frag -DOVERLAY", "stale-layout", &["01948", "02738"], place) else {
        return;
    };
    assert!(cinema.result("again")["message"].as_str().unwrap().contains(place));
}

#[test]
fn a_pipeline_built_for_another_conversion() {
    let call = "call: vkCmdDraw, for the pipeline `film pipeline`";
    finds("video.frag", "stale-pipeline", &["08600", "01948"], call);
}

#[test]
fn conversions_that_differ() {
    let how = "the view of the image `film frame` has BT.2020, and the sampler `film sampler` has BT.709";
    let Some(cinema) = finds("video.frag", "view-2020", &["01948"], how) else { return };
    run(&mut cinema.chromacheck("repro out player-1 --no-shrink --out bug")).exits(0);
    let program = std::fs::read_to_string(cinema.path("bug/repro.c")).unwrap();
    assert!(program.contains("CONVERSION_YCBCR_2020") && program.contains("CONVERSION_YCBCR_709"));
}

#[test]
fn a_view_with_no_conversion() {
    finds("video.frag", "plain-view", &["01948", "06415"], VIEW);
    finds("video.frag", "plain-view plain-sampler", &["06415"], VIEW);
}

#[test]
fn a_sampler_with_no_conversion() {
    finds("video.frag", "plain-sampler", &["02738"], SAMPLER);
}

#[test]
fn an_address_mode() {
    let Some(cinema) = finds("video.frag", "repeat", &["01646"], SAMPLER) else { return };
    assert!(cinema.case(1).contains("address_mode: repeat"));
    if !lacks(&["cc"]) {
        run(&mut cinema.chromacheck("repro out player-1 --no-shrink --verify --out bug")).exits(0);
        assert!(std::fs::read_to_string(cinema.path("bug/repro.c")).unwrap().contains("ADDRESS_MODE_REPEAT"));
    }
}

#[test]
fn a_swizzle_or_a_format_of_the_views_own() {
    finds("video.frag", "view-swizzle", &["01970"], VIEW);
    finds("video.frag", "other-format", &["06658"], VIEW);
}

#[test]
fn a_state_that_the_device_lacks() {
    let Some(cinema) = finds("video.frag", "midpoint explicit", &["01652", "01656"], CONVERSION) else { return };
    assert!(cinema.case(1).contains("siting: midpoint"));

    // The features are those that the program's device had, wherever the recording is judged.
    let file = &cinema.recorded_files()[0];
    let features = cinema.records("use")[0]["descriptors"][0]["view"]["conversion"]["features"]["optimal"].to_string();
    let recorded = std::fs::read_to_string(file).unwrap().replace(r#""min_filter":1"#, r#""min_filter":0"#);
    let (sampled, midpoint, cosited) = (1, 1 << 17, 1 << 23);
    for (offered, siting, broken) in [
        (sampled | midpoint, "[0,0]", &["01651", "01657", "01656", "01645", "04553"][..]),
        (sampled | cosited, "[0,1]", &["01652", "01657", "01656", "01645", "04553"]),
        (sampled, "[1,1]", &["01650", "01645", "04553"]),
    ] {
        std::fs::write(file, recorded.replace(&features, &offered.to_string()).replace("[1,1]", siting)).unwrap();
        run(&mut cinema.chromacheck("watch --from out --out other")).exits(1);
        assert_eq!(rules(&cinema.result("other")), broken);
    }
}

#[test]
fn a_case_makes_the_same_mistakes_and_the_validation_layers_agree() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    for (keys, rule) in [
        ("sampler: {address_mode: repeat, anisotropy: 4}", "01646"),
        ("sampler: {view_range: full}", "01948"),
        ("layout: [{binding: 0, type: combined, immutable: false}]", "02738"),
        ("layout: [{binding: 0, type: combined}, {binding: 1, type: combined, immutable: true}]", "02738"),
    ] {
        write(cinema.folder.path(), "case.yaml", format!("{PLAIN_CASE}{keys}\nexpect: {{rule: \"{rule}\"}}"));
        run(&mut cinema.chromacheck("run case.yaml --validation --out out")).exits(0);
        for result in cinema.results("out") {
            assert_eq!((rules(&result), &result["blame"]), (vec![rule], &"application".into()), "{keys}");
            assert!(result["validation"].to_string().contains(rule), "{result:#}");
        }
    }
    write(cinema.folder.path(), "case.yaml", format!("{PLAIN_CASE}sampler: {{anisotropy: 17}}"));
    run(&mut cinema.chromacheck("list case.yaml")).exits(2).says("`anisotropy` is 0 to 16");
}
