//! The acceleration structure that the harness's rays hit.
//!
//! A ray from (x, y, -1) along +z, with |x| and |y| up to 64, meets it exactly once, at z = 0.

use ash::vk::{self, AccelerationStructureTypeKHR as Level};

use chromacheck_core::model::Stage;
use chromacheck_core::request::Program;

use super::cache::Weigh;
use super::commands::Commands;
use super::failure::Result;
use super::memory::{Buffer, Place};
use super::owned::Owned;

const TRIANGLE: [[f32; 3]; 3] = [[-128.0, -128.0, 0.0], [384.0, -128.0, 0.0], [-128.0, 384.0, 0.0]];
const BOX: [[f32; 3]; 2] = [[-128.0, -128.0, -0.5], [128.0, 128.0, 0.5]];
const IDENTITY: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Primitive {
    Triangle,
    Box,
}

impl Primitive {
    pub fn of(program: &Program) -> Self {
        if program.has(Stage::Intersection) { Self::Box } else { Self::Triangle }
    }
}

pub struct Geometry {
    pub top: Structure,
    _bottom: Structure,
}

impl Weigh for Geometry {}

impl Geometry {
    /// The device must have acceleration structures. The result must outlive the submission.
    pub fn build(commands: &mut Commands, primitive: Primitive) -> Result<Self> {
        let shape = shape(commands, primitive)?;
        let bottom = Structure::new(commands, Level::BOTTOM_LEVEL, shape)?;
        let instance = instance(commands, bottom.address)?;
        let top = Structure::new(commands, Level::TOP_LEVEL, instance)?;
        bottom.record_build(commands);
        top.record_build(commands);
        Ok(Self { top, _bottom: bottom })
    }
}

fn stored(commands: &mut Commands, bytes: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
    Ok(vk::DeviceOrHostAddressConstKHR { device_address: commands.arena.store(bytes)?.address })
}

type Contents = vk::AccelerationStructureGeometryKHR<'static>;

/// The geometry of one primitive. It is not opaque, so that an any-hit shader runs, and runs only once.
fn shape(commands: &mut Commands, primitive: Primitive) -> Result<Contents> {
    let contents = Contents::default().flags(vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION);
    Ok(match primitive {
        Primitive::Triangle => {
            let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                .vertex_format(vk::Format::R32G32B32_SFLOAT)
                .vertex_data(stored(commands, bytemuck::bytes_of(&TRIANGLE))?)
                .vertex_stride(size_of_val(&TRIANGLE[0]) as u64)
                .max_vertex(2)
                .index_type(vk::IndexType::NONE_KHR);
            let data = vk::AccelerationStructureGeometryDataKHR { triangles };
            contents.geometry_type(vk::GeometryTypeKHR::TRIANGLES).geometry(data)
        }
        Primitive::Box => {
            let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
                .data(stored(commands, bytemuck::bytes_of(&BOX))?)
                .stride(size_of_val(&BOX) as u64);
            let data = vk::AccelerationStructureGeometryDataKHR { aabbs };
            contents.geometry_type(vk::GeometryTypeKHR::AABBS).geometry(data)
        }
    })
}

fn instance(commands: &mut Commands, bottom: vk::DeviceAddress) -> Result<Contents> {
    let flags = vk::GeometryInstanceFlagsKHR::TRIANGLE_FACING_CULL_DISABLE.as_raw();
    // `VkAccelerationStructureInstanceKHR`: the mask and the flags are the top bytes of their words.
    let words = [0xff << 24, flags << 24];
    let bytes = [bytemuck::bytes_of(&IDENTITY), bytemuck::bytes_of(&words), bytemuck::bytes_of(&bottom)].concat();
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(stored(commands, &bytes)?);
    let data = vk::AccelerationStructureGeometryDataKHR { instances };
    Ok(Contents::default().geometry_type(vk::GeometryTypeKHR::INSTANCES).geometry(data))
}

/// An acceleration structure of one primitive or one instance.
pub struct Structure {
    pub handle: Owned<vk::AccelerationStructureKHR>,
    pub address: vk::DeviceAddress,
    level: Level,
    contents: [Contents; 1],
    scratch: Buffer,
    _storage: Buffer,
}

impl Structure {
    fn new(commands: &Commands, level: Level, contents: Contents) -> Result<Self> {
        let (gpu, contents) = (&commands.gpu, [contents]);
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&contents);
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        // SAFETY: there is one count for the one geometry.
        gpu.run(|_| unsafe {
            gpu.acceleration.get_acceleration_structure_build_sizes(on_device, &build, &[1], &mut sizes)
        });
        let buffer = |size: u64, usage| Buffer::new(gpu, size.max(1), usage, Place::Device);
        let storage =
            buffer(sizes.acceleration_structure_size, vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
        let scratch = buffer(sizes.build_scratch_size, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let info =
            vk::AccelerationStructureCreateInfoKHR::default().buffer(storage.handle.raw()).size(storage.size).ty(level);
        // SAFETY: the buffer has the size and the usage, and lives as long as the structure.
        let create = |_: &ash::Device| unsafe { gpu.acceleration.create_acceleration_structure(&info, None) };
        let handle = gpu.create("vkCreateAccelerationStructureKHR", create)?;
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(handle.raw());
        // SAFETY: the structure's buffer is bound and has an address.
        let address = gpu.run(|_| unsafe { gpu.acceleration.get_acceleration_structure_device_address(&info) });
        Ok(Self { handle, address, level, contents, scratch, _storage: storage })
    }

    fn record_build(&self, commands: &Commands) {
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(self.level)
            .geometries(&self.contents)
            .dst_acceleration_structure(self.handle.raw())
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: self.scratch.address });
        let ranges = [vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(1)];
        // SAFETY: the sizes were queried for these contents, whose input is in this submission's arena.
        commands.record(|_, buffer| unsafe {
            commands.gpu.acceleration.cmd_build_acceleration_structures(buffer, &[build], &[&ranges]);
        });
        commands.barrier(
            (
                vk::PipelineStageFlags::ACCELERATION_STRUCTURE_BUILD_KHR,
                vk::AccessFlags::ACCELERATION_STRUCTURE_WRITE_KHR,
            ),
            (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::ACCELERATION_STRUCTURE_READ_KHR),
        );
    }
}
