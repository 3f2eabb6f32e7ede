//! From a module and a case's wishes to a render request: the layout, the resources and the other stages.

mod wishes;

pub use wishes::{Feed, ImageRef, LayoutEntry, Target, Value, Wishes};
