//! Tests of the generated C source.

use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, DescriptorModel, SamplerState, Size};
use chromacheck_core::request::examples::{request, setup};
use chromacheck_core::request::{FrameSource, Tiling, VideoSetup};

use super::*;

fn generate(requests: &[RenderRequest]) -> Result<Vec<(String, Vec<u8>)>> {
    files(requests, &vec![vec![PermittedPixel::default(); 4]; requests.len()], None)
}

fn source(requests: &[RenderRequest]) -> String {
    String::from_utf8(generate(requests).unwrap().swap_remove(0).1).unwrap()
}

#[test]
fn the_source_holds_only_what_the_request_uses() {
    let plain = source(&[request(setup())]);
    let linear = request(VideoSetup { tiling: Tiling::Linear, disjoint: true, ..setup() });
    let unusual = source(&[RenderRequest { descriptors: DescriptorModel::Push, ..linear }]);
    for word in ["vkGetImageSubresourceLayout", "vkBindImageMemory2", "vkCmdPushDescriptorSetKHR"] {
        assert_eq!((plain.contains(word), unusual.contains(word)), (false, true), "{word}");
    }
    for word in ["vkCmdCopyBufferToImage", "vkAllocateDescriptorSets"] {
        assert_eq!((plain.contains(word), unusual.contains(word)), (true, false), "{word}");
    }
    for word in ["USES_", "#endif", "$", "AccelerationStructure", "10001560"] {
        assert!(!plain.contains(word), "{word}");
    }
}

#[test]
fn a_helper_goes_when_only_unused_helpers_name_it() {
    let kept = template::source(
        &template::OF_VULKAN,
        &Default::default(),
        &[("$RUN", "push_set(point, &layout, 0);".to_owned())],
    );
    let dropped = template::source(&template::OF_VULKAN, &Default::default(), &[]);
    for word in ["void push_set(", "void describe_writes(", "struct Writes {", "that fill one set", "#define PROC("] {
        assert_eq!((kept.contains(word), dropped.contains(word)), (true, false), "{word}");
    }
}

/// No software driver decodes, and so for that source this is the only check here.
#[cfg(unix)]
#[test]
fn each_source_and_pipeline_compiles_without_a_warning() {
    let headers = Toolchain::discover(&[]).unwrap().pinned("include").context("Vulkan's headers are missing");
    let Some(headers) = chromacheck_core::testing::or_skip(headers) else { return };
    let sized = VideoSetup { size: Size::new(16, 16), ..setup() };
    let sources = FrameSource::ALL.iter().filter(|&&it| it != FrameSource::PaddedDmaBuf).flat_map(|&source| {
        let unusual = VideoSetup { tiling: Tiling::Linear, disjoint: true, ..sized };
        let other = if source == FrameSource::Decode {
            VideoSetup { format: "p010".parse().unwrap(), ..sized }
        } else {
            unusual
        };
        [sized, other].map(|setup| request(VideoSetup { source, ..setup }))
    });
    let pipelines = PipelinePath::ALL.iter().map(|&pipeline| RenderRequest { pipeline, ..request(sized) });
    let folder = tempfile::tempdir().unwrap();
    for request in sources.chain(pipelines) {
        let program = files(&[request], &[vec![PermittedPixel::default(); 256]], None).unwrap().swap_remove(0).1;
        std::fs::write(folder.path().join("repro.c"), program).unwrap();
        let flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-S", "repro.c", "-I"];
        let ran = std::process::Command::new("cc").current_dir(&folder).args(flags).arg(&headers).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }
}

#[test]
fn two_steps_share_what_they_have_in_common() {
    let sampler = SamplerState { model: ColourModel::Bt601, ..SamplerState::default() };
    let steps = [request(setup()), request(VideoSetup { sampler, ..setup() })];
    let names = generate(&steps).unwrap().into_iter().map(|(name, _)| name).join(" ");
    assert_eq!(names, "repro.c Makefile CMakeLists.txt frame.yuv vertex.spv fragment.spv expected.bin");
    let source = source(&steps);
    let counts = ["= load_video(", "YCBCR_709", "YCBCR_601", "&= judge("].map(|word| source.matches(word).count());
    assert_eq!(counts, [1, 1, 1, 2]);
}

#[test]
fn a_users_text_never_becomes_code() {
    let mut odd = request(setup());
    odd.program.stages[1].entry = "a\"1, */ ??/\n$RUN".to_owned();
    assert!(source(&[odd.clone()]).contains(r#""a\0421\054 \052\057 \077\077\057\012\044RUN""#));
    odd.program.needs.features.push("shaderInt8); abort(".to_owned());
    assert!(generate(&[odd]).unwrap_err().to_string().contains("is not among"));
}

#[test]
fn every_pixel_needs_its_answers() {
    assert!(files(&[request(setup())], &[vec![PermittedPixel::default(); 3]], None).is_err());
    assert!(files(&[], &[], None).is_err());
}
