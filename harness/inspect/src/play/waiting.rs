//! Waits until a running program has given a picture that can be judged, or never will.
//!
//! A player shows other things first: an empty window, a fade, its controls. So the less a picture is shown to be the
//! chart's final one, the longer it must last.

use std::path::Path;
use std::process::ExitStatus;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use chromacheck_core::frame::raw::Crop;
use chromacheck_oracle::reference::Fault;
use chromacheck_process::Process;
use chromacheck_screenshot::chart::Label;
use chromacheck_still::Still;

use super::examiner::{Examiner, Sight};
use super::renderer::Renderer;
use super::screen::{Screen, has_room, read_picture};
use crate::diagnose::{Judged, Standing};

const BETWEEN_PICTURES: Duration = Duration::from_millis(100);
/// How long a picture must last to be judged at all. That is three frames of a chart.
const STEADY: Duration = Duration::from_millis(500);
/// How long a picture must last for a named fault to stand.
const STEADY_IF_WRONG: Duration = Duration::from_millis(1500);
/// How long any other must last. Players hide their controls after up to three seconds.
const STEADY_IF_UNCLEAR: Duration = Duration::from_secs(4);
/// The share of a steady picture that may change, as a clock or a progress bar does.
const MOST_CHANGE: f32 = 0.005;
/// While the whole picture keeps changing, the chart is looked for this often, so that only its part need be steady.
const BETWEEN_SEARCHES: Duration = Duration::from_secs(2);

pub struct Waiting<'a> {
    pub program: &'a mut Process,
    pub examiner: &'a Examiner<'a>,
    pub timeout: Duration,
    pub renderer: &'a Mutex<Renderer>,
}

pub enum Outcome {
    /// With the verdict on each copy of the video.
    Judged(Still, Vec<Judged>),
    Missed(Miss),
}

/// Why there is no picture to judge.
pub enum Miss {
    NothingDrawn,
    NeverSteady,
    /// It is played again on a larger screen.
    OffScreen,
    NotOnScreen,
    OtherChart(Label),
    NoFile,
    BadFile(anyhow::Error),
}

/// A picture that has stayed as it is.
struct Spell {
    first: Still,
    began: Instant,
    lasted: Duration,
    /// The picture that was looked at, and what it shows.
    seen: Option<(Still, Sight)>,
    is_searched: bool,
}

impl Spell {
    /// Of two that were looked at, the greater is reported if neither settles it.
    fn worth(&self) -> (bool, Duration) {
        (matches!(self.seen, Some((_, Sight::Chart(_)))), self.lasted)
    }

    /// Takes in a further picture, and says whether the verdict now stands.
    fn settles(&mut self, latest: Still, examiner: &Examiner, is_shared: bool) -> bool {
        if self.lasted < STEADY {
            return false;
        }
        let is_new = self.seen.is_none();
        let (picture, sight) = self.seen.get_or_insert_with(|| (latest.clone(), examiner.look(&latest)));
        match sight {
            Sight::Chart(copies) if self.lasted < patience(copies) => false,
            // The first look may have caught the last rows undrawn.
            Sight::Chart(_) if !is_new && !self.is_searched && latest.change_from(picture, None) > 0.0 => {
                self.seen = None;
                self.settles(latest, examiner, is_shared)
            }
            Sight::Chart(_) => true,
            Sight::Nothing if self.lasted >= STEADY_IF_UNCLEAR && !self.is_searched => {
                self.is_searched = true;
                let found = examiner.search(&latest).filter(|copies| is_surely_the_video(copies, is_shared));
                found.map(|copies| self.seen = Some((latest, Sight::Chart(copies)))).is_some()
            }
            Sight::Nothing | Sight::OtherChart(_) => false,
        }
    }
}

fn patience(copies: &[Judged]) -> Duration {
    match Standing::of_copies(copies) {
        Standing::Right => STEADY,
        Standing::OneFault | Standing::TwoFaults => STEADY_IF_WRONG,
        _ => STEADY_IF_UNCLEAR,
    }
}

/// Of copies whose label was not read. A black one may be a player that is still loading. On a shared screen only a
/// fault counts, since a right picture may be the last chart's.
fn is_surely_the_video(copies: &[Judged], is_shared: bool) -> bool {
    let is_black = |copy: &Judged| copy.diagnosis.as_ref().is_some_and(|it| it.fault == Fault::Black);
    match Standing::of_copies(copies) {
        Standing::OneFault | Standing::TwoFaults => !copies.iter().all(is_black),
        Standing::Right => !is_shared,
        _ => false,
    }
}

