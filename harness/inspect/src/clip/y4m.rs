//! The chart uncompressed, as FFmpeg reads it.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use chromacheck_core::file::write_file;
use chromacheck_core::frame::{CB, CR, Picture, Y};
use chromacheck_core::model::{Range, Siting};
use chromacheck_screenshot::chart::Label;

/// Ends the header of a Y4M file. FFmpeg does not copy it.
pub const MARK: &str = " XCHROMACHECK";

/// As FFmpeg stores three planes, with deep codes in the low bits.
pub fn planes(picture: &Picture, cr_first: bool) -> Vec<u8> {
    let channels = if cr_first { [Y, CR, CB] } else { [Y, CB, CR] };
    let codes = channels.map(|channel| picture.channel(channel)).concat();
    match picture.format().bytes_per_code() {
        1 => codes.into_iter().map(|code| code as u8).collect(),
        _ => codes.into_iter().flat_map(u16::to_le_bytes).collect(),
    }
}

/// One frame a second.
pub fn write(label: &Label, picture: &Picture, seconds: u32, path: &Path) -> Result<()> {
    let subsampling = match label.format.halved() {
        [true, true] => "420",
        [true, false] => "422",
        _ => "444",
    };
    let detail = match (label.format.bits(), subsampling, label.siting) {
        (8, "420", [Siting::Cosited, Siting::Cosited]) => "paldv".to_owned(),
        (8, "420", [Siting::Cosited, Siting::Midpoint]) => "mpeg2".to_owned(),
        (8, "420", [Siting::Midpoint, Siting::Midpoint]) => "jpeg".to_owned(),
        (8, ..) => String::new(),
        (bits, ..) => format!("p{bits}"),
    };
    let (size, range) = (label.size, if label.range == Range::Full { "FULL" } else { "LIMITED" });
    let frame = [b"FRAME\n".to_vec(), planes(picture, false)].concat();
    write_file(path, |out| {
        writeln!(
            out,
            "YUV4MPEG2 W{} H{} F1:1 Ip A1:1 C{subsampling}{detail} XCOLORRANGE={range}{MARK}",
            size.width, size.height
        )?;
        Ok((0..seconds).try_for_each(|_| out.write_all(&frame))?)
    })
}
