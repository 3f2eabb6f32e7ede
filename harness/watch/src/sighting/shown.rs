//! What sightings come to for a stream, as the judge is told it.
//!
//! A grade can give the very picture of another matrix or range, so that is no fault where the first RGB image or the
//! replay shows that the conversion is the stream's. `--stream` outranks the chart's label and a file's tags. Where
//! neither names a matrix, a wrong guess is only a warning.

use itertools::Itertools;

use chromacheck_case::{Origin, OwnPicture, PictureFault, Shown};
use chromacheck_core::model::Stream;
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use super::look::{Exhibit, Fitted, Look, differences};
use super::{SeenFrame, Sighting, Truth};

/// What is known of the pass that converts.
#[derive(Clone, Copy, Default)]
pub struct Pass {
    pub truth: Option<Truth>,
    pub is_by_hand: bool,
    /// The standard that its replay is shown to convert by.
    pub converts: Option<Stream>,
    /// Whether its shader goes on to change the colour.
    pub grades: bool,
}

/// What one frame shows.
#[derive(Default)]
pub struct Finding<'a> {
    pub picture: OwnPicture,
    /// The standard that it fits.
    pub stream: Option<Stream>,
    pub frame: Option<u32>,
    pub exhibit: Option<&'a Exhibit>,
    /// Whether it fits that standard with no colour management, so that the replay need try no other.
    pub is_exact: bool,
    has_edges: bool,
    /// Whether its fault is another standard's matrix or range.
    is_other_standard: bool,
}

impl Finding<'_> {
    fn of(shows: Shown, line: String) -> Self {
        Self { picture: OwnPicture { shows, unseen: Vec::new(), account: vec![line] }, ..Self::default() }
    }

    pub fn is_right(&self) -> bool {
        self.picture.shows == Shown::Right
    }

    /// The graver first: of two routes, or of the two images of a frame.
    fn gravity(&self) -> u8 {
        match self.picture.shows {
            Shown::Wrong(_) => 5,
            Shown::Suspicious(_) => 4,
            Shown::Right => 3,
            Shown::Altered => 2,
            Shown::Black => 1,
            Shown::Nothing => 0,
        }
    }

    /// Of a route's frames, one that is right outranks the others, which may be of a fade. A flat one proves less.
    fn weight(&self) -> (bool, bool, u8) {
        (self.has_edges, self.is_right(), self.gravity())
    }
}

