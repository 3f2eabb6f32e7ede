//! A compiled stage, and the structures that it is called with. `stage.h` has the same ones.

use std::marker::PhantomData;
use std::path::Path;

use anyhow::{Context, Result};
use libloading::Library;

use crate::arguments::{Arguments, Vector};

pub const LOCATIONS: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Varyings {
    pub position: [f32; 4],
    /// As bits, since some are integers.
    pub locations: [[u32; 4]; LOCATIONS],
}

/// The stand-in's `texture2d`.
#[repr(C)]
struct Texture {
    texels: *const [f32; 4],
    size: [i32; 2],
}

#[repr(C)]
struct Resources {
    textures: *const Texture,
    samplers: *const u32,
    buffers: *const *const Vector,
}

/// Pointers to the arguments of one draw.
pub struct Tables<'a> {
    textures: Vec<Texture>,
    samplers: &'a [u32],
    buffers: Vec<*const Vector>,
    arguments: PhantomData<&'a Arguments>,
}

impl<'a> Tables<'a> {
    pub fn of(arguments: &'a Arguments) -> Self {
        let textures = arguments.textures.iter().map(|texture| Texture {
            texels: texture.values.as_ptr(),
            size: [texture.size.width as i32, texture.size.height as i32],
        });
        let buffers = arguments.buffers.iter().map(|buffer| buffer.as_ptr()).collect();
        Self { textures: textures.collect(), samplers: &arguments.samplers, buffers, arguments: PhantomData }
    }
}

pub struct CompiledStage {
    /// The locations of the inputs that are interpolated.
    pub smooth: Vec<usize>,
    function: unsafe extern "C" fn(&Resources, &Varyings, &mut Varyings) -> bool,
    _library: Library,
}

impl CompiledStage {
    /// `path` is a library that was built from a [`crate::entry_point::Caller`].
    pub fn load(path: &Path, smooth: Vec<usize>) -> Result<Self> {
        // SAFETY: as it loads, it only gives the shader's constants their values.
        let library = unsafe { Library::new(path) }.context("cannot load the compiled Metal source")?;
        // SAFETY: the caller's code defines it with this type.
        let function = *unsafe { library.get("run_stage") }?;
        Ok(Self { smooth, function, _library: library })
    }

    /// `None` if the shader discards.
    pub fn run(&self, tables: &Tables, inputs: &Varyings) -> Option<Varyings> {
        let Tables { textures, samplers, buffers, .. } = tables;
        let resources =
            Resources { textures: textures.as_ptr(), samplers: samplers.as_ptr(), buffers: buffers.as_ptr() };
        let mut outputs = Varyings::default();
        // SAFETY: the source was translated with these tables' indices. A shader that indexes past its own arrays can
        // still crash, as under any software driver, which is why a renderer runs in a worker.
        unsafe { (self.function)(&resources, inputs, &mut outputs) }.then_some(outputs)
    }
}
