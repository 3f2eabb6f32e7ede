//! glslc's flags, as calls of shaderc's API.

use std::cell::RefCell;
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use shaderc::{
    CompileOptions, EnvVersion, IncludeType, OptimizationLevel, ResolvedInclude, ResourceKind, ShaderKind,
    SourceLanguage, SpirvVersion, TargetEnv,
};

use chromacheck_core::model::text;

const MAX_INCLUDE_DEPTH: usize = 200;

pub struct Request {
    pub options: CompileOptions<'static>,
    pub stage: ShaderKind,
    pub entry: String,
    pub depfile: Option<String>,
    /// The files that have been included so far.
    pub included: Rc<RefCell<Vec<String>>>,
    folders: Vec<PathBuf>,
}

impl Request {
    pub fn from_flags(flags: &[String]) -> Result<Self> {
        let options = CompileOptions::new()?;
        let mut request = Self {
            options,
            stage: ShaderKind::InferFromSource,
            entry: "main".to_owned(),
            depfile: None,
            included: Rc::default(),
            folders: Vec::new(),
        };
        let mut words = flags.iter().map(String::as_str).peekable();
        while let Some(flag) = words.next() {
            request.apply(flag, &mut words).with_context(|| {
                format!(
                    "shaderc's API has no equal of `{flag}` as it is given; --compiler shaderc=PATH runs glslc itself"
                )
            })?;
        }
        let (folders, included) = (request.folders.clone(), Rc::clone(&request.included));
        request.options.set_include_callback(move |name, kind, from, depth| {
            include(&folders, name, kind, from, depth)
                .inspect(|it| included.borrow_mut().push(it.resolved_name.clone()))
        });
        Ok(request)
    }

    fn apply<'a>(&mut self, flag: &'a str, rest: &mut Peekable<impl Iterator<Item = &'a str>>) -> Option<()> {
        let options = &mut self.options;
        if let Some((short @ ("-D" | "-I" | "-x"), joined)) = flag.split_at_checked(2) {
            let value = if joined.is_empty() { rest.next()? } else { joined };
            match (short, value) {
                ("-I", folder) => self.folders.push(folder.into()),
                ("-D", define) => match define.split_once('=') {
                    Some((name, value)) => options.add_macro_definition(name, Some(value)),
                    None => options.add_macro_definition(define, None),
                },
                (_, "glsl") => options.set_source_language(SourceLanguage::GLSL),
                (_, "hlsl") => options.set_source_language(SourceLanguage::HLSL),
                _ => return None,
            }
            return Some(());
        }
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("-c" | "-MD", _) => {}
            ("-MF", "") => self.depfile = Some(rest.next()?.to_owned()),
            ("-O", _) => options.set_optimization_level(OptimizationLevel::Performance),
            ("-Os", _) => options.set_optimization_level(OptimizationLevel::Size),
            ("-O0", _) => options.set_optimization_level(OptimizationLevel::Zero),
            ("-g", _) => options.set_generate_debug_info(),
            ("-w", _) => options.set_suppress_warnings(),
            ("-Werror", "") => options.set_warnings_as_errors(),
            ("-fauto-bind-uniforms", "") => options.set_auto_bind_uniforms(true),
            ("-fauto-map-locations", "") => options.set_auto_map_locations(true),
            ("-fauto-combined-image-sampler", "") => options.set_auto_combined_image_sampler(true),
            ("-fhlsl_functionality1" | "-fhlsl-functionality1", "") => options.set_hlsl_functionality1(true),
            ("-fhlsl-iomap", "") => options.set_hlsl_io_mapping(true),
            ("-fhlsl-offsets", "") => options.set_hlsl_offsets(true),
            ("-finvert-y", "") => options.set_invert_y(true),
            ("-fnan-clamp", "") => options.set_nan_clamp(true),
            ("-fentry-point", name) => self.entry = name.to_owned(),
            ("-fshader-stage", name) => self.stage = stage(name)?,
            ("--target-env", name) => options.set_target_env(TargetEnv::Vulkan, environment(name)? as u32),
            ("--target-spv", name) => options.set_target_spirv(spirv_version(name)?),
            ("-std", name) => {
                let (version, profile) = shaderc::parse_version_profile(name).ok()?;
                options.set_forced_version_profile(version, profile);
            }
            ("-fresource-set-binding", "") => {
                let only = optional_stage(rest);
                rest.peek().filter(|word| !word.starts_with('-'))?;
                while let Some(register) = rest.next_if(|word| !word.starts_with('-')) {
                    let (set, binding) = (rest.next()?, rest.next()?);
                    match only {
                        Some(stage) => {
                            options.set_hlsl_register_set_and_binding_for_stage(stage, register, set, binding)
                        }
                        None => options.set_hlsl_register_set_and_binding(register, set, binding),
                    }
                }
            }
            _ => match (resource(flag)?, optional_stage(rest), rest.next()?.parse().ok()?) {
                (kind, Some(stage), base) => options.set_binding_base_for_stage(stage, kind, base),
                (kind, None, base) => options.set_binding_base(kind, base),
            },
        }
        Some(())
    }
}

