//! Chooses among the verdicts that several readings of the same files give.

use anyhow::Result;

use chromacheck_oracle::reference::Fault;
use chromacheck_screenshot::{fits_more, is_better_reading};

use super::outcome::Judged;

/// What a verdict comes to, the most favourable first. Among faults, the simplest account comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Right,
    Undecided,
    OneFault,
    TwoFaults,
    LikelyFault,
    Unexplained,
    NotFound,
}

impl Standing {
    pub fn of(verdict: &Result<Vec<Judged>>) -> Self {
        verdict.as_deref().map_or(Self::NotFound, Self::of_copies)
    }

    /// Of the worst copy.
    pub fn of_copies(copies: &[Judged]) -> Self {
        let of_copy = |copy: &Judged| match &copy.diagnosis {
            None if copy.is_undecided => Self::Undecided,
            None => Self::Right,
            Some(diagnosis) if diagnosis.fault == Fault::Unexplained => Self::Unexplained,
            Some(_) if !copy.record.confident => Self::LikelyFault,
            Some(diagnosis) if diagnosis.second.is_some() => Self::TwoFaults,
            Some(_) => Self::OneFault,
        };
        copies.iter().map(of_copy).max().unwrap_or(Self::NotFound)
    }
}

fn fit(verdict: &Result<Vec<Judged>>) -> f32 {
    verdict.iter().flatten().next().map_or(0.0, |copy| copy.record.fit as f32)
}

/// A wrong reading leaves much of the video open, so an undecided one yields to a sure fault that fits more of it.
fn is_more_favourable(one: &Result<Vec<Judged>>, other: &Result<Vec<Judged>>) -> bool {
    use Standing::{OneFault, TwoFaults, Undecided};
    let [share, others_share] = [one, other].map(fit);
    match [one, other].map(Standing::of) {
        [Undecided, OneFault | TwoFaults] => !fits_more(others_share, share),
        [OneFault | TwoFaults, Undecided] => fits_more(share, others_share),
        [own, others] => own < others || own == others && is_better_reading(share, others_share),
    }
}

/// The most favourable, and of those the first unless another fits more. None is drawn from `verdicts` after a right one.
pub fn most_favourable(verdicts: impl IntoIterator<Item = Result<Vec<Judged>>>) -> Result<Vec<Judged>> {
    let mut verdicts = verdicts.into_iter();
    let mut best = verdicts.next().expect("there is a reading");
    while Standing::of(&best) != Standing::Right
        && let Some(verdict) = verdicts.next()
    {
        if is_more_favourable(&verdict, &best) {
            best = verdict;
        }
    }
    best
}

/// Adds a line to the account of each copy.
pub fn noted(verdict: Result<Vec<Judged>>, title: &'static str, note: Option<String>) -> Result<Vec<Judged>> {
    let mut copies = verdict?;
    copies.iter_mut().for_each(|copy| copy.details.extend(note.clone().map(|note| (title, note))));
    Ok(copies)
}
