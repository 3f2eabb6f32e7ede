//! From a request's resources to Vulkan objects, each made once and then kept.

use std::rc::Rc;

use ash::vk;

use chromacheck_core::model::DescriptorKind::{self, *};
use chromacheck_core::model::{Filter, Size};
use chromacheck_core::request::{Binding, FrameSource, HostMistake, RenderRequest, Resource, Texture, Video};

use super::arena::Span;
use super::bound::{Bound, Descriptor};
use super::cache::{Cache, Keep};
use super::commands::Commands;
use super::failure::{Failure, Result};
use super::geometry::{Geometry, Primitive};
use super::gpu::Gpu;
use super::image::{Image, PLANE_ASPECTS, View, ViewParameters};
use super::sampler::{ConversionKey, SamplerKey, Samplers};
use super::source::{self, Exporter, VideoImage};
use super::target::{Route, Target};
use super::texture;

/// A larger texture costs less to fill again than to hash.
const MOST_TEXELS_CACHED: usize = 32 * 32;

pub struct Resources {
    gpu: Rc<Gpu>,
    /// A view keeps its image alive, so the handle in a key cannot be reused for another image.
    views: Cache<(vk::Image, ViewParameters, Option<ConversionKey>), View>,
    videos: Cache<VideoImage, Image>,
    textures: Cache<Texture, Image>,
    /// The images of large textures, which are filled anew for each request: a probe never sends the same one twice.
    /// The number tells the images of one request apart.
    refilled: Cache<(ViewParameters, Size, usize, Filter, usize), View>,
    geometry: Cache<Primitive, Geometry>,
    exporter: Exporter,
    pub samplers: Samplers,
}

/// The request whose resources are being made.
struct Job<'a> {
    commands: &'a mut Commands,
    request: &'a RenderRequest,
    target: &'a Target,
    target_buffer: Option<Span>,
    /// The large textures that are filled already.
    refilled: Vec<(&'a Texture, vk::ImageView)>,
}

impl Resources {
    pub fn new(gpu: &Rc<Gpu>) -> Self {
        Self {
            gpu: gpu.clone(),
            views: Cache::new(1024),
            videos: Cache::new(512),
            textures: Cache::new(256),
            refilled: Cache::of_floats(8),
            geometry: Cache::new(2),
            exporter: Exporter::default(),
            samplers: Samplers::new(gpu),
        }
    }

