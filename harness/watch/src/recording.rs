//! Reads what the layer wrote: a file for each device that a program made, with a line of JSON for each record.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use chromacheck_core::model::{Blob, Slot};
use chromacheck_rules::host::draws::{Bytes, Constant, DrawState};

use super::pictures::{self, Frame};

/// The newest format that can be read.
const FORMAT: u32 = 2;
/// What each file starts with.
const MAGIC: &[u8] = br#"{"chromacheck_recording":"#;

#[derive(Default)]
pub struct Recording {
    /// How many devices the program made.
    pub devices: usize,
    pub draws: Vec<Draw>,
    /// Empty in format 1.
    pub routes: Vec<Route>,
    pub milestones: BTreeSet<Milestone>,
    /// What is missing from it, each as the object of "not followed".
    pub gaps: Vec<String>,
}

/// How far a program got towards sampling a video.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Milestone {
    Image,
    Conversion,
    Bound,
}

/// One stage of a draw or dispatch that can read a video.
pub struct Draw {
    pub program: String,
    pub device: Device,
    pub state: DrawState,
    pub spirv: Blob,
    /// Whether the device was made with `samplerYcbcrConversion`. Format 1 does not say.
    pub has_conversion_feature: Option<bool>,
    /// For a fragment shader, the stage that feeds it, if that is a vertex shader.
    pub vertex_shader: Option<VertexShader>,
    /// The first, and the last if they ever changed.
    pub values: Vec<Values>,
}

/// One way in which a program turns frames into RGB: the first pass that depends on all of a frame's planes and writes
/// no plane itself.
#[derive(Deserialize)]
pub struct Route {
    id: usize,
    #[serde(skip)]
    pub program: String,
    #[serde(skip)]
    pub device: Device,
    pub command: String,
    pub pipeline: Option<String>,
    pub module_name: Option<String>,
    pub stage: u32,
    /// That pass among the recording's `draws`. `None` if earlier passes read some of the planes for it.
    pub draw: Option<usize>,
    /// The `draws` among those earlier passes.
    pub earlier_draws: Vec<usize>,
    /// A few, the oldest first. There is at least one, unless the recording is damaged.
    #[serde(skip)]
    pub frames: Vec<RecordedFrame>,
}

#[derive(Clone, Deserialize)]
pub struct RecordedFrame {
    route: usize,
    /// A later record with the same place replaces this one.
    place: usize,
    /// What the route's `draw` had in this frame.
    pub values: Option<Values>,
    pub pictures: Frame,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
pub struct Device {
    pub name: String,
    pub uuid: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Values {
    id: usize,
    pub frame: Option<[u32; 2]>,
    pub target: Option<[u32; 2]>,
    pub push_constants: Bytes,
    pub uniforms: Vec<Uniforms>,
    /// Of a direct draw. The last values have none, since they are kept up to date in every frame.
    pub vertices: Option<Vertices>,
}

#[derive(Clone)]
pub struct VertexShader {
    pub spirv: Blob,
    pub entry: String,
    pub constants: Vec<Constant>,
}

/// What a draw gives its vertex shader, besides the push constants.
#[derive(Clone, Deserialize)]
pub struct Vertices {
    /// How many vertices and instances it draws.
    pub count: u32,
    pub instances: u32,
    /// The `VertexIndex` of the first few vertices. Empty if the host cannot read the index buffer.
    pub indices: Vec<u32>,
    pub first_instance: u32,
    pub attributes: Vec<Attribute>,
    pub uniforms: Vec<Uniforms>,
}

#[derive(Clone, Deserialize)]
pub struct Attribute {
    pub location: u32,
    /// Its `VkFormat`.
    pub format: i32,
    /// Its bytes for each of `indices`, in the first instance. `None` if the host cannot read them.
    pub values: Option<Vec<Bytes>>,
}

#[derive(Clone, Deserialize)]
pub struct Uniforms {
    #[serde(flatten)]
    pub slot: Slot,
    pub bytes: Bytes,
}

#[derive(Deserialize)]
struct Header {
    chromacheck_recording: u32,
    program: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    Device(Device),
    Module { id: String, code: Bytes },
    Use(DrawState),
    FirstValues(Values),
    LastValues(Values),
    Gap(String),
    Milestone(Milestone),
    Features { sampler_ycbcr_conversion: bool },
    VertexShader { id: usize, module: String, entry: String, constants: Vec<Constant> },
    Route(Route),
    Frame(Box<RecordedFrame>),
}

/// Where a results folder keeps its recording.
pub fn recording_in(out: &Path) -> PathBuf {
    out.join("recording")
}

/// The files of a recording that are in `folder`, the oldest first.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let is_ours = |path: &PathBuf| {
        let mut start = [0; MAGIC.len()];
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
    };
    Ok(entries.flatten().map(|entry| entry.path()).filter(is_ours).sorted().collect())
}

