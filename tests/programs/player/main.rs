//! A small offscreen video player, for the tests and the benchmark of `chromacheck watch`.
//!
//!     player vertex=FILE.spv shader=FILE.spv [OPTION...]
//!
//! Each option is a word or `KEY=VALUE`, and picks one way of using Vulkan or one mistake. They are read where they act.

// It is one long series of Vulkan calls, some of them invalid on purpose.
#![allow(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

mod addresses;
mod bindings;
mod gpu;
mod options;
mod pipeline;
mod playback;
mod textures;

use ash::vk::SamplerYcbcrModelConversion as Model;

use gpu::Gpu;
use options::{has, value};

fn main() {
    play_all();
    std::process::exit(options::number("exit", 0) as i32);
}

fn play_all() {
    let entry = unsafe { value("loader").map_or_else(|| ash::Entry::load(), |path| ash::Entry::load_from(path)) };
    let entry = entry.expect("the Vulkan loader");
    // A second video has another matrix, and so is another use.
    let play = |gpu: &Gpu, model| unsafe { playback::play(gpu, model) };
    let open = || unsafe { Gpu::new(&entry) };
    if has("threads") {
        let gpu = open();
        std::thread::scope(|scope| {
            for model in [Model::YCBCR_709, Model::YCBCR_601] {
                let (gpu, play) = (&gpu, &play);
                scope.spawn(move || play(gpu, model));
            }
        });
    } else if has("devices") {
        let gpus = [open(), open()];
        play(&gpus[0], Model::YCBCR_709);
        play(&gpus[1], Model::YCBCR_601);
    } else {
        let gpu = open();
        for _ in 0..options::number("pipelines", u32::from(!has("idle"))) {
            play(&gpu, if has("identity") { Model::RGB_IDENTITY } else { Model::YCBCR_709 });
        }
        // The first one's objects are gone by now, and a driver hands their handles out again.
        if has("again") {
            play(&gpu, Model::YCBCR_601);
        }
    }
}
