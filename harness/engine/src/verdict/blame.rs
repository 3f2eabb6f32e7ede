//! Decides whether the driver, the compiler or the shader is at fault. The first conclusive evidence wins.
//!
//! Each test asks for its own controls, so its blame is the same alone, in a shard and in a whole suite. A compiler is
//! blamed for a wrong picture only if another compiler's twin is right and a second driver agrees, and never where a macro
//! or a flag may make the two builds different programs.

use chromacheck_case::Origin;
use chromacheck_core::model::Size;
use chromacheck_core::request::Step;
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use super::ending::Ending;
use super::observation::Observation;
use crate::results::{Blame, Clue, Detour, DriverFailure, Failure};

/// What a control or a twin showed.
#[derive(Clone, Debug, PartialEq)]
pub enum ControlResult {
    /// The picture was right. Holds its largest error.
    Right(f64),
    Wrong(Diagnosis),
    /// The twin of a custom output drew a picture. Nothing can judge it, since it is itself the reference.
    Drawn,
    /// Its pipeline was built, on a device that draws nothing.
    Built,
    /// The driver crashed or hung in this step, or else refused it.
    Died(Option<Step>),
    /// It could not be tried.
    Nothing,
}

/// Another build of the same source, whose twin is right.
#[derive(Clone, Debug)]
pub struct OtherBuild {
    pub build: String,
    /// The steps that come next in the build under test, if that begins with this one.
    pub steps: Option<String>,
    /// Why the two builds may be different programs, and both rightly compiled.
    pub doubt: Option<Clue>,
}

impl OtherBuild {
    fn clue(&self) -> Clue {
        let Self { build, steps, .. } = self.clone();
        steps.map_or(Clue::RightFrom { build }, |steps| Clue::RightBefore { steps })
    }
}

/// What the same test showed without some of its detours.
pub struct OrdinaryPath {
    pub without: Vec<Detour>,
    pub passes: bool,
}

/// What some compiler puts in a module although the source does not ask for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Addition {
    PatchOnTessCoord,
    ImageFormat,
}

/// Further renders and compiles, each made only if it is asked for.
pub trait Controls {
    /// The size at which the controls are made and how the test ends there, if that is not the test's own size.
    fn reduced(&self) -> Option<(Size, Ending)>;
    /// Whether the device builds pipelines and draws nothing.
    fn builds_only(&self) -> bool;
    fn compiler_added(&self, addition: Addition) -> bool;
    /// Which step gave no valid module, if the build has several.
    fn failed_step(&self) -> Option<Clue>;
    /// The later steps of the build that get a sound module, and make of it one that breaks a rule.
    fn steps_that_break_a_rule(&mut self) -> Option<String>;
    /// The compilers and flags that make a module of this source which breaks no rule.
    fn sound_builds(&mut self) -> Vec<String>;
    /// Whether the shader gets raw codes, from plane views or an identity sampler, and must convert them itself.
    fn converts_by_hand(&self) -> bool;
    /// The same test with an uploaded frame, a whole pipeline and written descriptors, if it has anything else.
    fn ordinary_path(&mut self, failure: &Ending) -> Option<OrdinaryPath>;
    /// Whether a decoded frame may take more bytes than its level allows.
    fn stream_exceeds_its_level(&self) -> bool;
    /// Plain GLSL with the same frame and sampler state, or the same plane views.
    fn control(&mut self) -> ControlResult;
    /// The same SPIR-V reading an RGBA texture of the converted frame. A shader that converts by hand is its own twin.
    fn twin(&mut self) -> ControlResult;
    fn other_build_that_is_right(&mut self) -> Option<OtherBuild>;
    /// Whether the language has other compilers, but none of them could be tried on this source.
    fn has_no_other_compiler(&mut self) -> bool;
    /// The twin on another driver, and that driver's name.
    fn twin_on_another_driver(&mut self) -> Option<(String, ControlResult)>;
    /// For a driver that compiles the source itself: whether that is valid, or else what speaks against it.
    fn standing_of_source(&self, _is_refused: bool) -> Option<Clue> {
        None
    }
}

/// Who is at fault, and why.
pub type Blamed = (Blame, Vec<Clue>);

