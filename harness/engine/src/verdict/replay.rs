//! Weighs the replay of a recorded program against what the program itself drew.

use chromacheck_case::{OwnPicture, Shown};
use chromacheck_oracle::reference::{Fault, Judge};

use super::ending::Ending;
use super::observation::Observation;
use crate::results::Status;

/// The replay's ending gives way to the picture's, unless it is a finding that the picture cannot refute.
pub(super) fn weigh(observation: Observation) -> Observation {
    let mut observation = discount(observation);
    let Observation { ending, recorded, .. } = &mut observation;
    let Some(picture) = &recorded.picture else { return observation };
    let is_finding = matches!(ending.status(), Status::Fail | Status::Crash | Status::Timeout);
    let pictured = match (&picture.shows, &*ending) {
        (Shown::Nothing | Shown::Altered, _) | (Shown::Right, Ending::Right(_)) => None,
        (Shown::Right, Ending::Miscoloured(own)) => refutes(picture, own.diagnosis.fault).then_some(Ending::DrewRight),
        // A replay with the same fault is kept, since its controls say whose that is.
        (Shown::Wrong(own), Ending::Wrong { diagnosis, .. }) if own.diagnosis().has_faults_of(diagnosis) => None,
        (Shown::Wrong(own), Ending::Miscoloured(its)) if own.diagnosis().has_faults_of(&its.diagnosis) => None,
        (Shown::Wrong(own), _) if !is_finding || ending.diagnosis().is_some() => {
            Some(Ending::DrewWrong(own.diagnosis(), own.origin))
        }
        (Shown::Wrong(_), _) => None,
        _ if is_finding => None,
        (Shown::Right, _) => Some(Ending::DrewRight),
        (Shown::Suspicious(own), _) => Some(Ending::DrewOddly(own.diagnosis())),
        (Shown::Black, _) => Some(Ending::Inconclusive(
            "the program's picture is black in each frame that was taken, and its planes are not. If it fades in, let \
             it play for longer"
                .to_owned(),
        )),
    };
    if let Some(pictured) = pictured {
        *ending = pictured;
        recorded.substitutions.clear();
        recorded.assumptions.clear();
    }
    observation
}

/// Whether a right picture shows that the program does not have this fault of its shader, as when a later pass undoes it.
fn refutes(picture: &OwnPicture, fault: Fault) -> bool {
    // Known colours show a wrong digit in a matrix, or chroma that is a little out of place. A picture does not.
    let can_be_slight = matches!(fault, Fault::WrongMatrix | Fault::WrongSiting);
    fault.entry().seen_by.contains(&Judge::Screenshot) && !can_be_slight && !picture.unseen.contains(&fault)
}

/// A replay with substitutions is not the program's own draw, so it proves nothing either way. A misfit does not rest on
/// the replay, and nor does the wrong sampling that a broken rule or another stream's conversion brings about.
fn discount(mut observation: Observation) -> Observation {
    let Observation { ending, breaches, recorded, .. } = &mut observation;
    let Some(doubt) = recorded.doubt() else { return observation };
    // The program drew something of its own making, and the conversion does not rest on what was assumed.
    let is_only_grade_open = *recorded.shown() == Shown::Altered && recorded.substitutions.is_empty();
    let has_findings = !breaches.is_empty() || !recorded.mismatches.is_empty();
    *ending = match &*ending {
        _ if matches!(ending.status(), Status::Skip | Status::Error) => return observation,
        Ending::Misfit(_) | Ending::Rejected(_) => return observation,
        Ending::Right(_) if is_only_grade_open => return observation,
        Ending::Suspicious(own) if is_only_grade_open => {
            *ending = Ending::Right(own.max_error);
            return observation;
        }
        _ if has_findings && !matches!(ending, Ending::Miscoloured(_) | Ending::Suspicious(_)) => return observation,
        _ if has_findings => Ending::Inconclusive(format!("what else the shader does is not judged, since {doubt}")),
        _ => {
            let seen = Some(ending.message()).filter(|it| !it.is_empty()).unwrap_or(ending.status().to_string());
            Ending::Inconclusive(format!(
                "{doubt}. --set NAME=VALUE gives a value. With these, the replay gives: {seen}"
            ))
        }
    };
    recorded.substitutions.clear();
    recorded.assumptions.clear();
    observation
}

#[cfg(test)]
mod tests {
    use chromacheck_case::{Mismatch, Origin, PictureFault, Recorded};
    use chromacheck_oracle::Diagnosis;

    use super::super::ending::OwnFault;
    use super::super::result_of;
    use super::*;

    fn own(fault: Fault) -> OwnFault {
        OwnFault { diagnosis: Diagnosis::of(fault, ""), advice: String::new(), max_error: 0.0 }
    }

    fn showing(shows: Shown) -> Recorded {
        Recorded { picture: Some(OwnPicture { shows, ..OwnPicture::default() }), ..Recorded::default() }
    }

    #[test]
    fn the_picture_and_the_replay_each_decide_what_they_can_see() {
        use Fault::*;
        let fault = |fault| PictureFault::new(Diagnosis::of(fault, ""), Origin::Afterwards);
        let assuming = |shows| Recorded { assumptions: vec![String::new()], ..showing(shows) };
        let substituting = |shows| Recorded { substitutions: vec![String::new()], ..showing(shows) };
        let slight =
            Ending::Wrong { max_error: 0.01, diagnosis: Diagnosis::of(PartialSiting, ""), description: String::new() };
        let mismatches = vec![Mismatch { fault: WrongMatrix, explanation: String::new(), call: None }];
        let mismatched = Recorded { mismatches, ..assuming(Shown::Nothing) };
        let (right, nan) = (|| Ending::Right(0.0), || Ending::Miscoloured(own(NotANumber)));
        for (ending, recorded, status, named) in [
            (right(), showing(Shown::Wrong(fault(SrgbTwice))), Status::Fail, Some(SrgbTwice)),
            (right(), showing(Shown::Suspicious(fault(Grey))), Status::Warn, Some(Grey)),
            (right(), showing(Shown::Black), Status::Error, None),
            (slight, showing(Shown::Right), Status::Fail, Some(PartialSiting)),
            (nan(), showing(Shown::Right), Status::Fail, Some(NotANumber)),
            (nan(), assuming(Shown::Right), Status::Pass, None),
            (nan(), assuming(Shown::Altered), Status::Error, None),
            (nan(), mismatched, Status::Fail, Some(WrongMatrix)),
            (Ending::Miscoloured(own(NoConversion)), showing(Shown::Right), Status::Pass, None),
            (Ending::Miscoloured(own(WrongMatrix)), showing(Shown::Altered), Status::Fail, Some(WrongMatrix)),
            (Ending::Suspicious(own(Grey)), assuming(Shown::Altered), Status::Pass, None),
            (right(), assuming(Shown::Altered), Status::Pass, None),
            (right(), assuming(Shown::Nothing), Status::Error, None),
            (right(), substituting(Shown::Altered), Status::Error, None),
            (Ending::Skipped(String::new()), showing(Shown::Right), Status::Pass, None),
            (Ending::Skipped(String::new()), showing(Shown::Altered), Status::Skip, None),
        ] {
            let observation = Observation { recorded, ..ending.into() };
            let result = result_of(String::new(), observation.clone());
            assert_eq!((result.status, result.fault), (status, named), "{observation:?}");
        }
    }
}
