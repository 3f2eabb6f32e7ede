//! The ways in which a program converts frames: when each is due to have its pictures taken, and which are kept.

use std::collections::HashMap;
use std::rc::Rc;

use super::content::{Company, Fate, Frame, Read, Shot};
use super::copier::{Capture, Part};
use super::journal::{Journal, Slot};
use super::json::{Json, object};
use super::missing::{Missing, Taken};
use super::store::{Store, Stored};
use super::texels::TexelFormat;

const MOST_ROUTES: usize = 1000;
/// Of each route: the newest, and the best of the others.
pub const MOST_FRAMES: usize = 4;
/// How many frames in a row may be passed over because an earlier pass's planes were not copied.
const MOST_DELAYS: u32 = 3;
/// How many texels are looked at to see how much a picture shows.
const SAMPLES: usize = 4096;

/// How much a frame can show of a program's colours, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Untaken,
    /// Its planes or its picture have one colour.
    Flat,
    /// The picture's spread of colours, in steps of about a tenth, so that frames which are alike count as equal.
    Spread(i32),
}

struct Kept {
    frame: u64,
    number: u32,
    worth: Worth,
    slot: Slot,
    _files: Vec<Rc<Stored>>,
}

#[derive(Default)]
struct Route {
    /// The number of the frame that is being submitted, and of the next that is due.
    number: u32,
    due: u32,
    delays: u32,
    kept: Vec<Kept>,
}

#[derive(Default)]
pub struct Routes {
    ids: HashMap<u64, usize>,
    routes: Vec<Route>,
    /// Those that are followed, or not yet stored.
    frames: Vec<Rc<Frame>>,
}

impl Routes {
    /// `describe` gives the record of a new route with this id.
    pub fn id_of(&mut self, identity: u64, journal: &mut Journal, describe: &dyn Fn(usize) -> Json) -> Option<usize> {
        if let Some(&known) = self.ids.get(&identity) {
            return Some(known);
        } else if self.routes.len() == MOST_ROUTES {
            journal.gap("the pictures of the pipelines after the first 1000 on one device");
            return None;
        }
        journal.append(object! { route: describe(self.routes.len()) });
        self.routes.push(Route::default());
        Some(*self.ids.entry(identity).or_insert(self.routes.len() - 1))
    }

    pub fn is_empty(&self) -> bool {
        self.routes.is_empty()
    }

    /// The number of the route's present frame, if its pictures are to be taken.
    pub fn due(&self, route: usize) -> Option<u32> {
        let Route { number, due, .. } = self.routes[route];
        (number >= due).then_some(number)
    }

    /// Whether a frame that is due may be left for the next one.
    pub fn delay(&mut self, route: usize) -> bool {
        let route = &mut self.routes[route];
        route.delays += 1;
        !route.kept.is_empty() && route.delays <= MOST_DELAYS
    }

    pub fn count_frame(&mut self, route: usize) {
        self.routes[route].number = self.routes[route].number.saturating_add(1);
    }

    /// The gaps between frames grow, so that a fade or a lead-in of any length is passed at little cost. They grow
    /// slowly until a frame has shown something.
    pub fn follow(&mut self, frame: Rc<Frame>, is_wanted_again: bool, journal: &mut Journal) {
        let route = &mut self.routes[frame.route];
        let has_shown = route.kept.iter().any(|it| it.worth != Worth::Flat);
        let gap = 1 + frame.number / if has_shown { 2 } else { 8 };
        (route.due, route.delays) = (if is_wanted_again { frame.number.saturating_add(gap) } else { u32::MAX }, 0);
        // A crash may come before the device has drawn it.
        if route.kept.is_empty() {
            route.keep(&frame, 0, journal);
        }
        self.frames.push(frame);
    }

    /// Whether any route's first frame is waiting for the device, and no longer for the program.
    pub fn lacks_a_first_frame(&self) -> bool {
        self.frames.iter().any(|frame| frame.number == 0 && !frame.is_followed() && frame.is_changed.get())
    }

