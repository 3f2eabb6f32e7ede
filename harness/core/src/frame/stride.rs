//! The bytes from one row of a raw frame to the next.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{Format, Packing};
use crate::model::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stride {
    /// Of the first plane. The others are in proportion.
    First(u32),
    /// Of the first two planes, and of the third if that differs from the second.
    Each(u32, u32, Option<u32>),
    /// GStreamer's default: each plane's rows are rounded up to 4 bytes, and 4:2:0 has an even number of them.
    GStreamer,
}

impl FromStr for Stride {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<u32>, _> = typed.split(',').map(|number| number.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[first]) => Ok(Self::First(first)),
            Ok(&[first, second]) => Ok(Self::Each(first, second, None)),
            Ok(&[first, second, third]) => Ok(Self::Each(first, second, Some(third))),
            _ if typed.eq_ignore_ascii_case("gstreamer") => Ok(Self::GStreamer),
            _ => Err("a stride is a number of bytes, one for each plane as in 540,272,272, or `gstreamer`"),
        }
    }
}

impl fmt::Display for Stride {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::First(first) => write!(f, "{first}"),
            Self::Each(first, second, third) => write!(f, "{}", [first, second].into_iter().chain(third).format(",")),
            Self::GStreamer => f.write_str("gstreamer"),
        }
    }
}

impl schemars::JsonSchema for Stride {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Stride".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": ["integer", "string"], "minimum": 0})
    }
}

impl Stride {
    /// The stride of each plane.
    pub(super) fn of_planes(self, format: Format, coded: Size) -> Result<Vec<usize>> {
        let rows = format.planes(coded).iter().map(|plane| plane.row_bytes).collect_vec();
        let is_multiple = |stride: usize, unit: usize| {
            ensure!(
                stride.is_multiple_of(unit),
                "the stride of {format} must be a multiple of {unit} bytes, and {stride} is not"
            );
            Ok(())
        };
        let strides = match self {
            Self::First(first) => {
                let (first, halves) = (first as usize, usize::from(format.halved()[0]));
                let chroma_codes = if format.packing() == Packing::TwoPlanes { 2 } else { 1 };
                if format.packing() == Packing::ThreePlanes {
                    is_multiple(first, format.bytes_per_code() << halves)?;
                }
                [first].into_iter().chain([(first * chroma_codes) >> halves; 2]).take(rows.len()).collect_vec()
            }
            Self::Each(first, second, third) => {
                let given = 2 + usize::from(third.is_some());
                ensure!(given <= rows.len(), "there are {given} strides, but {format} has only {}", planes(rows.len()));
                [first, second, third.unwrap_or(second)].map(|stride| stride as usize)[..rows.len()].to_vec()
            }
            Self::GStreamer => rows.iter().map(|row| row.next_multiple_of(4)).collect(),
        };
        for (plane, (&stride, &row)) in strides.iter().zip(&rows).enumerate() {
            let which = if plane == 0 { String::new() } else { format!(" of plane {}", plane + 1) };
            ensure!(
                stride >= row,
                "the stride{which}, {stride} bytes, is less than a row of {format} at {coded}, which is {row} bytes"
            );
            is_multiple(stride, format.bytes_per_code())?;
        }
        Ok(strides)
    }
}

fn planes(count: usize) -> &'static str {
    if count == 1 { "one plane" } else { "two planes" }
}
