//! The charts that `play` tries. Baselines hold their names, so no name may change or come to mean another chart.

use itertools::iproduct;

use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Range, Siting, Size, Transfer};
use chromacheck_engine::results::{Properties, Property};
use chromacheck_screenshot::chart::Label;

/// Small, since a player may draw in software. The width is no multiple of 32, so that decoders pad its rows.
const USUAL: Size = Size::new(848, 480);
/// From this many rows on, players take an untagged video for HD, and so for BT.709.
const HD_ROWS: u32 = 720;
const SITINGS: [(&str, [Siting; 2]); 3] = [
    ("left", [Siting::Cosited, Siting::Midpoint]),
    ("centre", [Siting::Midpoint; 2]),
    ("top-left", [Siting::Cosited; 2]),
];

pub struct Chart {
    pub name: String,
    pub label: Label,
    /// The name of its siting, if the player is held to that. Only a few charts do, or one fault would fail them all.
    pub(super) held_siting: Option<&'static str>,
}

pub fn suite() -> Vec<Chart> {
    use {ColourModel::*, Range::*};
    let of_format = |name: &str| Label {
        format: name.parse().expect("it is a format"),
        size: USUAL,
        is_tagged: true,
        ..Label::default()
    };
    let [usual, deep] = ["yuv420p", "yuv420p10"].map(of_format);
    let mut labels = Vec::new();
    for (model, range, label) in iproduct!([Bt601, Bt709, Bt2020], [Narrow, Full], [usual, deep]) {
        labels.push((format!("{model}-{range}-{}bit", label.format.bits()), Label { model, range, ..label }));
    }
    let hdr = Label { model: Bt2020, ..deep };
    let others = [
        ("422-8bit", of_format("yuv422p")),
        ("422-10bit", of_format("yuv422p10")),
        ("444-8bit", of_format("yuv444p")),
        ("444-10bit", of_format("yuv444p10")),
        ("444-full-8bit", Label { range: Full, ..of_format("yuv444p") }),
        ("1080-rows-8bit", Label { size: Size::new(1920, 1080), ..usual }),
        ("1080-rows-10bit", Label { size: Size::new(1920, 1080), ..deep }),
        ("odd-size-420", Label { size: Size::new(853, 481), ..usual }),
        ("odd-size-444", Label { size: Size::new(853, 481), ..of_format("yuv444p") }),
        ("untagged-sd", Label { size: Size::new(720, 480), model: Bt601, is_tagged: false, ..usual }),
        ("untagged-hd", Label { size: Size::new(1280, HD_ROWS), is_tagged: false, ..usual }),
        ("hdr-pq", Label { transfer: Transfer::Pq, ..hdr }),
        ("hdr-hlg", Label { transfer: Transfer::Hlg, ..hdr }),
    ];
    labels.extend(others.map(|(name, label)| (name.to_owned(), label)));
    let sited = SITINGS.map(|(name, siting)| Chart {
        name: format!("siting-{name}"),
        label: Label { siting, ..usual },
        held_siting: Some(name),
    });
    labels.into_iter().map(|(name, label)| Chart { name, label, held_siting: None }).chain(sited).collect()
}

impl Chart {
    pub(super) fn is_hd(&self) -> bool {
        self.label.size.height >= HD_ROWS
    }

    /// All but the codec, which is known only once the clip is made.
    pub fn properties(&self) -> Properties {
        let Label { format, size, model, range, transfer, is_tagged, .. } = self.label;
        let subsampling = match format.halved() {
            [true, true] => "4:2:0",
            [true, false] => "4:2:2",
            _ => "4:4:4",
        };
        let size = match size.height {
            rows if rows % 2 == 1 => "odd-sized".to_owned(),
            rows => format!("{rows}-row"),
        };
        let all = [
            (Property::Tags, if is_tagged { "tagged" } else { "untagged" }.to_owned()),
            (Property::Transfer, transfer.name().to_uppercase()),
            (Property::Range, format!("{range}-range")),
            (Property::Depth, format!("{}-bit", format.bits())),
            (Property::Subsampling, subsampling.to_owned()),
            (Property::Size, size),
        ];
        // A chart that does not name one, or does not hold a player to it, says nothing of a fault that follows it.
        let matrix = is_tagged.then(|| (Property::Matrix, model.title().to_owned()));
        let siting = self.held_siting.map(|name| (Property::Siting, format!("{name}-siting")));
        all.into_iter().chain(matrix).chain(siting).collect()
    }
}