    /// Records uploads for uncached resources. They are kept if a later resource fails, as the caches rely on them.
    pub fn bind<'a>(
        &mut self,
        commands: &mut Commands,
        request: &'a RenderRequest,
        target: &Target,
        target_buffer: Option<Span>,
    ) -> Result<Vec<Bound<'a>>> {
        let mut job = Job { commands, request, target, target_buffer, refilled: Vec::new() };
        let bind = |binding: &'a Binding| {
            let descriptors = binding.elements.iter().map(|element| self.descriptor(&mut job, binding, element));
            Ok(Bound { binding, descriptors: descriptors.collect::<Result<_>>()? })
        };
        request.bindings.iter().map(bind).collect()
    }

    pub fn trim(&mut self, keep: Keep) {
        self.views.trim(keep);
        self.videos.trim(keep);
        self.textures.trim(keep);
        self.refilled.trim(keep);
        self.geometry.trim(keep);
        self.samplers.trim(keep);
    }

    fn descriptor<'a>(&mut self, job: &mut Job<'a>, binding: &Binding, resource: &'a Resource) -> Result<Descriptor> {
        match (binding.kind, resource) {
            (CombinedImageSampler | SampledImage | StorageImage | Sampler, _) => self.image(job, binding, resource),
            (UniformBuffer | StorageBuffer, Resource::Buffer(bytes)) => {
                job.commands.arena.store(bytes).map(Descriptor::Buffer)
            }
            (StorageBuffer, Resource::TargetBuffer(_)) => {
                job.target_buffer.map(Descriptor::Buffer).ok_or_else(|| mismatch(binding))
            }
            (UniformTexelBuffer | StorageTexelBuffer, _) => {
                let (format, bytes) = resource.texels().ok_or_else(|| mismatch(binding))?;
                let span = job.commands.arena.store(bytes)?;
                let view = texture::texel_view(job.commands, span, format.vk_format(), binding.kind)?;
                Ok(Descriptor::Texels(span, format.vk_format(), view))
            }
            (AccelerationStructure, Resource::Scene) => {
                let primitive = Primitive::of(&job.request.program);
                let geometry = self.geometry.get_or_make(primitive, |_| Geometry::build(job.commands, primitive))?;
                Ok(Descriptor::Geometry(geometry.top.handle.raw(), geometry.top.address))
            }
            _ => Err(mismatch(binding)),
        }
    }

    fn image<'a>(&mut self, job: &mut Job<'a>, binding: &Binding, resource: &'a Resource) -> Result<Descriptor> {
        let mut info = vk::DescriptorImageInfo::default();
        if binding.holds_image() {
            info = info.image_view(self.view(job, binding, resource)?).image_layout(binding.kind.image_layout());
        }
        if binding.holds_sampler() {
            info = info.sampler(self.samplers.sampler(SamplerKey::of(&self.gpu, resource))?.handle.raw());
        }
        let count = match resource {
            Resource::Video(video) if binding.kind == CombinedImageSampler => {
                self.gpu.info.descriptor_count(&video.setup)
            }
            _ => 1,
        };
        Ok(Descriptor::Image(info, count))
    }

    fn view<'a>(&mut self, job: &mut Job<'a>, binding: &Binding, resource: &'a Resource) -> Result<vk::ImageView> {
        match (resource, binding.kind == StorageImage) {
            (Resource::Video(video), false) => self.video_view(job, video, None),
            (Resource::Plane(video, plane), false) => self.video_view(job, video, Some(*plane as usize)),
            (Resource::Texture(texture), false) if texture.size.area() > MOST_TEXELS_CACHED => {
                self.refilled_view(job, texture, binding.kind)
            }
            (Resource::Texture(texture), _) => self.texture_view(job.commands, texture, binding.kind),
            (Resource::Target, true) if job.target.route != Route::Attachment => Ok(job.target.view.handle.raw()),
            _ => Err(mismatch(binding)),
        }
    }

    fn video_view(&mut self, job: &mut Job, video: &Video, plane: Option<usize>) -> Result<vk::ImageView> {
        let key = VideoImage::of(video, job.request.views_planes_of(video));
        let image = self.videos.get_or_make(key, |key| source::create(key, job.commands, &mut self.exporter))?;
        let setup = &video.setup;
        let (format, aspect) = match plane {
            Some(plane) => (setup.format.planes(setup.size)[plane].vk_view_format, PLANE_ASPECTS[plane]),
            None => (setup.format.vk_format(), vk::ImageAspectFlags::COLOR),
        };
        let usage = (setup.source != FrameSource::Upload).then_some(vk::ImageUsageFlags::SAMPLED);
        let viewing = ViewParameters { kind: setup.view_type(), format: vk::Format::from_raw(format), aspect, usage };
        let converts = plane.is_none() && setup.mistake != Some(HostMistake::ViewWithoutConversion);
        self.cached_view(image, viewing, converts.then(|| ConversionKey::of(&self.gpu, &setup.of_view())))
    }

    fn texture_view(
        &mut self,
        commands: &mut Commands,
        texture: &Texture,
        kind: DescriptorKind,
    ) -> Result<vk::ImageView> {
        let viewing = viewing(texture);
        if kind != StorageImage {
            let image =
                self.textures.get_or_make(texture.clone(), |texture| texture::create(commands, texture, kind))?;
            return self.cached_view(image, viewing, None);
        }
        // A shader may write to it, so no other request gets this image.
        let image = Rc::new(texture::create(commands, texture, kind)?);
        commands.keep(image.clone());
        let view = View::new(&self.gpu, image, viewing, None)?;
        let raw = view.handle.raw();
        commands.keep(view);
        Ok(raw)
    }

    fn refilled_view<'a>(
        &mut self,
        job: &mut Job<'a>,
        texture: &'a Texture,
        kind: DescriptorKind,
    ) -> Result<vk::ImageView> {
        if let Some(&(_, view)) = job.refilled.iter().find(|(filled, _)| *filled == texture) {
            return Ok(view);
        }
        let key = (viewing(texture), texture.size, texture.layers.len(), texture.filter, job.refilled.len());
        let view = self.refilled.get_or_make(key, |&(viewing, ..)| {
            View::new(&self.gpu, Rc::new(texture::unfilled(job.commands, texture, kind)?), viewing, None)
        })?;
        texture::fill(job.commands, &view.image, texture, kind)?;
        job.refilled.push((texture, view.handle.raw()));
        Ok(view.handle.raw())
    }

    fn cached_view(
        &mut self,
        image: Rc<Image>,
        viewing: ViewParameters,
        conversion: Option<ConversionKey>,
    ) -> Result<vk::ImageView> {
        let view = self.views.get_or_make((image.raw(), viewing, conversion), |_| {
            let conversion = conversion.map(|key| self.samplers.conversion(key)).transpose()?;
            View::new(&self.gpu, image, viewing, conversion)
        })?;
        Ok(view.handle.raw())
    }
}

fn viewing(&Texture { format, shape, .. }: &Texture) -> ViewParameters {
    ViewParameters { kind: shape.into(), format: format.vk_format(), aspect: format.aspect(), usage: None }
}

fn mismatch(binding: &Binding) -> Failure {
    Failure::malformed(format!("the {} binding {} cannot hold its resource", binding.kind, binding.slot))
}
