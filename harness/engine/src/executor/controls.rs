//! Runs the controls that blame asks for. Each test asks for its own, so its verdict does not depend on other tests.

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{Scenario, Test, Variant};
use chromacheck_compilers::{Build, CompileOutcome, included, may_change_meaning};
use chromacheck_core::model::{Language, Size};
use chromacheck_core::request::Codec;
use chromacheck_oracle::Diagnosis;

use super::bound_program::{BoundProgram, Pass, run_control};
use super::driver::Driver;
use super::finder::Finder;
use super::modules::{other_variants, shortened};
use super::program::Program;
use super::render_worker::{Isolation, RenderWorker};
use super::{Executor, control};
use crate::results::Clue;
use crate::verdict::{Addition, ControlResult, Controls, Ending, OrdinaryPath, OtherBuild};

/// Macros by which a source can be a different program for each compiler.
const COMPILER_MACROS: [&str; 6] =
    ["__SLANG", "__hlsl_dx_compiler", "__DXC_", "__spirv__", "__HLSL_VERSION", "__TARGET_"];

pub struct ControlRunner<'a, 'g> {
    pub executor: &'a Executor<'a>,
    pub renderer: &'a mut RenderWorker<'g>,
    pub test: Test<'a>,
    pub program: Option<&'a Program>,
    /// The draw that went wrong.
    pub pass: Option<&'a Pass<'a>>,
    /// How the test ends at the size of `test` and `pass`, if those are a reduction of it.
    pub reduced: Option<&'a Ending>,
}

impl ControlRunner<'_, '_> {
    fn twin_of(
        program: &Program,
        pass: &Pass,
        renderer: &mut RenderWorker,
        isolation: Isolation,
    ) -> Option<ControlResult> {
        let bound = BoundProgram::new(program, &renderer.driver.device).ok()?;
        if program.converts_by_hand() && program.output.swizzle().is_some() {
            let scenario =
                Scenario::new(pass.images.to_vec(), None, None, pass.scenario.target).along(pass.scenario.pipeline);
            return program.findings.is_empty().then(|| seen(bound.ending(&scenario, renderer, isolation)));
        }
        let twin = bound.twin(pass)?;
        let request = twin.request.clone().along(pass.scenario.pipeline, bound.device);
        let rendered = renderer.draw_one(&vec![request], isolation).ok()?;
        Some(
            match rendered.and_then(|mut rendered| bound.pixels(rendered.remove(0))).map(|pixels| twin.compare(&pixels))
            {
                Ok(_) if program.output.swizzle().is_none() => ControlResult::Drawn,
                Ok(comparison) if comparison.is_right() => ControlResult::Right(comparison.max_error),
                Ok(_) => ControlResult::Wrong(Diagnosis::UNEXPLAINED),
                Err(ending) => without_picture(&ending),
            },
        )
    }

    fn source_with_includes(&self) -> String {
        let Test { case, variant, .. } = self.test;
        let files = included(&case.source, &variant.build.flags);
        files.iter().chain([&case.source.contents]).map(|file| String::from_utf8_lossy(file)).join("\n")
    }

    fn second_driver(&self) -> Option<&Driver> {
        let Executor { toolchain, driver, timeout, second_driver, .. } = self.executor;
        let is_other = |other: &Driver| other.device.driver_name != driver.device.driver_name;
        second_driver.get_or_init(|| Finder::new(toolchain, false, *timeout).installed().find(is_other)).as_ref()
    }
}

/// Each other way to build the source here that gives a module.
fn other_builds<'a>(
    executor: &'a Executor,
    Test { case, variant, .. }: Test<'a>,
) -> impl Iterator<Item = (Variant, Program)> + 'a {
    other_variants(executor.compilers, case, variant)
        .into_iter()
        .filter(|_| !executor.is_gles())
        .filter_map(move |other| executor.build(case, &other).program.ok().map(|program| (other, program)))
}

/// The steps by which `build` next comes to a module after `start`, if it begins with that.
fn steps_after(start: &Build, build: &Build) -> Option<String> {
    let next = [build.clone()].into_iter().chain(build.shortened()).tuple_windows().find(|(_, it)| it == start)?.0;
    Some(next.then[start.then.len()..].iter().join(" then "))
}

fn seen(ending: Result<Ending>) -> ControlResult {
    match ending {
        Ok(Ending::Right(error)) => ControlResult::Right(error),
        Ok(Ending::Wrong { diagnosis, .. }) => ControlResult::Wrong(diagnosis),
        Ok(ending) => without_picture(&ending),
        Err(_) => ControlResult::Nothing,
    }
}

fn without_picture(ending: &Ending) -> ControlResult {
    match ending {
        Ending::Skipped(_) | Ending::Error(_) => ControlResult::Nothing,
        Ending::CannotTell(_) => ControlResult::Built,
        _ => ControlResult::Died(ending.death().map(|death| death.step)),
    }
}

impl Controls for ControlRunner<'_, '_> {
    fn reduced(&self) -> Option<(Size, Ending)> {
        Some((self.test.scenario.target.size, self.reduced?.clone()))
    }

    fn builds_only(&self) -> bool {
        self.executor.driver.device.builds_only
    }