    /// Stores the pictures that the device has finished.
    pub fn collect(&mut self, mut store: Option<&mut Store>, journal: &mut Journal) {
        let is_written =
            |it: &Rc<Capture>| it.staging.borrow().as_ref().is_none_or(|staging| staging.bytes().is_some());
        let is_ready = |frame: &&Rc<Frame>| frame.is_changed.get() && captures(frame).iter().all(is_written);
        let ready = Vec::from_iter(self.frames.iter().filter(is_ready));
        for frame in &ready {
            let route = &mut self.routes[frame.route];
            frame.is_changed.set(false);
            let is_crowded = store.as_ref().is_some_and(|store| store.is_crowded());
            let Some(place) = route.place_for(frame, is_crowded) else {
                frame.retakes.set(0);
                continue;
            };
            if let Some(store) = &mut store {
                captures(frame).iter().for_each(|capture| save(capture, store));
            }
            route.keep(frame, place, journal);
        }
        let has_stored = !ready.is_empty();
        // One that no image holds any more can go no further, and one that is long past is not waited for.
        let is_stale = |frame: &Frame| self.routes[frame.route].number - frame.number > 16;
        for frame in self.frames.iter().filter(|frame| Rc::strong_count(frame) == 1 || is_stale(frame)) {
            frame.retakes.set(0);
        }
        let is_over = |frame: &mut Rc<Frame>| !frame.is_followed() && !frame.is_changed.get();
        // An image may hold on to a frame for ever, which must not keep its last picture.
        self.frames.extract_if(.., is_over).for_each(|frame| drop(frame.last.take()));
        store.filter(|_| has_stored).map(Store::sweep);
    }
}

impl Route {
    /// Its own place if it has one, a free one, or that of the frame which is worth least. `None` to drop it.
    fn place_for(&self, frame: &Frame, is_crowded: bool) -> Option<usize> {
        let (worth, kept) = (worth_of(frame), &self.kept);
        let own = kept.iter().position(|it| it.frame == frame.id);
        let (least, held) = kept.iter().enumerate().min_by_key(|(_, it)| (it.worth, it.number))?;
        match () {
            () if own.is_some() => own,
            () if worth == Worth::Untaken => None,
            () if held.worth == Worth::Untaken => Some(least),
            () if is_crowded => (worth > held.worth).then_some(least),
            () if kept.len() < MOST_FRAMES => Some(kept.len()),
            () => Some(least),
        }
    }

    fn keep(&mut self, frame: &Frame, place: usize, journal: &mut Journal) {
        let mut slot = self.kept.get(place).map_or_else(Slot::default, |it| it.slot);
        let shot = |shot: Option<&Shot>| shot.map_or(Err(frame.loss.get()), describe_shot);
        let is_whole = captures(frame).iter().all(|it| files_of(it).is_ok());
        let worth = if is_whole { worth_of(frame) } else { Worth::Untaken };
        let pictures = object! {
            number: frame.number,
            contrast: if let Worth::Spread(steps) = worth { Some(steps) } else { None },
            planes: describe_planes(&frame.planes),
            first: shot(frame.first.get()),
            last: shot(frame.last.borrow().as_ref()),
        };
        let record = object! { route: frame.route, place: place, values: frame.values, pictures: pictures };
        journal.replace(&mut slot, &object! { frame: record });
        let files = captures(frame).iter().flat_map(|it| files_of(it)).flatten().collect();
        let kept = Kept { frame: frame.id, number: frame.number, worth, slot, _files: files };
        if place == self.kept.len() { self.kept.push(kept) } else { self.kept[place] = kept }
    }
}

fn captures(frame: &Frame) -> Vec<Rc<Capture>> {
    let (planes, last) = (frame.planes.iter().filter_map(|it| it.capture.get()), frame.last.borrow());
    planes.chain(frame.first.get().into_iter().chain(&*last).map(|it| &it.capture)).flatten().cloned().collect()
}

fn save(capture: &Capture, store: &mut Store) {
    let Some(staging) = capture.staging.take() else { return };
    let bytes = staging.bytes().unwrap_or_default();
    let files: Taken<_> = capture.parts.iter().map(|part| store.add(&bytes[part.bytes.clone()])).collect();
    _ = capture.stored.set(files.map(|files| (files, spread(&capture.parts[0], bytes))));
}

fn files_of(capture: &Capture) -> Taken<Vec<Rc<Stored>>> {
    capture.stored.get().cloned().unwrap_or(Err(Missing::Unfinished)).map(|(files, _)| files)
}

