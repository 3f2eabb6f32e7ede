//! Judges `output: custom`. The same module, run on RGBA twins of its YCbCr images, shows what it may draw.
//!
//! The twin is drawn about 40 times: with each channel at its bounds and half-way there, with neighbouring texels erring
//! in opposite directions, and under each optional clamp. What those span is permitted. A channel is masked where they
//! differ by over 30% of what another picture would change, and a fifth of the pixels that a video changes must be left.
//!
//! Those bounds can hide BT.2020 for BT.709, so the twin is also fed each wrong matrix and range. A fault is named, and
//! the driver blamed, only if the twin then draws what the driver drew, or if plain GLSL is wrong too.

mod faults;
mod large;

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_core::frame::{Picture, Y};
use chromacheck_core::model::{ColourModel, Filter, Range, Siting};
use chromacheck_core::request::Pixels;
use chromacheck_oracle::reference::{Fault, Sampling};
use chromacheck_oracle::{Comparison, Envelope, FilterAgreement, Perturbation, Spread, TwinTexture};
use chromacheck_spirv::planner::Feed;

use super::bound_program::{BoundProgram, Pass, Stop};
use super::program::Access;
use super::render_worker::RenderWorker;
use super::unset::values_to_set;
use crate::verdict::Ending;

/// The bounds that a picture was judged against.
pub enum Bounds {
    /// There is no twin, or it gave no picture.
    None,
    Drawn(Envelope),
    /// The picture passed without them: it is large, or had passed before.
    Deferred,
}

impl Bounds {
    /// Draws them if they were deferred. Fails only when the driver cannot be started.
    pub fn envelope(
        self,
        bound: BoundProgram,
        pass: &Pass,
        pixels: &Pixels,
        renderer: &mut RenderWorker,
    ) -> Result<Option<Envelope>> {
        match self {
            Self::None => Ok(None),
            Self::Drawn(envelope) => Ok(Some(envelope)),
            Self::Deferred => match (Twins { bound, pass, renderer }).judge(pixels) {
                Ok(judged) => judged.bounds.envelope(bound, pass, pixels, renderer),
                Err(stop) => stop.ending("").map(|_| None),
            },
        }
    }
}

pub struct Judgement {
    pub ending: Ending,
    pub bounds: Bounds,
    pub warning: Option<String>,
    /// The faults that a right picture does not rule out.
    pub unseen: Vec<Fault>,
}

/// Fails only when the driver cannot be started.
pub fn judge(bound: BoundProgram, pass: &Pass, pixels: &Pixels, renderer: &mut RenderWorker) -> Result<Judgement> {
    const LACK: &str = "there is no twin to judge it by";
    let without_twin = |ending| Judgement { ending, bounds: Bounds::None, warning: None, unseen: Vec::new() };
    if bound.program.reads_planes() {
        let advice = "no RGBA texture can stand in for `planes`, which need a swizzle or `auto` as their `output`";
        return Ok(without_twin(Ending::Inconclusive(format!("{LACK}: {advice}"))));
    }
    let mut twins = Twins { bound, pass, renderer };
    let judged = twins.pass_briefly(pixels).and_then(|brief| brief.map_or_else(|| twins.judge(pixels), Ok));
    judged.or_else(|stop| stop.ending(LACK).map(without_twin))
}

struct Twins<'a, 'g> {
    bound: BoundProgram<'a>,
    pass: &'a Pass<'a>,
    renderer: &'a mut RenderWorker<'g>,
}

impl Twins<'_, '_> {
    fn judge(&mut self, pixels: &Pixels) -> Result<Judgement, Stop> {
        let pass = self.pass;
        let videos = self.twin_textures();
        let centre = self.perturbed(&videos, Perturbation::CENTRE)?;
        let contrasts: Vec<_> = (0..videos.len()).map(|video| self.contrasts(&videos, video, &centre)).try_collect()?;
        let warning = (centre.values.iter().all_equal() && !videos[0].centre.values.iter().all_equal()).then(|| {
            format!("the output is one flat colour, so it shows little of the video{}", values_to_set(self.bound.plan))
        });
        let twin = self.envelope(&videos, centre, &contrasts)?;
        let moved = pass.golden().map(|golden| twin.centred_on(golden));
        let permitted = moved.as_ref().unwrap_or(&twin);

        let comparison = Comparison::of(permitted, pixels);
        let (max_error, draw) = (comparison.max_error, if pass.is_earlier { "in the earlier draw, " } else { "" });
        let description = format!("{draw}{}", comparison.describe(permitted, pixels));
        let (ending, unseen) = if comparison.wrong == 0 {
            match self.doubt(&twin, &contrasts) {
                Some(doubt) => (Ending::Inconclusive(doubt), Vec::new()),
                None => self.look_closer(&twin, pixels, max_error)?,
            }
        } else if Comparison::of(&twin, pixels).wrong == 0 {
            (Ending::NotTheGolden { max_error, diagnosis: None, description }, Vec::new())
        } else {
            let diagnosis = self.diagnose(&videos, &twin, &contrasts, pixels)?;
            (Ending::Wrong { max_error, diagnosis, description }, Vec::new())
        };
        let warning = warning.filter(|_| matches!(ending, Ending::Right(_)));
        Ok(Judgement { ending, bounds: Bounds::Drawn(moved.unwrap_or(twin)), warning, unseen })
    }

