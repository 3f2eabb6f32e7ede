//! Files as people's editors save them.

use std::path::Path;

use crate::support::{PLAIN_CASE, chromacheck, folder, lacks, run, stored_results, write};

const COMPILERS: [&str; 4] = ["glslang", "shaderc", "dxc", "slangc"];

const CASE: &str = "shader: {file: player.hlsl}\ncompilers: [glslang, shaderc, dxc, slangc]\nframe: {size: 8x8}\n";

const SHADER: &str = "#include \"sample.h\"
[[vk::binding(0)]] Texture2D video;
[[vk::binding(1)]] SamplerState videoSampler;
float4 main(float2 uv : TEXCOORD0) : SV_Target { return SAMPLE(uv); }
";

const HEADER: &str = "// A line that is continued is where line ends matter.
#define SAMPLE(uv) \\
    video.Sample(videoSampler, uv)
";

fn crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}

fn marked(text: &str) -> String {
    format!("\u{feff}{text}")
}

/// For each compiler: its name, the test's status and fault, the module's file (named by its contents) and the message.
fn outcomes([case, shader, header]: [&str; 3]) -> Vec<[String; 5]> {
    let folder = folder();
    for (name, text) in [("case.yaml", case), ("player.hlsl", shader), ("sample.h", header)] {
        write(folder.path(), name, text);
    }
    run(chromacheck().current_dir(&folder).args(["run", "case.yaml", "--driver", "lavapipe", "--out", "out"])).exits(1);
    let stored = stored_results(&folder.path().join("out"));
    let outcome = |result: &serde_json::Value| {
        let module = &stored["builds"][result["build"].as_str().unwrap()]["spirv"];
        [&result["compiler"], &result["status"], &result["fault"], module, &result["message"]]
            .map(|value| value.as_str().unwrap_or_default().to_owned())
    };
    stored["results"].as_array().unwrap().iter().map(outcome).collect()
}

#[test]
fn line_ends_and_byte_order_marks_change_no_module_and_no_verdict() {
    if lacks(&COMPILERS) || lacks(&["lavapipe"]) {
        return;
    }
    let clean = outcomes([CASE, SHADER, HEADER]);
    assert_eq!(clean.iter().filter(|[.., module, _]| module.ends_with(".spv")).count(), COMPILERS.len(), "{clean:?}");
    assert_eq!(outcomes([&marked(&crlf(CASE)), &marked(&crlf(SHADER)), &crlf(HEADER)]), clean);
    assert_eq!(outcomes([CASE, SHADER, HEADER].map(str::trim_end)), clean);

    assert_eq!(outcomes([CASE, SHADER, &marked(&crlf(HEADER))]), clean);
}

#[test]
fn a_yml_file_is_found_in_a_folder_and_named_as_a_yaml_file_is() {
    let names = |file: &str, given: &str| {
        let folder = folder();
        write(folder.path(), &format!("cases/{file}"), PLAIN_CASE);
        run(chromacheck().current_dir(&folder).arg("list").arg(Path::new("cases").join(given)))
            .exits(0)
            .says("a/")
            .stdout
    };
    assert_eq!(names("a.yml", ""), names("a.yaml", ""));
    assert_eq!(names("a.yml", "a.yml"), names("a.yaml", "a.yaml"));
}

#[test]
fn a_skips_list_means_the_same_with_any_line_ends() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.yaml", format!("{PLAIN_CASE}compilers: glslang\nsampler: {{model: [601, 709, 2020]}}"));
    let list = "# Why.\nbt601\nbt709.*linear$\n";
    for saved in [marked(&crlf(list)), list.replace('\n', "\r"), list.trim_end().to_owned()] {
        write(folder.path(), "skips.txt", saved);
        let words = ["run", "a.yaml", "--driver", "lavapipe", "--skips", "skips.txt"];
        run(chromacheck().current_dir(&folder).args(words)).exits(0).says("1 pass, 2 skip");
    }
}