/// How far the texels of a part lie from their mean, in green and in the differences of red and blue from it.
fn spread(part: &Part, bytes: &[u8]) -> f32 {
    // Packed 4:2:2 is read as pairs of codes, which differ unless the frame is flat.
    let format = TexelFormat::of(part.format).or(TexelFormat::of(super::vk::format::R16G16_UNORM));
    let Some(format) = format else { return 0.0 };
    let texels = bytes[part.bytes.clone()].chunks_exact(format.bytes);
    // An odd step does not stay in a few columns.
    let step = (texels.len() / SAMPLES) | 1;
    let opponents =
        |[r, g, b, _]: [f32; 4]| [g, r - g, b - g].map(|it| if it.is_finite() { it.clamp(-1.0, 1.0) } else { 0.0 });
    let samples = Vec::from_iter(texels.step_by(step).map(|texel| opponents(format.decode(texel)).map(f64::from)));
    let mean = |of: &dyn Fn(&[f64; 3]) -> f64| samples.iter().map(of).sum::<f64>() / samples.len() as f64;
    let deviation = |channel: usize| {
        let centre = mean(&|it| it[channel]);
        mean(&|it| (it[channel] - centre).abs())
    };
    (0..3).map(deviation).sum::<f64>() as f32
}

fn worth_of(frame: &Frame) -> Worth {
    let spread_of = |capture: &Taken<Rc<Capture>>| {
        let capture = capture.as_ref().ok()?;
        let unsaved = || Some(spread(&capture.parts[0], capture.staging.borrow().as_ref()?.bytes()?));
        capture.stored.get().map_or_else(unsaved, |stored| stored.as_ref().ok().map(|(_, spread)| *spread))
    };
    let planes: Option<Vec<_>> = frame.planes.iter().map(|it| spread_of(it.capture.get()?)).collect();
    let picture = frame.last.borrow().iter().chain(frame.first.get()).find_map(|it| spread_of(&it.capture));
    // Codes of ten bits may lie in the bottom of sixteen, so planes are flat only if they hardly differ at all.
    match planes.zip(picture) {
        None => Worth::Untaken,
        Some((planes, picture)) if picture < 0.01 || planes.iter().all(|&it| it < 1e-5) => Worth::Flat,
        Some((_, picture)) => Worth::Spread((picture.ln() * 10.0).round() as i32),
    }
}

fn describe_parts(capture: &Taken<Rc<Capture>>) -> Taken<Vec<Json>> {
    let capture = capture.clone()?;
    let pixels = |(part, file): (&Part, Rc<Stored>)| {
        object! { file: file.name, size: part.size, format: part.format, is_sampled: part.is_sampled }
    };
    Ok(capture.parts.iter().zip(files_of(&capture)?).map(pixels).collect())
}

fn describe_planes(reads: &[Rc<Read>]) -> Taken<Json> {
    let mut planes = Vec::new();
    for Read { surface, view, capture, .. } in reads.iter().map(|it| &**it) {
        for pixels in describe_parts(capture.get().unwrap_or(&Err(Missing::TooLate)))? {
            let image = &surface.image;
            planes.push(object! {
                pixels: pixels, name: image.name, format: image.format, view_format: view.format, components: view.components,
            });
        }
    }
    let Read { surface, view, .. } = &*reads[0];
    let format = (view.plane.is_some() || reads.len() == 1).then_some(surface.image.format);
    Ok(object! { format: format, conversion: view.conversion.as_ref().map(|it| it.definition.clone()), planes: planes })
}

fn describe_shot(Shot { surface, placement, fate, capture }: &Shot) -> Taken<Json> {
    Ok(object! {
        pixels: describe_parts(capture)?.remove(0),
        name: surface.image.name,
        format: surface.image.format,
        view_format: placement.format,
        colour_space: surface.image.colour_space,
        viewport: placement.window.viewport,
        scissor: placement.window.scissor,
        fate: match fate {
            Fate::Kept => "kept",
            Fate::Exported => "exported",
            Fate::ReadBack => "read_back",
            Fate::Presented => "presented",
        },
        company: match placement.company {
            Company::Alone => "alone",
            Company::Overlays => "overlays",
            Company::Videos => "videos",
        },
        passes: placement.passes,
    })
}
