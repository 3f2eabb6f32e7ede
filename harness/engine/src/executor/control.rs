//! The control: the simplest shader that samples a YCbCr image.

use std::sync::LazyLock;

use chromacheck_core::model::{Blob, Stage};
use chromacheck_oracle::reference::Swizzle;
use chromacheck_spirv::planner::{BindingSpec, ImageRef, Target};

use super::program::{Loaded, Program};
use crate::case::{Frame, Image, Output, Scenario};

pub static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let shader = Loaded::of_entry(&Blob::new(*include_bytes!("control.spv")), Stage::Fragment, None)
        .expect("the control parses");
    let binding_spec = BindingSpec { images: vec![ImageRef::Only], ..BindingSpec::default() };
    Program::plain(&shader, None, &binding_spec, Output::Swizzle(Swizzle::RGBA)).expect("the control has one texture")
});

/// The control's scenario: a single image, optionally drawn after `earlier`.
pub fn scenario(image: &Image, earlier: Option<&Image>, target: Target) -> Scenario {
    let flat = |image: &Image| vec![Image { frame: Frame { layers: 1, layer: 0, ..image.frame.clone() }, ..*image }];
    Scenario::new(flat(image), earlier.map(flat), None, target)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use chromacheck_compilers::toolchain::Toolchain;

    #[test]
    fn the_module_is_what_glslang_makes_of_its_source() {
        let toolchain = Toolchain::discover(&[]).unwrap();
        let Some(glslang) = chromacheck_core::testing::or_skip(toolchain.compiler("glslang")) else { return };
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("control.frag"), include_str!("control.frag")).unwrap();
        let ran =
            Command::new(&glslang.program.path).current_dir(&folder).args(["-V", "control.frag"]).output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
        assert_eq!(std::fs::read(folder.path().join("frag.spv")).unwrap(), include_bytes!("control.spv"));
    }
}
