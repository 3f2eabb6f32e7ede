//! What a chart of `play` is like.

use std::collections::BTreeMap;

use chromacheck_core::model::words::words;

words! {
    /// What charts differ in. Of two that fit a failure equally well, the earlier is named first.
    pub enum Property as "property" {
        Tags = "tags",
        Transfer = "transfer",
        Siting = "siting",
        Range = "range",
        Matrix = "matrix",
        Depth = "depth",
        Subsampling = "subsampling",
        Size = "size",
        Codec = "codec",
    }
}

/// Each value is an adjective, such as `full-range`.
pub type Properties = BTreeMap<Property, String>;
