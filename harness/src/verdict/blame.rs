//! Whose fault it is. The first piece of evidence that settles it wins.

use super::diagnose::Diagnosis;
use super::status::{Ending, Observation};
use crate::model::words::Word;
use crate::reference::Fault;
use crate::request::{HostMistake, Step};
use crate::results::Blame;

/// What a control or a twin showed.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    /// With its worst error.
    Right(f64),
    Wrong(Diagnosis),
    /// A picture that nothing can judge, since it is itself the measure of a custom output.
    Drawn,
    /// The driver crashed, hung or refused it.
    Died,
    /// It could not be tried.
    Nothing,
}

/// Another build of the same source, whose twin is right.
#[derive(Clone, Debug)]
pub struct Rival {
    pub label: String,
    /// Why the two builds may be different programs, and both rightly compiled.
    pub doubt: Option<String>,
}

/// Further renders and compiles, each made only if it is asked for.
pub trait Witnesses {
    /// The compilers and flags that make a module of this source which breaks no rule.
    fn sound_builds(&mut self) -> Vec<String>;
    /// Plain GLSL with the same frame and sampler state.
    fn control(&mut self) -> Seen;
    /// The same SPIR-V reading an RGBA texture of the converted frame.
    fn twin(&mut self) -> Seen;
    fn rival(&mut self) -> Option<Rival>;
    /// Whether the language has other compilers, and none of them could be tried on this source.
    fn stands_alone(&mut self) -> bool;
    /// The twin on another driver, and that driver's name.
    fn second_opinion(&mut self) -> Option<(String, Seen)>;
}

/// With the evidence in words. `None` when nothing went wrong.
pub fn blame(observation: &Observation, witnesses: &mut dyn Witnesses) -> Option<(Blame, String)> {
    let because = |blame, evidence: &str| Some((blame, evidence.to_owned()));
    match &observation.ending {
        Ending::Skipped(_) | Ending::Error(_) => None,
        Ending::CompilerCrashed(_) => because(Blame::Compiler, "the compiler crashed"),
        Ending::CompilerTimedOut(_) => because(Blame::Compiler, "the compiler did not finish"),
        Ending::InvalidSpirv(_) => {
            because(Blame::Compiler, "the compiler took the source, but made no valid SPIR-V of it")
        }
        Ending::Rejected(_) => because(Blame::Shader, "the compiler rejected the source"),
        _ if !observation.broken.is_empty() => Some((Blame::Shader, broken_rule(observation, witnesses))),
        Ending::Misfit(_) => because(Blame::Shader, "the shader's bindings cannot be given their descriptors"),
        Ending::Right(_) | Ending::NotRendered(_) | Ending::Inconclusive(_) => None,
        _ if !observation.unpredicted.is_empty() => {
            because(Blame::Unknown, "the validation layers object to this use of Vulkan")
        }
        Ending::NotTheGolden { .. } => {
            because(Blame::Unknown, "the golden is not what the specification gives for this frame, state and output")
        }
        Ending::Refused(_) => Some((Blame::Driver, never_ran("refused it", witnesses))),
        Ending::DriverCrashed(how, _) if how.contains("(SIGKILL)") => {
            because(Blame::Unknown, "the worker was killed from outside, as when the machine runs out of memory")
        }
        Ending::DriverCrashed(_, Step::Executing) => Some(died_running("crashed", witnesses)),
        Ending::DriverCrashed(..) => Some((Blame::Driver, never_ran("crashed before running it", witnesses))),
        Ending::DriverTimedOut(_) => Some(died_running("hung", witnesses)),
        Ending::Wrong { max_error, diagnosis, .. } => Some(wrong_picture(*max_error, diagnosis, witnesses)),
    }
}

