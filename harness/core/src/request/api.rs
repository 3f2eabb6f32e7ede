//! The graphics APIs.

use crate::model::words::words;

words! {
    /// The graphics API through which a device is reached. Each has a renderer of its own.
    #[derive(Default)]
    pub enum Api as "API" {
        #[default]
        Vulkan = "vulkan",
        Gles = "gles",
        /// Metal source that runs on the CPU.
        Metal = "metal",
    }
}

impl Api {
    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Vulkan => "Vulkan",
            Self::Gles => "OpenGL ES",
            Self::Metal => "Metal",
        }
    }

    pub fn is_vulkan(&self) -> bool {
        *self == Self::Vulkan
    }

    /// The kind of worker process that serves its renderer.
    pub fn worker(self) -> String {
        format!("render-{self}")
    }
}
