//! What a recorded shader really reads, with what the host got wrong about it.

use anyhow::{Context, Result};
use itertools::Itertools;

use chromacheck_case::{Mismatch, OwnPicture, Recorded, Shown};
use chromacheck_core::model::{DescriptorKind, DescriptorModel, Slot, Stage, Stream};
use chromacheck_oracle::reference::Fault;
use chromacheck_rules::Breach;
use chromacheck_rules::host::draws::Descriptor;
use chromacheck_rules::host::{self, words};
use chromacheck_spirv::planner::LayoutEntry;
use chromacheck_spirv::{Module, Reflection, Variable};

use super::recording::{Draw, Values};
use super::sighting::Truth;
use super::videos::{Texture, Video, Videos};

/// A replay makes every descriptor of an array, and an application's may have a million.
const MOST_ELEMENTS: u32 = 256;

pub struct ShaderUse<'a> {
    pub draw: &'a Draw,
    /// Or why the module cannot be read.
    pub reflection: Result<Reflection, String>,
    pub videos: Videos,
    pub breaches: Vec<Breach>,
    pub model: DescriptorModel,
    /// The first, and the last if they ever changed.
    pub values: Vec<&'a Values>,
}

fn reflect(draw: &Draw) -> Result<Reflection> {
    let module = Module::parse(&draw.spirv)?;
    let stage = words::stage(draw.state.stage).context("it is of a stage that chromacheck does not know")?;
    module.reflect(&module.entry_point(stage, Some(&draw.state.entry))?)
}

