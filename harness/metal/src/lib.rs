//! A renderer that runs what MoltenVK would hand to Metal, on the CPU. No Apple device or compiler takes part.
//!
//! SPIRV-Cross translates each stage, and writes the YCbCr conversion into it. Clang compiles that source unchanged,
//! against the stand-in for Metal's library in `stand-in/`.

mod arguments;
mod clang;
mod conversion;
mod device;
mod entry_point;
mod raster;
mod renderer;
mod spirv_cross;
mod stage;
mod texels;

use chromacheck_core::request::RenderOutcome;

pub use renderer::Renderer;

/// The variable that gives a worker the path of Clang.
pub const CLANG_VARIABLE: &str = "CHROMACHECK_METAL_CLANG";

/// The error is how a request ends when it gives no pixels.
type Outcome<T> = Result<T, RenderOutcome>;

/// A skip, for what Metal has and the stand-in does not. Nobody is at fault.
fn lacking(what: impl std::fmt::Display) -> RenderOutcome {
    RenderOutcome::Unsupported(format!("the stand-in for Metal lacks {what}"))
}
