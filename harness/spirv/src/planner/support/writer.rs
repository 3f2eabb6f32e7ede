//! A thin layer over rspirv's builder, for modules of one straight-line function.

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, InsertPoint, Instruction, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, MemoryModel, Op,
    StorageClass, Word,
};

use chromacheck_core::model::{Blob, Slot, Stage};
use chromacheck_core::request::ShaderStage;

const ENTRY: &str = "main";

/// A variable, or a part of one.
#[derive(Clone, Copy)]
pub struct Place {
    pub pointer: Word,
    pub ty: Word,
    class: StorageClass,
}

pub struct Writer {
    pub builder: Builder,
    stage: Stage,
    model: ExecutionModel,
    main: Word,
    interface: Vec<Word>,
}

impl Writer {
    /// Each module has the oldest SPIR-V version that its stage allows, so that it asks no more of a device than the
    /// shader under test does.
    pub fn new(stage: Stage) -> Self {
        const RAYS: (Capability, Option<&str>) = (Capability::RayTracingKHR, Some("SPV_KHR_ray_tracing"));
        const MESHES: (Capability, Option<&str>) = (Capability::MeshShadingEXT, Some("SPV_EXT_mesh_shader"));
        let (model, (capability, extension)) = match stage {
            Stage::Vertex => (ExecutionModel::Vertex, (Capability::Shader, None)),
            Stage::Fragment => (ExecutionModel::Fragment, (Capability::Shader, None)),
            Stage::Compute => (ExecutionModel::GLCompute, (Capability::Shader, None)),
            Stage::Geometry => (ExecutionModel::Geometry, (Capability::Geometry, None)),
            Stage::TessControl => (ExecutionModel::TessellationControl, (Capability::Tessellation, None)),
            Stage::TessEvaluation => (ExecutionModel::TessellationEvaluation, (Capability::Tessellation, None)),
            Stage::Task => (ExecutionModel::TaskEXT, MESHES),
            Stage::Mesh => (ExecutionModel::MeshEXT, MESHES),
            Stage::RayGeneration => (ExecutionModel::RayGenerationKHR, RAYS),
            Stage::ClosestHit => (ExecutionModel::ClosestHitKHR, RAYS),
            Stage::AnyHit => (ExecutionModel::AnyHitKHR, RAYS),
            Stage::Miss => (ExecutionModel::MissKHR, RAYS),
            Stage::Intersection => (ExecutionModel::IntersectionKHR, RAYS),
            Stage::Callable => (ExecutionModel::CallableKHR, RAYS),
        };
        let mut builder = Builder::new();
        builder.set_version(1, if extension.is_some() { 4 } else { 0 });
        builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        let void = builder.type_void();
        let signature = builder.type_function(void, []);
        let main = builder.begin_function(void, None, FunctionControl::NONE, signature).expect("no function is open");
        builder.begin_block(None).expect("a function is open");
        let mut writer = Self { builder, stage, model, main, interface: Vec::new() };
        writer.require(capability, extension);
        writer
    }

    pub fn require(&mut self, capability: Capability, extension: Option<&str>) {
        let declared = &self.builder.module_ref().capabilities;
        if !declared.iter().any(|it| it.operands == [Operand::Capability(capability)]) {
            self.builder.capability(capability);
            extension.into_iter().for_each(|name| self.builder.extension(name));
        }
    }

    pub fn finish(mut self) -> ShaderStage {
        self.builder.ret().expect("a block is open");
        self.builder.end_function().expect("a function is open");
        self.builder.entry_point(self.model, self.main, ENTRY, &self.interface);
        let spirv = Blob::of(&self.builder.module().assemble());
        ShaderStage { stage: self.stage, spirv, entry: ENTRY.to_owned(), constants: Vec::new() }
    }

    pub fn mode(&mut self, mode: ExecutionMode, literals: &[u32]) {
        self.builder.execution_mode(self.main, mode, literals);
    }

    /// The type of `count` floats: a scalar or a vector.
    pub fn floats(&mut self, count: u32) -> Word {
        let float = self.builder.type_float(32, None);
        if count == 1 { float } else { self.builder.type_vector(float, count) }
    }

    /// The type of `count` unsigned integers: a scalar or a vector.
    pub fn uints(&mut self, count: u32) -> Word {
        let uint = self.builder.type_int(32, 0);
        if count == 1 { uint } else { self.builder.type_vector(uint, count) }
    }

