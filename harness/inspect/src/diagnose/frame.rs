//! The frame that a screenshot should show, and what its stream states.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::Picture;
use chromacheck_core::model::{Filter, SamplerState, Transfer};
use chromacheck_oracle::reference::Sampling;
use chromacheck_screenshot::chart::Label;
use chromacheck_screenshot::{Stated, Stream};

use crate::ffmpeg::Tags;

#[derive(Clone)]
pub struct Frame {
    /// Its name in a sentence.
    pub title: String,
    pub picture: Arc<Picture>,
    pub state: SamplerState,
    pub stated: Stated,
    pub is_range_stated: bool,
    pub transfer: Transfer,
    texel_aspect: f64,
}

impl Frame {
    pub fn of_chart(label: Label, options: &ImageOptions) -> Result<Self> {
        if let Some(misfit) = label.misfit() {
            bail!(misfit);
        }
        let agrees =
            options.model.is_none_or(|it| it == label.model) && options.range.is_none_or(|it| it == label.range);
        ensure!(agrees, "the chart says that it is {}, which --model or --range contradicts", label.caption());
        let (model, siting) = (label.is_tagged.then_some(label.model), Some(label.siting));
        let tags = Tags { model, range: Some(label.range), siting, transfer: label.transfer, ..Tags::default() };
        let chroma_filter = options.chroma_filter.or(options.filter).unwrap_or(Filter::Linear);
        let state = SamplerState { chroma_filter, ..label.state() };
        Ok(Self::new(format!("the chart ({})", label.caption()), Arc::new(label.draw()), state, tags, options))
    }

    /// The options outrank the tags, and the tags outrank `usual`.
    pub(super) fn new(
        title: String,
        picture: Arc<Picture>,
        usual: SamplerState,
        tags: Tags,
        options: &ImageOptions,
    ) -> Self {
        let (model, range) = (options.model.or(tags.model), options.range.or(tags.range));
        let state = SamplerState {
            model: model.unwrap_or(usual.model),
            range: range.unwrap_or(usual.range),
            siting: options.siting.or(tags.siting).unwrap_or(usual.siting),
            ..usual
        };
        // Few players heed a tag for siting, and most files have one only as their codec's default.
        let stated = Stated {
            matrix: model.is_some(),
            siting: options.siting.is_some(),
            chroma_filter: options.chroma_filter.or(options.filter).is_some(),
            unmanaged: false,
        };
        let texel_aspect = tags.texel_aspect.unwrap_or(1.0);
        Self { title, picture, state, stated, is_range_stated: range.is_some(), transfer: tags.transfer, texel_aspect }
    }

    /// How many times wider than high it is shown.
    pub fn aspect(&self) -> f64 {
        let size = self.picture.size();
        self.texel_aspect * f64::from(size.width) / f64::from(size.height)
    }

    pub fn stream(&self) -> Stream<'_> {
        let right = Sampling::new(&self.picture, self.state, self.state.force_explicit);
        Stream { texel_aspect: self.texel_aspect, transfer: self.transfer, ..Stream::new(right, self.stated) }
    }
}
