//! The controls that blame calls for. Each test fetches its own, so its verdict is the same in any company.

use itertools::Itertools;

use super::driver::{Driver, Finder};
use super::feeds::Frames;
use super::gpu::{Gpu, Isolation};
use super::modules::other_variants;
use super::program::Program;
use super::rig::{Pass, Rig};
use super::{Runner, control};
use crate::case::{Image, Output, Test, Variant};
use crate::compile::{included, may_change_meaning};
use crate::model::Language;
use crate::verdict::{Diagnosis, Ending, Rival, Seen, Witnesses};

/// Macros by which a source can be a different program for each compiler.
const COMPILER_MACROS: [&str; 6] =
    ["__SLANG", "__hlsl_dx_compiler", "__DXC_", "__spirv__", "__HLSL_VERSION", "__TARGET_"];

pub struct Inquiry<'a, 'g> {
    pub runner: &'a Runner<'a>,
    pub gpu: &'a mut Gpu<'g>,
    pub test: Test<'a>,
    pub program: Option<&'a Program>,
    /// The draw that went wrong.
    pub pass: Option<&'a Pass<'a>>,
}

impl Inquiry<'_, '_> {
    fn control_of(&mut self, image: &Image, earlier: Option<&Image>) -> Option<Seen> {
        let (rig, scenario) =
            (Rig::of_control(&self.gpu.driver.device), control::scenario(image, earlier, self.test.scenario.target));
        let staged = rig.stage(&scenario, &mut Frames::default(), self.gpu).ok()?.ok()?;
        let pixels = self
            .gpu
            .draw_one(&staged.job, self.runner.isolation)
            .ok()?
            .and_then(|mut all| rig.pixels(all.remove(all.len() - 1)));
        Some(match pixels.map(|pixels| rig.judge(&staged.passes[staged.passes.len() - 1], &pixels)) {
            Ok(Ending::Right(error)) => Seen::Right(error),
            Ok(ending) => Seen::Wrong(ending.diagnosis()?.clone()),
            Err(ending) => unseen(&ending),
        })
    }

    fn twin_of(program: &Program, pass: &Pass, gpu: &mut Gpu, isolation: Isolation) -> Option<Seen> {
        let rig = Rig::new(program, &gpu.driver.device).ok()?;
        let twin = rig.twin(pass)?;
        let rendered = gpu.draw_one(&vec![twin.request.clone()], isolation).ok()?;
        Some(
            match rendered.and_then(|mut rendered| rig.pixels(rendered.remove(0))).map(|pixels| twin.compare(&pixels)) {
                Ok(_) if program.output == Output::Custom => Seen::Drawn,
                Ok(comparison) if comparison.is_right() => Seen::Right(comparison.max_error),
                Ok(_) => Seen::Wrong(Diagnosis::UNEXPLAINED),
                Err(ending) => unseen(&ending),
            },
        )
    }

    fn second_driver(&self) -> Option<&Driver> {
        let Runner { toolchain, driver, timeout, second_driver, .. } = self.runner;
        let is_other = |other: &Driver| other.device.driver_name != driver.device.driver_name;
        second_driver.get_or_init(|| Finder::new(toolchain, false, *timeout).installed().find(is_other)).as_ref()
    }
}

/// Each other way to build the source here that gives a module.
fn other_builds<'a>(
    runner: &'a Runner,
    Test { case, variant, .. }: Test<'a>,
) -> impl Iterator<Item = (Variant, Program)> + 'a {
    other_variants(runner.compilers, case, variant)
        .into_iter()
        .filter_map(move |other| runner.build(case, &other).program.ok().map(|program| (other, program)))
}

fn unseen(ending: &Ending) -> Seen {
    if matches!(ending, Ending::Skipped(_) | Ending::Error(_)) { Seen::Nothing } else { Seen::Died }
}

impl Witnesses for Inquiry<'_, '_> {
    fn sound_builds(&mut self) -> Vec<String> {
        other_builds(self.runner, self.test)
            .filter(|(_, program)| program.findings.is_empty())
            .unique_by(|(other, _)| other.build.kind)
            .map(|(other, _)| other.build.to_string())
            .collect()
    }

    fn control(&mut self) -> Seen {
        let (Some(program), Some(pass)) = (self.program, self.pass) else { return Seen::Nothing };
        let earlier = pass.scenario.earlier.as_ref().filter(|_| !pass.is_earlier);
        let mut seen = Seen::Nothing;
        for index in program.shown.iter().positions(|&shown| shown) {
            seen = self.control_of(&pass.images[index], earlier.map(|images| &images[index])).unwrap_or(Seen::Nothing);
            if !matches!(seen, Seen::Right(_)) {
                break;
            }
        }
        seen
    }

    fn twin(&mut self) -> Seen {
        let twin = self
            .program
            .zip(self.pass)
            .and_then(|(program, pass)| Self::twin_of(program, pass, self.gpu, self.runner.isolation));
        twin.unwrap_or(Seen::Nothing)
    }

    /// A split pair will do: with an RGBA texture it is legal.
    fn rival(&mut self) -> Option<Rival> {
        let (pass, isolation) = (self.pass?, self.runner.isolation);
        let is_right = |(_, program): &(Variant, Program)| {
            matches!(Self::twin_of(program, pass, self.gpu, isolation), Some(Seen::Right(_)))
        };
        let (rival, _) = other_builds(self.runner, self.test).find(is_right)?;
        let Test { case, variant, .. } = self.test;
        let files = included(&case.source, &variant.build.flags);
        let source = files.iter().chain([&case.source.contents]).map(|file| String::from_utf8_lossy(file)).join("\n");
        let doubt = (COMPILER_MACROS
            .iter()
            .find(|name| source.contains(**name))
            .map(|_| "the source asks which compiler it is under".to_owned()))
        .or_else(|| {
            may_change_meaning(&variant.build).map(|flag| format!("`{flag}` may change what the source means"))
        });
        Some(Rival { label: rival.build.to_string(), doubt })
    }

    fn stands_alone(&mut self) -> bool {
        let Test { case, variant, .. } = self.test;
        case.source.language == Language::Hlsl
            && other_builds(self.runner, self.test).all(|(other, _)| other.build.kind == variant.build.kind)
    }

    fn second_opinion(&mut self) -> Option<(String, Seen)> {
        let driver = self.second_driver()?;
        let seen =
            Self::twin_of(self.program?, self.pass?, &mut Gpu::new(driver, self.runner.timeout), Isolation::Shared)?;
        Some((driver.device.driver_name.clone(), seen))
    }
}
