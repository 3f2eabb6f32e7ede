//! The ray-tracing stages.

use rspirv::spirv::StorageClass;

use chromacheck_core::model::Stage;

use super::{Spare, Start, SupportStages};
use crate::planner::error::{PlanError, refuse};
use crate::planner::raw_module::{Data, RawModule};
use crate::planner::shader::Shader;
use crate::planner::support::rays::{self, Attribute, Reach};

pub fn surround(shader: Shader, spare: Spare) -> Result<SupportStages, PlanError> {
    let (stage, raw) = (shader.stage(), RawModule::new(shader.spirv));
    let held = |class| raw.interface(&shader.reflection.entry.name, class);
    for (class, reason) in [
        (StorageClass::RayPayloadKHR, "it traces rays of its own, which need the rest of its pipeline"),
        (StorageClass::CallableDataKHR, "it calls callable shaders, which need the rest of its pipeline"),
        (StorageClass::ShaderRecordBufferKHR, "it reads a shader record, which only its application can supply"),
    ] {
        if !held(class).is_empty() {
            refuse!(NotRunnable, "{reason}");
        }
    }
    let check_payload = |class| {
        if held(class) != [Data::Struct(vec![Data::Floats(4), Data::Floats(2)])] {
            refuse!(NotRunnable, "the payload of this {stage} shader is not `struct {{ vec4 colour; vec2 uv; }}`");
        }
        Ok(())
    };
    let generation = |reach| rays::generation(spare.target, reach);
    let hit = || vec![generation(Reach::Hit(spare.scene)), rays::idle(Stage::Miss)];
    let stages = match stage {
        Stage::RayGeneration => vec![],
        Stage::Callable => {
            check_payload(StorageClass::IncomingCallableDataKHR).map(|()| vec![generation(Reach::Call)])?
        }
        Stage::Intersection => {
            [hit(), vec![rays::attribute_to_payload(attribute(&held(StorageClass::HitAttributeKHR))?)]].concat()
        }
        _ => {
            check_payload(StorageClass::IncomingRayPayloadKHR)?;
            match stage {
                Stage::Miss => vec![generation(Reach::Miss(spare.scene)), rays::idle(Stage::ClosestHit)],
                _ => hit(),
            }
        }
    };
    Ok(SupportStages { stages, start: Start::TraceRays, channels: 4, fed: Vec::new() })
}

fn attribute(declared: &[Data]) -> Result<Attribute, PlanError> {
    match declared {
        [Data::Floats(4)] => Ok(Attribute::Bare),
        [Data::Struct(members)] if members[..] == [Data::Floats(4)] => Ok(Attribute::InStruct),
        _ => refuse!(NotRunnable, "the hit attribute of this intersection shader is not a vec4 colour"),
    }
}
