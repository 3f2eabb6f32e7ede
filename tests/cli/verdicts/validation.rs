//! The Khronos validation layers as a second opinion: on the harness's own use of Vulkan, and on its rules.

use super::*;
use crate::support::lacks;

fn messages(result: &Value) -> Vec<&str> {
    result["validation"].as_array().into_iter().flatten().map(|message| text(message, "id")).collect()
}

/// So where we find no broken rule, the layers find none either.
#[test]
fn the_core_suite_draws_no_message_but_those_that_its_hazards_predict() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let (ran, results) = run_in(folder.path(), &["--validation"]);
    ran.exits(0).says("VK_LAYER_KHRONOS_validation");
    assert!(executed(&results).len() > 500);
    for result in results.iter().filter(|result| result["rules"].is_null()) {
        assert_eq!(messages(result), [""; 0], "{result:#}");
    }
    let pair =
        results.iter().find(|result| text(result, "name").starts_with("founding/pair-two-bindings/hlsl/dxc")).unwrap();
    assert!(messages(pair).contains(&"VUID-VkDescriptorSetLayoutBinding-descriptorType-12215"));
}

#[test]
fn nor_does_a_sample_of_the_other_flag_sets_stages_and_states() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let (ran, results) = run_in(
        folder().path(),
        &["--suite", "full", "-t", "^(constructs|crossed|stages)/", "--fraction", "61", "--validation"],
    );
    ran.exits(0);
    assert!(executed(&results).len() > 100);
}

#[test]
fn where_we_find_a_rule_broken_that_the_layers_check_so_do_they() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let checked = ["12205", "12206", "12207", "10718"];
    copy_cases("cases/constructs", folder.path(), "execute: true", |text| {
        checked.iter().any(|rule| text.contains(&format!("rule: {rule}")))
    });
    let (_, results) = run_in(folder.path(), &[".", "--validation"]);
    // The layers report a fetch under the number of the rule before it.
    let number = |vuid: &str| vuid.rsplit('-').next().unwrap().replace("12207", "12206");
    let mut agreed = std::collections::BTreeSet::new();
    // They have no check for the LOD query, which the rule forbids too, and pass over an image that is not combined.
    let is_comparable = |result: &&Value| {
        result["max_error"].is_number()
            && !["OpImageQueryLod", "12204"].iter().any(|it| text(result, "message").contains(it))
    };
    for result in results.iter().filter(is_comparable) {
        let ours: Vec<String> =
            result["rules"].as_array().into_iter().flatten().map(|vuid| number(vuid.as_str().unwrap())).collect();
        let theirs: Vec<String> = messages(result).into_iter().map(number).collect();
        for rule in ["12205", "12206", "10718"].map(str::to_owned) {
            assert_eq!(ours.contains(&rule), theirs.contains(&rule), "{rule}: {result:#}");
            agreed.extend(ours.contains(&rule).then_some(rule));
        }
    }
    assert_eq!(agreed.len(), 3);
}
