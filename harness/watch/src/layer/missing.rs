//! Why a picture was not taken. The reader has the sentence for each.

use super::json::{Json, ToJson, object};

#[derive(Clone, Copy, PartialEq)]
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
    Failed,
}

pub type Taken<T> = Result<T, Missing>;

impl Missing {
    fn word(self) -> &'static str {
        match self {
            Self::NotKept => "not_kept",
            Self::Protected => "protected",
            Self::Transient => "transient",
            Self::Unreadable => "unreadable",
            Self::UnknownFormat => "unknown_format",
            Self::Overwritten => "overwritten",
            Self::Released => "released",
            Self::Ambiguous => "ambiguous",
            Self::NoImage => "no_image",
            Self::TooLate => "too_late",
            Self::Unfinished => "unfinished",
            Self::NoRoom => "no_room",
            Self::Failed => "failed",
        }
    }
}

impl ToJson for Taken<Json> {
    fn json(&self) -> Json {
        match self {
            Ok(picture) => object! { Ok: *picture },
            Err(missing) => object! { Err: missing.word() },
        }
    }
}