fn include(
    folders: &[PathBuf],
    name: &str,
    kind: IncludeType,
    from: &str,
    depth: usize,
) -> Result<ResolvedInclude, String> {
    if depth > MAX_INCLUDE_DEPTH {
        return Err(format!("Includes nest more than {MAX_INCLUDE_DEPTH} deep."));
    }
    let beside = Path::new(from).parent().filter(|_| kind == IncludeType::Relative);
    let mut paths = beside.into_iter().chain(folders.iter().map(PathBuf::as_path)).map(|folder| folder.join(name));
    paths
        .find_map(|path| {
            Some(ResolvedInclude { content: text::read(&path).ok()?, resolved_name: path.display().to_string() })
        })
        .ok_or_else(|| "Cannot find or open include file.".to_owned())
}

fn optional_stage<'a>(words: &mut Peekable<impl Iterator<Item = &'a str>>) -> Option<ShaderKind> {
    words.next_if(|word| stage(word).is_some()).and_then(stage)
}

fn stage(name: &str) -> Option<ShaderKind> {
    Some(match name {
        "vert" | "vertex" => ShaderKind::Vertex,
        "frag" | "fragment" => ShaderKind::Fragment,
        "tesc" | "tesscontrol" => ShaderKind::TessControl,
        "tese" | "tesseval" => ShaderKind::TessEvaluation,
        "geom" | "geometry" => ShaderKind::Geometry,
        "comp" | "compute" => ShaderKind::Compute,
        "task" => ShaderKind::Task,
        "mesh" => ShaderKind::Mesh,
        "rgen" => ShaderKind::RayGeneration,
        "rchit" => ShaderKind::ClosestHit,
        "rahit" => ShaderKind::AnyHit,
        "rmiss" => ShaderKind::Miss,
        "rint" => ShaderKind::Intersection,
        "rcall" => ShaderKind::Callable,
        _ => return None,
    })
}

fn environment(name: &str) -> Option<EnvVersion> {
    Some(match name {
        "vulkan" | "vulkan1.0" => EnvVersion::Vulkan1_0,
        "vulkan1.1" => EnvVersion::Vulkan1_1,
        "vulkan1.2" => EnvVersion::Vulkan1_2,
        "vulkan1.3" => EnvVersion::Vulkan1_3,
        "vulkan1.4" => EnvVersion::Vulkan1_4,
        _ => return None,
    })
}

fn spirv_version(name: &str) -> Option<SpirvVersion> {
    use SpirvVersion::{V1_0, V1_1, V1_2, V1_3, V1_4, V1_5, V1_6};
    [V1_0, V1_1, V1_2, V1_3, V1_4, V1_5, V1_6].get(name.strip_prefix("spv1.")?.parse::<usize>().ok()?).copied()
}

fn resource(flag: &str) -> Option<ResourceKind> {
    Some(match flag.strip_prefix("-f")?.strip_suffix("-binding-base")? {
        "image" => ResourceKind::Image,
        "texture" => ResourceKind::Texture,
        "sampler" => ResourceKind::Sampler,
        "ubo" | "cbuffer" => ResourceKind::Buffer,
        "ssbo" => ResourceKind::StorageBuffer,
        "uav" => ResourceKind::UnorderedAccessView,
        _ => return None,
    })
}
