//! The shader that a plan is made for.

use chromacheck_core::model::{Blob, Stage};

use crate::Reflection;

/// One entry point of a module that has passed validation.
#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub spirv: &'a Blob,
    pub reflection: &'a Reflection,
}

impl Shader<'_> {
    pub(super) fn stage(self) -> Stage {
        self.reflection.entry.stage
    }
}