fn broken_rule(observation: &Observation, witnesses: &mut dyn Witnesses) -> String {
    const UNDEFINED: &str = "so the result is undefined and no fault of the driver";
    if observation.broken.iter().all(|(vuid, _)| HostMistake::ALL.iter().any(|mistake| mistake.vuid() == *vuid)) {
        return format!("the application's use of the API is invalid, {UNDEFINED}");
    }
    match witnesses.sound_builds().as_slice() {
        [] => format!("the module breaks a rule, {UNDEFINED}; no compiler here makes a sound module of this source"),
        sound => format!(
            "the module breaks a rule, {UNDEFINED}; these make a sound module of the same source: {}",
            sound.join(", ")
        ),
    }
}

fn never_ran(how: &str, witnesses: &mut dyn Witnesses) -> String {
    let twin = match witnesses.twin() {
        Seen::Died => ", with an RGBA texture too",
        Seen::Nothing => "",
        Seen::Right(_) | Seen::Wrong(_) | Seen::Drawn => ", but runs it with an RGBA texture",
    };
    format!("valid SPIR-V that breaks no YCbCr rule, and the driver {how}{twin}")
}

/// A shader can loop for ever or stray out of bounds by itself, and then its twin does too.
fn died_running(how: &str, witnesses: &mut dyn Witnesses) -> (Blame, String) {
    if matches!(witnesses.twin(), Seen::Right(_) | Seen::Wrong(_) | Seen::Drawn) {
        return (
            Blame::Driver,
            format!("valid SPIR-V; runs with an RGBA texture, and the driver {how} with the YCbCr sampler"),
        );
    }
    if witnesses.control() == Seen::Died {
        return (Blame::Driver, format!("valid SPIR-V; the driver {how}, and fails to run plain GLSL too"));
    }
    match witnesses.second_opinion() {
        Some((driver, Seen::Right(_))) => {
            (Blame::Driver, format!("valid SPIR-V; the driver {how}, with an RGBA texture too; right on {driver}"))
        }
        _ => (
            Blame::Unknown,
            format!("valid SPIR-V; the driver {how}, but not because of YCbCr: the shader itself may loop or stray"),
        ),
    }
}

fn wrong_picture(max_error: f64, diagnosis: &Diagnosis, witnesses: &mut dyn Witnesses) -> (Blame, String) {
    let fault = diagnosis.fault;
    let control = match witnesses.control() {
        Seen::Wrong(control) if control.fault == fault => {
            return (
                Blame::Driver,
                format!("valid SPIR-V; plain GLSL with the same sampler state is {fault} too on this device"),
            );
        }
        Seen::Wrong(control) => format!("plain GLSL is {} on this device", control.fault),
        Seen::Right(_) => "plain GLSL passes on this device".to_owned(),
        Seen::Drawn | Seen::Died | Seen::Nothing => "plain GLSL gave no picture".to_owned(),
    };
    let (blame, twin) = match witnesses.twin() {
        // A twin is judged less finely than a deep format, so it clears the shader only of errors that it would have shown.
        Seen::Right(error) if error < max_error / 2.0 => {
            (Blame::Driver, format!("right with an RGBA texture, {fault} with the YCbCr sampler"))
        }
        Seen::Right(_) => (Blame::Unknown, "as far out with an RGBA texture, whose bounds are wider".to_owned()),
        Seen::Died | Seen::Nothing => {
            (Blame::Unknown, "there is no picture with an RGBA texture to hold it against".to_owned())
        }
        // A twin may lawfully differ, so it takes a known mistake that reproduces the picture.
        Seen::Drawn if ![Fault::Unexplained, Fault::NotWritten].contains(&fault) => {
            (Blame::Driver, format!("the same module draws this very picture from an RGBA texture that is {fault}"))
        }
        Seen::Drawn => {
            (Blame::Unknown, "it differs from its twin, but in no way that a known fault explains".to_owned())
        }
        Seen::Wrong(_) => wrong_twin(witnesses),
    };
    (blame, format!("valid SPIR-V; {twin}; {control}"))
}