    fn twin_textures(&self) -> Vec<TwinTexture> {
        let clamped = [[true, false], [false, true], [true, true]].map(|clamps| {
            let pictures = self.pass.pictures.iter().zip(&self.pass.readings).map(|(picture, state)| {
                let can_clamp = state.range == Range::Narrow && state.model != ColourModel::RgbIdentity;
                if can_clamp { Arc::new(within_nominal_range(picture, clamps)) } else { picture.clone() }
            });
            Pass { pictures: pictures.collect(), readings: self.pass.readings.clone(), ..*self.pass }
        });
        let clamped = clamped.each_ref().map(|pass| self.bound.samplings(pass));
        let twin_texture = |(video, own)| self.twin_texture(video, own, &clamped.each_ref().map(|all| all[video]));
        self.bound.samplings(self.pass).into_iter().enumerate().map(twin_texture).collect()
    }

    fn twin_texture(&self, video: usize, sampling: Sampling, clamped: &[Sampling]) -> TwinTexture {
        let (frame, sampler) = (&self.pass.images[video].frame, self.pass.readings[video]);
        // Only then does every chroma sample lie on a luma texel's centre, where the twin has a texel too.
        let is_cosited = (0..2).all(|axis| !frame.format.halved()[axis] || sampler.siting[axis] == Siting::Cosited);
        let is_linear = sampler.filter.min(sampler.chroma_filter) == Filter::Linear;
        let is_alike = is_cosited && is_linear && self.bound.program.access[video] == Access::Conversion;
        let agreement = if is_alike { FilterAgreement::Everywhere } else { FilterAgreement::WhereFlat };
        TwinTexture::new(frame.size, sampling, clamped, agreement, self.bound.view(self.pass.scenario.target).accuracy)
    }

    /// Renders the twin. It uses no YCbCr conversion, so even a module that breaks a rule can share a worker.
    fn draw(&mut self, textures: impl Iterator<Item = Pixels>) -> Result<Pixels, Stop> {
        let Self { bound, pass, .. } = *self;
        bound.draw(&feeds(bound, pass, textures), &pass.scenario.target, self.renderer)
    }

    /// `centre`, and what the twin draws of each set of textures.
    fn spread(&mut self, centre: &Pixels, sets: impl Iterator<Item: Iterator<Item = Pixels>>) -> Result<Spread, Stop> {
        let (bound, pass, mut spread) = (self.bound, self.pass, Spread::of(centre));
        let all = sets.map(|textures| feeds(bound, pass, textures));
        bound.draw_each(all, pass.scenario, self.renderer, &mut |drawn| spread.add(&drawn))?;
        Ok(spread)
    }

    fn perturbed(&mut self, videos: &[TwinTexture], perturbation: Perturbation) -> Result<Pixels, Stop> {
        self.draw(perturbed(videos, perturbation))
    }

    fn contrasts(&mut self, videos: &[TwinTexture], replaced: usize, centre: &Pixels) -> Result<Spread, Stop> {
        self.spread(centre, videos[replaced].contrasts().map(|contrast| replacing(videos, replaced, contrast)))
    }

    fn envelope(&mut self, videos: &[TwinTexture], centre: Pixels, contrasts: &[Spread]) -> Result<Envelope, Stop> {
        let lawful = self.spread(&centre, Perturbation::all(videos).into_iter().map(|it| perturbed(videos, it)))?;
        Ok(Envelope::new(centre, &lawful, contrasts))
    }

    /// Why the test is inconclusive although no pixel is wrong, if it is.
    fn doubt(&self, twin: &Envelope, contrasts: &[Spread]) -> Option<String> {
        self.bound.program.shown.iter().enumerate().find_map(|(video, shown)| {
            let sensitivity = twin.sensitivity(&contrasts[video]);
            let name = if contrasts.len() > 1 { format!("video {}", video + 1) } else { "the video".to_owned() };
            if !shown {
                return (sensitivity.dependent > 0)
                    .then(|| format!("the output depends on {name}, which has `shown: false`"));
            }
            if sensitivity.dependent == 0 {
                return Some(format!(
                    "the output does not depend on {name} at all: a value is 0, or a branch is never taken{}",
                    values_to_set(self.bound.plan)
                ));
            }
            (!sensitivity.is_enough()).then(|| {
                format!(
                    "of the {} pixels that show {name}, only {} are stable under the errors that a driver \
                     may make; try a frame with large flat areas, such as the pattern `blocks`, or other values",
                    sensitivity.dependent, sensitivity.detectable
                )
            })
        })
    }
}

fn feeds(bound: BoundProgram, pass: &Pass, textures: impl Iterator<Item = Pixels>) -> Vec<Feed> {
    textures.enumerate().map(|(video, texture)| bound.whole_feed(video, &pass.images[video], texture)).collect()
}

fn perturbed(videos: &[TwinTexture], perturbation: Perturbation) -> impl Iterator<Item = Pixels> {
    videos.iter().enumerate().map(move |(video, twin_texture)| twin_texture.perturbed(perturbation, video))
}

/// The exact texture of each video, with `other` in place of one.
fn replacing(videos: &[TwinTexture], replaced: usize, other: Pixels) -> impl Iterator<Item = Pixels> {
    let mut other = Some(other);
    videos
        .iter()
        .enumerate()
        .map(move |(at, video)| other.take_if(|_| at == replaced).unwrap_or_else(|| video.centre.clone()))
}

/// The picture as seen by a driver that clamps luma, chroma or both after narrow-range expansion.
fn within_nominal_range(picture: &Picture, [luma, chroma]: [bool; 2]) -> Picture {
    let shift = picture.format().bits() - 8;
    Picture::from_fn(picture.format(), picture.size(), |channel, x, y| {
        let (is_clamped, top) = if channel == Y { (luma, 235) } else { (chroma, 240) };
        let code = picture.code(channel, x, y);
        if is_clamped { code.clamp(16 << shift, top << shift) } else { code }
    })
}