impl Pass {
    /// Of all the routes that take this pass.
    pub fn finding<'a>(self, sightings: &[&'a Sighting]) -> Finding<'a> {
        let gravest = sightings.iter().rev().map(|sighting| self.of_route(sighting)).max_by_key(Finding::gravity);
        let line = "not judged: the program's own picture, since none was recorded for this pass";
        let mut found = gravest.unwrap_or_else(|| Finding::of(Shown::Nothing, line.to_owned()));
        let guess =
            self.truth.zip(self.converts).filter(|(it, own)| !it.is_matrix_stated && own.model != it.stream.model);
        if let (Some((truth, own)), Shown::Altered) = (guess, &found.picture.shows) {
            found.picture.shows = self.other_standard(own, truth, &[Fault::WrongMatrix]);
        }
        found.picture.account.push(match self.truth {
            Some(Truth { stream, is_matrix_stated: true, witness }) => {
                format!("by {witness}, the stream is {}", title(stream))
            }
            Some(Truth { stream, witness, .. }) => {
                format!(
                    "by {witness}, the stream has {} range, and its file names no matrix; --stream gives one",
                    stream.range
                )
            }
            None => "not judged: whether that is the stream's matrix and range, which --stream gives".to_owned(),
        });
        found
    }

    fn of_route<'a>(self, sighting: &'a Sighting) -> Finding<'a> {
        let frames = sighting.frames.iter().rev().map(|frame| self.of_frame(frame, sighting));
        let mut found = frames.max_by_key(Finding::weight).unwrap_or_else(|| {
            let why = sighting.obstacle.as_deref().unwrap_or_default();
            Finding::of(Shown::Nothing, format!("not judged: the program's own picture, since {why}"))
        });
        found.picture.account.push(sighting.source.account());
        if let Some(fault) = sighting.source.fault() {
            found.picture.shows = Shown::Wrong(fault.clone());
        }
        found
    }

    fn of_frame<'a>(self, frame: &'a SeenFrame, sighting: &Sighting) -> Finding<'a> {
        let mut last = self.of_look(&frame.last, "the last picture", sighting);
        // A program may keep YCbCr in an image of four channels: to convert it later, or on its way to an encoder.
        let is_raw = |look: &&Look| matches!(look, Look::Fits(it) if it.faults.contains(&Fault::NoConversion));
        let first = frame.first.as_ref().filter(|look| !is_raw(look) && !last.is_right());
        let Some(mut first) = first.map(|look| self.of_look(look, "the first RGB image", sighting)) else {
            return Finding { frame: Some(frame.number), ..last };
        };
        let account = [first.picture.account.clone(), last.picture.account.clone()].concat();
        let mut found = match &mut last.picture.shows {
            // Once the conversion is right, what looks like another standard is a grade, or a display's narrow range.
            Shown::Wrong(_) | Shown::Suspicious(_) if first.is_right() && last.is_other_standard => first,
            _ if first.is_right() && is_raw(&&frame.last) => first,
            Shown::Wrong(fault) if first.is_right() => {
                fault.origin = Origin::Afterwards;
                last
            }
            Shown::Black if first.is_right() => last,
            _ => std::cmp::max_by_key(std::mem::take(&mut first), last, Finding::gravity),
        };
        (found.frame, found.picture.account) = (Some(frame.number), account);
        found
    }

    fn of_look<'a>(self, look: &'a Look, image: &str, sighting: &Sighting) -> Finding<'a> {
        let altered = || {
            let line = format!(
                "not judged: {image}, which fits no standard and no known fault, as under a grade or in a scene"
            );
            Finding::of(Shown::Altered, line)
        };
        let fitted = match look {
            Look::Missing(why) => return Finding::of(Shown::Nothing, format!("not judged: {image}, since {why}")),
            Look::Black => return Finding::of(Shown::Black, format!("{image} is black")),
            Look::Altered => return altered(),
            Look::Fits(fitted) => fitted,
        };
        let Fitted { stream, faults, unseen, image, manner, has_edges, .. } = &**fitted;
        // With no truth, a shader that returns the sample must still show what its sampler was asked for.
        let asked = self.converts.filter(|_| !self.grades && !self.is_by_hand);
        let truth = self.truth.or(asked.map(|stream| Truth { stream, is_matrix_stated: true, witness: "its sampler" }));
        let mut wrong = truth.map(|truth| differences(*stream, truth.stream)).unwrap_or_default();
        wrong.retain(|fault| !unseen.contains(fault) && !faults.iter().any(|it| it.entry().is_degenerate));
        let is_graded = self.grades && truth.is_some_and(|truth| Some(truth.stream) == self.converts);
        let own = (!faults.is_empty()).then(|| self.own_fault(fitted, sighting));
        let shows = match (truth.filter(|_| !wrong.is_empty()).map(|it| self.other_standard(*stream, it, &wrong)), own)
        {
            (None, None) => Shown::Right,
            _ if !fitted.can_accuse => return altered(),
            (Some(_), None) if is_graded => return altered(),
            (Some(Shown::Wrong(other)), Some(Shown::Wrong(own))) if other.second_fault.is_none() => {
                Shown::Wrong(PictureFault::new(other.diagnosis().and(own.diagnosis()), other.origin))
            }
            (Some(shows @ Shown::Wrong(_)), _) | (_, Some(shows)) | (Some(shows), None) => shows,
        };
        let with = faults.iter().map(|fault| format!(" with {fault}")).join(" and");
        let fit = match () {
            () if faults.iter().any(|it| it.entry().is_degenerate || *it == Fault::NoConversion) => {
                format!("shows {}", faults.iter().join(" and "))
            }
            () if faults.is_empty() && unseen.contains(&Fault::WrongMatrix) => {
                format!("fits {} and other standards", title(*stream))
            }
            () => format!("fits {}{with}", title(*stream)),
        };
        let line = format!("{image} {fit}, {}", manner.join(", "));
        Finding {
            picture: OwnPicture { shows, unseen: unseen.clone(), account: vec![line] },
            stream: Some(*stream).filter(|_| !unseen.contains(&Fault::WrongMatrix) || truth.is_some()),
            frame: None,
            exhibit: fitted.exhibit.as_ref(),
            is_exact: !fitted.is_managed,
            has_edges: *has_edges,
            is_other_standard: faults.is_empty() && !wrong.is_empty(),
        }
    }

    fn origin(self) -> Origin {
        if self.is_by_hand { Origin::OwnConversion } else { Origin::SampledPass }
    }

    fn other_standard(self, own: Stream, truth: Truth, wrong: &[Fault]) -> Shown {
        let is_guess = |fault: &Fault| *fault == Fault::WrongMatrix && !truth.is_matrix_stated;
        let certain = wrong.iter().copied().filter(|fault| !is_guess(fault)).collect_vec();
        let named = if certain.is_empty() { wrong } else { &certain };
        let particulars = format!("the program converts {}, and the stream is {}", title(own), title(truth.stream));
        let diagnosis = Diagnosis { second: named.get(1).copied(), ..Diagnosis::of(named[0], &particulars) };
        let fault = PictureFault::new(diagnosis, self.origin());
        if certain.is_empty() { Shown::Suspicious(fault) } else { Shown::Wrong(fault) }
    }

    /// What a program could mean is a warning, as it is in `check`.
    fn own_fault(self, Fitted { faults, particulars, .. }: &Fitted, sighting: &Sighting) -> Shown {
        let can_be_meant = |fault: &Fault| match fault {
            Fault::Grey | Fault::OneChannel | Fault::LostChannel | Fault::ChannelOrder | Fault::PaddingRead => true,
            Fault::NoConversion => self.is_by_hand && self.truth.is_none(),
            // NV21 has the planes of NV12.
            Fault::ChromaSwapped => {
                sighting.source.is_cr_first().is_none() && (sighting.is_loose || self.truth.is_none())
            }
            _ => false,
        };
        let is_of_display = faults.iter().all(|fault| matches!(fault, Fault::SrgbTwice | Fault::SrgbMissing));
        let diagnosis = Diagnosis { second: faults.get(1).copied(), ..Diagnosis::of(faults[0], particulars) };
        let fault = PictureFault::new(diagnosis, if is_of_display { Origin::Afterwards } else { self.origin() });
        if faults.iter().all(can_be_meant) { Shown::Suspicious(fault) } else { Shown::Wrong(fault) }
    }
}

pub fn title(Stream { model, range }: Stream) -> String {
    format!("{} in {range} range", model.title())
}