/// Blames the host, which takes no control. If the shader also breaks a rule, keep blaming the shader: with a separate
/// texture and sampler, for example, no valid host set-up exists.
pub(super) fn of_host(Observation { ending, breaches, recorded, .. }: &Observation) -> Option<Blamed> {
    let clue = match breaches.as_slice() {
        _ if breaches.iter().any(|breach| breach.shader_rule().is_some()) => None,
        [] if !recorded.mismatches.is_empty() => Some(Clue::NotTheStream),
        [] => match ending {
            Ending::DrewWrong(_, Origin::Planes) => Some(Clue::PlanesWrong),
            Ending::DrewWrong(_, Origin::OwnConversion) => Some(Clue::ProgramConverts),
            Ending::DrewWrong(_, Origin::Afterwards) => Some(Clue::AfterConversion),
            Ending::DrewWrong(_, Origin::SampledPass) => return Some((Blame::Unknown, vec![Clue::OnlyInPicture])),
            _ => None,
        },
        _ => Some(if recorded.breaches.is_empty() { Clue::HostRule } else { Clue::RecordedRule }),
    };
    Some((Blame::Application, vec![clue?]))
}

/// `None` when nothing went wrong.
pub(super) fn by_controls(observation: &Observation, controls: &mut dyn Controls) -> Option<Blamed> {
    let (blame, mut clues) = at_any_size(observation, controls)?;
    let Some(standing) = controls.standing_of_source(matches!(observation.ending, Ending::Refused(_))) else {
        return Some((blame, clues));
    };
    // The driver never saw the module, so what is known of the source takes the place of what is known of that.
    let is_cleared = blame == Blame::Driver && standing != Clue::ValidEssl;
    clues.iter_mut().filter(|it| matches!(it, Clue::Valid | Clue::BreaksNoRule)).for_each(|it| *it = standing.clone());
    Some((if is_cleared { Blame::Unknown } else { blame }, clues))
}

fn at_any_size(observation: &Observation, controls: &mut dyn Controls) -> Option<Blamed> {
    let Some((size, ending)) = controls.reduced() else { return on_its_path(observation, controls) };
    let (blame, clues) = on_its_path(&Observation { ending, ..observation.clone() }, controls)?;
    Some((blame, [clues, vec![Clue::TriedAt { size }]].concat()))
}

fn on_its_path(observation: &Observation, controls: &mut dyn Controls) -> Option<Blamed> {
    let is_valid = observation.breaches.is_empty() && observation.unpredicted.is_empty();
    let failure = match &observation.ending {
        Ending::Wrong { .. } => Some(Failure::Wrong),
        Ending::NotConverted => Some(Failure::NotConverted),
        Ending::Refused(_) => Some(Failure::Refused),
        Ending::DriverDied(death) => Some(if death.is_hang() { Failure::Hangs } else { Failure::Crashes }),
        _ => None,
    };
    let ordinary = failure.filter(|_| is_valid).and_then(|_| controls.ordinary_path(&observation.ending));
    match failure.zip(ordinary) {
        Some((failure, OrdinaryPath { without: detours, passes: true })) => {
            let drawn = !controls.builds_only();
            Some((Blame::Driver, vec![Clue::BreaksNoRule, Clue::PassesWithout { detours, drawn, failure }]))
        }
        Some((_, OrdinaryPath { without: detours, .. })) => on_any_path(observation, controls)
            .map(|(blame, clues)| (blame, [clues, vec![Clue::FailsWithout { detours }]].concat())),
        None => on_any_path(observation, controls),
    }
}

