//! Tests of the control for a pipeline's statistics.

use std::process::Command;

use chromacheck_compilers::toolchain::{Tool, Toolchain};
use chromacheck_core::model::{Language, Slot, Stage};

use super::reflect;
use crate::flow::is_sample;
use crate::{Module, with_plain_samples, with_repeated_samples};

const SHADER: &str = "#version 450
    #extension GL_ARB_sparse_texture2 : require
    layout(binding = 0) uniform VIDEO;
    layout(binding = 1) uniform sampler2D logo;
    layout(binding = 2) uniform sampler apart;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    vec4 read(sampler2D image) { return texture(image, uv); }
    void main() { BODY }";

#[test]
fn the_control_is_valid_and_moves_the_samples_of_the_video_alone() {
    for (video, body, sampled) in [
        ("texture2D video", "colour = texture(sampler2D(video, apart), uv) * read(logo);", Some(&[1, 3][..])),
        ("sampler2D video[2]", "colour = textureProj(video[int(uv.x)], vec4(uv, 0, 1));", Some(&[3])),
        ("sampler2DArray video", "colour = textureGrad(video, uv.xyx, uv, uv);", Some(&[3])),
        ("sampler2D video", "sparseTextureARB(video, uv, colour);", None),
        ("sampler2D video", "colour = read(video);", Some(&[3])),
        ("sampler2D video", "colour = read(video).a * read(logo);", None),
        ("sampler2D video", "colour = textureSize(video, 0).xyxy * read(logo);", None),
    ] {
        for flags in ["", "--target-env vulkan1.3"] {
            let code = SHADER.replace("VIDEO", video).replace("BODY", body);
            let Some((module, reflection)) = reflect(Language::Glsl, Stage::Fragment, flags, &code) else { return };
            let [video, spare] = [0, 3].map(|binding| Slot { set: 0, binding });
            let control = with_repeated_samples(&module, &reflection, &[video]).map(|spirv| {
                let repeated = Module::parse(&spirv).unwrap();
                let samples = |module: &Module| module.instructions.iter().filter(|it| is_sample(it)).count();
                assert_eq!(samples(&repeated), samples(&module) + 15, "{body}");
                with_plain_samples(&repeated, &repeated.reflect(&reflection.entry).unwrap(), &[video], spare).unwrap()
            });
            assert_eq!(control.is_some(), sampled.is_some(), "{body}");
            let Some((control, sampled)) = control.zip(sampled) else { continue };

            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, &*control).unwrap();
            let mut validate = Command::new(&Toolchain::discover(&[]).unwrap().tool(Tool::SpirvVal).unwrap().path);
            let validated = validate.args(["--target-env", "vulkan1.3"]).arg(file.path()).output().unwrap();
            assert!(validated.status.success(), "{body}: {validated:?}");

            let control = Module::parse(&control).unwrap();
            let found = control.reflect(&reflection.entry).unwrap();
            let is_sampled = |id| {
                found
                    .accesses
                    .iter()
                    .any(|it| it.handle.variable == id && is_sample(&control.instructions[it.instruction]))
            };
            let bindings: Vec<_> = found.textures().filter(|it| is_sampled(it.id)).map(|it| it.slot.binding).collect();
            assert_eq!(bindings, sampled, "{body}");
        }
    }
}
