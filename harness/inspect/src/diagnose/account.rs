//! What a screenshot shows, in words.

use std::path::Path;

use itertools::Itertools;

use chromacheck_core::model::Transfer;
use chromacheck_oracle::reference::Fault;
use chromacheck_screenshot::{Area, Assumption, Doubt, Examination, Fit, Tones, Undecided, Unseen};

use super::frame::Frame;

const CHECK: &str = "`chromacheck check SHADER` tries your shader with no application, and offers cures";
const WATCH: &str =
    "`chromacheck watch -- PLAYER` shows the conversion and the shader that a Vulkan application really uses";

/// What the screenshot was held against.
pub enum Reference<'a> {
    Chart(&'a Frame),
    /// A chart whose label cannot be read, and is taken from the options.
    UnreadChart(&'a Frame),
    Frame(&'a Frame),
    Good {
        path: &'a Path,
        area: Area,
    },
    Nothing,
}

/// The verdict in one line.
pub fn headline(examined: &Examination) -> String {
    if let Some(undecided) = &examined.undecided {
        return match undecided {
            Undecided::Rival(rival) if examined.management.tones.is_some() => {
                format!("{rival} fits as well as a right tone mapping does")
            }
            Undecided::Rival(rival) => format!("{rival} fits as well as colour management does"),
            Undecided::Faint(fault) => {
                format!("there is a sign of {fault}, which scaling or compression can leave too")
            }
            Undecided::WideGamut => "it fits only if the player maps BT.2020's colours for a wide display".to_owned(),
            Undecided::Covered => {
                "what shows of the video is right, but too much of it is covered or is something else".to_owned()
            }
            Undecided::Blank => "the frame is so flat that any rectangle of its colour would pass for it".to_owned(),
            Undecided::Unplaced => "something like the video is there, but it fits too loosely to be judged".to_owned(),
            Undecided::Loose => "no fault fits, and the right picture fits too loosely to pass".to_owned(),
            Undecided::Slight(levels) => {
                format!("some colours are up to {levels:.0} of 255 levels out, and no known fault fits")
            }
            Undecided::Slanted => "the video is rotated or in perspective, so it was not judged".to_owned(),
            Undecided::UnreadLabel => "this chart's rows of squares are covered or too small to read".to_owned(),
            Undecided::OtherFrame => "this copy fits nothing, and may show another frame".to_owned(),
        };
    }
    let matrix =
        examined.assumptions.iter().find_map(|it| if let Assumption::Matrix(model) = it { Some(model) } else { None });
    match (&examined.diagnosis, matrix) {
        (None, None) => "the picture is right".to_owned(),
        (None, Some(model)) => format!("no fault: the player assumed {}", model.title()),
        (Some(_), _) if examined.stain.is_some() => {
            "unexplained: a part of the video shows in other colours, as no overlay would make it".to_owned()
        }
        (Some(_), _) if examined.is_unexplained() => {
            "unexplained: the picture is wrong, and no known fault fits it".to_owned()
        }
        (Some(diagnosis), _) if examined.doubt.is_some() => format!("likely {diagnosis}"),
        (Some(diagnosis), _) => diagnosis.to_string(),
    }
}

/// The rest, as titled lines. `screen` is the whole screenshot.
pub fn details(examined: &Examination, reference: &Reference, screen: Area) -> Vec<(&'static str, String)> {
    let mut lines = vec![("found", place(examined, reference, screen)), ("fit", fit(examined))];
    lines.extend(examined.doubt.map(|doubt| ("doubt", self::doubt(doubt).to_owned())));
    lines.extend(examined.undecided.as_ref().map(|undecided| ("to settle it", remedy(undecided, reference))));
    lines.extend(examined.tones.map(|tones| ("tone mapping", self::tones(tones))));
    let management = examined.management.steps();
    if !management.is_empty() && !examined.is_unexplained() {
        let title = if examined.undecided.is_some() { "if right" } else { "no fault" };
        lines.push((title, format!("colour management, which fits best as {}", management.join(", "))));
    }
    lines.extend(examined.assumptions.iter().map(|assumption| ("assumed", assumed(*assumption, reference))));
    let faults = examined.diagnosis.iter().flat_map(|it| [it.fault].into_iter().chain(it.second)).collect_vec();
    if let Reference::Frame(frame) = reference
        && !frame.is_range_stated
        && faults.contains(&Fault::WrongRange)
    {
        lines.push((
            "assumed",
            "the file names no range, so narrow was taken; if it is full, give --range full".to_owned(),
        ));
    }
    for (why, unseen) in &examined.unseen.iter().chunk_by(|(_, why)| *why) {
        lines.push(("cannot show", format!("{}: {}", unseen.map(|(fault, _)| fault).join(", "), reason(why))));
    }
    lines.extend(faults.iter().filter_map(|fault| Some(("usual causes", fault.entry().causes?.to_owned()))));
    let next =
        faults.first().map(|fault| if fault.entry().is_often_the_shaders { [CHECK, WATCH] } else { [WATCH, CHECK] });
    lines.extend(next.map(|steps| ("next", steps.join("; "))));
    let is_chart = matches!(reference, Reference::Chart(_) | Reference::UnreadChart(_));
    let is_open =
        examined.doubt.is_some() || examined.is_unexplained() || examined.unseen.iter().any(|it| it.1 == Unseen::Scene);
    if is_open && !is_chart && examined.undecided.is_none() {
        lines.push((
            "for more",
            "play the chart of `chromacheck clip --out chart.mp4`, and diagnose a screenshot of that".to_owned(),
        ));
    }
    lines
}

/// What the user should know of a picture that has no fault.
pub fn warnings(examined: &Examination) -> Vec<String> {
    let clipped = examined.tones.and_then(|tones| Some((tones.clipped_from?, tones.peak[0])));
    let clipped = clipped.map(|(knee, peak)| {
        format!("highlights are clipped: all from about {knee:.0} nits is shown alike, and the frame reaches {peak:.0}")
    });
    Vec::from_iter(clipped)
}

fn tones(Tones { white, peak: [nits, peak], .. }: Tones) -> String {
    let white = white.map_or("the frame does not reach reference white".to_owned(), |level| {
        format!("reference white (203 nits) is shown at {level:.0} of 255")
    });
    format!("{white}, and the frame's peak ({nits:.0} nits) at {peak:.0}")
}

fn remedy(undecided: &Undecided, reference: &Reference) -> String {
    const UNMANAGED: &str = "give --unmanaged if nothing between the player and the screenshot manages colour";
    match (undecided, reference) {
        (Undecided::Rival(_), Reference::Chart(_) | Reference::UnreadChart(_)) => {
            format!("take a larger screenshot as PNG, with the display's profile embedded; or {UNMANAGED}")
        }
        (Undecided::Rival(_), _) => {
            let transfer = match reference {
                Reference::Frame(frame) if frame.transfer != Transfer::Sdr => format!(" --transfer {}", frame.transfer),
                _ => String::new(),
            };
            format!("play the chart of `chromacheck clip --out chart.mp4{transfer}` and diagnose that; or {UNMANAGED}")
        }
        (Undecided::Faint(_), _) => "take a screenshot as PNG, with the video at its full size or larger".to_owned(),
        (Undecided::WideGamut, _) => format!("set the display to sRGB and take another screenshot; or {UNMANAGED}"),
        (Undecided::Covered, _) => {
            "uncover it, or give the part that shows with --rect. If nothing covers it, the rest is wrong".to_owned()
        }
        (Undecided::Blank, _) => "give its place with --rect, or choose a frame with more in it".to_owned(),
        (Undecided::Unplaced, _) => "give its place with --rect, or show it whole and uncovered".to_owned(),
        (Undecided::Loose, _) => "take a screenshot as PNG, with the video large and nothing over it".to_owned(),
        (Undecided::Slight(_), _) => {
            "turn off any filter of the display's, and diagnose the chart of `chromacheck clip --out chart.mp4`"
                .to_owned()
        }
        (Undecided::Slanted, _) => {
            "take a screenshot in which it is flat on the screen, or give another copy's place with --rect".to_owned()
        }
        (Undecided::UnreadLabel, _) => {
            "judge it alone, with its place in --rect and the --model and --range of its caption".to_owned()
        }
        (Undecided::OtherFrame, _) => "judge it alone, with its place in --rect".to_owned(),
    }
}

fn place(examined: &Examination, reference: &Reference, screen: Area) -> String {
    let (placement, scaled) = (examined.placement, |frame: &Frame| {
        format!(
            ", at {:.0}% of its size",
            100.0 * examined.placement.sides()[1] / f64::from(frame.picture.size().height)
        )
    });
    let (what, scale) = match reference {
        Reference::Chart(frame) | Reference::Frame(frame) => (frame.title.clone(), scaled(frame)),
        Reference::UnreadChart(frame) => {
            let (format, size) = (frame.picture.format(), frame.picture.size());
            (format!("the chart, with its label unread and taken as {format} at {size},"), scaled(frame))
        }
        Reference::Good { path, area } => {
            (format!("the video of {} ({})", path.display(), area.rounded()), String::new())
        }
        Reference::Nothing => ("a picture".to_owned(), String::new()),
    };
    let turn = ["", ", turned a quarter clockwise", ", turned half round", ", turned a quarter anticlockwise"];
    let share = 100.0 * placement.shown_share(screen);
    let crop = if share < 97.0 { format!(", with {share:.0}% of the frame shown") } else { String::new() };
    let scale = if examined.undecided == Some(Undecided::Slanted) { String::new() } else { scale };
    format!("{what} at {}{scale}{}{crop}", placement.shown(screen).rounded(), turn[placement.quarter_turns()])
}

fn fit(examined: &Examination) -> String {
    let percent = 100.0 * examined.fit.score();
    match examined.fit {
        Fit::Colours { .. } if examined.stain.is_some() => {
            let stain = examined.stain.map(Area::rounded).into_iter().format("");
            format!("{percent:.0}% of the video is right, and the wrong colours lie within {stain}")
        }
        Fit::Colours { error, .. } if examined.is_unexplained() => {
            let nearest =
                examined.nearest.as_ref().map_or("the right picture".to_owned(), |it| it.faults().to_string());
            format!(
                "the nearest, {nearest}, fits only {percent:.0}% of the video, and is typically {error:.0} of 255 levels out"
            )
        }
        Fit::Colours { error, share } => {
            let is_covered = share < 0.97 && examined.is_right();
            let rest =
                if is_covered { ". The rest is opaque or a blend towards one colour, as an overlay is" } else { "" };
            format!("{percent:.0}% of the video fits, typically within {error:.1} of 255 levels{rest}")
        }
        Fit::Detail { correlation, is_of_luma: false } => {
            format!("its fine detail has a correlation of {correlation:.2}")
        }
        Fit::Detail { correlation, is_of_luma: true } => format!(
            "its luma has a correlation of {correlation:.2}. Its chroma is out of place in another way, as when a plane's \
             offset is wrong too"
        ),
        Fit::Edges { likeness } => {
            format!("seen from the front, its edges have a correlation of {likeness:.2} with the frame's")
        }
        Fit::Rows { .. } => format!("moving each row back takes away {percent:.0}% of its difference from the next"),
        Fit::Palette { .. } => format!("{percent:.0}% of it has only the colours that this fault can give"),
    }
}

fn doubt(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Rivals => "another explanation fits this scene nearly as well",
        Doubt::PoorFit => "the fit is loose, or much of the video does not fit",
        Doubt::Crushed => "most of the video has gone black, as it would under anything that darkens it enough",
        Doubt::Blank => "only its shape and colour say that this rectangle is the video; --rect settles that",
        Doubt::NoReference => "there is no right picture to compare with, and a video may be tinted on purpose",
    }
}

fn assumed(assumption: Assumption, reference: &Reference) -> String {
    match (assumption, reference) {
        (Assumption::Matrix(model), Reference::Chart(frame)) if model != frame.state.model => format!(
            "the file names no matrix, and the player assumed {} for a chart in {}; --model {} makes that a fault",
            model.title(),
            frame.state.model.title(),
            frame.state.model
        ),
        (Assumption::Matrix(model), _) => {
            format!("the file names no matrix, and the player assumed {}; --model holds it to one", model.title())
        }
        (Assumption::Siting([x, y]), _) => {
            format!("the player took chroma as {x} along x and {y} along y; --siting holds it to one siting")
        }
        (Assumption::LowChroma, _) => {
            "the player puts chroma half a texel below the midpoint; --siting holds it to one siting".to_owned()
        }
        (Assumption::NearestChroma, _) => {
            "the player filters chroma nearest; --chroma-filter holds it to one filter".to_owned()
        }
    }
}

fn reason(why: Unseen) -> &'static str {
    match why {
        Unseen::Scene => "some of these would change this scene too little, or no more than colour management may",
        Unseen::Downscaled => "the video is scaled down",
        Unseen::NoDetail => "its colours have too few sharp edges, or compression has blurred them",
        Unseen::ToneMapped => "the player's tone curve is its own choice, and can take these up",
        Unseen::NoFrame => "a right picture in RGB has no chroma samples",
    }
}
