//! The shader that a plan is made for.

use chromacheck_core::model::{Blob, Stage};

use crate::Reflection;

/// One entry point of a module that has passed validation.
#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub spirv: &'a Blob,
    pub reflection: &'a Reflection,
    /// For an OpenGL ES driver: the source of which the module is a translation.
    pub gles: Option<&'a GlesSource>,
}

/// GLSL ES as a driver gets it.
#[derive(Clone, Debug, PartialEq)]
pub struct GlesSource {
    pub text: String,
    /// As `#version` writes it.
    pub version: u32,
    /// Whether it gives locations to what passes between the vertex and the fragment stage.
    pub has_locations: bool,
}

impl Shader<'_> {
    pub(super) fn stage(self) -> Stage {
        self.reflection.entry.stage
    }
}