/// Whether a program still has the device open that this file is of.
pub fn is_being_written(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl Recording {
    /// `pictures` is where the layer put its copies, if that is not within the recording.
    pub fn read(folder: &Path, pictures: Option<&Path>) -> Result<Self> {
        let mut recording = Self::default();
        for path in files(folder)? {
            recording.add_device(&path).with_context(|| format!("cannot use {}", path.display()))?;
        }
        recording.gaps = recording.gaps.into_iter().unique().collect();
        let pictures = pictures.map_or_else(|| pictures::kept_in(folder), Path::to_owned);
        let frames = recording.routes.iter_mut().flat_map(|route| &mut route.frames);
        frames.for_each(|frame| frame.pictures.find_in(&pictures));
        Ok(recording)
    }

    fn add_device(&mut self, path: &Path) -> Result<()> {
        self.devices += 1;
        let is_growing = is_being_written(path);
        let lines: Vec<_> = BufReader::new(File::open(path)?).split(b'\n').try_collect()?;
        let damaged = |number: usize| format!("line {number} of {}, which is cut short or damaged", path.display());
        let Ok(Header { chromacheck_recording: format, program }) = serde_json::from_slice(&lines[0]) else {
            self.gaps.push(damaged(1));
            return Ok(());
        };
        ensure!(format <= FORMAT, "it is in format {format}, from a newer chromacheck; this one reads up to {FORMAT}");
        let program = program.unwrap_or_default();
        if is_growing {
            self.gaps
                .push(format!("the rest of what {program} does, since it is still running; --from judges it again"));
        }
        let (mut device, mut modules, mut places) = (Device::default(), HashMap::new(), HashMap::new());
        let (mut has_conversion_feature, mut routes, mut frames) = (None, BTreeMap::new(), BTreeMap::new());
        for (line, number) in lines.iter().zip(1..).skip(1).filter(|(line, _)| !line.trim_ascii().is_empty()) {
            match serde_json::from_slice(line) {
                Ok(Record::Device(own)) => device = own,
                Ok(Record::Module { id, code }) => {
                    modules.insert(id, Blob::new(code.0.into_iter().flatten().collect_vec()));
                }
                Ok(Record::Use(state)) if modules.contains_key(&state.module) => {
                    places.insert(state.id, self.draws.len());
                    let spirv = modules[&state.module].clone();
                    self.draws.push(Draw {
                        program: program.clone(),
                        device: device.clone(),
                        state,
                        spirv,
                        has_conversion_feature,
                        vertex_shader: None,
                        values: Vec::new(),
                    });
                }
                Ok(Record::FirstValues(values) | Record::LastValues(values)) => {
                    if let Some(&place) = places.get(&values.id) {
                        self.draws[place].values.truncate(1);
                        self.draws[place].values.push(values);
                    }
                }
                Ok(Record::Gap(gap)) => self.gaps.push(gap),
                Ok(Record::Milestone(milestone)) => _ = self.milestones.insert(milestone),
                Ok(Record::Features { sampler_ycbcr_conversion }) => {
                    has_conversion_feature = Some(sampler_ycbcr_conversion);
                }
                Ok(Record::VertexShader { id, module, entry, constants }) => {
                    if let (Some(&place), Some(spirv)) = (places.get(&id), modules.get(&module).cloned()) {
                        self.draws[place].vertex_shader = Some(VertexShader { spirv, entry, constants });
                    }
                }
                Ok(Record::Route(route)) => {
                    let draw = route.draw.and_then(|id| places.get(&id).copied());
                    let earlier_draws = route.earlier_draws.iter().filter_map(|id| places.get(id).copied()).collect();
                    let (program, device) = (program.clone(), device.clone());
                    routes.insert(route.id, Route { program, device, draw, earlier_draws, ..route });
                }
                Ok(Record::Frame(frame)) => _ = frames.insert((frame.route, frame.place), *frame),
                Ok(Record::Use(_)) | Err(_) => self.gaps.push(damaged(number)),
            }
        }
        for frame in frames.into_values().sorted_by_key(|frame| frame.pictures.number) {
            routes.entry(frame.route).and_modify(|route| route.frames.push(frame));
        }
        self.routes.extend(routes.into_values());
        Ok(())
    }
}
