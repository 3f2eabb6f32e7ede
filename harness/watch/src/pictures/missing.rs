//! Why a picture was not taken.

use std::fmt;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    NotKept,
    Protected,
    Transient,
    Unreadable,
    UnknownFormat,
    Overwritten,
    Released,
    Ambiguous,
    NoImage,
    TooLate,
    Unfinished,
    NoRoom,
    #[serde(other)]
    Failed,
}

/// A clause to follow "since".
impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NotKept => "the recording was made without --keep-pictures",
            Self::Protected => "the image is protected",
            Self::Transient => "the image does not outlast its render pass",
            Self::Unreadable => "the image may be neither copied nor sampled",
            Self::UnknownFormat => "chromacheck cannot read the image's format",
            Self::Overwritten => "the image is overwritten or discarded in the command buffer that uses it",
            Self::Released => "the image is handed to another owner before it can be copied",
            Self::Ambiguous => "the shader chooses the image from an array",
            Self::NoImage => "the shader writes no colour image",
            Self::TooLate => "a pass read the plane before it was known to be video",
            Self::Unfinished => "the program ended before the device had drawn the frame",
            Self::NoRoom => "the room for pictures was used up",
            Self::Failed => "the driver refused to copy the image",
        })
    }
}
