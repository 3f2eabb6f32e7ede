//! A small draw that breaks no rule. It shows whether a worker is still sound after a crash or a hazard.

use itertools::iproduct;

use chromacheck_core::frame::{Format, Pattern, Picture, pack};
use chromacheck_core::model::{Blob, Filter, SamplerState, Siting, Size};
use chromacheck_core::request::{DeviceInfo, RenderOutcome, RenderRequest, Rendered, Video, VideoSetup};
use chromacheck_oracle::reference::{Expectation, Sampling, View};
use chromacheck_oracle::{Comparator, Comparison};
use chromacheck_spirv::planner::{Feed, Plan, Target};

pub const TARGET: Target = Target { size: Size::new(16, 16), uv: [0.0, 1.0] };

pub struct SoundDraw {
    pub request: RenderRequest,
    picture: Picture,
    state: SamplerState,
    is_explicit: bool,
    view: View,
}

impl SoundDraw {
    /// `plan` is the plain control's, and `view` its view of [`TARGET`]. `None` for a device that cannot sample NV12.
    pub fn on(device: &DeviceInfo, plan: &Plan, view: View) -> Option<Self> {
        let setup = |(filter, siting)| {
            let state = SamplerState { filter, chroma_filter: filter, siting: [siting; 2], ..SamplerState::default() };
            VideoSetup::plain(Format::NV12, TARGET.size, state)
        };
        let mut setups = iproduct!([Filter::Linear, Filter::Nearest], [Siting::Cosited, Siting::Midpoint]).map(setup);
        let setup = setups.find(|setup| device.lacks(setup).is_none())?;
        let picture = Pattern::Chart.draw(setup.format, setup.size, 0);
        let video = Feed::Video(Video { setup, layers: vec![Blob::new(pack(&picture))] });
        let (request, is_explicit) = (plan.request(&[video], &TARGET), device.reconstructs_explicitly(&setup));
        Some(Self { request, picture, state: setup.sampler, is_explicit, view })
    }

    pub fn is_right(&self, rendered: &[Rendered]) -> bool {
        let [Rendered { outcome: RenderOutcome::Pixels(pixels), .. }] = rendered else { return false };
        let expectation = Expectation::shared(&[Sampling::new(&self.picture, self.state, self.is_explicit)], self.view);
        Comparison::of(&Comparator { expectation, golden: None }, pixels).is_right()
    }
}
