//! The stages around a ray-tracing shader.

use rspirv::spirv::{BuiltIn, Decoration, Dim, ImageFormat, Op, StorageClass, Word};

use chromacheck_core::model::{Slot, Stage};
use chromacheck_core::request::{SENTINEL, ShaderStage};

use super::writer::{Place, Writer};

/// The ids of the ray generation's specialization constants that hold the two ends of `Target::uv`.
pub const UV_CONSTANTS: [u32; 2] = [0, 1];

/// How the ray generation reaches the shader under test.
#[derive(Clone, Copy)]
pub enum Reach {
    /// A ray at the scene on this slot.
    Hit(Slot),
    /// A ray away from the scene on this slot.
    Miss(Slot),
    Call,
}

/// Sends out the payload `{ sentinel, uv }` and stores the colour that comes back.
pub fn generation(target: Slot, reach: Reach) -> ShaderStage {
    let mut w = Writer::new(Stage::RayGeneration);
    let (float, vec4) = (w.floats(1), w.floats(4));
    let pixel = launch(&mut w, BuiltIn::LaunchIdKHR);
    let uv = uv_of(&mut w, pixel);

    let class = if matches!(reach, Reach::Call) { StorageClass::CallableDataKHR } else { StorageClass::RayPayloadKHR };
    let payload = payload(&mut w, class);
    let sentinel = w.vector(&SENTINEL);
    let preset = w.compute(Op::CompositeConstruct, payload.ty, &[sentinel, uv]);
    w.store(payload, preset);
    match reach {
        Reach::Hit(scene) => trace(&mut w, scene, uv, 1.0, payload),
        Reach::Miss(scene) => trace(&mut w, scene, uv, -1.0, payload),
        Reach::Call => {
            let first = w.uint(0);
            w.perform(Op::ExecuteCallableKHR, &[first, payload.pointer]);
        }
    }

    let colour = w.part_at(payload, vec4, 0);
    let colour = w.load(colour);
    let image_type = w.builder.type_image(float, Dim::Dim2D, 0, 0, 0, 2, ImageFormat::Rgba32f, None);
    let image = w.bound(image_type, target);
    let image = w.load(image);
    w.perform(Op::ImageWrite, &[image, pixel, colour]);
    w.finish()
}

/// Moves an intersection shader's colour attribute into the payload.
pub fn attribute_to_payload(attribute: Attribute) -> ShaderStage {
    let mut w = Writer::new(Stage::ClosestHit);
    let vec4 = w.floats(4);
    let from = match attribute {
        Attribute::Bare => w.variable(StorageClass::HitAttributeKHR, vec4),
        Attribute::InStruct => {
            let wrapper = w.builder.type_struct([vec4]);
            let whole = w.variable(StorageClass::HitAttributeKHR, wrapper);
            w.part_at(whole, vec4, 0)
        }
    };
    let payload = payload(&mut w, StorageClass::IncomingRayPayloadKHR);
    let to = w.part_at(payload, vec4, 0);
    w.copy(from, to);
    w.finish()
}

/// How an intersection shader declares its `vec4`. The closest-hit shader must declare the same.
#[derive(Clone, Copy)]
pub enum Attribute {
    Bare,
    InStruct,
}

/// A miss or closest-hit shader that leaves the payload as it is.
pub fn idle(stage: Stage) -> ShaderStage {
    let mut w = Writer::new(stage);
    payload(&mut w, StorageClass::IncomingRayPayloadKHR);
    w.finish()
}

fn payload(w: &mut Writer, class: StorageClass) -> Place {
    let members = [w.floats(4), w.floats(2)];
    let ty = w.builder.type_struct(members);
    w.variable(class, ty)
}

/// The x and y of a launch built-in.
fn launch(w: &mut Writer, which: BuiltIn) -> Word {
    let (uvec2, uvec3) = (w.uints(2), w.uints(3));
    let variable = w.built_in(StorageClass::Input, uvec3, which);
    let value = w.load(variable);
    w.leading(uvec2, value, 2)
}

fn uv_of(w: &mut Writer, pixel: Word) -> Word {
    let (float, vec2) = (w.floats(1), w.floats(2));
    let [first, last] = UV_CONSTANTS.map(|id| {
        let end = w.builder.spec_constant_bit32(float, (id as f32).to_bits());
        w.decorate(end, Decoration::SpecId, &[id]);
        w.compute(Op::CompositeConstruct, vec2, &[end, end])
    });
    let size = launch(w, BuiltIn::LaunchSizeKHR);
    let [corner, size] = [pixel, size].map(|value| w.compute(Op::ConvertUToF, vec2, &[value]));
    let half = w.vector(&[0.5; 2]);
    let centre = w.compute(Op::FAdd, vec2, &[corner, half]);
    let fraction = w.compute(Op::FDiv, vec2, &[centre, size]);
    let span = w.compute(Op::FSub, vec2, &[last, first]);
    let along = w.compute(Op::FMul, vec2, &[fraction, span]);
    w.compute(Op::FAdd, vec2, &[first, along])
}

/// A ray from (u, v, -1) along the z axis, one way or the other.
fn trace(w: &mut Writer, scene: Slot, uv: Word, along_z: f32, payload: Place) {
    let scene_type = w.builder.type_acceleration_structure_khr();
    let scene = w.bound(scene_type, scene);
    let scene = w.load(scene);
    let (vec3, z) = (w.floats(3), w.float(-1.0));
    let origin = w.compute(Op::CompositeConstruct, vec3, &[uv, z]);
    let direction = w.vector(&[0.0, 0.0, along_z]);
    let (zero, every_instance, near, far) = (w.uint(0), w.uint(0xff), w.float(0.0), w.float(4.0));
    let (no_flags, table) = (zero, [zero; 3]);
    let ray = [origin, near, direction, far];
    w.perform(Op::TraceRayKHR, &[&[scene, no_flags, every_instance][..], &table, &ray, &[payload.pointer]].concat());
}
