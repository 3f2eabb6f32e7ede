//! The plainest shader that samples a YCbCr image.

use std::sync::LazyLock;

use super::program::{Loaded, Program};
use crate::case::{Frame, Image, Output, Scenario};
use crate::model::{Blob, Stage};
use crate::reference::Swizzle;
use crate::scene::{ImageRef, Target, Wishes};

pub static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let shader = Loaded::of_entry(&Blob::new(*include_bytes!("control.spv")), Stage::Fragment, None)
        .expect("the control parses");
    let wishes = Wishes { images: vec![ImageRef::Only], ..Wishes::default() };
    Program::plain(&shader, None, &wishes, Output::Swizzle(Swizzle::RGBA)).expect("the control has one texture")
});

/// One image alone, and what was drawn before it.
pub fn scenario(image: &Image, earlier: Option<&Image>, target: Target) -> Scenario {
    let flat = |image: &Image| vec![Image { frame: Frame { layers: 1, layer: 0, ..image.frame.clone() }, ..*image }];
    Scenario::new(flat(image), earlier.map(flat), None, target)
}
