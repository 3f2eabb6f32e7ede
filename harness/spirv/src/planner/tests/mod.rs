//! Plans for real output of glslang. The cases in `cases/stages` show that drivers run them.

mod descriptors;
mod stages;
mod values;

use std::process::Command;

use chromacheck_compilers::toolchain::{Tool, Toolchain};
use chromacheck_core::frame::Format;
use chromacheck_core::model::{Blob, DescriptorKind, Language, SamplerState, Size, Stage};
use chromacheck_core::request::{RenderRequest, Resource, Video, VideoSetup};

use super::{BindingSpec, Feed, ImageRef, Plan, PlanError, Shader, Target, Value};
use crate::tests::compile;
use crate::{Module, Reflection};

const TARGET: Target = Target { size: Size::new(20, 10), uv: [0.0, 1.0] };
const VIDEO: &str = "layout(binding = 0) uniform sampler2D video;";

struct Built {
    spirv: Blob,
    reflection: Reflection,
}

impl Built {
    fn new(language: Language, stage: Stage, code: &str) -> Option<Self> {
        let spirv = compile(language, stage, "", code)?;
        let module = Module::parse(&spirv).unwrap();
        let reflection = module.reflect(&module.entry_point(stage, None).unwrap()).unwrap();
        Some(Self { spirv, reflection })
    }

    fn glsl(stage: Stage, code: &str) -> Option<Self> {
        Self::new(Language::Glsl, stage, &format!("#version 460\n{code}"))
    }

    /// A fragment shader that has `uv` and writes `colour`.
    fn fragment(declarations: &str, colour: &str) -> Option<Self> {
        let ends = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;";
        Self::glsl(Stage::Fragment, &format!("{declarations}\n{ends} void main() {{ colour = {colour}; }}"))
    }

    fn shader(&self) -> Shader<'_> {
        Shader { spirv: &self.spirv, reflection: &self.reflection, gles: None }
    }

    fn plan(&self, binding_spec: &BindingSpec) -> Result<Plan, PlanError> {
        Plan::new(self.shader(), None, binding_spec)
    }

    /// Each image's frame is filled with the image's number.
    fn request(&self, binding_spec: &BindingSpec) -> RenderRequest {
        let feeds: Vec<Feed> = (0..binding_spec.images.len() as u8).map(|fill| Feed::Video(video(fill))).collect();
        self.plan(binding_spec).unwrap().request(&feeds, &TARGET)
    }

    /// The kind of error and its message, as `Mistake("...")`.
    fn refusal(&self, binding_spec: &BindingSpec) -> String {
        format!("{:?}", self.plan(binding_spec).unwrap_err())
    }
}

fn video(fill: u8) -> Video {
    let setup = VideoSetup::plain(Format::NV12, Size::new(2, 2), SamplerState::default());
    Video { setup, layers: vec![Blob::new([fill; 6])] }
}

fn image(name: &str, element: Option<u32>) -> ImageRef {
    ImageRef::Variable { variable: name.parse().unwrap(), element }
}

/// A binding spec for the image called `video`, with these values.
fn binding_spec(values: &[(&str, &[f64])]) -> BindingSpec {
    let values = values.iter().map(|(name, value)| (name.to_string(), Value::Numbers(value.to_vec()))).collect();
    BindingSpec { images: vec![image("video", None)], values, ..BindingSpec::default() }
}

/// Each binding as its slot, its type and what its elements hold.
fn summary(request: &RenderRequest) -> Vec<String> {
    let word = |resource: &Resource| match resource {
        Resource::Video(video) => format!("video{}", video.layers[0][0]),
        Resource::Plane(_, plane) => format!("plane{plane}"),
        Resource::Texture(texture) => format!("{:?}-{}", texture.shape, texture.filter),
        Resource::Buffer(_) => "buffer".to_owned(),
        Resource::Target | Resource::TargetBuffer(_) => "target".to_owned(),
        Resource::Scene => "scene".to_owned(),
    };
    let line = |binding: &chromacheck_core::request::Binding| {
        let kind = if binding.kind == DescriptorKind::CombinedImageSampler {
            "combined".into()
        } else {
            binding.kind.to_string()
        };
        format!("{} {kind} {}", binding.slot, binding.elements.iter().map(word).collect::<Vec<_>>().join(" "))
    };
    request.bindings.iter().map(line).collect()
}

fn assert_valid(request: &RenderRequest) {
    let toolchain = Toolchain::discover(&[]).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for stage in &request.program.stages {
        std::fs::write(file.path(), &*stage.spirv).unwrap();
        let mut validator = Command::new(&toolchain.tool(Tool::SpirvVal).unwrap().path);
        let output = validator.args(["--target-env", "vulkan1.2"]).arg(file.path()).output().unwrap();
        assert!(output.status.success(), "{}: {}", stage.stage, String::from_utf8_lossy(&output.stderr));
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}\nlacks one of {parts:?}");
}