impl<'a> ShaderUse<'a> {
    /// None if the code uses none of the videos that are bound. Several if an array holds videos that differ.
    pub fn of_draw(draw: &'a Draw) -> Vec<Self> {
        let (state, values) = (&draw.state, draw.values.iter().collect_vec());
        let blank = |reflection| {
            let (videos, breaches, model) = Default::default();
            Self { draw, reflection, videos, breaches, model, values: values.clone() }
        };
        let shader = match reflect(draw) {
            Ok(shader) => shader,
            Err(error) => {
                let breaches = host::check(state, draw.has_conversion_feature, state.descriptors.iter());
                return vec![Self { breaches, ..blank(Err(format!("{error:#}"))) }];
            }
        };
        let at = |slot: Slot| state.descriptors.iter().filter(move |descriptor| descriptor.slot == slot);
        let separate = |variable| shader.samplers_of(variable).into_iter().flat_map(|sampler| at(sampler.slot).next());
        let texture = |variable, descriptor| {
            let Descriptor { view, sampler, .. }: &Descriptor = descriptor;
            let sampler = sampler.as_ref().or_else(|| separate(variable).next()?.sampler.as_ref());
            let is_paired = !shader.samplers_of(variable).is_empty();
            Some(Texture { variable, descriptor, view: view.as_ref()?, sampler, is_paired })
        };
        let read = shader.textures().filter(|variable| variable.used).unique_by(|variable| variable.slot);
        let bindings = read.map(|variable| at(variable.slot).filter_map(|it| texture(variable, it)).collect_vec());
        let bindings = bindings.collect_vec();
        // Planes in an array belong together, whereas videos in one are alternatives.
        let is_of_planes = |binding: &[Texture]| binding.iter().all(|it| it.view.plane.is_some());
        let count = bindings.iter().map(|it| if is_of_planes(it) { 1 } else { it.len() }).max().unwrap_or(0);
        let uses = (0..count).filter_map(|index| {
            let chosen = |binding: &Vec<_>| {
                if is_of_planes(binding) {
                    0..binding.len()
                } else {
                    let index = index.min(binding.len() - 1);
                    index..index + 1
                }
            };
            let textures = bindings.iter().flat_map(|binding| &binding[chosen(binding)]).copied().collect_vec();
            let descriptors = textures.iter().flat_map(|it| [it.descriptor].into_iter().chain(separate(it.variable)));
            let videos = Some(Videos::of(&textures)).filter(|videos| !videos.summaries.is_empty())?;
            let (breaches, model) =
                (host::check(state, draw.has_conversion_feature, descriptors), textures[0].descriptor.model);
            Some(Self { videos, breaches, model, ..blank(Ok(shader.clone())) })
        });
        uses.collect()
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| {
            let (state, rules) = (&it.draw.state, it.breaches.iter().map(|breach| &breach.rule).collect_vec());
            let is_declared =
                |id| it.reflection.as_ref().is_ok_and(|own| own.spec_constants.iter().any(|it| it.id == id));
            let constants = state.constants.iter().filter(|constant| is_declared(constant.id)).collect_vec();
            let shader = (&it.draw.spirv, state.stage, state.path, &state.entry, constants);
            (
                shader,
                it.videos.decodes_srgb,
                &it.videos.all,
                &it.videos.substitutions,
                &it.videos.left_out,
                rules,
                it.model,
            )
        });
        own == others
    }

    pub fn stage(&self) -> Option<Stage> {
        words::stage(self.draw.state.stage)
    }

    /// What its calls show by themselves.
    pub fn recorded(&self) -> Recorded {
        Recorded { breaches: self.breaches.clone(), left_out: self.videos.left_out.clone(), ..Recorded::default() }
    }

    /// How its samplers and views misread the stream, unless the picture shows that the program makes up for it.
    pub fn mismatches(&self, truth: Option<Truth>, picture: &OwnPicture) -> Vec<Mismatch> {
        let asked = self.videos.all.iter().filter_map(Video::asked).cartesian_product(truth);
        let asked = asked.flat_map(|(own, truth)| mismatches("the program asks for", own, truth.for_choice(own), None));
        let of_view = self.videos.decodes_srgb.then(|| Mismatch {
            fault: Fault::SrgbMissing,
            explanation: "a plane is viewed in an _SRGB format, so its codes are decoded before they are converted"
                .into(),
            call: Some("vkCreateImageView".to_owned()),
        });
        let stands = |it: &Mismatch| picture.shows != Shown::Right || picture.unseen.contains(&it.fault);
        asked.chain(of_view).filter(stands).unique().collect()
    }

    /// An array that the shader indexes freely, and that is longer than a replay makes it.
    pub fn shortened_array(&self, shader: &Reflection) -> Option<String> {
        let is_long = |slot| self.draw.state.layout.iter().any(|it| it.slot == slot && it.count > MOST_ELEMENTS);
        let open = shader.variables.iter().find(|it| it.used && it.count().is_none() && is_long(it.slot))?;
        Some(format!("only {MOST_ELEMENTS} elements in {open}"))
    }

    /// The bindings of the pipeline's layout that the shader uses, and any other with a conversion.
    pub fn layout(&self, shader: &Reflection) -> Vec<LayoutEntry> {
        let entries = self.draw.state.layout.iter().filter_map(|binding| {
            let is_fed = |it: &Variable| {
                shader.textures().any(|texture| texture.used && shader.samplers_of(texture).contains(&it))
            };
            let variables = shader.variables.iter().filter(|it| it.slot == binding.slot && (it.used || is_fed(it)));
            let variables = variables.collect_vec();
            // A mutable binding takes the type of what is written to it.
            let written = self.draw.state.descriptors.iter().find(|it| it.slot == binding.slot).map(|it| it.kind);
            let kind = words::descriptor_kind(binding.kind).or_else(|| words::descriptor_kind(written?));
            let kind = kind.or_else(|| Some(variables.first()?.kind))?;
            let declared = variables.iter().filter_map(|variable| variable.count()).max();
            let most = declared.unwrap_or(0).max(MOST_ELEMENTS);
            // The count of an inline block is its size.
            let is_inline = binding.kind == ash::vk::DescriptorType::INLINE_UNIFORM_BLOCK.as_raw();
            let count = if is_inline { 1 } else { binding.count.min(most) };
            let has_sampler = matches!(kind, DescriptorKind::CombinedImageSampler | DescriptorKind::Sampler);
            let entry =
                LayoutEntry { slot: binding.slot, kind, count, immutable: has_sampler.then_some(binding.converts) };
            (binding.converts || !variables.is_empty()).then_some(entry)
        });
        entries.collect()
    }
}

/// `how` leads up to the name of a matrix or a range.
pub fn mismatches(how: &str, own: Stream, Stream { model, range }: Stream, call: Option<&str>) -> Vec<Mismatch> {
    let of_model = format!("{how} {}, and the stream is {}", own.model.title(), model.title());
    let of_range = format!("{how} {} range, and the stream has {range} range", own.range);
    let all = [(own.model != model, Fault::WrongMatrix, of_model), (own.range != range, Fault::WrongRange, of_range)];
    let mismatch = |(_, fault, explanation)| Mismatch { fault, explanation, call: call.map(str::to_owned) };
    all.into_iter().filter(|(differs, ..)| *differs).map(mismatch).collect()
}
