//! What a case asks of the host side.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use chromacheck_core::model::{DescriptorKind, DescriptorModel, FloatLayout, Size, Slot, VariableRef};
use chromacheck_core::request::upload::Upload;
use chromacheck_core::request::{Needs, Texture, Video};

/// Everything that stays the same across the tests of one build of a case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BindingSpec {
    /// One for each YCbCr image.
    pub images: Vec<ImageRef>,
    /// The application's own layout, in place of a reflected one.
    pub layout: Option<Vec<LayoutEntry>>,
    /// Buffer members, push and specialization constants, stage inputs and the colours of other textures, by name.
    pub values: BTreeMap<String, Value>,
    /// The names of those `values` that are guesses, and not the application's.
    pub assumed: BTreeSet<String>,
    pub descriptors: DescriptorModel,
    pub needs: Needs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ImageRef {
    /// The shader's only texture.
    Only,
    /// A named variable, or one element of an array. Elements that no image names take the array's first image.
    Variable {
        variable: VariableRef,
        element: Option<u32>,
    },
    Planes(Planes),
    /// An ordinary texture that holds the result of a first pass.
    Converted(Option<VariableRef>),
}

/// One variable for each plane, in order. An array that is named for each holds them as its elements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
// Suites' digests hold views as a bare list.
#[serde(untagged)]
pub enum Planes {
    /// Views of a multi-planar image.
    Views(Vec<VariableRef>),
    /// Up to three ordinary textures, each with its upload, which is not [`Upload::Views`].
    Textures { variables: Vec<VariableRef>, uploads: Vec<Upload> },
}

impl Planes {
    /// `uploads` has one for each variable, or one that stands for all.
    pub fn new(variables: Vec<VariableRef>, uploads: &[Upload]) -> Result<Self, String> {
        let uploads = match (uploads, variables.len()) {
            ([Upload::Views], _) => return Ok(Self::Views(variables)),
            _ if uploads.contains(&Upload::Views) => return Err("`views` stands alone, for all the planes".to_owned()),
            (_, count @ (0 | 4..)) => return Err(format!("a frame has one to three planes, and {count} are named")),
            (&[luma], 2) => vec![luma, luma.of_pairs()],
            (&[each], count) => vec![each; count],
            (_, count) if uploads.len() == count => uploads.to_vec(),
            (_, count) => return Err(format!("give one upload, or one for each of the {count} planes")),
        };
        Ok(Self::Textures { variables, uploads })
    }

    pub fn variables(&self) -> &[VariableRef] {
        let (Self::Views(variables) | Self::Textures { variables, .. }) = self;
        variables
    }

    /// Empty for views.
    pub fn uploads(&self) -> &[Upload] {
        match self {
            Self::Views(_) => &[],
            Self::Textures { uploads, .. } => uploads,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayoutEntry {
    pub slot: Slot,
    pub kind: DescriptorKind,
    pub count: u32,
    /// Whether its immutable sampler has the conversion. `None` leaves that to be wherever a video is.
    pub immutable: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// A scalar, or the components of a vector, matrix or array in order. `true` is 1.
    Numbers(Vec<f64>),
    /// An identity matrix, or a look-up table that gives its coordinates back.
    Identity,
    Layout(FloatLayout),
    /// For an input of a stage: the texture coordinate.
    Uv,
}

/// As `--set` takes it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers(numbers) => write!(f, "{}", numbers.iter().format(",")),
            Self::Identity => f.write_str("identity"),
            Self::Layout(layout) => layout.fmt(f),
            Self::Uv => f.write_str("uv"),
        }
    }
}

/// The data bound to one of the binding spec's images in one render.
#[derive(Clone, Debug)]
pub enum Feed {
    Video(Video),
    /// An ordinary texture: the twin's, or the result of a first pass.
    Texture(Texture),
    /// One ordinary texture for each plane.
    Planes(Vec<Texture>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub size: Size,
    /// `uv` at the left and top edges, and at the right and bottom edges.
    pub uv: [f32; 2],
}
