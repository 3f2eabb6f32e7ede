//! The frame that a screenshot should show, and what its stream states.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::{Pattern, Picture};
use chromacheck_core::model::{ColourModel, Filter, SamplerState, Transfer};
use chromacheck_oracle::reference::Sampling;
use chromacheck_screenshot::chart::Label;
use chromacheck_screenshot::{SMALLEST, Stated, Stream};

use crate::ffmpeg::{Coding, Tags};
use crate::frame_file::FrameFile;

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
    /// From `--frame` or `--pattern`. The options outrank the file's tags.
    pub fn read(mut options: ImageOptions, transfer: Option<Transfer>) -> Result<Self> {
        let title = match (&options.frame, options.pattern) {
            (Some(file), _) => format!("frame {} of {file}", options.index.unwrap_or(0)),
            (None, pattern) => format!("the pattern {}", pattern.unwrap_or(Pattern::Chart)),
        };
        let file = FrameFile::open(&mut options)?;
        let image = options.image(Pattern::Chart)?;
        let size = image.frame.size;
        ensure!(
            size.width.min(size.height) as usize >= SMALLEST,
            "{title} is {size}, and needs {SMALLEST} texels a side"
        );
        if let (Coding::OtherMatrix(matrix), None) = (file.tags.coding, options.model) {
            bail!(
                "the matrix of {title} is {matrix}, and only BT.601, BT.709 and BT.2020 can be judged. If that tag is \
                 wrong, give --model; or give a right picture with --good"
            );
        }
        let tags = Tags { transfer: transfer.unwrap_or(file.tags.transfer), ..file.tags };
        let model = if tags.transfer == Transfer::Sdr { image.sampler.model } else { ColourModel::Bt2020 };
        Ok(Self::new(title, image.frame.picture(), SamplerState { model, ..image.sampler }, tags, &options))
    }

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

    fn new(title: String, picture: Arc<Picture>, usual: SamplerState, tags: Tags, options: &ImageOptions) -> Self {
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

    pub fn stream(&self) -> Stream<'_> {
        let right = Sampling::new(&self.picture, self.state, self.state.force_explicit);
        Stream { texel_aspect: self.texel_aspect, transfer: self.transfer, ..Stream::new(right, self.stated) }
    }
}