    pub fn array(&mut self, element: Word, length: u32) -> Word {
        let length = self.uint(length);
        self.builder.type_array(element, length)
    }

    pub fn uint(&mut self, value: u32) -> Word {
        let ty = self.uints(1);
        self.builder.constant_bit32(ty, value)
    }

    pub fn float(&mut self, value: f32) -> Word {
        let ty = self.floats(1);
        self.builder.constant_bit32(ty, value.to_bits())
    }

    pub fn vector(&mut self, values: &[f32]) -> Word {
        let ty = self.floats(values.len() as u32);
        let components: Vec<Word> = values.iter().map(|value| self.float(*value)).collect();
        self.builder.constant_composite(ty, components)
    }

    pub fn decorate(&mut self, id: Word, decoration: Decoration, literals: &[u32]) {
        self.builder.decorate(id, decoration, literals.iter().copied().map(Operand::LiteralBit32));
    }

    pub fn variable(&mut self, class: StorageClass, ty: Word) -> Place {
        let pointer_type = self.builder.type_pointer(None, class, ty);
        let pointer = self.builder.id();
        let declaration =
            Instruction::new(Op::Variable, Some(pointer_type), Some(pointer), vec![Operand::StorageClass(class)]);
        self.builder.insert_types_global_values(InsertPoint::End, declaration);
        self.interface.push(pointer);
        Place { pointer, ty, class }
    }

    pub fn located(&mut self, class: StorageClass, ty: Word, location: u32) -> Place {
        let place = self.variable(class, ty);
        self.decorate(place.pointer, Decoration::Location, &[location]);
        place
    }

    pub fn built_in(&mut self, class: StorageClass, ty: Word, which: BuiltIn) -> Place {
        let place = self.variable(class, ty);
        self.builder.decorate(place.pointer, Decoration::BuiltIn, [Operand::BuiltIn(which)]);
        place
    }

    pub fn bound(&mut self, ty: Word, slot: Slot) -> Place {
        let place = self.variable(StorageClass::UniformConstant, ty);
        self.decorate(place.pointer, Decoration::DescriptorSet, &[slot.set]);
        self.decorate(place.pointer, Decoration::Binding, &[slot.binding]);
        place
    }

    /// The element or member of `whole` that the value `index` selects.
    pub fn part(&mut self, whole: Place, ty: Word, index: Word) -> Place {
        let pointer_type = self.builder.type_pointer(None, whole.class, ty);
        Place { pointer: self.compute(Op::AccessChain, pointer_type, &[whole.pointer, index]), ty, class: whole.class }
    }

    pub fn part_at(&mut self, whole: Place, ty: Word, index: u32) -> Place {
        let index = self.uint(index);
        self.part(whole, ty, index)
    }

    pub fn load(&mut self, from: Place) -> Word {
        self.compute(Op::Load, from.ty, &[from.pointer])
    }

    pub fn store(&mut self, to: Place, value: Word) {
        self.perform(Op::Store, &[to.pointer, value]);
    }

    pub fn copy(&mut self, from: Place, to: Place) {
        let value = self.load(from);
        self.store(to, value);
    }

    /// The first `count` components of a vector, as the type `ty`.
    pub fn leading(&mut self, ty: Word, vector: Word, count: u32) -> Word {
        self.builder.vector_shuffle(ty, None, vector, vector, 0..count).expect("a block is open")
    }

    pub fn component(&mut self, ty: Word, composite: Word, index: u32) -> Word {
        self.builder.composite_extract(ty, None, composite, [index]).expect("a block is open")
    }

    /// An instruction with a result.
    pub fn compute(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        let result = self.builder.id();
        self.append(Instruction::new(op, Some(ty), Some(result), ids(operands)));
        result
    }

    /// An instruction without a result.
    pub fn perform(&mut self, op: Op, operands: &[Word]) {
        self.append(Instruction::new(op, None, None, ids(operands)));
    }

    fn append(&mut self, instruction: Instruction) {
        self.builder.insert_into_block(InsertPoint::End, instruction).expect("a block is open");
    }
}

fn ids(operands: &[Word]) -> Vec<Operand> {
    operands.iter().copied().map(Operand::IdRef).collect()
}