fn wrong_twin(witnesses: &mut dyn Witnesses) -> (Blame, String) {
    const WRONG: &str = "wrong with an RGBA texture too";
    match (witnesses.rival(), witnesses.second_opinion()) {
        (_, Some((driver, Seen::Right(_)))) => (Blame::Unknown, format!("{WRONG}, but right on {driver}")),
        (None, _) if witnesses.stands_alone() => {
            (Blame::Unknown, format!("{WRONG}, and no other compiler here takes the source"))
        }
        (None, _) => (
            Blame::Shader,
            format!("{WRONG}, with every compiler; a shader that changes the sample on purpose needs `output`"),
        ),
        (Some(Rival { label, doubt: Some(doubt) }), _) => {
            (Blame::Unknown, format!("{WRONG}, and right from {label}, but {doubt}"))
        }
        (Some(Rival { label, .. }), Some((driver, Seen::Wrong(_)))) => {
            (Blame::Compiler, format!("{WRONG}, here and on {driver}, but right from {label}"))
        }
        (Some(Rival { label, .. }), _) => {
            (Blame::Unknown, format!("{WRONG}, but right from {label}; there is no second driver to confirm it"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Told(Seen, Seen, Option<Rival>, Option<Seen>);

    impl Witnesses for Told {
        fn sound_builds(&mut self) -> Vec<String> {
            vec!["dxc".to_owned()]
        }

        fn control(&mut self) -> Seen {
            self.0.clone()
        }

        fn twin(&mut self) -> Seen {
            self.1.clone()
        }

        fn rival(&mut self) -> Option<Rival> {
            self.2.clone()
        }

        fn stands_alone(&mut self) -> bool {
            false
        }

        fn second_opinion(&mut self) -> Option<(String, Seen)> {
            self.3.clone().map(|seen| ("another".to_owned(), seen))
        }
    }

    #[test]
    fn each_witness_moves_the_blame_as_far_as_its_evidence_goes() {
        let diagnosis = Diagnosis { fault: Fault::LumaOnly, ..Diagnosis::UNEXPLAINED };
        let red = || Ending::Wrong { max_error: 0.5, diagnosis: diagnosis.clone(), description: String::new() };
        let odd = || Ending::Wrong { max_error: 0.5, diagnosis: Diagnosis::UNEXPLAINED, description: String::new() };
        let hang = || Ending::DriverTimedOut(String::new());
        let crash = |how: &str| Ending::DriverCrashed(how.to_owned(), Step::BuildingPipeline);
        let (right, wrong) = (|| Seen::Right(0.0), || Seen::Wrong(diagnosis.clone()));
        let rival = |doubt: Option<&str>| Some(Rival { label: "dxc".to_owned(), doubt: doubt.map(str::to_owned) });
        let rows = [
            (red(), Told(wrong(), wrong(), None, None), Blame::Driver),
            (red(), Told(right(), right(), None, None), Blame::Driver),
            (red(), Told(right(), Seen::Right(0.4), None, None), Blame::Unknown),
            (red(), Told(right(), wrong(), rival(None), Some(wrong())), Blame::Compiler),
            (red(), Told(right(), wrong(), rival(Some("it tests a macro")), Some(wrong())), Blame::Unknown),
            (red(), Told(right(), wrong(), rival(None), None), Blame::Unknown),
            (red(), Told(right(), wrong(), rival(None), Some(right())), Blame::Unknown),
            (red(), Told(right(), wrong(), None, Some(wrong())), Blame::Shader),
            (red(), Told(right(), Seen::Drawn, None, None), Blame::Driver),
            (odd(), Told(right(), Seen::Drawn, None, None), Blame::Unknown),
            (odd(), Told(Seen::Wrong(Diagnosis::UNEXPLAINED), Seen::Drawn, None, None), Blame::Driver),
            (hang(), Told(right(), right(), None, None), Blame::Driver),
            (hang(), Told(right(), Seen::Died, None, None), Blame::Unknown),
            (crash("signal 11 (SIGSEGV)"), Told(right(), right(), None, None), Blame::Driver),
            (crash("signal 9 (SIGKILL)"), Told(right(), right(), None, None), Blame::Unknown),
        ];
        for (ending, mut told, expected) in rows {
            let (blamed, evidence) = blame(&ending.into(), &mut told).unwrap();
            assert_eq!(blamed, expected, "{evidence}");
        }
    }
}