fn on_any_path(observation: &Observation, controls: &mut dyn Controls) -> Option<Blamed> {
    let refused = Clue::Driver { did: DriverFailure::Refused };
    Some(match &observation.ending {
        Ending::Skipped(_) | Ending::Error(_) => return None,
        Ending::CompilerCrashed(_) => (Blame::Compiler, in_its_step(Clue::CompilerCrashed, controls)),
        Ending::CompilerTimedOut(_) => (Blame::Compiler, in_its_step(Clue::CompilerHung, controls)),
        Ending::InvalidSpirv(_) => (Blame::Compiler, in_its_step(Clue::InvalidSpirv, controls)),
        Ending::Uncombinable(_) => (Blame::Shader, vec![Clue::CompilesUncombined]),
        Ending::Rejected(_) => (Blame::Shader, in_its_step(Clue::Rejected, controls)),
        _ if !observation.breaches.is_empty() => broken_rule(controls),
        Ending::Misfit(_) if controls.compiler_added(Addition::ImageFormat) => {
            (Blame::Compiler, vec![Clue::ImageFormatAdded])
        }
        Ending::Misfit(_) => (Blame::Shader, vec![Clue::Misfit]),
        Ending::Right(_)
        | Ending::NotRendered(_)
        | Ending::Withheld
        | Ending::Inconclusive(_)
        | Ending::Undecided(_)
        | Ending::RightWithWarning(_) => return None,
        Ending::Suspicious(_) | Ending::ConversionUnjudged(_) | Ending::Built | Ending::CannotTell(_) => return None,
        Ending::DrewRight | Ending::DrewOddly(_) | Ending::DrewWrong(..) => return None,
        Ending::PlayerRefused(_) | Ending::PlayerCrashed(_) | Ending::PlayerTimedOut(_) => return None,
        _ if !observation.unpredicted.is_empty() => (Blame::Unknown, vec![Clue::ValidationMessages]),
        Ending::Misdecoded(_) if controls.stream_exceeds_its_level() => (Blame::Unknown, vec![Clue::BeyondLevel]),
        Ending::Misdecoded(_) => (Blame::Driver, vec![Clue::Misdecoded]),
        Ending::NotTheGolden { .. } => (Blame::Unknown, vec![Clue::NotTheGolden]),
        Ending::NotConverted => (Blame::Driver, vec![Clue::BreaksNoRule, Clue::NotConverted]),
        Ending::Refused(_)
            if controls.compiler_added(Addition::PatchOnTessCoord) && controls.twin() == ControlResult::Died(None) =>
        {
            (Blame::Compiler, vec![Clue::PatchAdded, refused, Clue::TwinFailsAlike])
        }
        Ending::Refused(_) if controls.builds_only() => not_built(DriverFailure::Refused, controls),
        Ending::Refused(_) => never_ran(DriverFailure::Refused, None, controls),
        Ending::DriverDied(death) => {
            let did = if death.is_hang() { DriverFailure::Hung } else { DriverFailure::Crashed };
            match death.step {
                _ if controls.builds_only() => not_built(did, controls),
                step if step == Step::Executing || death.is_hang() => died_running(did, controls),
                step => never_ran(DriverFailure::CrashedBeforeRunning, Some(step), controls),
            }
        }
        Ending::Miscoloured(_) if controls.converts_by_hand() => {
            (Blame::Shader, vec![Clue::ControlReadsRight, Clue::OwnArithmetic])
        }
        Ending::Miscoloured(_) => (Blame::Shader, vec![Clue::TwinMiscolours]),
        Ending::Wrong { max_error, diagnosis, .. } => wrong_picture(*max_error, diagnosis, controls),
    })
}

fn in_its_step(failure: Clue, controls: &dyn Controls) -> Vec<Clue> {
    [failure].into_iter().chain(controls.failed_step()).collect()
}

fn broken_rule(controls: &mut dyn Controls) -> Blamed {
    if let Some(steps) = controls.steps_that_break_a_rule() {
        return (Blame::Compiler, vec![Clue::ShaderRule, Clue::SoundBefore { steps }]);
    }
    match controls.sound_builds() {
        labels if labels.is_empty() => (Blame::Shader, vec![Clue::ShaderRule, Clue::NoSoundBuild]),
        labels => (Blame::Shader, vec![Clue::ShaderRule, Clue::SoundBuilds { labels }]),
    }
}

/// Under a shim the driver is blamed only if it builds something like this, since the shim may be what fails.
fn not_built(did: DriverFailure, controls: &mut dyn Controls) -> Blamed {
    let (blame, control) = if controls.twin() == ControlResult::Built {
        (Blame::Driver, Clue::TwinBuilds)
    } else if controls.control() == ControlResult::Built {
        (Blame::Driver, Clue::ControlBuilds)
    } else {
        (Blame::Unknown, Clue::NothingBuilds)
    };
    (blame, vec![Clue::BreaksNoRule, Clue::Driver { did }, control])
}

/// `step` is where the driver died, unless it refused the pipeline.
fn never_ran(did: DriverFailure, step: Option<Step>, controls: &mut dyn Controls) -> Blamed {
    let twin = match controls.twin() {
        ControlResult::Died(twin) if twin == step => Some(Clue::TwinFailsAlike),
        ControlResult::Died(Some(Step::Executing)) => Some(Clue::TwinDiesLater),
        ControlResult::Died(_) => Some(Clue::TwinFailsOtherwise),
        ControlResult::Nothing | ControlResult::Built => None,
        ControlResult::Right(_) | ControlResult::Wrong(_) | ControlResult::Drawn => Some(Clue::TwinRuns),
    };
    (Blame::Driver, [Clue::BreaksNoRule, Clue::Driver { did }].into_iter().chain(twin).collect())
}

