//! `chromacheck gallery`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_core::model::{Filter, Range};
use chromacheck_core::png;
use chromacheck_oracle::reference::survey;

use super::Exit;
use super::args::ForceArg;

#[derive(clap::Args)]
#[command(after_help = "Example:
  chromacheck gallery --out faults")]
pub struct Args {
    /// The folder for the pictures
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    force: ForceArg,
}

pub fn run(Args { out, force }: Args) -> Result<Exit> {
    let files = survey::gallery().into_iter().map(|(fault, pixels)| {
        let name = fault.map_or("correct".to_owned(), |fault| fault.to_string());
        (out.join(name + ".png"), png::encode_marked(&pixels))
    });
    super::golden::write_pictures(&files.collect_vec(), "a picture of the gallery", force.into())?;
    println!("| Chroma sampling | NV12, full | NV12, narrow | P010, narrow | P016, narrow |\n|---|---|---|---|---|");
    let columns = [("nv12", Range::Full), ("nv12", Range::Narrow), ("p010", Range::Narrow), ("p016", Range::Narrow)];
    let rows = [
        ("nearest", Filter::Nearest, 8),
        ("linear, weights on the grid", Filter::Linear, 8),
        ("linear, weights uncertain", Filter::Linear, 10),
    ];
    for (title, filter, pixels) in rows {
        let cell = |(format, range): (&str, Range)| {
            let widths =
                survey::median_widths(format.parse().expect("the columns name real formats"), range, filter, pixels);
            widths.iter().map(|width| format!("{:.*}", if *width < 0.001 { 2 } else { 1 }, width * 255.0)).join(" / ")
        };
        println!("| {title} | {} |", columns.map(cell).join(" | "));
    }
    Ok(Exit::AsExpected)
}