    fn compiler_added(&self, addition: Addition) -> bool {
        let may_be_asked_for = match (self.test.case.source.language, addition) {
            (Language::Spirv | Language::SpirvAsm, _) | (Language::Glsl, Addition::ImageFormat) => true,
            // As in `[format("rgba16f")]` and `[[vk::image_format("rgba16f")]]`.
            (_, Addition::ImageFormat) => self.source_with_includes().contains("format("),
            (_, Addition::PatchOnTessCoord) => false,
        };
        !may_be_asked_for && self.program.is_some_and(|program| program.additions.contains(&addition))
    }

    fn failed_step(&self) -> Option<Clue> {
        let Test { case, variant: variant @ Variant { build, .. }, .. } = self.test;
        build.then.first()?;
        let compiled = self.executor.compilers.compile(&case.name, &self.executor.job_for(case, variant).0);
        let (number, count) = (compiled.step + 1, build.then.len() + 1);
        let has_failed = !matches!(compiled.outcome, CompileOutcome::Module(_));
        has_failed.then(|| Clue::InStep { number, count, step: build.step_name(compiled.step) })
    }

    fn steps_that_break_a_rule(&mut self) -> Option<String> {
        let Test { case, variant, .. } = self.test;
        self.program?.findings.first()?;
        let is_sound = |it: &Variant| self.executor.build(case, it).program.is_ok_and(|it| it.findings.is_empty());
        steps_after(&shortened(variant).find(is_sound)?.build, &variant.build)
    }

    fn sound_builds(&mut self) -> Vec<String> {
        other_builds(self.executor, self.test)
            .filter(|(_, program)| program.findings.is_empty())
            .unique_by(|(other, _)| other.build.kind)
            .map(|(other, _)| other.build.to_string())
            .collect()
    }

    fn converts_by_hand(&self) -> bool {
        self.program.is_some_and(Program::converts_by_hand)
    }

    fn stream_exceeds_its_level(&self) -> bool {
        let mut frames = self.pass.iter().flat_map(|pass| pass.images.iter()).map(|image| &image.frame);
        frames.any(|frame| Codec::of(frame.format).is_some_and(|codec| frame.size.area() > codec.most_pcm_pixels()))
    }

    fn ordinary_path(&mut self, failure: &Ending) -> Option<OrdinaryPath> {
        let bound = BoundProgram::new(self.program?, &self.executor.driver.device).ok()?;
        self.executor.on_ordinary_path(self.test, bound, failure, self.renderer)
    }

    fn control(&mut self) -> ControlResult {
        let (Some(program), Some(pass)) = (self.program, self.pass) else { return ControlResult::Nothing };
        let earlier = pass.scenario.earlier.as_ref().filter(|_| !pass.is_earlier);
        let results = program.shown.iter().positions(|&shown| shown).map(|index| {
            let scenario =
                control::scenario(&pass.images[index], earlier.map(|images| &images[index]), self.test.scenario.target);
            seen(run_control(program.access[index], &scenario, self.renderer, self.executor.isolation))
        });
        results
            .find_or_last(|result| !matches!(result, ControlResult::Right(_) | ControlResult::Built))
            .unwrap_or(ControlResult::Nothing)
    }

    fn twin(&mut self) -> ControlResult {
        let twin = self
            .program
            .zip(self.pass)
            .and_then(|(program, pass)| Self::twin_of(program, pass, self.renderer, self.executor.isolation));
        twin.unwrap_or(ControlResult::Nothing)
    }

    /// A build with a separate image and sampler counts too, since that is legal with an RGBA texture.
    fn other_build_that_is_right(&mut self) -> Option<OtherBuild> {
        let (pass, isolation) = (self.pass?, self.executor.isolation);
        let is_right = |(_, program): &(Variant, Program)| {
            matches!(Self::twin_of(program, pass, self.renderer, isolation), Some(ControlResult::Right(_)))
        };
        let (other_build, _) = other_builds(self.executor, self.test).find(is_right)?;
        let (variant, source) = (self.test.variant, self.source_with_includes());
        let by_macro = COMPILER_MACROS.iter().any(|name| source.contains(name)).then_some(Clue::AsksItsCompiler);
        let by_flag = may_change_meaning(&variant.build).map(|flag| Clue::FlagChangesMeaning { flag: flag.to_owned() });
        let steps = steps_after(&other_build.build, &variant.build);
        let doubt = by_macro.filter(|_| steps.is_none()).or(by_flag);
        Some(OtherBuild { build: other_build.build.to_string(), steps, doubt })
    }

    fn standing_of_source(&self, is_refused: bool) -> Option<Clue> {
        self.executor.standing_of_source(self.test.case, self.test.variant, is_refused)
    }

    fn has_no_other_compiler(&mut self) -> bool {
        let Test { case, variant, .. } = self.test;
        case.source.language == Language::Hlsl
            && other_builds(self.executor, self.test).all(|(other, _)| other.build.kind == variant.build.kind)
    }

    fn twin_on_another_driver(&mut self) -> Option<(String, ControlResult)> {
        let driver = self.second_driver()?;
        let seen = Self::twin_of(
            self.program?,
            self.pass?,
            &mut RenderWorker::new(driver, self.executor.timeout),
            Isolation::Shared,
        )?;
        Some((driver.device.driver_name.clone(), seen))
    }
}