/// Blames a crash or hang during execution. A shader can loop for ever or go out of bounds by itself, but then its twin
/// does too.
fn died_running(did: DriverFailure, controls: &mut dyn Controls) -> Blamed {
    let twin_runs = matches!(controls.twin(), ControlResult::Right(_) | ControlResult::Wrong(_) | ControlResult::Drawn);
    let (blame, clues) = if twin_runs {
        (Blame::Driver, vec![Clue::TwinRuns])
    } else if matches!(controls.control(), ControlResult::Died(_)) {
        (Blame::Driver, vec![Clue::ControlDies])
    } else if let Some((driver, ControlResult::Right(_))) = controls.twin_on_another_driver() {
        (Blame::Driver, vec![Clue::TwinFailsAlike, Clue::RightOn { driver }])
    } else {
        (Blame::Unknown, vec![Clue::MayLoopOrStray])
    };
    (blame, [vec![Clue::Valid, Clue::Driver { did }], clues].concat())
}

fn wrong_picture(max_error: f64, diagnosis: &Diagnosis, controls: &mut dyn Controls) -> Blamed {
    let faults = diagnosis.faults();
    let control = match controls.control() {
        ControlResult::Right(_) if controls.converts_by_hand() => return wrong_by_hand(diagnosis, controls),
        ControlResult::Wrong(control) if control.faults() == faults => {
            return (Blame::Driver, vec![Clue::Valid, Clue::ControlAlike { faults }]);
        }
        ControlResult::Wrong(control) => Clue::ControlWrong { faults: control.faults() },
        ControlResult::Right(_) => Clue::ControlRight,
        _ => Clue::ControlBlank,
    };
    if controls.converts_by_hand() {
        return (Blame::Unknown, vec![Clue::ConvertsByHand, control]);
    }
    let (blame, twin) = match controls.twin() {
        // A twin's bounds are wider than a high-bit-depth format's, so it clears the shader only of larger errors.
        ControlResult::Right(error) if error < max_error / 2.0 => (Blame::Driver, vec![Clue::TwinRight { faults }]),
        ControlResult::Right(_) => (Blame::Unknown, vec![Clue::TwinAsFarOut]),
        ControlResult::Built | ControlResult::Died(_) | ControlResult::Nothing => {
            (Blame::Unknown, vec![Clue::TwinBlank])
        }
        // A twin may legally differ, so the driver is blamed only if a known fault reproduces the picture.
        ControlResult::Drawn if ![Fault::Unexplained, Fault::NotWritten].contains(&faults.0) => {
            (Blame::Driver, vec![Clue::TwinReproduces { faults }])
        }
        ControlResult::Drawn => (Blame::Unknown, vec![Clue::TwinDiffers]),
        ControlResult::Wrong(_) => wrong_without_conversion(Clue::TwinWrong, controls),
    };
    (blame, [vec![Clue::Valid], twin, vec![control]].concat())
}

/// Blames a conversion by hand, on a device that reads the frame right.
fn wrong_by_hand(diagnosis: &Diagnosis, controls: &mut dyn Controls) -> Blamed {
    // A driver that slips in ordinary arithmetic does not arrive at another standard's matrix, or the like.
    let (blame, clues) = match diagnosis.fault.may_be_any_slip() && controls.twin_on_another_driver().is_none() {
        true => (Blame::Unknown, vec![Clue::NoDriverToTry]),
        false => wrong_without_conversion(Clue::OwnConversionWrong, controls),
    };
    (blame, [vec![Clue::Valid, Clue::ControlReadsRight], clues].concat())
}