impl Waiting<'_> {
    pub fn for_screen(mut self, screen: &Screen) -> Result<Outcome> {
        let started = Instant::now();
        let (mut current, mut best) = (None::<Spell>, None::<Spell>);
        let (mut place, mut last_search, mut has_drawn) = (None::<Crop>, started, false);
        while started.elapsed() < self.timeout {
            // A program that only tells a phone to play ends at once.
            if self.pause().is_some_and(|status| !status.success() || !screen.is_shared()) {
                break;
            }
            let (now, picture) = (Instant::now(), screen.picture()?);
            has_drawn |= picture.is_some();
            let is_same =
                |spell: &Spell| picture.as_ref().is_some_and(|it| it.change_from(&spell.first, place) <= MOST_CHANGE);
            if !current.as_ref().is_some_and(is_same) {
                best = worthier(best, current.take());
            }
            let Some(picture) = picture else { continue };
            if let Some(spell) = &mut current {
                spell.lasted = now - spell.began;
                if spell.seen.is_none() && spell.lasted >= STEADY {
                    self.note_renderer();
                    if let Screen::Private(xvfb) = screen
                        && xvfb.needs_room()?
                    {
                        return Ok(Outcome::Missed(Miss::OffScreen));
                    }
                }
                if spell.settles(picture, self.examiner, screen.is_shared()) {
                    best = None;
                    break;
                }
                // On a large screen, the next chart may differ from the last in too few pixels to be noticed.
                if let (None, Some((picture, Sight::OtherChart(_)))) = (place, &spell.seen) {
                    place = self.examiner.locate(picture);
                }
            } else {
                if now - last_search >= BETWEEN_SEARCHES {
                    (place, last_search) = (self.examiner.locate(&picture), Instant::now());
                }
                current =
                    Some(Spell { first: picture, began: now, lasted: Duration::ZERO, seen: None, is_searched: false });
            }
        }
        Ok(match worthier(best, current).and_then(|spell| spell.seen) {
            Some((_, Sight::Nothing)) if screen.is_shared() => Outcome::Missed(Miss::NotOnScreen),
            Some((picture, sight)) => self.outcome(picture, sight)?,
            None if screen.is_shared() => Outcome::Missed(Miss::NotOnScreen),
            None => Outcome::Missed(if has_drawn { Miss::NeverSteady } else { Miss::NothingDrawn }),
        })
    }

    /// For a program that writes the picture itself. It need not end once it has.
    pub fn for_file(mut self, path: &Path) -> Result<Outcome> {
        let started = Instant::now();
        let version = || path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        let (mut last, mut since) = (None, started);
        while self.pause().is_none() && started.elapsed() < self.timeout {
            self.note_renderer();
            if version() != last {
                (last, since) = (version(), Instant::now());
            } else if since.elapsed() >= STEADY_IF_WRONG && read_picture(path).is_ok() {
                break;
            }
        }
        Ok(match read_picture(path) {
            _ if version().is_none() => Outcome::Missed(Miss::NoFile),
            Ok(picture) if has_room(&picture) => {
                let sight = self.examiner.look(&picture);
                self.outcome(picture, sight)?
            }
            Ok(picture) => Outcome::Missed(Miss::BadFile(anyhow::anyhow!("it is only {}", picture.shown_size()))),
            Err(error) => Outcome::Missed(Miss::BadFile(error)),
        })
    }

    /// Returns how the program ended, if it has.
    fn pause(&mut self) -> Option<ExitStatus> {
        if self.program.wait(Duration::ZERO).is_some() {
            std::thread::sleep(BETWEEN_PICTURES);
        }
        self.program.wait(BETWEEN_PICTURES)
    }

    fn note_renderer(&self) {
        let own = Renderer::of(&self.program.family());
        self.renderer.lock().unwrap().absorb(own);
    }

    /// Of a picture that is all the program's.
    fn outcome(&self, picture: Still, sight: Sight) -> Result<Outcome> {
        let copies = match sight {
            Sight::Chart(copies) => copies,
            Sight::OtherChart(label) => return Ok(Outcome::Missed(Miss::OtherChart(label))),
            Sight::Nothing => self.examiner.insist(&picture)?,
        };
        Ok(Outcome::Judged(picture, copies))
    }
}

fn worthier(one: Option<Spell>, other: Option<Spell>) -> Option<Spell> {
    one.into_iter().chain(other).filter(|spell| spell.seen.is_some()).max_by_key(Spell::worth)
}
