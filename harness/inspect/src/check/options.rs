//! The options of `chromacheck check`.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, ensure};

use chromacheck_case::{ImageOptions, NamedValue, Output, split_arguments};
use chromacheck_compilers::Step;
use chromacheck_compilers::toolchain::compiler_name;
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::frame::{Format, Pattern};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Filter, Size, Stream, Transfer, VariableRef};
use chromacheck_core::request::upload::Upload;

use crate::frame_file::FrameFile;
use crate::lint::ShaderOptions;

/// `chromacheck check --help` describes each.
pub struct CheckOptions {
    pub path: PathBuf,
    pub ycbcr: Vec<VariableRef>,
    pub planes: Vec<VariableRef>,
    pub uploads: Vec<Upload>,
    pub stream: Option<Stream>,
    pub output: Option<Output>,
    pub visible: Option<Crop>,
    pub with: Vec<String>,
    pub own_flags: Vec<OwnFlags>,
    pub then: Vec<Step>,
    pub shader: ShaderOptions,
    pub values: Vec<NamedValue>,
    pub layout: Vec<String>,
    pub vertex: Option<PathBuf>,
    pub vertex_entry: Option<String>,
    pub vertex_flags: Option<String>,
    pub target: Option<Size>,
    pub save_case: Option<PathBuf>,
    pub asks_mesa: bool,
    pub flags: Vec<String>,
    pub image: ImageOptions,
}

impl CheckOptions {
    /// Opens `--frame`, and takes from its tags what no option gives. Also gives notes on them for the user.
    pub fn open_frame(&mut self) -> Result<(FrameFile, Vec<String>)> {
        let name = self.image.frame.clone().unwrap_or_default();
        let (file, image) = (FrameFile::open(&mut self.image)?, &mut self.image);
        let is_open = self.stream.is_none();
        let model = file.tags.model.filter(|_| is_open && image.model.is_none());
        let range = file.tags.range.filter(|_| is_open && image.range.is_none());
        (image.model, image.range) = (image.model.or(model), image.range.or(range));
        let taken = [model.map(|model| format!("--model {model}")), range.map(|range| format!("--range {range}"))];
        let taken = taken.into_iter().flatten().collect::<Vec<_>>().join(" ");
        // Most files have a siting only as their codec's default, and a device may lack it, so it is only offered.
        let siting = file.tags.siting.filter(|_| image.siting.is_none());
        let notes = [
            (!taken.is_empty()).then(|| format!("the tags of {name} give {taken}")),
            siting.map(|[x, y]| format!("to follow the tag of {name} for chroma too, give --siting {x},{y}")),
            (file.tags.transfer != Transfer::Sdr)
                .then(|| format!("{name} is HDR, and its transfer function is not judged")),
        ];
        Ok((file, notes.into_iter().flatten().collect()))
    }

    /// Fills in the defaults that depend on other options, and refuses those that contradict each other.
    pub fn completed(mut self) -> Result<Self> {
        let (planes, image) = (self.planes.len(), &mut self.image);
        let is_packed = planes == 1 && image.format.is_some_and(|format| format.plane_count() == 1);
        ensure!(
            is_packed || [0, 2, 3].contains(&planes),
            "--planes takes two or three textures, as in luma,chroma or y,cb,cr, or one with a packed --format such as \
             yuyv422 or uyvy422"
        );
        if is_packed {
            ensure!(self.uploads != [Upload::Views], "a packed format has no planes to view: give another --upload");
            // A linear filter would blend the unlike codes of neighbouring texels.
            image.filter.get_or_insert(Filter::Nearest);
        }
        if planes == 3 && image.format.is_none() && image.frame.is_none() {
            image.format = Format::ALL.iter().copied().find(|format| format.plane_count() == planes);
        }
        match self.stream {
            // Plane views have no sampler of their own, so the test is named for the stream.
            Some(stream) if planes > 0 && self.ycbcr.is_empty() => {
                let agrees =
                    image.model.is_none_or(|it| it == stream.model) && image.range.is_none_or(|it| it == stream.range);
                ensure!(agrees, "with --planes, --model and --range say what --stream does, and here they differ");
                (image.model, image.range) = (Some(stream.model), Some(stream.range));
            }
            Some(stream) if planes == 0 => {
                let model = *image.model.get_or_insert(ColourModel::RgbIdentity);
                ensure!(
                    !model.has_matrix(),
                    "--stream is for a shader that converts by hand, but with --model {model} the sampler converts: \
                     give rgb-identity or ycbcr-identity, or --planes"
                );
                if model == ColourModel::YcbcrIdentity {
                    image.range.get_or_insert(stream.range);
                }
            }
            _ => {}
        }
        if planes > 0 {
            let format = image.image(Pattern::Chart)?.frame.format;
            ensure!(
                format.plane_count() == planes,
                "--planes names {planes} textures, but {format} has {} planes: give --format",
                format.plane_count()
            );
            let sampler = image.image(Pattern::Chart)?.sampler;
            self.stream = self
                .stream
                .or(Stream::new(sampler.model, sampler.range).ok().filter(|_| self.output == Some(Output::Custom)));
        }
        if let Some(visible) = self.visible {
            let size = image.image(Pattern::Chart)?.frame.size;
            ensure!(visible.fits(size), "--visible {visible} is not within the frame, which is {size}");
        }
        Ok(self)
    }
}

#[derive(Clone)]
pub struct OwnFlags {
    pub compiler: String,
    pub words: Vec<String>,
}

impl FromStr for OwnFlags {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (compiler, line) = typed.split_once('=').ok_or("write COMPILER=FLAGS, as in dxc=\"-O0 -Zi\"")?;
        Ok(Self { compiler: compiler_name(compiler)?.0, words: split_arguments(line)? })
    }
}
