//! Frames of a compressed file.

use std::path::Path;

use anyhow::{Context, Result};
use itertools::{Itertools, iproduct};

use chromacheck_core::model::{ColourModel, Range};

use super::run::convert;
use super::tags::{Coding, Log, Tags};

/// Writes frame `index` of `video` as Y4M, with its codes as they are. RGB becomes BT.709 in narrow range.
pub fn extract(video: &Path, index: u32, y4m: &Path) -> Result<Tags> {
    let depths = [("", ""), ("j", ""), ("", "10le"), ("", "12le"), ("", "16le")];
    let planar = iproduct!(["420", "422", "444"], depths)
        .map(|(subsampling, (full, depth))| format!("yuv{full}{subsampling}p{depth}"))
        .collect_vec();
    let run = |conversion: &str| {
        let filters = format!("select=eq(n\\,{index}),showinfo,{conversion}");
        let options = format!("-map 0:V:0 -vf {filters} -frames:v 1 -strict -1 -f yuv4mpegpipe");
        convert("-noautorotate", video, &options, y4m).map(Log)
    };
    let to_planar = format!("format={}", planar.join("|"));
    let log = run(&to_planar)?;
    let tags = log.tags().with_context(|| format!("it has no frame with index {index}; the first is 0"))?;
    if tags.coding == Coding::Rgb {
        run("scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp,format=yuv444p")?;
        return Ok(Tags { model: Some(ColourModel::Bt709), range: Some(Range::Narrow), siting: None, ..tags });
    }
    // FFmpeg 4.4 narrows full range whenever it changes the layout, unless it is told both ranges.
    if tags.range == Some(Range::Full) && !planar.iter().any(|name| name == log.pixel_format()) {
        run(&format!("scale=in_range=pc:out_range=pc,{to_planar}"))?;
    }
    Ok(tags)
}