/// Blames a picture that is `wrong` although no YCbCr conversion of the driver's took part.
fn wrong_without_conversion(wrong: Clue, controls: &mut dyn Controls) -> Blamed {
    match (controls.other_build_that_is_right(), controls.twin_on_another_driver()) {
        (_, Some((driver, ControlResult::Right(_)))) => (Blame::Unknown, vec![wrong, Clue::RightOn { driver }]),
        (None, _) if controls.has_no_other_compiler() => (Blame::Unknown, vec![wrong, Clue::NoOtherCompiler]),
        (None, _) => (Blame::Shader, vec![wrong, Clue::EveryCompiler]),
        (Some(ref other @ OtherBuild { doubt: Some(ref doubt), .. }), _) => {
            (Blame::Unknown, vec![wrong, other.clue(), doubt.clone()])
        }
        (Some(other), Some((driver, ControlResult::Wrong(_)))) => {
            (Blame::Compiler, vec![wrong, Clue::WrongOn { driver }, other.clue()])
        }
        (Some(other), _) => (Blame::Unknown, vec![wrong, other.clue(), Clue::NoDriverToConfirm]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::{DeathCause, DriverDeath};
    use chromacheck_process::{Crash, Exit};

    struct Canned(ControlResult, ControlResult, Option<OtherBuild>, Option<ControlResult>);

    impl Controls for Canned {
        fn reduced(&self) -> Option<(Size, Ending)> {
            None
        }

        fn builds_only(&self) -> bool {
            false
        }

        fn compiler_added(&self, addition: Addition) -> bool {
            addition == Addition::PatchOnTessCoord
        }

        fn failed_step(&self) -> Option<Clue> {
            None
        }

        fn steps_that_break_a_rule(&mut self) -> Option<String> {
            None
        }

        fn sound_builds(&mut self) -> Vec<String> {
            vec!["dxc".to_owned()]
        }

        fn converts_by_hand(&self) -> bool {
            false
        }

        fn stream_exceeds_its_level(&self) -> bool {
            false
        }

        fn ordinary_path(&mut self, _: &Ending) -> Option<OrdinaryPath> {
            None
        }

        fn control(&mut self) -> ControlResult {
            self.0.clone()
        }

        fn twin(&mut self) -> ControlResult {
            self.1.clone()
        }

        fn other_build_that_is_right(&mut self) -> Option<OtherBuild> {
            self.2.clone()
        }

        fn has_no_other_compiler(&mut self) -> bool {
            false
        }

        fn twin_on_another_driver(&mut self) -> Option<(String, ControlResult)> {
            self.3.clone().map(|seen| ("another".to_owned(), seen))
        }
    }

    #[test]
    fn each_control_moves_the_blame_as_far_as_its_evidence_goes() {
        let diagnosis = Diagnosis { fault: Fault::LumaOnly, ..Diagnosis::UNEXPLAINED };
        let red = || Ending::Wrong { max_error: 0.5, diagnosis: diagnosis.clone(), description: String::new() };
        let odd = || Ending::Wrong { max_error: 0.5, diagnosis: Diagnosis::UNEXPLAINED, description: String::new() };
        let hang = || {
            Ending::DriverDied(DriverDeath { cause: DeathCause::TimedOut(Default::default()), step: Step::Executing })
        };
        let crash = |signal| {
            Ending::DriverDied(DriverDeath {
                cause: DeathCause::Crashed(Crash { exit: Exit::Signal(signal), output: String::new() }),
                step: Step::BuildingPipeline,
            })
        };
        let (right, wrong) = (|| ControlResult::Right(0.0), || ControlResult::Wrong(diagnosis.clone()));
        let other_build = |doubt| Some(OtherBuild { build: "dxc".to_owned(), steps: None, doubt });
        let rows = [
            (red(), Canned(wrong(), wrong(), None, None), Blame::Driver),
            (red(), Canned(right(), right(), None, None), Blame::Driver),
            (red(), Canned(right(), ControlResult::Right(0.4), None, None), Blame::Unknown),
            (red(), Canned(right(), wrong(), other_build(None), Some(wrong())), Blame::Compiler),
            (red(), Canned(right(), wrong(), other_build(Some(Clue::AsksItsCompiler)), Some(wrong())), Blame::Unknown),
            (red(), Canned(right(), wrong(), other_build(None), None), Blame::Unknown),
            (red(), Canned(right(), wrong(), other_build(None), Some(right())), Blame::Unknown),
            (red(), Canned(right(), wrong(), None, Some(wrong())), Blame::Shader),
            (red(), Canned(right(), ControlResult::Drawn, None, None), Blame::Driver),
            (odd(), Canned(right(), ControlResult::Drawn, None, None), Blame::Unknown),
            (
                odd(),
                Canned(ControlResult::Wrong(Diagnosis::UNEXPLAINED), ControlResult::Drawn, None, None),
                Blame::Driver,
            ),
            (hang(), Canned(right(), right(), None, None), Blame::Driver),
            (hang(), Canned(right(), ControlResult::Died(Some(Step::Executing)), None, None), Blame::Unknown),
            (crash(11), Canned(right(), right(), None, None), Blame::Driver),
            (Ending::Refused(String::new()), Canned(right(), ControlResult::Died(None), None, None), Blame::Compiler),
            (Ending::Refused(String::new()), Canned(right(), right(), None, None), Blame::Driver),
        ];
        for (ending, mut canned, expected) in rows {
            let (blamed, evidence) = by_controls(&ending.into(), &mut canned).unwrap();
            assert_eq!(blamed, expected, "{evidence:?}");
        }
        for (step, is_the_same_fault) in [(Step::BuildingPipeline, true), (Step::Executing, false)] {
            let mut canned = Canned(right(), ControlResult::Died(Some(step)), None, None);
            let (_, evidence) = by_controls(&crash(11).into(), &mut canned).unwrap();
            assert_eq!(evidence.contains(&Clue::TwinFailsAlike), is_the_same_fault, "{evidence:?}");
        }
    }
}
